//! The rows of quests, and of what they own.

use oqf::table::*;
use oqf::{Period, StepState, Value};
use oqf_model::ir::{self, Atom, Formula, Variable};

use crate::{Writer, symbols};

/// Each position, in the order of its name.
pub(crate) fn by_name(names: &[&str]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..names.len() as u32).collect();
    order.sort_by_key(|&at| names[at as usize]);
    order
}

fn bit(set: bool, bit: u32) -> u32 {
    if set { bit } else { 0 }
}

/// Whether the condition is surely false while every step of the quest is locked.
fn needs_a_move(formula: &Formula<'_>, quest: u32) -> bool {
    match formula {
        Formula::Literal(literal) => match literal.atom {
            Atom::Mark(Variable::Step(of, _), mask) => {
                of == quest && mask & 1 << StepState::Locked as u8 == 0
            }
            _ => false,
        },
        Formula::All(parts) => parts.iter().any(|part| needs_a_move(part, quest)),
        Formula::Any(parts) => parts.iter().all(|part| needs_a_move(part, quest)),
    }
}

impl<'a> Writer<'_, 'a> {
    pub(crate) fn write_quests(&mut self) {
        let quests = &self.pack.quests;
        let mut streak_is_read = vec![false; quests.len()];
        let mut note_streaks = |literal: &ir::Literal| {
            for variable in literal.atom.variables() {
                if let Variable::Streak(quest) = variable {
                    streak_is_read[*quest as usize] = true;
                }
            }
        };
        for quest in quests {
            quest.each_literal(&mut note_streaks);
        }
        for guard in self.pack.guards() {
            guard.each_literal(&mut note_streaks);
        }
        let order = by_name(&quests.iter().map(ir::Quest::id).collect::<Vec<_>>());
        self.rows.steps.reserve(self.totals().step as usize);
        self.rows
            .objectives
            .reserve(self.totals().step as usize * 9 / 8);
        self.rows.quests.reserve(quests.len());
        for (index, quest) in quests.iter().enumerate() {
            let row = self.quest(index as u32, quest, streak_is_read[index]);
            self.rows.quests.push(QuestRow {
                by_name: order[index],
                ..row
            });
        }
        self.link_custom_events();
    }

    fn quest(&mut self, index: u32, quest: &ir::Quest<'a>, streak_is_read: bool) -> QuestRow {
        let source = quest.source;
        let lapse = quest
            .cooldown
            .filter(|it| streak_is_read && !matches!(it.period, Period::Fixed(_)));
        let mut row = QuestRow {
            name: self.word(quest.id()),
            traits: bit(quest.repeat, traits::REPEAT) | bit(quest.withdraw, traits::WITHDRAW),
            version: self.constant(&source.version.into()),
            unlock: self.condition(quest.unlock.as_ref(), Some((index, None))),
            expire: self.timer(quest.expire, TimerRole::Expire, index, None),
            cooldown: self.timer(quest.cooldown, TimerRole::Cooldown, index, None),
            lapse: self.timer(lapse, TimerRole::Lapse, index, None),
            title: self.text(&source.title),
            summary: self.text_link(&source.summary),
            ext: self.ext_link(&source.ext),
            ..Default::default()
        };
        let order = by_name(&quest.steps.iter().map(ir::Step::id).collect::<Vec<_>>());
        for (position, step) in quest.steps.iter().enumerate() {
            let row = self.step(index, step);
            self.rows.steps.push(StepRow {
                by_name: order[position],
                ..row
            });
        }
        self.write_dependents(index, quest);
        self.former_ids(index, quest);
        self.outcomes(index, quest);
        for reward in &quest.rewards {
            self.reward(index, reward);
        }
        for param in &quest.params {
            self.param(param);
        }
        if self.full {
            let tags = source
                .tags
                .iter()
                .map(|tag| self.symbols.row(SymbolKind::Tag, tag));
            self.rows.tags.extend(tags.map(|symbol| TagRow { symbol }));
        }
        let next = self.bases[index as usize + 1];
        (row.steps, row.outcomes, row.rewards, row.params) =
            (next.step, next.outcome, next.reward, next.param);
        row.tags = self.rows.tags.len() as u32;
        row
    }

    fn step(&mut self, quest: u32, step: &ir::Step<'a>) -> StepRow {
        let (source, bases, index) = (
            step.source,
            self.bases[quest as usize],
            self.rows.steps.len() as u32,
        );
        let owner = Some((quest, Some(index)));
        let follows =
            matches!(&step.unlock, Some(unlock) if !step.start && needs_a_move(unlock, quest));
        for reward in &step.grants {
            self.rows.grants.push(GrantRow {
                reward: bases.reward + reward,
            });
        }
        let mut row = StepRow {
            quest,
            place: index - bases.step,
            traits: bit(step.start, traits::START)
                | bit(step.repeat, traits::REPEAT)
                | bit(follows, traits::FOLLOWS),
            unlock: self.condition(step.unlock.as_ref(), owner),
            activate: self.condition(step.activate.as_deref(), owner),
            complete: self.condition(step.complete.as_deref(), owner),
            fail: self.condition(step.fail.as_deref(), owner),
            deadline: self.timer(step.deadline, TimerRole::Deadline, quest, Some(index)),
            outcome: link(step.outcome.map(|outcome| bases.outcome + outcome)),
            grants: self.rows.grants.len() as u32,
            name: self.word(step.id()),

            ..Default::default()
        };
        if let Some(objective) = &step.objective {
            row.objective =
                self.objective(objective, source.objective.as_ref(), bases, index, false) + 1;
        }
        if let Some(objective) = &step.fail_objective {
            let objective = self.objective(
                objective,
                source.fail_objective.as_deref(),
                bases,
                index,
                true,
            );
            self.rows.fail_counters.push(FailCounterRow { objective });
            row.fail_counter = self.rows.fail_counters.len() as u32;
        }
        if self.full {
            row.traits |= bit(source.optional, traits::OPTIONAL);
            row.title = self.text(&source.title.value);
            row.journal = self.text_link(&source.journal);
            row.ext = self.ext_link(&source.ext);
            if let Some(complete) = &step.complete {
                self.write_gauges(complete);
            }
            if let Some(location) = &source.location {
                row.location = link(self.symbols.find(SymbolKind::Location, location));
            }
            if let Some(dialogue) = &source.dialogue {
                row.provider = link(Some(self.word(&dialogue.provider)));
                row.dialogue = link(Some(self.word(&dialogue.reference)));
            }
            for actor in &source.actors {
                self.rows.actors.push(ActorRow {
                    symbol: self.symbols.row(SymbolKind::Actor, actor),
                });
            }
        }
        StepRow {
            actors: self.rows.actors.len() as u32,
            gauges: self.rows.gauges.len() as u32,
            ..row
        }
    }

    fn former_ids(&mut self, index: u32, quest: &ir::Quest<'a>) {
        let bases = self.bases[index as usize];
        let whole = FormerIdRow {
            quest: index,
            ..Default::default()
        };
        self.push_former_ids(quest.source.former_ids(), whole);
        for (row, step) in (bases.step..).zip(&quest.steps) {
            self.push_former_ids(
                step.source.former_ids(),
                FormerIdRow {
                    step: row + 1,
                    ..whole
                },
            );
            if let Some(outcome) = step.outcome {
                let outcome = link(Some(bases.outcome + outcome));
                self.push_former_ids(
                    step.source.former_outcomes(),
                    FormerIdRow { outcome, ..whole },
                );
            }
        }
        for (row, reward) in (bases.reward..).zip(&quest.rewards) {
            self.push_former_ids(
                reward.source.former_ids(),
                FormerIdRow {
                    reward: row + 1,
                    ..whole
                },
            );
        }
    }

    fn push_former_ids(&mut self, ids: impl Iterator<Item = &'a str>, owner: FormerIdRow) {
        for id in ids {
            let name = self.word(id);
            self.rows.former_ids.push(FormerIdRow { name, ..owner });
        }
    }

    pub(crate) fn write_former_flags(&mut self) {
        for &(former, present) in &self.pack.former_flags {
            let (name, flag) = (
                self.word(former),
                self.symbols.row(SymbolKind::Flag, present),
            );
            self.rows.former_flags.push(FormerFlagRow { name, flag });
        }
    }

    fn timer(
        &mut self,
        timer: Option<ir::Timer>,
        role: TimerRole,
        quest: u32,
        step: Option<u32>,
    ) -> u32 {
        let Some(timer) = timer else { return 0 };
        let (unit, span) = match timer.period {
            Period::Fixed(span) => (0, Some(self.constant(&span.into()))),
            Period::Day => (1, None),
            Period::Week => (2, None),
            Period::Month => (3, None),
        };
        self.meta.uses |= if timer.on_play_clock {
            uses::PLAY_CLOCK
        } else {
            uses::CALENDAR
        };
        self.rows.timers.push(TimerRow {
            quest,
            step: link(step),
            role: role as u32,
            unit,
            span: link(span),
            on_play_clock: timer.on_play_clock.into(),
        });
        self.rows.timers.len() as u32
    }

    fn outcomes(&mut self, index: u32, quest: &ir::Quest<'a>) {
        for outcome in &quest.outcomes {
            let source = outcome
                .step
                .and_then(|step| quest.steps[step as usize].source.outcome.as_ref());
            let row = OutcomeRow {
                quest: index,
                name: self.word(outcome.name),
                failed: outcome.failed.into(),
                runs_cell: 0,
                title: source.map_or(0, |source| self.text_link(&source.title)),
            };
            self.rows.outcomes.push(row);
        }
    }

    fn reward(&mut self, quest: u32, reward: &ir::Reward<'a>) {
        let source = reward.source;
        let first_outcome = self.bases[quest as usize].outcome;
        let row = RewardRow {
            quest,
            name: self.word(&source.id),
            kind: source.kind as u32,
            reference: self.word(&source.reference),
            symbol: link(
                symbols::named_by(source.kind)
                    .map(|kind| self.symbols.row(kind, &source.reference)),
            ),
            amount: self.constant(&source.amount.unwrap_or(1.0).into()),
            value: link(reward.sets.as_ref().map(|(_, value)| self.constant(value))),
            outcome: link(reward.outcome.map(|outcome| first_outcome + outcome)),
            payload: self.payload_link(&source.payload),
            ext: self.ext_link(&source.ext),
        };
        self.rows.rewards.push(row);
    }

    fn param(&mut self, param: &'a oqf_model::model::Param) {
        let (min, max) = param.bounds();
        let mut bound = |bound: f64| {
            link(
                bound
                    .is_finite()
                    .then(|| self.constant(&Value::Number(bound))),
            )
        };
        let row = ParamRow {
            min: bound(min),
            max: bound(max),
            name: self.word(&param.name),
            kind: param.kind as u32,
            constraint: link(
                param
                    .constraint
                    .as_ref()
                    .map(|constraint| self.word(constraint)),
            ),
            ext: self.ext_link(&param.ext),
        };
        self.rows.params.push(row);
    }

    /// Comes after the watchers, and before their counts become running totals.
    pub(crate) fn mark_plain_rows(&mut self) {
        let rows = &mut self.rows;
        for (step, mark) in rows.steps.iter_mut().zip(&rows.marks) {
            let conditions = step.activate | step.complete | step.fail;
            let extras = conditions | step.fail_counter | step.deadline | mark.watchers;
            step.traits |= bit(extras == 0, traits::PLAIN);
        }
        for it in &mut rows.objectives {
            let read = rows.steps[it.step as usize].wakes_on & COUNT_READ;
            it.plain =
                u32::from(it.fails | it.subject_param | it.detail_param | it.topic | read == 0);
        }
    }

    fn link_custom_events(&mut self) {
        let is_custom = |name: &str| name.starts_with("quest.") && name.ends_with(".custom");
        if !self
            .symbols
            .names(SymbolKind::Event)
            .any(|(name, _)| is_custom(name))
        {
            return;
        }
        let quests = self.pack.quests.iter();
        let steps =
            quests.flat_map(|quest| quest.steps.iter().map(move |step| (quest.id(), step.id())));
        for (row, (quest, step)) in self.rows.steps.iter_mut().zip(steps) {
            row.echo = link(self.symbols.find(
                SymbolKind::Event,
                &format!("quest.{quest}.step.{step}.custom"),
            ));
        }
    }
}
