//! Starting a scene, from a new game or from one of the whole pack.

use oqf::engine::{Engine, State};
use oqf::table::{Column, SymbolKind};

use super::Scene;
use crate::ir::{Literal, Variable};
use crate::prove::player::Player;
use crate::prove::world::{World, holds_at_first};

impl<'w> Scene<'w> {
    /// A new game of the scene.
    pub fn start(&self, own: &World<'_>) -> Player {
        let mut player = Player::new(own);
        self.set_stand_ins(own, &mut player.engine, holds_at_first);
        player
    }

    fn set_stand_ins(
        &self,
        own: &World<'_>,
        engine: &mut Engine,
        mut truth: impl FnMut(&Literal<'w>) -> bool,
    ) {
        for stand_in in &self.stand_ins {
            if let Some(cell) = own.cell(Variable::Var(stand_in.name)) {
                engine.set_value(
                    &own.t,
                    cell,
                    &stand_in.formula.holds(&mut |it| truth(it)).into(),
                );
            }
        }
    }

    /// The scene's part of a game of the whole pack.
    pub fn resume(&self, own: &World<'_>, whole: &World<'w>, from: &Player) -> Player {
        let (t, all, source) = (&own.t, &whole.t, &from.engine.state);
        let mut engine = Engine::with_state(
            t,
            State {
                now: source.now,
                ..State::new(t)
            },
        );
        engine.missing_clocks = 0;
        for (quest, &member) in (0..).zip(&self.members) {
            let rows = |own: &Column<'_>, all: &Column<'_>| own.range(quest).zip(all.range(member));
            let state = &mut engine.state;
            state.marks[t.status_mark(quest) as usize] =
                source.marks[all.status_mark(member) as usize];
            state.records[quest as usize] = source.records[member as usize];
            for (to, from) in rows(&t.quests.steps, &all.quests.steps) {
                state.marks[to as usize] = source.marks[from as usize];
                state.counts[to as usize] = source.counts[from as usize];
                if let Some(counter) = t.steps.fail_counter.link(to) {
                    state.fail_counts[counter as usize] = source.fail_count(all, from);
                }
                if let (Some(to), Some(from)) =
                    (t.steps.deadline.link(to), all.steps.deadline.link(from))
                {
                    state.entered[to as usize] = source.entered[from as usize];
                }
            }
            for (to, from) in rows(&t.quests.outcomes, &all.quests.outcomes) {
                state.marks[t.outcome_mark(to) as usize] =
                    source.marks[all.outcome_mark(from) as usize];
                state.outcome_runs[to as usize] = source.outcome_runs[from as usize];
            }
            for (to, from) in rows(&t.quests.rewards, &all.quests.rewards) {
                state.granted.set(to, source.granted.contains(from));
            }
            for (to, from) in rows(&t.quests.params, &all.quests.params) {
                engine.set_value(
                    t,
                    t.param_cell(to),
                    &source.value(all, all.param_cell(from)),
                );
                engine.set_value(
                    t,
                    t.binding_cell(to),
                    &source.value(all, all.binding_cell(from)),
                );
            }
        }
        for kind in [SymbolKind::Flag, SymbolKind::Var] {
            for cell in t.symbols_of(kind) {
                if let Some(from) = all.find_symbol(kind, t.word(t.symbols.name.at(cell))) {
                    engine.set_value(t, cell, &source.value(all, from));
                }
            }
        }
        self.set_stand_ins(own, &mut engine, |literal| {
            whole.holds(&from.engine, literal)
        });
        if from.engine.indexed {
            engine.index(t);
            // Only silenced steps can move, and they cannot loop.
            let _ = engine.settle(t);
            engine.notices.clear();
        }
        Player {
            engine,
            spent: from.spent.clone(),
            lines: None,
            settles: true,
        }
    }
}
