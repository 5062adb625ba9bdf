//! Which variables are counters, whether a record says so or a `takes` implies it.

use std::collections::BTreeMap;

use oqf::RewardKind;

use super::{Counter, InputKind, Pack, Span, Take};

pub struct Counters<'a> {
    /// Of repeated records, the first.
    pub by_name: BTreeMap<&'a str, Declaration<'a>>,
    /// The kinds of which some step takes what a parameter names. Every `KIND.REF` of these is a
    /// counter, also where the pack never spells it out.
    pub open_kinds: Vec<RewardKind>,
}

#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    Record(&'a Counter),
    /// The first place that uses it.
    Implied(Span),
}

impl Declaration<'_> {
    pub fn span(self) -> Span {
        match self {
            Self::Record(counter) => counter.name.span,
            Self::Implied(span) => span,
        }
    }
}

impl<'a> Counters<'a> {
    pub fn of(pack: &'a Pack) -> Self {
        let (mut by_name, mut open_kinds) = (BTreeMap::new(), Vec::new());
        for counter in pack.counters() {
            by_name
                .entry(counter.name.as_str())
                .or_insert(Declaration::Record(counter));
        }
        for Take { reward, counter } in pack.steps().flat_map(|step| &step.takes) {
            match counter {
                Some(name) => {
                    _ = by_name
                        .entry(name)
                        .or_insert(Declaration::Implied(name.span))
                }
                None if open_kinds.contains(&reward.kind) => {}
                None => open_kinds.push(reward.kind),
            }
        }
        if !open_kinds.is_empty() {
            let governed = pack
                .game_records()
                .filter(|it| it.input == InputKind::Var)
                .map(|it| &it.subject);
            let changed = pack
                .effects()
                .filter(|it| it.flag().is_none())
                .map(|it| &it.target);
            let named = governed
                .chain(changed)
                .map(|name| (name.as_str(), name.span));
            for (name, span) in pack
                .reads("var.")
                .into_iter()
                .chain(pack.vars_shown())
                .chain(named)
            {
                if split_counter(name).is_some_and(|(kind, _)| open_kinds.contains(&kind)) {
                    by_name.entry(name).or_insert(Declaration::Implied(span));
                }
            }
        }
        Self {
            by_name,
            open_kinds,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }
}

/// The kind and ref of the rewards that move a counter of this name.
pub fn split_counter(name: &str) -> Option<(RewardKind, &str)> {
    let (kind, reference) = name.split_once('.')?;
    Some((RewardKind::from_word(kind)?, reference))
}
