//! Conditions that read well and mean something else: a misspelt flag, a status taken for a boolean.

use std::cell::OnceCell;

use oqf::Comparison;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Condition, Conversation, Expr, Pack, Scalar, Span, Text, WorldRecord};
use crate::wording::{named, quote};

/// Longer names are not typed by hand.
const LONGEST: usize = 100;

/// The flags that the pack sets, under each name that dropping at most one letter makes of theirs.
/// Two names that are one slip apart share such a name.
struct Setters<'a>(FxHashMap<String, Vec<&'a Text>>);

impl<'a> Checker<'a, '_> {
    pub(super) fn slips(&mut self, pack: &'a Pack) {
        let setters = OnceCell::new();
        let mut reported = FxHashSet::default();
        let mut check = |owner: Option<Owner<'a>>, condition: &'a Condition| {
            condition.walk(&mut |node| {
                let finding = match &node.value {
                    Expr::Var(path) => path.strip_prefix("flag.").and_then(|flag| {
                        let is_new =
                            self.is_unset(flag) && reported.insert((flag, owner.map(Owner::span)));
                        is_new.then(|| {
                            setters
                                .get_or_init(|| Setters::of(pack))
                                .similar(flag, node.span)
                        })?
                    }),
                    Expr::Compare(Comparison::Equal, sides) => self.status_as_boolean(sides),
                    _ => None,
                };
                match (finding, owner) {
                    (Some(finding), Some(owner)) => self.report(owner, finding),
                    (finding, _) => self.findings.extend(finding),
                }
            });
        };
        for quest in pack.quests() {
            quest
                .unlock
                .iter()
                .for_each(|unlock| check(Some(quest.into()), unlock));
            for step in &quest.steps {
                for condition in step.conditions().into_iter().filter_map(|(_, cell)| cell) {
                    check(Some((quest, step).into()), condition);
                }
            }
        }
        let spoken = pack
            .conversations()
            .filter(|it| !it.damaged)
            .flat_map(Conversation::conditions);
        let others = pack
            .world()
            .filter_map(WorldRecord::condition)
            .chain(spoken);
        others.for_each(|condition| check(None, condition));
    }

    /// With a list of the game's flags, a misspelt one is reported by that.
    fn is_unset(&self, flag: &str) -> bool {
        self.config.game.flags.is_none() && !self.index.flags.has(flag)
    }

    fn status_as_boolean(&self, [left, right]: &[Condition; 2]) -> Option<Finding> {
        let (Expr::Var(path), Expr::Literal(Scalar::Bool(true))) = (&left.value, &right.value)
        else {
            return None;
        };
        let id = path.strip_prefix("quest.")?;
        let mut wins = self
            .index
            .quest(id)?
            .endings
            .iter()
            .filter(|(_, outcome)| !outcome.failed);
        let won = quote(&format!(
            "outcome.{id}.{}",
            wins.next().map_or("NAME", |(_, outcome)| &outcome.name)
        ));
        let closed = quote(&format!("{path} == \"closed\""));
        let finding = Finding::new(
            Code::StatusAsBoolean,
            format!("{} is a status, and is never true", quote(path)),
        )
        .label(
            left.span,
            "one of \"unseen\", \"offered\", \"open\" and \"closed\"",
        )
        .help(format!(
            "write {won} to wait for that ending, or {closed} for any"
        ));
        Some(finding)
    }
}

impl<'a> Setters<'a> {
    fn of(pack: &'a Pack) -> Self {
        let (mut all, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for flag in pack
            .flag_setters()
            .filter(|flag| seen.insert(flag.as_str()))
        {
            shortened(flag).for_each(|name| all.entry(name).or_default().push(flag));
        }
        Self(all)
    }

    fn similar(&self, flag: &str, span: Span) -> Option<Finding> {
        let near = shortened(flag)
            .filter_map(|name| self.0.get(&name))
            .flatten();
        let set = near
            .filter(|set| is_slip(flag, set))
            .min_by_key(|set| set.as_str())?;
        let message = format!(
            "nothing sets the flag {}, but the pack sets {}",
            named(flag),
            named(set)
        );
        let finding = Finding::new(Code::SimilarFlag, message)
            .label(span, "read here")
            .label(set.span, "set here")
            .note(format!(
                "if the game sets it, say so with {}",
                quote(&format!("game flag {flag}"))
            ))
            .help(format!("did you mean {}?", quote(set)));
        Some(finding)
    }
}

/// The name in lower case, and that without each of its letters in turn.
fn shortened(name: &str) -> impl Iterator<Item = String> {
    let letters = Vec::from_iter(name.to_lowercase().chars().take(LONGEST));
    (0..=letters.len()).map(move |gap| {
        letters[..gap]
            .iter()
            .chain(letters.iter().skip(gap + 1))
            .collect()
    })
}

/// Names that differ by a digit, or by a word of one letter, belong to a series: `key_a`, `key_b`.
fn is_slip(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let digits = |name: &str| String::from_iter(name.chars().filter(char::is_ascii_digit));
    let words = |name: &str| Vec::from_iter(name.split(['_', '.', '-']).map(str::to_owned));
    let is_lettered = |(a, b): (&String, &String)| a != b && a.len() == 1 && b.len() == 1;
    one.len().max(other.len()) <= LONGEST
        && strsim::osa_distance(&one, &other) <= 1
        && digits(&one) == digits(&other)
        && !words(&one).iter().zip(&words(&other)).any(is_lettered)
}
