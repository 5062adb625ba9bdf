//! Checks that bytes from outside the build can be played without a panic or a hang.

use super::layout::{self, HEADER, MAGIC, VERSION};
use super::{Column, SymbolKind, Table, Test, TimerRole, change, op, side};
use crate::{ObjectiveKind, PackError, Period, RewardKind, TimeField};

impl<'a> Table<'a> {
    pub fn checked(bytes: &'a [u8]) -> Result<Self, PackError> {
        let mut reader = layout::Reader(bytes);
        if reader.take(MAGIC.len()) != Some(&MAGIC) {
            return Err(PackError::NotATable);
        }
        if let Some(version) = reader.number().filter(|&version| version != VERSION) {
            return Err(PackError::OtherVersion(version));
        }
        let table = Self::read(bytes).ok_or(PackError::Damaged("it is cut short"))?;
        if table.checksum != layout::checksum(&bytes[HEADER..]) {
            return Err(PackError::Damaged("its checksum differs"));
        }
        match table.broken_part() {
            Some(part) => Err(PackError::Damaged(part)),
            None => Ok(table),
        }
    }

    /// The first part that contradicts another. Each check may rely on those before it.
    pub fn broken_part(&self) -> Option<&'static str> {
        type Check<'a> = (&'static str, fn(&Table<'a>) -> bool);
        let checks: [Check<'a>; 10] = [
            ("sizes", Self::sizes_agree),
            ("constants", |t| {
                (0..t.constants.len()).all(|row| t.constant(row as u32).fits(t))
            }),
            ("quests", |t| {
                (0..t.quests.len()).all(|quest| t.quest_is_whole(quest))
            }),
            ("rewards", |t| {
                (0..t.rewards.len()).all(|reward| t.reward_is_whole(reward))
            }),
            ("conversations", Self::dialogue_is_whole),
            ("world", Self::world_is_whole),
            ("timers", |t| {
                (0..t.timers.len()).all(|timer| t.timer_is_whole(timer))
            }),
            ("cells", |t| {
                (0..t.cells.len()).all(|cell| t.cell_is_whole(cell))
            }),
            ("comparisons", |t| {
                (0..t.comparisons.len()).all(|row| t.comparison_is_whole(row))
            }),
            ("tests", |t| {
                (0..t.tests.len()).all(|at| t.test_is_whole(at))
            }),
        ];
        self.broken_column().or_else(|| {
            checks
                .iter()
                .find(|(_, holds)| !holds(self))
                .map(|(part, _)| *part)
        })
    }

    fn sizes_agree(&self) -> bool {
        let sum = |parts: &[u32]| parts.iter().map(|&part| u64::from(part)).sum::<u64>();
        let (quests, cells) = (self.quests.len(), u64::from(self.cells.len()));
        let covers = |column: &Column<'_>, rows| column.start(quests) == rows;
        let are_owners = |column: &Column<'_>, rows| {
            (0..rows).all(|row| column.at(row) < self.steps.len() + quests)
        };
        self.meta.len() == 1
            && self.kinds.len() as usize == SymbolKind::COUNT
            && self.echoes.len() as usize == ObjectiveKind::ALL.len()
            && u64::from(self.marks.len()) == sum(&[self.steps.len(), quests, self.outcomes.len()])
            && self.symbols_of(SymbolKind::Var).end == self.meta.time_cells.at(0)
            && sum(&[self.meta.time_cells.at(0), TimeField::ALL.len() as u32]) <= cells
            && sum(&[self.meta.param_cells.at(0), self.params.len(), self.params.len()]) <= cells
            && covers(&self.quests.steps, self.steps.len())
            && covers(&self.quests.outcomes, self.outcomes.len())
            && covers(&self.quests.rewards, self.rewards.len())
            && are_owners(&self.watchers.owner, self.watchers.len())
            && are_owners(&self.cell_watchers.owner, self.cell_watchers.len())
            && (0..self.gauges.len()).all(|row| self.gauges.var.at(row) < self.symbols.len())
                        // A map within a map comes before it, so none holds itself.
            && (0..self.maps.len()).all(|map| {
                self.maps.entries.range(map).all(|entry| self.entries.map.at(entry) <= map)
            })
    }

    fn quest_is_whole(&self, quest: u32) -> bool {
        let (quests, steps) = (&self.quests, &self.steps);
        let count = quests.steps.range(quest).len() as u32;
        let outcomes = quests.outcomes.range(quest);
        let timer_is = |timer: Option<u32>, role, step| {
            timer.is_none_or(|timer| {
                let timers = &self.timers;
                (
                    timers.quest.at(timer),
                    self.timer_role(timer),
                    timers.step.link(timer),
                ) == (quest, role, step)
            })
        };
        let step_is_whole = |step| {
            steps.quest.at(step) == quest
                && steps.place.at(step) == step - quests.steps.start(quest)
                && steps.by_name.at(step) < count
                && steps
                    .dependents
                    .range(step)
                    .all(|row| self.dependents.step.at(row) < count)
                && steps
                    .outcome
                    .link(step)
                    .is_none_or(|outcome| outcomes.contains(&outcome))
                && timer_is(steps.deadline.link(step), TimerRole::Deadline, Some(step))
        };
        quests.steps.range(quest).all(step_is_whole)
            && outcomes
                .clone()
                .all(|outcome| self.outcomes.quest.at(outcome) == quest)
            && quests
                .rewards
                .range(quest)
                .all(|reward| self.rewards.quest.at(reward) == quest)
            && timer_is(quests.expire.link(quest), TimerRole::Expire, None)
            && timer_is(quests.cooldown.link(quest), TimerRole::Cooldown, None)
            && timer_is(quests.lapse.link(quest), TimerRole::Lapse, None)
            && (quests.expire.link(quest).is_none() || !outcomes.is_empty())
    }

    fn reward_is_whole(&self, reward: u32) -> bool {
        let symbol = self.rewards.symbol.link(reward);
        let names = |kind| symbol.is_some_and(|symbol| self.symbols_of(kind).contains(&symbol));
        match RewardKind::ALL[self.rewards.kind.at(reward) as usize] {
            RewardKind::Flag => {
                names(SymbolKind::Flag) && self.rewards.value.link(reward).is_some()
            }
            RewardKind::Event => {
                names(SymbolKind::Event) || self.rewards.reference_param.link(reward).is_some()
            }
            _ => true,
        }
    }

    fn world_is_whole(&self) -> bool {
        let is = |kind, symbol| self.symbols_of(kind).contains(&symbol);
        let change_is_whole = |row| match (self.changes.op.at(row), self.changes.target.at(row)) {
            (change::FLAG, flag) => is(SymbolKind::Flag, flag),
            (_, counter) => counter < self.counters.len(),
        };
        let promise_is_whole = |row| {
            let is_custom = self.promises.verb.at(row) == ObjectiveKind::Custom as u32;
            self.promises.subject.at(row)
                < if is_custom {
                    self.steps.len()
                } else {
                    self.symbols.len()
                }
        };
        let has_cell = |symbol| is(SymbolKind::Flag, symbol) || is(SymbolKind::Var, symbol);
        (0..self.counters.len()).all(|row| is(SymbolKind::Var, self.counters.var.at(row)))
            && (0..self.changes.len()).all(change_is_whole)
            && (0..self.promises.len()).all(promise_is_whole)
            && (0..self.former_symbols.len())
                .all(|row| has_cell(self.former_symbols.symbol.at(row)))
    }

    fn dialogue_is_whole(&self) -> bool {
        let (conversations, nodes, effects) = (&self.conversations, &self.nodes, &self.effects);
        let conversation_is_whole = |conversation| {
            let own = conversations.nodes.range(conversation);
            let stays = |target: Option<u32>| target.is_none_or(|node| own.contains(&node));
            let node_is_whole = |node| {
                let choice_is_whole = |row| stays(self.choices.next.link(row));
                nodes.conversation.at(node) == conversation
                    && (nodes.by_name.at(node) as usize) < own.len()
                    && stays(nodes.next.link(node))
                    && nodes.choices.range(node).all(choice_is_whole)
            };
            stays(conversations.start.link(conversation)) && own.clone().all(node_is_whole)
        };
        let sets_a_flag = |row| {
            self.symbols_of(SymbolKind::Flag)
                .contains(&effects.symbol.at(row))
        };
        (0..conversations.len()).all(conversation_is_whole)
            && (0..effects.len()).all(|row| effects.value.link(row).is_some() == sets_a_flag(row))
    }

    fn timer_is_whole(&self, timer: u32) -> bool {
        let role = self.timer_role(timer);
        let period_fits = match self.period(timer) {
            Period::Fixed(span) => {
                role != TimerRole::Lapse && (1..=Period::LONGEST).contains(&span)
            }
            _ => self.timers.on_play_clock.at(timer) == 0,
        };
        period_fits && self.timers.step.link(timer).is_some() == (role == TimerRole::Deadline)
    }

    fn cell_is_whole(&self, cell: u32) -> bool {
        let watchers = self.cells.watchers.range(cell);
        let unbounded = self.cells.unbounded.at(cell) as usize;
        unbounded <= watchers.len()
            && watchers
                .skip(unbounded)
                .all(|row| self.cell_watchers.bound.link(row).is_some())
    }

    fn comparison_is_whole(&self, row: u32) -> bool {
        let rows = &self.comparisons;
        let length = |side| match side {
            side::CONSTANT => self.constants.len() as u32,
            side::CELL => self.cells.len(),
            side::STATUS => self.quests.len(),
            side::REACHED => self.outcomes.len(),
            _ => self.steps.len(),
        };
        rows.left.at(row) < length(rows.left_side.at(row))
            && rows.right.at(row) < length(rows.right_side.at(row))
    }

    /// Tests of a quest's own steps are shared between quests, so the evaluator bounds those.
    fn test_is_whole(&self, at: usize) -> bool {
        let test = Test::decode(&self.tests[at]);
        let lands =
            |jump| jump >= Test::FALSE || (jump > 0 && at + (jump as usize) < self.tests.len());
        let watchers = self.watchers.len() + self.cell_watchers.len();
        let reads_state = match test.op {
            op::OWN_STEP | op::COUNTED => true,
            op::MARK => test.slot < self.marks.len(),
            op::IS => test.slot < self.cells.len(),
            op::COMPARE => test.slot < self.comparisons.len() && test.operand <= watchers,
            _ => test.slot < self.cells.len() && (test.operand as usize) < self.constants.len(),
        };
        reads_state && lands(test.yes) && lands(test.no) && test.watcher <= watchers
    }
}
