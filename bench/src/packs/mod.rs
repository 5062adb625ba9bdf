//! The packs to measure. Each is a scratch folder with its files under `quests`.

mod campaign;
mod dialogue;
mod games;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oqf::playthrough::Line;

use crate::workshop::{Workshop, copy_folder, files, output, write};
use crate::{Result, autoplay};
use campaign::Twist;
pub use games::{GAMES, Game, RPG};

pub const SIZES: [usize; 3] = [100, 1_000, 10_000];
const CHAPTER: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    MakePack,
    RealCampaign,
    /// Our own campaign, in compact files of twenty quests. The rest are variations on it.
    Chapters,
    OneFile,
    FilePerQuest,
    Outlines,
    Json,
    Timers,
    /// A fifth of the quests are open at once.
    Crowded,
    SharedFlag,
    Entwined,
    /// One quest, with a step for each quest of the others.
    LongQuest,
    LongUnwinnable,
    /// One file of quests and one of conversations, each bound to a step.
    Spoken,
    Misspelt,
    Unparsable,
    Unwinnable,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Shape::MakePack => "make-pack",
            Shape::RealCampaign => "real-campaign",
            Shape::Chapters => "20 quests a file",
            Shape::OneFile => "one file",
            Shape::FilePerQuest => "a file a quest",
            Shape::Outlines => "outlines",
            Shape::Json => "JSON",
            Shape::Timers => "many timers",
            Shape::Crowded => "a fifth open at once",
            Shape::SharedFlag => "a flag that all read",
            Shape::Entwined => "steps that read other quests",
            Shape::LongQuest => "one quest of that many steps",
            Shape::LongUnwinnable => "one such quest with a softlock",
            Shape::Spoken => "with conversations",
            Shape::Misspelt => "a wrong id in every quest",
            Shape::Unparsable => "a parse error in every quest",
            Shape::Unwinnable => "a softlock in every quest",
        }
    }

    pub fn sizes(self) -> &'static [usize] {
        match self {
            Shape::RealCampaign => &[833],
            _ => &SIZES,
        }
    }

    fn twist(self) -> Twist {
        match self {
            Shape::Timers => Twist::Timers,
            Shape::Crowded => Twist::Independent,
            Shape::SharedFlag => Twist::SharedFlag,
            Shape::Entwined => Twist::Entwined,
            Shape::Spoken => Twist::Spoken,
            Shape::Misspelt => Twist::Misspelt,
            Shape::Unparsable => Twist::Unparsable,
            Shape::Unwinnable | Shape::LongUnwinnable => Twist::Unwinnable,
            _ => Twist::None,
        }
    }
}

impl Workshop {
    /// The shapes that only `OQF_SHARED` can supply, if it is set, and then `own`.
    pub fn shapes(&self, own: &[Shape]) -> Vec<Shape> {
        let shared = self
            .shared
            .iter()
            .flat_map(|_| [Shape::MakePack, Shape::RealCampaign]);
        shared.chain(own.iter().copied()).collect()
    }

    /// The shape that the targets are judged on.
    pub fn main_shape(&self) -> Shape {
        self.shapes(&[Shape::Chapters])[0]
    }

    pub fn pack(&self, shape: Shape, size: usize) -> Result<PathBuf> {
        let folder = self.scratch.join(format!("{shape:?}-{size}"));
        if !folder.exists() {
            self.write_pack(shape, size, &folder)?;
        }
        Ok(folder)
    }

    fn write_pack(&self, shape: Shape, size: usize, folder: &Path) -> Result {
        let shared = |path| {
            self.shared
                .as_ref()
                .map(|it| it.join(path))
                .ok_or("set OQF_SHARED")
        };
        let quests = folder.join("quests");
        let compact = |per_file| {
            for (number, part) in campaign::quests(size, shape.twist())
                .chunks(per_file)
                .enumerate()
            {
                write(
                    quests.join(format!("{number:05}.oqf")),
                    format!("OQF1\n{}", part.concat()),
                )?;
            }
            Ok(())
        };
        match shape {
            Shape::MakePack => {
                let mut tool = Command::new(shared("tools/make-pack")?);
                output(tool.arg(size.to_string()).arg(folder)).map(drop)
            }
            Shape::RealCampaign => copy_folder(&shared("conformance/real-campaign")?, &quests),
            Shape::OneFile => compact(size),
            Shape::FilePerQuest => compact(1),
            Shape::Outlines => self.respell(Shape::Chapters, size, ("outline", "oqf"), &quests),
            Shape::Json => self.respell(Shape::Chapters, size, ("json", "json"), &quests),
            Shape::LongQuest | Shape::LongUnwinnable => write(
                quests.join("00000.oqf"),
                campaign::long_quest(size, shape.twist()),
            ),
            Shape::Spoken => {
                write(quests.join("talk.oqd"), dialogue::conversations(size))?;
                compact(size)
            }
            _ => compact(CHAPTER),
        }
    }

    fn respell(&self, shape: Shape, size: usize, form: (&str, &str), to: &Path) -> Result {
        let (from, (spelling, extension)) = (self.pack(shape, size)?.join("quests"), form);
        for file in files(&from)? {
            let name = file.strip_prefix(&from)?;
            let text = self.oqf(
                &from,
                &format!("convert {} --to {spelling}", name.display()),
            )?;
            write(to.join(name).with_extension(extension), text)?;
        }
        Ok(())
    }

    /// A folder with the pack's quests as JSON.
    pub fn as_json(&self, shape: Shape, size: usize) -> Result<PathBuf> {
        use Shape::*;
        if let Chapters | OneFile | FilePerQuest | Outlines | Json = shape {
            return Ok(self.pack(Json, size)?.join("quests"));
        }
        let folder = self.pack(shape, size)?.join("json");
        if !folder.exists() {
            self.respell(shape, size, ("json", "json"), &folder)?;
        }
        Ok(folder)
    }

    /// A play of the whole pack, which is also left in its `playthrough.txt`.
    pub fn playthrough(&self, shape: Shape, size: usize) -> Result<Vec<Line>> {
        let folder = self.pack(shape, size)?;
        let file = folder.join("playthrough.txt");
        if !file.exists() {
            let open = if shape == Shape::Crowded {
                size / 5
            } else {
                25
            };
            let lines = autoplay::play(self.load(&folder)?, open)?;
            write(
                &file,
                String::from_iter(lines.iter().map(|line| format!("{line}\n"))),
            )?;
        }
        let text = fs::read_to_string(file)?;
        let lines = text
            .lines()
            .filter_map(|line| Line::parse(line).transpose());
        Ok(lines.collect::<std::result::Result<_, _>>()?)
    }
}
