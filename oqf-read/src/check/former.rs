//! Former ids. A save can follow one only if a single owner claims it, and nothing still bears it.

use std::collections::hash_map::Entry;

use oqf::table::EXPIRED;
use rustc_hash::FxHashMap;

use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{InputKind, Pack, Quest, Span, Text};
use crate::wording::named;

/// One former id, and the present id that claims it.
struct Claim<'a> {
    former: &'a str,
    present: &'a Text,
    owner: Option<Owner<'a>>,
}

fn claims<'a>(
    formers: impl Iterator<Item = &'a str>,
    present: &'a Text,
    owner: Option<Owner<'a>>,
) -> impl Iterator<Item = Claim<'a>> {
    formers.map(move |former| Claim {
        former,
        present,
        owner,
    })
}

fn bearer(id: &Text) -> (&str, Span) {
    (id, id.span)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn former_ids(&mut self, pack: &'a Pack) {
        let of_quests = pack
            .quests()
            .flat_map(|quest| claims(quest.former_ids(), &quest.id, Some(quest.into())));
        self.settle_claims("quest", of_quests, || {
            pack.quests().map(|quest| bearer(&quest.id))
        });
        pack.quests().for_each(|quest| self.former_parts(quest));

        let of_flags = pack
            .flags()
            .flat_map(|flag| claims(flag.former_ids(), &flag.name, None));
        self.settle_claims("flag", of_flags, || {
            let stated = pack
                .game_records()
                .filter(|it| it.input == InputKind::Flag)
                .map(|it| &it.subject);
            let declared = pack
                .flags()
                .map(|flag| &flag.name)
                .chain(stated)
                .map(bearer);
            pack.reads("flag.")
                .into_iter()
                .chain(pack.flag_setters().map(bearer))
                .chain(declared)
        });

        let of_counters = pack
            .counters()
            .flat_map(|counter| claims(counter.former_ids(), &counter.name, None));
        let counters = &self.index.counters.by_name;
        self.settle_claims("counter", of_counters, || {
            let declared = counters
                .iter()
                .map(|(&name, declaration)| (name, declaration.span()));
            pack.reads("var.").into_iter().chain(declared)
        });
    }

    fn former_parts(&mut self, quest: &'a Quest) {
        let owner = |step| Some((quest, step).into());
        let steps = || quest.steps.iter();
        let of_steps = steps().flat_map(|step| claims(step.former_ids(), &step.id, owner(step)));
        self.settle_claims("step", of_steps, || steps().map(|step| bearer(&step.id)));

        let rewards = || quest.rewards.iter();
        let of_rewards = rewards()
            .flat_map(|reward| claims(reward.former_ids(), &reward.id, Some(quest.into())));
        self.settle_claims("reward", of_rewards, || {
            quest.all_rewards().map(|reward| bearer(&reward.id))
        });

        let endings = || steps().filter_map(|step| Some((step, &step.outcome.as_ref()?.name)));
        let of_outcomes =
            endings().flat_map(|(step, name)| claims(step.former_outcomes(), name, owner(step)));
        self.settle_claims("outcome", of_outcomes, || {
            let expired = quest.expire.iter().map(|expire| (EXPIRED, expire.span));
            endings().map(|(_, name)| bearer(name)).chain(expired)
        });
    }

    /// `bearers` gives the ids in use among the claimants' kind.
    fn settle_claims<B: Iterator<Item = (&'a str, Span)>>(
        &mut self,
        what: &str,
        claims: impl Iterator<Item = Claim<'a>>,
        bearers: impl FnOnce() -> B,
    ) {
        let mut claims = claims.peekable();
        if claims.peek().is_none() {
            return;
        }
        let borne: FxHashMap<&str, Span> = bearers().collect();
        let mut claimed: FxHashMap<&str, &Text> = FxHashMap::default();
        for Claim {
            former,
            present,
            owner,
        } in claims
        {
            let (fault, other, label, help) = match (borne.get(former), claimed.entry(former)) {
                (Some(&span), _) => (
                    "is still in use",
                    span,
                    "but saves give it to this",
                    "an id that has shipped keeps its meaning: rename this one too, to an id that nothing has had, or remove the former id",
                ),
                (None, Entry::Occupied(first)) if *first.get() != present => (
                    "is claimed twice",
                    first.get().span,
                    "and so does this",
                    "keep it on the one that old saves should go on with",
                ),
                (None, entry) => {
                    entry.or_insert(present);
                    continue;
                }
            };
            let message = format!("the former {what} id {} {fault}", named(former));
            let finding = Finding::new(Code::DuplicateFormerId, message)
                .label(present.span, "this claims it")
                .label(other, label)
                .help(help);
            match owner {
                Some(owner) => self.report(owner, finding),
                None => self.findings.push(finding),
            }
        }
    }
}
