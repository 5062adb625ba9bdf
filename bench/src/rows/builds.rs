//! `cargo build` of real crates, in the default dev profile.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::Result;
use crate::packs::{RPG, SIZES};
use crate::report::{self, ratio, time};
use crate::timing::best_of;
use crate::workshop::{Workshop, checkout, copy_folder, files, output, remove_folder, write};

const YARDSTICK: &str = r#"syn = "3"
quote = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
walkdir = "3"
"#;

/// The line that the macro's warning gives.
const WATCH: &str =
    r#"println!("cargo::rerun-if-changed=quests\ncargo::rustc-env=OQF_WATCHES_QUESTS=quests");"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Game {
    /// Has no quests.
    Empty,
    /// Includes what the script route generated, and compiles no quests itself.
    Ids,
    Script,
    Macro,
    /// The macro, with the one-line build script that watches its folder.
    WatchedMacro,
    Yardstick,
}

struct Crate {
    game: Game,
    root: PathBuf,
}

fn dependency(name: &str) -> String {
    format!("{name} = {{ path = {:?} }}\n", checkout().join(name))
}

impl Crate {
    fn new(game: Game, folder: &Path, quests: &Path) -> Result<Self> {
        let (root, runtime) = (folder.join(format!("{game:?}")), dependency("oqf"));
        let (dependencies, module) = match game {
            Game::Yardstick => (YARDSTICK.to_owned(), ""),
            Game::Empty => (runtime, ""),
            Game::Ids => (runtime, "use oqf as __oqf; include!(\"../out/ids.rs\");"),
            Game::Script => (
                runtime + "[build-dependencies]\n" + &dependency("oqf-build"),
                "oqf::include_compiled!();",
            ),
            Game::Macro | Game::WatchedMacro => (
                runtime + &dependency("oqf-macros"),
                "oqf_macros::include_quests!(\"quests\");",
            ),
        };
        let script = match game {
            Game::Script => Some("oqf_build::compile(\"quests\");"),
            Game::WatchedMacro => Some(WATCH),
            _ => None,
        };
        let head = "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n";
        write(root.join("Cargo.toml"), format!("{head}{dependencies}"))?;
        fs::copy(checkout().join("Cargo.lock"), root.join("Cargo.lock"))?;
        write(root.join("src/quests.rs"), module)?;
        if let Some(script) = script {
            write(
                root.join("build.rs"),
                format!("fn main() {{\n    {script}\n}}\n"),
            )?;
        }
        copy_folder(quests, &root.join("quests"))?;
        let made = Self { game, root };
        made.edit_code(0)?;
        made.cargo("fetch")?;
        Ok(made)
    }

    fn cargo(&self, command: &str) -> Result<f64> {
        let mut cargo = Command::new(env!("CARGO"));
        // A new game has none of this checkout's settings.
        for (name, _) in std::env::vars() {
            let prefixes = [
                "CARGO_PROFILE",
                "CARGO_INCREMENTAL",
                "CARGO_TARGET_DIR",
                "RUSTC_WRAPPER",
            ];
            if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
                cargo.env_remove(name);
            }
        }
        let start = Instant::now();
        output(cargo.args(command.split(' ')).current_dir(&self.root))?;
        Ok(start.elapsed().as_secs_f64())
    }

    fn cold_build(&self) -> Result<f64> {
        remove_folder(&self.root.join("target"))?;
        self.cargo("build")
    }

    /// Builds the game itself afresh, with its dependencies in place.
    fn own_build(&self) -> Result<f64> {
        self.cargo("clean --package game")?;
        self.cargo("build")
    }

    fn edit_code(&self, round: usize) -> Result {
        let play = match self.game {
            Game::Empty | Game::Yardstick => "",
            _ => "drop(oqf::Runtime::new(&quests::PACK));",
        };
        let code = format!("mod quests;\nfn main() {{\n    println!(\"{round}\");{play}\n}}\n");
        write(self.root.join("src/main.rs"), code)
    }

    /// Changes the version of the first quest.
    fn edit_quest(&self, round: usize) -> Result {
        let file = &files(&self.root.join("quests"))?[0];
        let text = fs::read_to_string(file)?;
        let (mut cells, version) = (Vec::from_iter(text.splitn(4, '\t')), round.to_string());
        cells[2] = &version;
        write(file, cells.join("\t"))
    }

    /// Takes over the table and the ids that another crate's build script last wrote.
    fn copy_ids(&self, script: &Crate) -> Result {
        for unit in files(&script.root.join("target/debug/build"))? {
            for file in files(&unit.join("out")).unwrap_or_default() {
                let name = file.strip_prefix(unit.join("out"))?;
                let is_ids = name.extension().is_some_and(|it| it == "rs");
                if name.to_string_lossy().starts_with("oqf_") {
                    let name = if is_ids { Path::new("ids.rs") } else { name };
                    write(self.root.join("out").join(name), fs::read(&file)?)?;
                }
            }
        }
        Ok(())
    }
}

pub fn edits(workshop: &Workshop) -> Result {
    use Game::*;
    let quests = workshop
        .pack(workshop.main_shape(), SIZES[1])?
        .join("quests");
    let mut crates = Vec::new();
    for game in [Script, Ids, Empty, Macro, WatchedMacro] {
        crates.push(Crate::new(game, &workshop.scratch.join("edits"), &quests)?);
    }
    // For each crate: a quest edit, a code edit, and no change. The first round is a cold build.
    let mut times = [[f64::INFINITY; 3]; 5];
    for round in 2..8 {
        for (made, times) in crates.iter().zip(&mut times) {
            match made.game {
                Ids => made.copy_ids(&crates[0])?,
                Empty => made.edit_code(100 + round)?,
                _ => made.edit_quest(round)?,
            }
            times[0] = times[0].min(made.cargo("build")?);
            made.edit_code(round)?;
            times[1] = times[1].min(made.cargo("build")?);
            times[2] = times[2].min(made.cargo("build")?);
        }
    }
    let [script, ids, empty, by_macro, watched] = times;
    report::header(&["Crate", "Quest edit", "Code edit", "No change"]);
    report::row("No quests", empty.map(time));
    report::row("The generated ids alone", ids.map(time));
    report::row("Build script", script.map(time));
    report::row("Macro", by_macro.map(time));
    report::row("Macro, with the one-line build script", watched.map(time));
    let ours = |route: [f64; 3]| (route[0] - ids[0]) / (ids[0] - empty[0]);
    report::at_most(
        "A quest edit by the script, our part over rustc's",
        ours(script),
        1.0,
    );
    report::at_most(
        "A quest edit by the macro, our part over rustc's",
        ours(by_macro),
        1.0,
    );
    println!(
        "\nA code edit by the script, over the ids alone: {}",
        ratio(script[1] / ids[1])
    );
    Ok(())
}

pub fn cold(workshop: &Workshop) -> Result {
    let quests = workshop
        .pack(workshop.main_shape(), SIZES[0])?
        .join("quests");
    let [yardstick, script, by_macro] = [Game::Yardstick, Game::Script, Game::Macro].map(|game| {
        let made = Crate::new(game, &workshop.scratch.join("cold"), &quests)?;
        best_of(3, || made.cold_build())
    });
    let (yardstick, script, by_macro) = (yardstick?, script?, by_macro?);
    report::header(&["Crate", "Cold build"]);
    report::row(
        "syn, quote, serde with derive, serde_json and walkdir",
        [time(yardstick)],
    );
    report::row("A game of 100 quests, by the build script", [time(script)]);
    report::row("The same, by the macro", [time(by_macro)]);
    report::at_most(
        "The slower route over the yardstick",
        script.max(by_macro) / yardstick,
        2.0,
    );
    Ok(())
}

/// What the proofs of a large RPG add to a game's first build.
pub fn first(workshop: &Workshop) -> Result {
    let (folder, rpg) = (workshop.scratch.join("first"), workshop.game(RPG)?.join("quests"));
    let lone = folder.join("lone");
    write(lone.join("errand.oqf"), "ask  complete: talk smith  outcome: done\n")?;
    report::header(&["Route", "One quest", "The RPG", "Its own crate", "With no budget for proofs", "Proofs over one quest"]);
    let mut most = 0.0_f64;
    for route in [Game::Script, Game::Macro] {
        let small = Crate::new(route, &folder.join("small"), &lone)?;
        let large = Crate::new(route, &folder.join("large"), &rpg)?;
        let (one_quest, whole) = (best_of(2, || small.cold_build())?, large.cold_build()?);
        let proved = best_of(3, || large.own_build())?;
        // No build skips the proofs, so the nearest thing is one in which each gives up at once.
        let settings = large.root.join("quests/oqf.toml");
        let game = fs::read_to_string(&settings)?;
        write(settings, format!("budget = 1\n[levels]\nproof-incomplete = \"allow\"\n{game}"))?;
        let unproved = best_of(3, || large.own_build())?;
        let added = (proved - unproved) / one_quest;
        let times = [one_quest, whole, proved, unproved].map(time);
        report::row(&format!("{route:?}"), times.into_iter().chain([ratio(added)]));
        most = most.max(added);
    }
    report::at_most("What the proofs add, over the first build of one quest", most, 0.5);
    Ok(())
}
