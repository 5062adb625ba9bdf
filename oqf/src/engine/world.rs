//! Inputs to a pack whose steps have terms, whose names have kinds, or whose `game` records set
//! something. Other packs never come here.

use core::mem::take;

use super::{Engine, Happening, Holding, Name, floor};
use crate::Value;
use crate::table::{Table, change, verb};

impl Engine {
    /// Takes a happening `times` over. `apply` is what else the input does, once it has been judged.
    #[inline(never)]
    pub(super) fn hear_world(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        times: u32,
        apply: impl FnOnce(&mut Self),
    ) {
        // Every objective is judged by the state before the input, so none is counted until all are.
        let mut heard = take(&mut self.heard);
        self.each_counting(t, happening, |_, objective, amount| {
            heard.push((objective, amount))
        });
        apply(self);
        self.contenders.clear();
        for (objective, amount) in heard.drain(..) {
            let step = t.objectives.step.at(objective);
            let has_takes = t
                .steps
                .terms
                .link(step)
                .is_some_and(|terms| !t.terms.takes.range(terms).is_empty());
            if has_takes && !t.objectives.fails.has(objective, 1) {
                let earlier = amount.saturating_mul(times - 1);
                self.contenders.push((
                    step,
                    self.state.counts[step as usize].saturating_add(earlier),
                ));
            }
            self.add(t, objective, amount.saturating_mul(times));
        }
        self.heard = heard;
        self.contenders.sort_unstable();
        if let Some(subject) = happening.symbol() {
            self.react(t, happening.kind as u32, subject);
        }
    }

    /// Calls `visit` with each objective that would count the happening now, and by how much.
    pub fn each_counting(
        &mut self,
        t: &Table<'_>,
        happening: &Happening<'_>,
        mut visit: impl FnMut(&mut Self, u32, u32),
    ) {
        let mut admitted = |engine: &mut Self, objective, amount| {
            let rows = &t.objectives;
            if rows.fails.has(objective, 1) || engine.state.admits(t, rows.step.at(objective)) {
                visit(engine, objective, amount);
            }
        };
        self.each_listener(t, happening, &mut admitted);
        for kind in happening
            .symbol()
            .into_iter()
            .flat_map(|symbol| t.kinds_of(symbol))
        {
            let subject = Name {
                row: Some(kind),
                bytes: t.word_as_bytes(t.symbols.name.at(kind)),
            };
            let as_kind = Happening {
                subject,
                ..*happening
            };
            self.each_match(t, self.listeners.first(kind + 1), &as_kind, &mut admitted);
            self.each_loose_match(t, &as_kind, &mut admitted);
        }
    }

    /// Runs the `sets` of the input's `game` records.
    pub(super) fn react(&mut self, t: &Table<'_>, verb: u32, subject: u32) {
        for batch in batches(t, verb, subject) {
            self.run_batch(t, batch, None);
        }
    }

    /// Whether the happening's `game` records would change a flag or a counter.
    pub(super) fn reacts_to(&self, t: &Table<'_>, happening: &Happening<'_>) -> bool {
        let batches = happening
            .symbol()
            .into_iter()
            .flat_map(|subject| batches(t, happening.kind as u32, subject));
        batches
            .flat_map(|batch| t.batches.changes.range(batch))
            .any(|row| {
                let (target, value) = (
                    t.changes.target.at(row),
                    t.constant(t.changes.value.at(row)),
                );
                t.changes.op.at(row) != change::FLAG || self.state.cells[target as usize] != value
            })
    }

    /// Sets the game's variables together, and then runs the `sets` of those that changed.
    pub(super) fn supply(&mut self, t: &Table<'_>, values: &[(u32, Value<'_>)]) {
        let mut changed = alloc::vec::Vec::new();
        for &(var, ref value) in values {
            let is_watched = !t.symbols.reactions.range(var).is_empty();
            let before = is_watched.then(|| self.state.value(t, var).into_owned());
            match t.symbols.counter.link(var).zip(value.as_number()) {
                Some((counter, number)) => {
                    _ = self.hold(t, &Holding::Listed(counter), floor(number))
                }
                None => self.set_value(t, var, value),
            }
            if before.is_some_and(|before| before != self.state.value(t, var))
                && !changed.contains(&var)
            {
                changed.push(var);
            }
        }
        for var in changed {
            self.react(t, verb::VAR, var);
        }
    }
}

fn batches(t: &Table<'_>, verb: u32, subject: u32) -> impl Iterator<Item = u32> {
    let rows = t.symbols.reactions.range(subject);
    rows.filter(move |&row| t.reactions.verb.at(row) == verb)
        .map(|row| t.reactions.sets.at(row))
}
