//! Which positions are worth taking first.

use oqf::engine::Notice;

use super::moves::Move;
use super::{Position, Search};
use crate::prove::player::Act;

/// What a position can be the first to have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum News {
    Step,
    Offer,
    Milestone,
    Cell,
    Time,
}

impl<'s, 'w: 's> Search<'s, 'w> {
    /// Whether the move brought about something that no position so far has had.
    pub(super) fn is_novel(&mut self, position: &mut Position, next: &Move<'s>) -> bool {
        let (world, mut novel) = (
            self.stage.world,
            !position.midway && self.graph.nodes.len() == 1,
        );
        if position.midway {
            return false;
        }
        let mut note =
            |kind: News, row: u32, value: u64| novel |= self.novelties.insert((kind, row, value));
        for notice in position.player.notices() {
            match *notice {
                Notice::Step { step, to, .. } => note(News::Step, step, to as u64),
                Notice::Offered { quest } => note(News::Offer, quest, 0),
                _ => {}
            }
        }
        let (t, engine) = (&world.t, &position.player.engine);
        if let Move::Act(Act::Count {
            quest, step, fails, ..
        }) = *next
        {
            let row = world
                .objective_row(world.step_row(quest, step), fails)
                .unwrap_or(0);
            let ahead = engine.milestone_after(t, row, engine.counted(t, row));
            // Strides have passed the last milestone of nearly every counter.
            if ahead.is_some() || self.stage.haste.is_none() {
                note(News::Milestone, row, ahead.map_or(0, u64::from));
            }
        }
        let times = t.meta.time_cells.at(0)..t.meta.param_cells.at(0);
        for cell in (0..t.cells.len()).filter(|cell| !times.contains(cell)) {
            let value = engine.state.cells[cell as usize];
            // A tally can rise for ever, and only its first few values are news.
            if cell < t.binding_cell(t.params.len()) || value.number() < 4.0 {
                note(News::Cell, cell, value.0);
            }
        }
        if let Some(clocks) = &self.stage.clocks {
            let [era, phase] = clocks.timeline.key(engine.state.now.at);
            note(News::Time, era as u32, phase as u64);
        }
        novel
    }
}
