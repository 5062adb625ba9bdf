//! Reading what has happened.

use super::Runtime;
use crate::Event;
use crate::engine::Notice;

/// The notices that have been read are dropped about this many at a time.
const BATCH: usize = 64;

impl Runtime {
    /// Takes the oldest event that the game has not read.
    #[inline(always)]
    pub fn next_event(&mut self) -> Option<Event> {
        let is_usual = self.carried.is_empty();
        match self.engine.notices.get(self.read) {
            None if is_usual => None,
            // Nearly every event is a step's move, which is built right where the game reads it.
            Some(&Notice::Step { step, from, to })
                if is_usual && self.read < BATCH && self.pack.aliases.is_none() =>
            {
                self.read += 1;
                let (pack, t) = (self.pack, &self.pack.table);
                let row = t.steps.row(step);
                let quest = row.at(&t.steps.quest);
                Some(Event::Step {
                    quest: pack.own_id(quest, t.quests.name.at(quest)),
                    step: pack.own_id(step, row.at(&t.steps.name)),
                    from,
                    to,
                })
            }
            _ => Some(self.next_rare_event()),
        }
    }

    #[inline(never)]
    fn next_rare_event(&mut self) -> Event {
        if let Some(event) = self.carried.pop_front() {
            return event;
        }

        if self.read >= BATCH && self.read >= self.engine.notices.len() / 2 {
            self.engine.notices.drain(..core::mem::take(&mut self.read));
        }
        self.read += 1;
        Event::of(
            self.pack,
            &self.engine.references,
            self.engine.notices[self.read - 1],
        )
    }

    /// Adds an event of the runtime's own, after all that the engine has had to say.
    #[cfg(feature = "dialogue")]
    pub(crate) fn carry(&mut self, event: Event) {
        let earlier = self
            .engine
            .notices
            .drain(..)
            .skip(core::mem::take(&mut self.read));
        self.carried
            .extend(earlier.map(|notice| Event::of(self.pack, &self.engine.references, notice)));
        self.carried.push_back(event);
    }

    /// Whether any event is unread. It needs no `&mut`, which an ECS would take for a change.
    #[inline]
    pub fn has_events(&self) -> bool {
        !self.carried.is_empty() || self.read < self.engine.notices.len()
    }

    /// The unread events, oldest first, without taking them.
    pub fn unread_events(&self) -> impl Iterator<Item = Event> {
        let fresh = self.engine.notices[self.read..].iter();
        self.carried
            .iter()
            .cloned()
            .chain(fresh.map(|&notice| Event::of(self.pack, &self.engine.references, notice)))
    }

    /// Takes the unread events, oldest first. Those that a loop does not reach stay unread. To use
    /// the runtime inside the loop, loop on [`Runtime::next_event`].
    #[inline]
    pub fn events(&mut self) -> impl Iterator<Item = Event> {
        core::iter::from_fn(|| self.next_event())
    }
}
