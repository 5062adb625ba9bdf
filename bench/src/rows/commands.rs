//! Each command as a whole process, at three sizes.

use crate::Result;
use crate::packs::{SIZES, Shape, Shape::*};
use crate::report;
use crate::timing::best_of;
use crate::workshop::{Workshop, copy_folder, remove_folder};

/// The pack, the exit code, and commands of which the last is timed.
#[rustfmt::skip]
const COMMANDS: &[(Shape, u8, &[&str])] = &[
    (Chapters, 0, &["validate quests --strict"]),
    (Spoken, 0, &["validate quests"]),
    (Misspelt, 1, &["validate quests --format rich"]),
    (Misspelt, 1, &["validate quests --json"]),
    (Unparsable, 1, &["validate quests --format rich"]),
    (Unwinnable, 0, &["validate quests --format rich"]),
    (Chapters, 0, &["build quests --out out"]),
    (Chapters, 0, &["prove quests --quest tale_77"]),
    (Crowded, 0, &["prove quests --json"]),
    (Chapters, 0, &["play quests --script ../playthrough.txt"]),
    (Chapters, 0, &["play quests --script ../playthrough.txt --json"]),
    (OneFile, 0, &["convert quests/00000.oqf --to json"]),
    (OneFile, 0, &["convert quests/00000.oqf --to outline"]),
    (OneFile, 0, &["convert quests/00000.oqf --to md"]),
    (OneFile, 0, &["convert quests/00000.oqf --to json --out a.json", "convert a.json --to oqf"]),
    (Chapters, 0, &["fmt quests"]),
    (Outlines, 0, &["fmt quests"]),
    (Chapters, 0, &["graph quests"]),
    (Chapters, 0, &["graph quests --campaign"]),
    (Chapters, 0, &["extract quests --out a.json --write", "diff ../quests quests"]),
    (Spoken, 0, &["extract quests --out a.json --write"]),
    (Spoken, 0, &["extract quests --out a.po"]),
    (Spoken, 0, &["extract quests --out a.xliff --write", "inject quests --table a.xliff"]),
    (Spoken, 0, &["extract quests --out quests/strings.en.csv --write", "validate quests"]),
    (Spoken, 0, &["convert quests/talk.oqd --to ink"]),
    (Spoken, 0, &["convert quests/talk.oqd --to ink --out a.ink", "import a.ink --to oqd"]),
    (Spoken, 0, &["convert quests/talk.oqd --to yarn --out a.yarn", "import a.yarn --to oqd"]),
    (LongQuest, 0, &["validate quests"]),
    (LongUnwinnable, 0, &["validate quests"]),
];

pub fn run(workshop: &Workshop) -> Result {
    report::header(&[
        "Command",
        "Pack",
        "100 quests",
        "1,000",
        "10,000",
        "Last tenfold",
    ]);
    for &(shape, exit_code, commands) in COMMANDS {
        let (timed, before) = commands.split_last().ok_or("no command")?;
        let [small, medium, large] = SIZES.map(|size| {
            let pack = workshop.pack(shape, size)?;
            if timed.starts_with("play") {
                workshop.playthrough(shape, size)?;
            }
            let copy = pack.join("copy");
            best_of(3, || {
                remove_folder(&copy)?;
                copy_folder(&pack.join("quests"), &copy.join("quests"))?;
                for command in before {
                    workshop.oqf(&copy, command)?;
                }
                Ok(workshop.cost(&copy, timed, exit_code)?.seconds)
            })
        });
        report::growth(
            &format!("`{timed}` | {}", shape.name()),
            [small?, medium?, large?],
        );
    }
    Ok(())
}
