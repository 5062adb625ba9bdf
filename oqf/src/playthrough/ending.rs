//! The playthroughs that the build proved, for a game's own tests.

use core::fmt;

use super::Line;
use crate::{OutcomeId, Pack, QuestId, Runtime};

/// An ending, with a play that the build proved to reach it from a new game.
///
/// The generated `endings()` lists them, if the build was asked for `playthroughs`. It prints as a
/// script for `oqf play`.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// The quest that ends.
    pub quest: QuestId,
    /// How it ends.
    pub outcome: OutcomeId,
    pack: &'static Pack,
    script: &'static str,
}

impl Ending {
    /// For generated code, which gives each outcome's row and its playthrough.
    #[doc(hidden)]
    pub fn all(
        pack: &'static Pack,
        scripts: &'static [(u32, &'static str)],
    ) -> impl ExactSizeIterator<Item = Self> {
        scripts.iter().map(move |&(row, script)| Self {
            quest: pack.id(pack.table.outcomes.quest.at(row)),
            outcome: pack.id(row),
            pack,
            script,
        })
    }

    /// The inputs, in order, for a test that performs each through the game's own code. They start
    /// from [`Runtime::at_epoch`], and include the quests that must be played first.
    pub fn lines(&self) -> impl Iterator<Item = Line> + use<> {
        let lines = self.script.lines();
        lines.filter_map(|line| Line::parse(line).expect("the compiler writes valid lines"))
    }

    /// Plays it in a new game. That game's events are all unread, for the game's own code to handle.
    ///
    /// # Panics
    ///
    /// If the play does not reach the ending.
    #[track_caller]
    pub fn play(&self) -> Runtime {
        let mut game = Runtime::at_epoch(self.pack);
        for line in self.lines() {
            if let Err(error) = game.play(&line) {
                panic!("`{line}` failed: {error}\n{self}");
            }
        }
        self.assert_reached(&game);
        game
    }

    /// Checks that a game has reached this ending.
    ///
    /// # Panics
    ///
    /// If it has not. The message shows the playthrough, and the steps that the game stopped at.
    #[track_caller]
    pub fn assert_reached(&self, game: &Runtime) {
        if !game.reached(self.outcome) {
            let waiting = game.open_quests().flat_map(|quest| {
                let steps = game.live_steps(quest);
                steps.map(move |step| alloc::format!("\nstill waiting: {quest}#{step}"))
            });
            let waiting = alloc::string::String::from_iter(waiting);
            panic!("the game did not reach this ending:\n{self}{waiting}");
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (quest, outcome) = (self.quest.as_str(), self.outcome.as_str());
        write!(f, "# quest {quest:?}, ending {outcome:?}\n{}", self.script)
    }
}
