//! Counting what happens in the game toward objectives.

use super::listeners::loose_list;
use super::{Engine, Happening, Name, Step, wire_name};
use crate::ObjectiveKind;
use crate::table::{COUNT_READ, Row, Table, traits};

impl Engine {
    /// Counts a happening `times` over, with no settling in between.
    #[inline(always)]
    pub(super) fn count(&mut self, t: &Table<'_>, happening: &Happening<'_>, times: u32) {
        if self.listens_indirectly {
            return self.count_indirectly(t, happening, times);
        }
        self.each_direct_listener(
            t,
            happening,
            #[inline(always)]
            move |engine, objective, amount| engine.add(t, objective, amount.saturating_mul(times)),
        );
    }

    #[inline(never)]
    fn count_indirectly(&mut self, t: &Table<'_>, happening: &Happening<'_>, times: u32) {
        if t.meta.hears_world.has(0, 1) {
            return self.hear_world(t, happening, times, |_| {});
        }
        self.each_listener(t, happening, |engine, objective, amount| {
            engine.add(t, objective, amount.saturating_mul(times))
        });
    }

    /// How often the happening must come before any step or condition can notice.
    pub fn times_until_noticed(&mut self, t: &Table<'_>, happening: &Happening<'_>) -> u32 {
        let mut least = if self.reacts_to(t, happening) {
            1
        } else {
            u32::MAX
        };
        self.each_counting(t, happening, |engine, objective, amount| {
            if let Some(gap) = engine.gap_to_milestone(t, objective).filter(|_| amount > 0) {
                least = least.min(gap.div_ceil(amount));
            }
        });
        least
    }

    /// Calls `visit` with each live objective that names the happening, and its amount.
    pub fn each_listener(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        mut visit: impl FnMut(&mut Self, u32, u32),
    ) {
        self.each_direct_listener(t, happening, &mut visit);
        if self.listens_indirectly && happening.kind != ObjectiveKind::Custom {
            self.each_indirect_listener(t, happening, &mut visit);
        }
    }

    #[inline]
    fn each_direct_listener(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        mut visit: impl FnMut(&mut Self, u32, u32),
    ) {
        let visit = &mut visit;
        if matches!(happening.kind, ObjectiveKind::Custom) {
            return self.each_custom_listener(t, happening.subject.row, visit);
        }
        // There is mostly one listener, and a loop would first load all that several might need.
        if let Some(subject) = happening.subject.row
            && let Some(first) = self.listeners.first(subject + 1)
            && let second @ Some(_) = self.hear(t, first, happening, visit)
        {
            self.each_match(t, second, happening, visit);
        }
    }

    #[inline(never)]
    fn each_indirect_listener(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        self.each_loose_match(t, happening, visit);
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
                && self.listeners.contains(objective)
            {
                visit(self, objective, 1);
            }
        }
        let quest = t.quests.name.at(t.steps.quest.at(step));
        let mut spelled = core::mem::take(&mut self.spelling);
        spelled.clear();
        if self.listens_indirectly {
            let step = t.word(t.steps.name.at(step));
            spelled.extend(["quest.", t.word(quest), ".step.", step, ".custom"]);
        }
        let bytes = spelled.as_bytes();
        self.each_echo(
            t,
            Name {
                row: t.steps.echo.link(step),
                bytes,
            },
            visit,
        );
        self.spelling = spelled;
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
            self.each_match(t, self.listeners.first(row + 1), &echo, visit);
        }
        self.each_loose_match(t, &echo, visit);
    }

    pub(super) fn each_loose_match(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        let first = self.listeners.first(loose_list(t, happening.subject.bytes));
        self.each_match(t, first, happening, visit);
    }

    #[inline(never)]
    pub(super) fn each_match(
        &mut self,
        t: &Table<'_>,
        mut next: Option<u32>,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) {
        while let Some(objective) = next {
            next = self.hear(t, objective, happening, visit);
        }
    }

    /// Returns the next listener.
    #[inline(always)]
    fn hear(
        &mut self,
        t: &Table<'_>,
        objective: u32,
        happening: &Happening<'_>,
        visit: &mut impl FnMut(&mut Self, u32, u32),
    ) -> Option<u32> {
        if self.matches(t, objective, happening) {
            visit(self, objective, happening.amount);
        }
        self.listeners.after(objective)
    }

    /// Whether an input about this subject surely changes nothing, as most do.
    #[inline(always)]
    pub(crate) fn ignores(&self, subject: u32) -> bool {
        self.listeners.first(subject + 1).is_none()
            && self.indexed
            && !self.listens_indirectly
            && !self.is_unsettled()
    }

    #[inline(always)]
    fn matches(&self, t: &Table<'_>, objective: u32, happening: &Happening<'_>) -> bool {
        let (rows, row) = (&t.objectives, t.objectives.row(objective));
        row.at(&rows.kind) == happening.kind as u32
            && (row.has(&rows.plain, 1) || self.matches_in_detail(t, row, happening))
    }

    #[inline(never)]
    fn matches_in_detail(&self, t: &Table<'_>, row: Row<'_>, happening: &Happening<'_>) -> bool {
        let rows = &t.objectives;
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
    #[inline(never)]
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

    #[inline(always)]
    pub(super) fn add(&mut self, t: &Table<'_>, objective: u32, amount: u32) {
        let (rows, row) = (&t.objectives, t.objectives.row(objective));
        let (step, is_plain) = (row.at(&rows.step), row.has(&rows.plain, 1));
        let counter = if is_plain {
            &mut self.state.counts.as_mut_slice()[step as usize]
        } else {
            self.counter(t, objective)
        };
        let (before, after) = (*counter, counter.saturating_add(amount));
        *counter = after;
        let milestone = if is_plain {
            row.at(&rows.target)
        } else {
            self.milestone_after(t, objective, before).unwrap_or(0)
        };
        if before < milestone && milestone <= after {
            self.wake_step(step);
            if !is_plain {
                self.wake_count_readers(t, step);
            }
        }
    }

    #[inline(never)]
    fn counter(&mut self, t: &Table<'_>, objective: u32) -> &mut u32 {
        let step = t.objectives.step.at(objective);
        match t.steps.fail_counter.link(step) {
            Some(counter) if t.objectives.fails.has(objective, 1) => {
                &mut self.state.fail_counts[counter as usize]
            }
            _ => &mut self.state.counts[step as usize],
        }
    }

    #[inline(never)]
    pub(super) fn wake_count_readers(&mut self, t: &Table<'_>, step: u32) {
        if t.steps.wakes_on.has(step, COUNT_READ) {
            self.wake_dependents(t, &Step::at(t, step));
        }
    }
}
