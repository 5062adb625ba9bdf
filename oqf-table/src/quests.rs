//! The rows of quests, and of what they own.

use oqf::table::*;
use oqf::{Period, StepState, Value};
use oqf_model::ir::{self, Atom, Formula, Variable};
use oqf_model::model;

use crate::Writer;

/// Each position, in the order of its name.
pub(crate) fn by_name(names: &[&str]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..names.len() as u32).collect();
    order.sort_by_key(|&at| names[at as usize]);
    order
}

pub(crate) fn bit(set: bool, bit: u32) -> u32 {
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
        Formula::AtLeast(least, parts) => {
            parts
                .iter()
                .filter(|part| !needs_a_move(part, quest))
                .count()
                < *least as usize
        }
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
        for guard in self.pack.guards().chain(self.pack.world_conditions()) {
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
        let ir::Quest {
            source,
            repeat,
            withdraw,
            giver,
            unlock,
            cooldown,
            expire,
            params,
            steps,
            rewards,
            outcomes: _,
            sound: _,
        } = quest;
        let model::Quest {
            version,
            title,
            summary,
            tags,
            hidden,
            ext,
            // Written from their lowered forms.
            id: _,
            repeat: _,
            giver: _,
            unlock: _,
            cooldown: _,
            expire: _,
            params: _,
            steps: _,
            rewards: _,
            damaged: _,
        } = *source;
        let lapse = cooldown.filter(|it| streak_is_read && !matches!(it.period, Period::Fixed(_)));
        let mut row = QuestRow {
            name: self.word(quest.id()),
            traits: bit(*repeat, traits::REPEAT)
                | bit(*withdraw, traits::WITHDRAW)
                | bit(*hidden, traits::HIDDEN),
            version: self.constant(&(*version).into()),
            unlock: self.condition(unlock.as_ref(), Some((index, None))),
            expire: self.timer(*expire, TimerRole::Expire, index, None),
            cooldown: self.timer(*cooldown, TimerRole::Cooldown, index, None),
            lapse: self.timer(lapse, TimerRole::Lapse, index, None),
            giver: link(
                giver
                    .as_ref()
                    .map(|giver| self.symbols.row(SymbolKind::Actor, giver)),
            ),
            title: self.text(title),
            summary: self.text_link(summary),
            ext: self.ext_link(ext),
            ..Default::default()
        };
        let pays_by_param = rewards
            .iter()
            .any(|it| it.reference.param().or(it.amount.param()).is_some());
        let order = by_name(&quest.steps.iter().map(ir::Step::id).collect::<Vec<_>>());
        for (position, step) in steps.iter().enumerate() {
            let row = self.step(index, step, pays_by_param);
            self.rows.steps.push(StepRow {
                by_name: order[position],
                ..row
            });
        }
        self.write_dependents(index, quest);
        self.former_ids(index, quest);
        self.outcomes(index, quest);
        for reward in rewards {
            self.reward(index, reward);
        }
        for param in params {
            self.param(param);
        }
        if self.full {
            let tags = tags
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

    fn step(&mut self, quest: u32, step: &ir::Step<'a>, pays_by_param: bool) -> StepRow {
        let ir::Step {
            source,
            start,
            repeat,
            unlock,
            activate,
            complete,
            fail,
            objective,
            fail_objective,
            deadline,
            outcome,
            grants,
            // Among its terms.
            counts_while: _,
            takes: _,
            sets: _,
        } = step;
        let (bases, index) = (self.bases[quest as usize], self.rows.steps.len() as u32);
        let owner = Some((quest, Some(index)));
        let follows = matches!(unlock, Some(unlock) if !start && needs_a_move(unlock, quest));
        self.rows
            .grants
            .extend(grants.iter().map(|reward| GrantRow {
                reward: bases.reward + reward,
            }));
        let mut row = StepRow {
            quest,
            place: index - bases.step,
            traits: bit(*start, traits::START)
                | bit(*repeat, traits::REPEAT)
                | bit(follows, traits::FOLLOWS),
            unlock: self.condition(unlock.as_ref(), owner),
            activate: self.condition(activate.as_deref(), owner),
            complete: self.condition(complete.as_deref(), owner),
            fail: self.condition(fail.as_deref(), owner),
            deadline: self.timer(*deadline, TimerRole::Deadline, quest, Some(index)),
            outcome: link(outcome.map(|outcome| bases.outcome + outcome)),
            terms: self.terms(step, bases, pays_by_param),
            grants: self.rows.grants.len() as u32,
            name: self.word(step.id()),
            ..Default::default()
        };
        if let Some(objective) = objective {
            row.objective =
                self.objective(objective, source.objective.as_ref(), bases, index, false) + 1;
        }
        if let Some(objective) = fail_objective {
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
            self.describe_step(source, &mut row);
            self.write_gauges(quest, step);
        }
        StepRow {
            actors: self.rows.actors.len() as u32,
            gauges: self.rows.gauges.len() as u32,
            ..row
        }
    }

    /// Adds what the journal shows.
    fn describe_step(&mut self, step: &'a model::Step, row: &mut StepRow) {
        let model::Step {
            title,
            journal,
            optional,
            hidden,
            dialogue,
            location,
            actors,
            ext,
            // Written from their lowered forms.
            id: _,
            start: _,
            unlock: _,
            activate: _,
            objective: _,
            complete: _,
            counts_while: _,
            fail_objective: _,
            fail: _,
            deadline: _,
            repeat: _,
            outcome: _,
            takes: _,
            rewards: _,
            gives: _,
            sets: _,
        } = step;
        row.traits |= bit(*optional, traits::OPTIONAL) | bit(*hidden, traits::HIDDEN);
        row.title = self.text(title);
        row.journal = self.text_link(journal);
        row.ext = self.ext_link(ext);
        if let Some(location) = location {
            row.location = link(self.symbols.find(SymbolKind::Location, location));
        }
        if let Some(dialogue) = dialogue {
            row.provider = link(Some(self.word(&dialogue.provider)));
            row.dialogue = link(Some(self.word(&dialogue.reference)));
        }
        let actors = actors
            .iter()
            .map(|actor| self.symbols.row(SymbolKind::Actor, actor));
        self.rows
            .actors
            .extend(actors.map(|symbol| ActorRow { symbol }));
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

    fn param(&mut self, param: &'a model::Param) {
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
            kind_of: link(
                self.pack
                    .kind_of_param(param)
                    .map(|kind| self.symbols.row(crate::symbols::sort_of(kind), kind.name)),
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
            let extras =
                conditions | step.fail_counter | step.deadline | step.terms | mark.watchers;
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
