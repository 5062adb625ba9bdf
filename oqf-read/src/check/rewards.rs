//! What steps give, take and set.

use oqf::{ObjectiveKind, ParamType, RewardKind};

use super::index::Declared;
use super::reads::Local;
use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Amount, Change, Effect, Reward, Step};
use crate::wording::{named, quote};

impl<'a> Checker<'a, '_> {
    pub(super) fn rewards(&mut self, own: &Declared<'a>, local: &mut Local) {
        let quest = own.quest;
        for reward in &quest.rewards {
            self.reward(quest.into(), reward, own, local);
        }
        for step in &quest.steps {
            let owner = (quest, step).into();
            for reward in step.own_rewards() {
                self.reward(owner, reward, own, local);
            }
            for effect in &step.sets {
                if let Change::Counter(_, Amount::Param(name)) = &effect.change {
                    self.slot(
                        owner,
                        name,
                        Some(("an amount", Some(ParamType::Number))),
                        own,
                        local,
                    );
                }
                if let Some(finding) = self.unknown_counter(effect) {
                    self.report(owner, finding);
                }
            }
            if let (Some(condition), None) = (&step.counts_while, &step.objective) {
                let message = format!(
                    "step {} has `while`, but no objective that counts inputs",
                    named(&step.id)
                );
                let finding = Finding::new(Code::WhileWithoutObjective, message)
                    .label(condition.span, "this would hold nothing back")
                    .help("join it to `complete` with `and`, or give `complete` an objective");
                self.report(owner, finding);
            }
        }
        self.ungranted(own);
        if let Some(giver) = &quest.giver {
            let talk = ObjectiveKind::Talk;
            if let Some(finding) = self
                .sent_kind(talk, (giver, giver.span))
                .or_else(|| self.unlisted_subject(talk, giver))
            {
                self.report(quest, finding);
            }
        }
    }

    fn reward(
        &mut self,
        owner: Owner<'a>,
        reward: &'a Reward,
        own: &Declared<'a>,
        local: &mut Local,
    ) {
        let (kind, reference) = (reward.kind, &reward.reference);
        let wanted = match kind {
            RewardKind::Item => ("an item", Some(ParamType::Item)),
            _ => ("the name of what is given", None),
        };
        self.slot(owner, reference, Some(wanted), own, local);
        if let Some(name) = &reward.amount_param {
            self.slot(
                owner,
                name,
                Some(("an amount", Some(ParamType::Number))),
                own,
                local,
            );
        }
        let param = reward
            .amount_param
            .as_deref()
            .or(Some(reference).filter(|it| it.starts_with('$')));
        let finding = match param {
            Some(param) if kind == RewardKind::Flag => Some(
                Finding::new(
                    Code::ParamTypeMismatch,
                    "a parameter cannot say which flag is set, or to what",
                )
                .label(param.span, "the proofs have to know this")
                .help("name the flag, or send an `event` reward that the game acts on"),
            ),
            _ => self
                .unlisted_ref(kind, (reference, reference.span))
                .or_else(|| self.amount(reward)),
        };
        if let Some(finding) = finding {
            self.report(owner, finding.about(&reward.id));
        }
    }

    /// Holds a written amount against the counter behind it.
    fn amount(&self, reward: &Reward) -> Option<Finding> {
        let amount = reward
            .amount
            .filter(|amount| *amount < 0.0 || amount.fract() != 0.0)?;
        let (kind, reference, counters) = (reward.kind, &reward.reference, &self.index.counters);
        let name = reward.counter_name()?;
        if counters.has(&name) || counters.open_kinds.contains(&kind) {
            let message = format!(
                "counter {} holds whole numbers, and this reward moves it by {amount}",
                named(&name)
            );
            let finding = Finding::new(Code::CounterInvalid, message).label(reference.span, "");
            return (amount.fract() != 0.0)
                .then(|| finding.help("count in smaller units, such as cents"));
        }
        (amount < 0.0 && matches!(kind, RewardKind::Item | RewardKind::Currency)).then(|| {
            let takes = quote(&format!("takes: {kind} {} {}", **reference, -amount));
            Finding::new(
                Code::Overdraw,
                format!(
                    "this takes {} {} whether or not the player has that much",
                    -amount,
                    named(reference)
                ),
            )
            .label(
                reference.span,
                format!("no counter {} stands behind it", quote(&name)),
            )
            .help(format!(
                "write {takes} on the step, which then waits until the player can pay"
            ))
        })
    }

    fn unknown_counter(&mut self, effect: &Effect) -> Option<Finding> {
        let (index, name) = (self.index, &effect.target);
        if effect.flag().is_some() || index.counters.has(name) || index.may_be_lost(name) {
            return None;
        }
        let otherwise = format!(
            "declare it with {}; other variables are the game's to set",
            quote(&format!("counter {}", **name))
        );
        let help = self
            .speller
            .help(name, index.counters.by_name.keys().copied(), &otherwise);
        let finding = Finding::new(
            Code::UnknownCounter,
            format!("the pack has no counter {}", named(name)),
        );
        Some(finding.label(name.span, "unknown counter").help(help))
    }

    pub(super) fn effect_outside_quests(&mut self, effect: &Effect) -> Option<Finding> {
        let Change::Counter(_, Amount::Param(name)) = &effect.change else {
            return self.unknown_counter(effect);
        };
        let finding = Finding::new(
            Code::UnknownParamRef,
            format!("{} means something only within a quest", quote(name)),
        );
        Some(
            finding
                .label(name.span, "this record belongs to the whole pack")
                .help("write the number itself"),
        )
    }

    fn ungranted(&mut self, own: &Declared<'a>) {
        let quest = own.quest;
        let fails = |step: &Step| step.outcome.as_ref().is_some_and(|outcome| outcome.failed);
        // For each reward: whether a step grants it, and else a failed ending that lists it.
        let mut uses = vec![(false, None); quest.rewards.len()];
        for step in &quest.steps {
            for (id, at) in step
                .rewards
                .iter()
                .filter_map(|id| Some((id, own.rewards.find(id)?)))
            {
                match fails(step) {
                    true => uses[at as usize].1 = Some(id.span),
                    false => uses[at as usize].0 = true,
                }
            }
            if let (Some(gift), Some(outcome), true) =
                (step.gives.first(), &step.outcome, fails(step))
            {
                let message = format!(
                    "step {} is a failed ending, which gives nothing",
                    named(&step.id)
                );
                let finding = Finding::new(Code::RewardNeverGranted, message)
                    .label(gift.reference.span, "never granted")
                    .label(outcome.name.span, "this ending is marked failed")
                    .help(format!(
                        "declare a `reward` with `outcome: {}`; a flag can go in `sets`",
                        *outcome.name
                    ));
                self.report((quest, step), finding);
            }
        }
        // A misspelt id has its own finding, and may have meant any of them.
        let mut listed = quest.steps.iter().flat_map(|step| &step.rewards);
        if listed.any(|id| own.rewards.find(id).is_none()) {
            return;
        }
        for ((at, reward), (is_granted, listed)) in (0..).zip(&quest.rewards).zip(uses) {
            if is_granted || reward.outcome.is_some() || own.rewards.find(&reward.id) != Some(at) {
                continue;
            }
            let mut finding = Finding::new(
                Code::RewardNeverGranted,
                format!("nothing grants reward {}", named(&reward.id)),
            )
            .label(reward.id.span, "")
            .help("give it an `outcome`, or list it in a step's `rewards`");
            if let Some(span) = listed {
                finding = finding.label(span, "a failed ending grants none of its own rewards");
            }
            self.report(quest, finding.about(&reward.id));
        }
    }
}
