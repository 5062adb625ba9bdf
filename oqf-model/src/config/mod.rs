//! A pack's settings.

mod file;
mod levels;

use oqf::playthrough::Line;

use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Spanned, Text};
pub use file::read;

/// The locale that a pack is written in, unless its settings name another.
pub const DEFAULT_LOCALE: &str = "en";

/// The work that one quest's proofs may take, unless the pack says otherwise.
pub const DEFAULT_BUDGET: u64 = 2_000_000;

#[derive(Clone, Debug)]
pub struct Config {
    pub strict: bool,
    pub budget: u64,
    levels: Vec<(Code, Setting)>,
    pub game: Game,
    /// The locale that the pack is written in.
    pub locale: String,
}

/// What to do with the findings of one code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Do not report them.
    Allow,
    /// Report them as warnings.
    Warn,
    /// Report them as errors.
    Deny,
}

impl Config {
    /// Fails with a message if that would lower an error of structure.
    pub fn set_level(&mut self, code: Code, setting: Setting) -> Result<(), String> {
        if code.is_fatal() && setting != Setting::Deny {
            let code = code.as_str();
            return Err(format!(
                "`{code}` is an error of structure, which cannot be lowered"
            ));
        }
        self.levels.retain(|&(other, _)| other != code);
        self.levels.push((code, setting));
        Ok(())
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            strict: false,
            budget: DEFAULT_BUDGET,
            levels: Vec::new(),
            game: Game::default(),
            locale: DEFAULT_LOCALE.to_owned(),
        }
    }
}

/// What the game can really do. A list that is present is complete.
#[derive(Clone, Debug, Default)]
pub struct Game {
    pub actors: Option<Vec<String>>,
    pub items: Option<Vec<String>>,
    pub locations: Option<Vec<String>>,
    pub objects: Option<Vec<String>>,
    pub events: Option<Vec<String>>,
    pub currencies: Option<Vec<String>>,
    pub factions: Option<Vec<String>>,
    /// The flags that the game itself sets.
    pub flags: Option<Vec<String>>,
    pub vars: Option<Vec<String>>,
    /// Playthrough lines that can happen at most once in a game. A build script's have no span.
    pub once: Vec<Text>,
    /// The same lines as they read, once they have been checked.
    pub once_lines: Vec<Spanned<Line>>,
    /// Proofs let the player abandon any open quest.
    pub abandon: bool,
}

impl Game {
    fn add_once(&mut self, line: &Text) -> crate::parse_error::Parsed<()> {
        self.once_lines
            .push(Spanned::new(file::once(line)?, line.span));
        self.once.push(line.clone());
        Ok(())
    }

    /// Adds the lists that a build script gives. Its bad `once` lines become `findings`.
    pub fn extend(&mut self, more: &Game, findings: &mut Vec<Finding>) {
        let lists = [
            (&mut self.actors, &more.actors),
            (&mut self.items, &more.items),
            (&mut self.locations, &more.locations),
            (&mut self.objects, &more.objects),
            (&mut self.events, &more.events),
            (&mut self.currencies, &more.currencies),
            (&mut self.factions, &more.factions),
            (&mut self.flags, &more.flags),
            (&mut self.vars, &more.vars),
        ];
        for (list, more) in lists {
            if let Some(more) = more {
                list.get_or_insert_default().extend_from_slice(more);
            }
        }
        self.abandon |= more.abandon;
        for line in &more.once {
            match self.add_once(line) {
                Ok(()) => {}
                Err(finding) => findings.push(Finding {
                    labels: Vec::new(),
                    ..finding.note("the build script gives this `once` line")
                }),
            }
        }
    }
}
