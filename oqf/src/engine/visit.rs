//! The move that a step makes in one pass, if it has one.

use super::{Engine, Step};
use crate::QuestStatus;
use crate::StepState::{Active, Available, Locked, Skipped};
use crate::table::{Column, Table, traits};

const LOCKED: u8 = 1 << Locked as u8;
const AVAILABLE: u8 = 1 << Available as u8;
const ACTIVE: u8 = 1 << Active as u8;

impl Engine {
    /// Says whether it re-armed the step. Only an open quest has steps that are live.
    #[inline(always)]
    pub(super) fn visit_step(&mut self, t: &Table<'_>, step: u32) -> bool {
        match self.state.marks.as_slice()[step as usize] {
            ACTIVE => self.visit_active(t, step),
            LOCKED => self.visit_locked(t, step),
            AVAILABLE => self.visit_available(t, step),
            _ => return self.visit_ended(t, step),
        }
        false
    }

    #[inline(never)]
    fn visit_locked(&mut self, t: &Table<'_>, index: u32) {
        let step = &Step::at(t, index);
        if self.is_in_open_quest(t, step)
            && (step.is(traits::START) || self.meets(t, step, step.row.link(&t.steps.unlock)))
        {
            self.move_step(t, step, Locked, Available);
            self.wake_step(index);
        }
    }

    #[inline(never)]
    fn visit_available(&mut self, t: &Table<'_>, index: u32) {
        let step = &Step::at(t, index);
        if step.is(traits::PLAIN) || self.goes_on(t, index, &t.steps.activate, true) {
            // Its count will wake a step that waits for it, and it has just not failed.
            if self.has_counted(t, step) {
                self.wake_step(index);
            }
            self.move_step(t, step, Available, Active);
        }
    }

    #[inline(never)]
    fn visit_active(&mut self, t: &Table<'_>, index: u32) {
        let step = &Step::at(t, index);
        let has_counted = self.has_counted(t, step);
        if (step.is(traits::PLAIN) || self.goes_on(t, index, &t.steps.complete, has_counted))
            && has_counted
            && step
                .extra(&t.steps.terms)
                .is_none_or(|terms| self.meets_terms(t, step, terms))
        {
            self.finish(t, step, Active);
            if step.is(traits::REPEAT) {
                self.wake_step(index);
            }
        }
    }

    /// Fails a live step that should. Otherwise, if it is `ready`, says whether its condition holds.
    #[inline(never)]
    fn goes_on(&mut self, t: &Table<'_>, index: u32, condition: &Column<'_>, ready: bool) -> bool {
        let step = &Step::at(t, index);
        if self.fails(t, step) {
            self.fail(t, index);
            return false;
        }
        ready && self.meets(t, step, step.row.link(condition))
    }

    #[inline(never)]
    fn visit_ended(&mut self, t: &Table<'_>, index: u32) -> bool {
        let step = &Step::at(t, index);
        let relocks = step.is(traits::REPEAT)
            && self.state.step(index) != Skipped
            && self.is_in_open_quest(t, step)
            && step
                .row
                .link(&t.steps.unlock)
                .is_some_and(|unlock| self.awaits(t, unlock, step.base(t), false));
        if relocks {
            self.rearm(t, step);
            self.wake_step(index);
        }
        relocks
    }

    #[inline(always)]
    fn is_in_open_quest(&self, t: &Table<'_>, step: &Step<'_>) -> bool {
        self.state.status(t, step.quest(t)) == QuestStatus::Open
    }

    #[inline(always)]
    fn has_counted(&self, t: &Table<'_>, step: &Step<'_>) -> bool {
        let count = self.state.counts.as_slice()[step.index as usize];
        match step.row.link(&t.steps.objective) {
            Some(objective) => self.state.reaches(t, objective, count),
            None => true,
        }
    }

    #[inline(always)]
    fn meets(&mut self, t: &Table<'_>, step: &Step<'_>, condition: Option<u32>) -> bool {
        match condition {
            Some(entry) => self.awaits(t, entry, step.base(t), true),
            None => true,
        }
    }

    #[inline(always)]
    fn fails(&mut self, t: &Table<'_>, step: &Step<'_>) -> bool {
        let condition = step.row.link(&t.steps.fail);
        let counted = match step.row.link(&t.steps.fail_counter) {
            Some(counter) => {
                let count = self.state.fail_counts[counter as usize];
                self.state
                    .reaches(t, t.fail_counters.objective.at(counter), count)
            }
            None => condition.is_some(),
        };
        counted && self.meets(t, step, condition)
    }
}
