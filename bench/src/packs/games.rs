//! Campaigns shaped like shipped games, on which the proofs are measured.

use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::campaigns::{Genre, Slip};
use crate::workshop::{Workshop, copy_folder, output};

#[derive(Clone, Copy)]
enum Source {
    Own(Genre),
    /// A kind that `tools/make-campaign` in `OQF_SHARED` writes.
    Tool(&'static str),
    /// A folder in `OQF_SHARED`.
    Copied(&'static str),
}

#[derive(Clone, Copy)]
pub struct Game {
    /// One word, by which the command line can pick it.
    pub name: &'static str,
    pub size: usize,
    source: Source,
}

pub const RPG: Game = Game::new("rpg", 1000, Source::Own(Genre::Rpg));

pub const GAMES: [Game; 12] = [
    RPG,
    Game::new("live", 500, Source::Own(Genre::Live)),
    Game::new("achievements", 3000, Source::Own(Genre::Achievements)),
    Game::new("mmo", 1000, Source::Own(Genre::Mmo)),
    Game::new("trader", 1000, Source::Own(Genre::Trader)),
    Game::new("standing", 1000, Source::Own(Genre::Standing(None))),
    Game::new("standing-unreachable", 1000, Source::Own(Genre::Standing(Some(Slip::AboveEveryRoute)))),
    Game::new("standing-missable", 1000, Source::Own(Genre::Standing(Some(Slip::AbovePoorestRoute)))),
    Game::new("shared-rpg", 1000, Source::Tool("rpg")),
    Game::new("shared-live", 500, Source::Tool("live")),
    Game::new("shared-achievements", 3000, Source::Tool("achievements")),
    Game::new("story-campaign", 815, Source::Copied("conformance/story-campaign")),
];

impl Game {
    const fn new(name: &'static str, size: usize, source: Source) -> Self {
        Self { name, size, source }
    }

    /// The same at ten times the size, if that can be made and is meant to be proved as fast.
    pub fn tenfold(self) -> Option<Self> {
        let grows = !matches!(self.source, Source::Copied(_) | Source::Own(Genre::Standing(_)));
        grows.then_some(Self { size: self.size * 10, ..self })
    }

    /// The code that its planted fault must get.
    pub fn planted(self) -> Option<&'static str> {
        match self.source {
            Source::Own(Genre::Standing(Some(Slip::AboveEveryRoute))) => Some("quest-never-offered"),
            Source::Own(Genre::Standing(Some(_))) => Some("missable-quest"),
            _ => None,
        }
    }
}

impl Workshop {
    /// Those that the command line names, or else all that can be had.
    pub fn games(&self) -> Vec<Game> {
        let is_wanted = |game: &Game| match self.picked.is_empty() {
            true => self.shared.is_some() || matches!(game.source, Source::Own(_)),
            false => self.picked.iter().any(|it| it == game.name),
        };
        GAMES.into_iter().filter(is_wanted).collect()
    }

    /// A folder with the campaign's files under `quests`.
    pub fn game(&self, game: Game) -> Result<PathBuf> {
        let (folder, seed) = (self.scratch.join(format!("{}-{}", game.name, game.size)), self.seed);
        let (quests, shared) = (folder.join("quests"), self.shared.as_ref().ok_or("set OQF_SHARED"));
        match game.source {
            _ if folder.exists() => {}
            Source::Own(genre) => genre.campaign(game.size, seed).write(&quests)?,
            Source::Copied(path) => copy_folder(&shared?.join(path), &quests)?,
            Source::Tool(kind) => {
                let mut tool = Command::new(shared?.join("tools/make-campaign"));
                output(tool.arg(kind).arg(game.size.to_string()).arg(&folder).arg(seed.to_string()))?;
                std::fs::rename(folder.join("base"), quests)?;
            }
        }
        Ok(folder)
    }
}
