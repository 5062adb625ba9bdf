//! Repeated names, and references from a quest to its own declarations.

use oqf::table::EXPIRED;

use super::index::{Declared, Known};
use super::{Checker, Owner, the_quest};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{List, Step, Text};
use crate::wording::named;

impl<'a> Checker<'a, '_> {
    /// `position` is the quest's place in the pack.
    pub(super) fn declarations(&mut self, position: usize, own: &Declared<'a>) {
        let quest = own.quest;
        if let Some(first) = self
            .index
            .position(&quest.id)
            .filter(|&first| first != position)
        {
            let first = &self.index.quests[first].quest.id;
            self.report(
                quest,
                duplicate(Code::DuplicateQuestId, "quest id", &quest.id, first),
            );
        }
        for (reward, first) in repeats(&quest.rewards, &own.rewards, |reward| &reward.id) {
            self.report(
                quest,
                duplicate(Code::DuplicateRewardId, "reward id", &reward.id, &first.id),
            );
        }
        for given in quest.steps.iter().flat_map(Step::own_rewards) {
            if let Some(record) = own.rewards.find(&given.id) {
                let finding = duplicate(
                    Code::DuplicateRewardId,
                    "reward id",
                    &quest.rewards[record as usize].id,
                    &given.id,
                );
                self.report(
                    quest,
                    finding.note(
                        "what a step gives or takes is named after the step, the kind and the ref",
                    ),
                );
            }
        }
        for (param, first) in repeats(&quest.params, &own.params, |param| &param.name) {
            self.report(
                quest,
                duplicate(
                    Code::DuplicateParamName,
                    "parameter name",
                    &param.name,
                    &first.name,
                ),
            );
        }
        for (step, first) in repeats(&quest.steps, &own.steps, |step| &step.id) {
            self.report(
                (quest, step),
                duplicate(Code::DuplicateStepId, "step id", &step.id, &first.id),
            );
        }
        for (&(step, outcome), (_, first)) in
            repeats(&own.endings, &own.outcomes, |(_, outcome)| &outcome.name)
        {
            let finding = duplicate(
                Code::DuplicateOutcomeName,
                "outcome name",
                &outcome.name,
                &first.name,
            );
            let help = "rename one, or let one ending unlock on either route with `or`";
            self.report((quest, step), finding.help(help));
        }
        self.outcomes(own);
        self.grants(own);
        self.dictionary_refs(own);
    }

    fn outcomes(&mut self, own: &Declared<'a>) {
        for &(step, outcome) in &own.endings {
            if outcome.name.value == EXPIRED {
                let finding = Finding::new(
                    Code::OutcomeReserved,
                    "the outcome name \"expired\" is reserved",
                )
                .label(
                    outcome.name.span,
                    "a quest reaches this when its `expire` passes",
                )
                .help("choose another name, such as `too_late`");
                self.report((own.quest, step), finding);
            }
        }
        for reward in &own.quest.rewards {
            if let Some(name) = &reward.outcome
                && !own.has_outcome(name)
            {
                let finding = self.unknown_outcome(own, (name, name.span));
                self.report(own.quest, finding);
            }
        }
    }

    fn grants(&mut self, own: &Declared<'a>) {
        let quest = own.quest;
        // For each reward: the first step that grants it, its words, and whether another has.
        let mut granted: Vec<Option<(usize, &Text, bool)>> = vec![None; quest.rewards.len()];
        for (position, step) in quest.steps.iter().enumerate() {
            for id in &step.rewards {
                let Some(reward) = own.rewards.find(id) else {
                    let ids = quest.rewards.iter().map(|reward| reward.id.as_str());
                    let holder = (&*the_quest(own), "reward");
                    let finding = self.unknown(Code::UnknownRewardRef, (id, id.span), holder, ids);
                    self.report((quest, step), finding);
                    continue;
                };
                let (by, first, reused) =
                    granted[reward as usize].get_or_insert((position, id, false));
                if *by != position && !std::mem::replace(reused, true) {
                    let message = format!("reward {} is granted by more than one step", named(id));
                    let finding = Finding::new(Code::RewardIdReused, message)
                        .label(id.span, "granted again here")
                        .label(first.span, "first granted here")
                        .note("a reward is granted once a run, so the later step gives nothing")
                        .help("give each step a reward with an id of its own");
                    self.report(
                        (quest, step),
                        finding.about(&quest.rewards[reward as usize].id),
                    );
                }
            }
        }
    }

    fn dictionary_refs(&mut self, own: &Declared<'a>) {
        let (quest, lists) = (own.quest, &self.index.dictionaries[own.document]);
        for tag in &quest.tags {
            self.dictionary_ref(quest.into(), tag, "tag", &lists.tags);
        }
        for step in &quest.steps {
            if let Some(location) = &step.location {
                self.dictionary_ref((quest, step).into(), location, "location", &lists.locations);
            }
            for actor in &step.actors {
                self.dictionary_ref((quest, step).into(), actor, "actor", &lists.actors);
            }
        }
    }

    fn dictionary_ref(&mut self, owner: Owner<'a>, id: &Text, what: &str, known: &Known) {
        if !known.has(id) {
            let holder = ("the file's dictionary", what);
            let finding = self.unknown(
                Code::UnknownDictionaryRef,
                (id, id.span),
                holder,
                known.names(),
            );
            self.report(owner, finding);
        }
    }
}

/// Each item whose name came before, with the first item of that name.
fn repeats<'t, T>(items: &'t [T], names: &List, name: fn(&T) -> &Text) -> Vec<(&'t T, &'t T)> {
    let repeat = |(position, item): (usize, &'t T)| {
        let first = names.find(name(item))? as usize;
        (first != position).then(|| (item, &items[first]))
    };
    items.iter().enumerate().filter_map(repeat).collect()
}

pub(super) fn duplicate(code: Code, what: &str, name: &Text, first: &Text) -> Finding {
    Finding::new(code, format!("the {what} {} is already taken", named(name)))
        .label(name.span, "declared again here")
        .label(first.span, "first declared here")
        .help("rename one of them, or remove the copy")
}
