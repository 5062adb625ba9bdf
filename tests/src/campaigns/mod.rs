//! Campaigns of any size, shaped like those of shipped games. A seed always gives the same text.
//!
//! The benchmark includes this folder by its path, so it uses nothing but `fastrand` and `std`.

mod achievements;
mod author;
mod live;
mod mmo;
mod rpg;
mod standing;
mod trader;

use std::path::Path;
use std::{fs, io};

use author::Author;
pub use standing::{Slip, slipped_gate};

const QUESTS_PER_FILE: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Genre {
    /// An essential main line, and long side quests that read it and each other.
    Rpg,
    /// Dailies, weeklies that follow them, and badges for streaks and runs.
    Live,
    /// Short quests with two endings, and feats that each read up to 200 of them.
    Achievements,
    /// Zones with breadcrumbs, rival branches that rejoin, sub-quests and dailies.
    Mmo,
    /// Missions with rivals, deadlines and parameters, which story flags can fail.
    Trader,
    /// An essential story behind three reputations and a purse, which is sound but for the slip.
    Standing(Option<Slip>),
}

impl Genre {
    pub const ALL: [Genre; 6] = [
        Genre::Rpg,
        Genre::Live,
        Genre::Achievements,
        Genre::Mmo,
        Genre::Trader,
        Genre::Standing(None),
    ];

    /// A campaign of about this many quests, and no fewer than forty.
    pub fn campaign(self, size: usize, seed: u64) -> Campaign {
        let mut author = Author::new(size.max(40), seed);
        match self {
            Genre::Rpg => rpg::write(&mut author),
            Genre::Live => live::write(&mut author),
            Genre::Achievements => achievements::write(&mut author),
            Genre::Mmo => mmo::write(&mut author),
            Genre::Trader => trader::write(&mut author),
            Genre::Standing(slip) => standing::write(&mut author, slip),
        }
        author.campaign
    }
}

#[derive(Default)]
pub struct Campaign {
    /// The outline of each quest.
    pub quests: Vec<String>,
    /// The records that belong to the whole pack.
    pub world: String,
    /// The lines under `[game]` in `oqf.toml`.
    pub game: String,
}

impl Campaign {
    /// The name and the text of each file.
    pub fn files(&self) -> Vec<(String, String)> {
        let parts = self.quests.chunks(QUESTS_PER_FILE).enumerate();
        let parts = parts.map(|(number, part)| (format!("{number:04}.oqf"), part.join("\n")));
        let world = (!self.world.is_empty()).then(|| ("world.oqf".to_owned(), self.world.clone()));
        let settings = ("oqf.toml".to_owned(), format!("[game]\n{}", self.game));
        parts.chain(world).chain([settings]).collect()
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut files = self.files().into_iter();
        files.try_for_each(|(name, text)| fs::write(folder.join(name), text))
    }
}
