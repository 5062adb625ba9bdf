//! Counting what happens in the game toward objectives.

use alloc::format;
use core::ops::Range;

use super::{Engine, Happening, Name, wire_name};
use crate::ObjectiveKind;
use crate::table::{COUNT_READ, Row, Table, traits};

impl Engine {
    /// Counts a happening `times` over, with no settling in between.
    #[inline]
    pub(super) fn count(&mut self, t: &Table<'_>, happening: &Happening<'_>, times: u32) {
        self.each_listener(t, happening, &mut |engine, objective, amount| {
            engine.add(t, objective, amount.saturating_mul(times));
        });
    }

    /// How often the happening must come before any step or condition can notice.
    pub fn times_until_noticed(&mut self, t: &Table<'_>, happening: &Happening<'_>) -> u32 {
        let mut least = u32::MAX;
        self.each_listener(t, happening, &mut |engine, objective, amount| {
            if let Some(gap) = engine.gap_to_milestone(t, objective).filter(|_| amount > 0) {
                least = least.min(gap.div_ceil(amount));
            }
        });
        least
    }

    /// Calls `visit` with each live objective that counts the happening, and by how much.
    #[inline]
    pub fn each_listener(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        if matches!(happening.kind, ObjectiveKind::Custom) {
            return self.each_custom_listener(t, happening.subject.row, visit);
        }
        if let Some(subject) = happening.subject.row {
            let rows = t.symbols.row(subject).range(&t.symbols.objectives);
            self.each_match(t, rows, happening, visit);
        }
        if self.listens_indirectly {
            self.each_indirect_listener(t, happening, visit);
        }
    }

    #[inline(never)]
    fn each_indirect_listener(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        let loose = t.meta.loose_objectives.at(0)..t.objectives.len();
        self.each_match(t, loose, happening, visit);
        if let Some(name) = wire_name(happening.kind) {
            let row = t.echoes.event.link(happening.kind as u32);
            self.each_echo(
                t,
                Name {
                    row,
                    bytes: name.as_bytes(),
                },
                visit,
            );
        }
    }

    #[cold]
    fn each_custom_listener(
        &mut self,
        t: &Table<'_>,
        step: Option<u32>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        let Some(step) = step else { return };
        let fail = t
            .steps
            .fail_counter
            .link(step)
            .map(|row| t.fail_counters.objective.at(row));
        for objective in [t.steps.objective.link(step), fail].into_iter().flatten() {
            if t.objective_kind(objective) == ObjectiveKind::Custom
                && self.listening.contains(objective)
            {
                visit(self, objective, 1);
            }
        }
        let quest = t.quests.name.at(t.steps.quest.at(step));
        let spelled = self
            .listening
            .next(t.meta.loose_objectives.at(0), t.objectives.len())
            .map(|_| {
                format!(
                    "quest.{}.step.{}.custom",
                    t.word(quest),
                    t.word(t.steps.name.at(step))
                )
            });
        let bytes = spelled.as_deref().unwrap_or_default().as_bytes();
        self.each_echo(
            t,
            Name {
                row: t.steps.echo.link(step),
                bytes,
            },
            visit,
        );
    }

    #[cold]
    fn each_echo(
        &mut self,
        t: &Table<'_>,
        event: Name<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        let echo = Happening::new(ObjectiveKind::Event, event);
        if let Some(row) = event.row {
            self.each_match(t, t.symbols.objectives.range(row), &echo, visit);
        }
        self.each_match(
            t,
            t.meta.loose_objectives.at(0)..t.objectives.len(),
            &echo,
            visit,
        );
    }

    /// Most inputs find no listener, and end here.
    #[inline(always)]
    fn each_match(
        &mut self,
        t: &Table<'_>,
        rows: Range<u32>,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        if let Some(first) = self.listening.next(rows.start, rows.end) {
            self.each_match_from(t, first..rows.end, happening, visit);
        }
    }

    /// The first of the rows is listening.
    #[inline(never)]
    fn each_match_from(
        &mut self,
        t: &Table<'_>,
        rows: Range<u32>,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        let mut next = Some(rows.start);
        while let Some(objective) = next {
            if self.matches(t, objective, happening) {
                visit(self, objective, happening.amount);
            }
            next = self.listening.next(objective + 1, rows.end);
        }
    }

    #[inline(always)]
    fn matches(&self, t: &Table<'_>, objective: u32, happening: &Happening<'_>) -> bool {
        let (rows, row) = (&t.objectives, t.objectives.row(objective));
        if row.at(&rows.kind) != happening.kind as u32 {
            return false;
        }
        if let Some(param) = row.link(&rows.subject_param)
            && !self.is_bound_to(t, param, &|subject| subject == happening.subject.bytes)
        {
            return false;
        }
        !matches!(happening.kind, ObjectiveKind::Talk) || self.is_about(t, row, happening.topic)
    }

    fn is_about(&self, t: &Table<'_>, row: Row<'_>, heard: Name<'_>) -> bool {
        let rows = &t.objectives;
        match (row.link(&rows.topic), row.link(&rows.detail_param)) {
            (Some(topic), _) => heard
                .row
                .is_some_and(|row| row == topic || t.symbols.parent.link(row) == Some(topic)),
            (None, Some(param)) => {
                self.is_bound_to(t, param, &|topic| match heard.bytes.strip_prefix(topic) {
                    Some(exit) => exit.is_empty() || (exit[0] == b'#' && !topic.contains(&b'#')),
                    None => false,
                })
            }
            (None, None) => true,
        }
    }

    #[cold]
    fn is_bound_to(&self, t: &Table<'_>, param: u32, fits: &dyn Fn(&[u8]) -> bool) -> bool {
        let value = self.state.value(t, t.param_cell(param));
        value.as_str().is_some_and(|text| fits(text.as_bytes()))
    }

    /// The value of the counter that an objective adds to.
    pub fn counted(&self, t: &Table<'_>, objective: u32) -> u32 {
        let step = t.objectives.step.at(objective);
        if t.objectives.fails.has(objective, 1) {
            self.state.fail_count(t, step)
        } else {
            self.state.counts[step as usize]
        }
    }

    fn gap_to_milestone(&self, t: &Table<'_>, objective: u32) -> Option<u32> {
        let count = self.counted(t, objective);
        self.milestone_after(t, objective, count)
            .map(|milestone| milestone - count)
    }

    /// The least count above `count` at which the objective is met or a condition can change.
    pub fn milestone_after(&self, t: &Table<'_>, objective: u32, count: u32) -> Option<u32> {
        let step = t.objectives.step.at(objective);
        let target = Some(self.state.target(t, objective)).filter(|&target| target > count);
        if t.objectives.fails.has(objective, 1) || !t.steps.wakes_on.has(step, COUNT_READ) {
            return target;
        }
        if t.steps.traits.has(step, traits::EVERY_COUNT) {
            return count.checked_add(1);
        }
        let mut milestones = t
            .steps
            .milestones
            .range(step)
            .map(|row| t.milestones.count.at(row));
        milestones
            .find(|&milestone| milestone > count)
            .into_iter()
            .chain(target)
            .min()
    }

    #[inline]
    fn add(&mut self, t: &Table<'_>, objective: u32, amount: u32) {
        let own = t.objectives.row(objective);
        let step = own.at(&t.objectives.step);
        let row = t.steps.row(step);
        let counter = match row.link(&t.steps.fail_counter) {
            Some(counter) if own.has(&t.objectives.fails, 1) => {
                &mut self.state.fail_counts[counter as usize]
            }
            _ => &mut self.state.counts[step as usize],
        };
        let (before, after) = (*counter, counter.saturating_add(amount));
        *counter = after;
        let is_read = row.has(&t.steps.wakes_on, COUNT_READ);
        let milestone = if is_read {
            self.milestone_after(t, objective, before).unwrap_or(0)
        } else {
            self.state.target(t, objective)
        };
        if before < milestone && milestone <= after {
            let quest = row.at(&t.steps.quest);
            self.wake_step(quest, step);
            if is_read {
                self.wake_dependents(t, row, t.quests.steps.start(quest));
            }
        }
    }
}
