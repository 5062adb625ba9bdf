//! A line on the terminal that tells how far a long proof has got.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
const CLEAR: &str = "\r\x1b[K";

pub struct Progress {
    total: usize,
    /// When to show it next; never, if standard error is not a terminal.
    due: Cell<Option<Instant>>,
    visible: Cell<bool>,
    shares_terminal: bool,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let due = Cell::new(
            io::stderr()
                .is_terminal()
                .then(|| Instant::now() + PATIENCE),
        );
        Self {
            total,
            due,
            visible: Cell::new(false),
            shares_terminal: io::stdout().is_terminal(),
        }
    }

    pub fn show(&self, done: usize) {
        if self.due.get().is_some_and(|due| due <= Instant::now()) {
            self.due.set(Some(Instant::now() + INTERVAL));
            self.visible.set(true);
            let _ = write!(
                io::stderr(),
                "{CLEAR}replaying: {done} of {} quests",
                self.total
            );
        }
    }

    /// Clears the line if output is about to appear where it stands.
    pub fn make_way(&self) {
        if self.shares_terminal {
            self.clear();
        }
    }

    fn clear(&self) {
        if self.visible.take() {
            let _ = write!(io::stderr(), "{CLEAR}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
