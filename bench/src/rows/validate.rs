//! `oqf validate`, proofs included, as a whole process.

use crate::Result;
use crate::packs::Shape;
use crate::report::{self, megabytes, ratio, time};
use crate::workshop::Workshop;

pub fn run(workshop: &Workshop) -> Result {
    use Shape::*;
    report::header(&["Pack", "Quests", "Time", "serde_json", "Of that", "Memory"]);
    let mut main = Vec::new();
    let own = [
        Chapters,
        OneFile,
        FilePerQuest,
        Outlines,
        Json,
        Timers,
        Crowded,
        SharedFlag,
        Entwined,
    ];
    for shape in workshop.shapes(&own) {
        for &size in shape.sizes() {
            let (folder, json) = (workshop.pack(shape, size)?, workshop.as_json(shape, size)?);
            let verdict = workshop.oqf(&folder, "validate quests")?;
            // make-pack has rewards that nothing grants.
            let is_known = |line: &&str| {
                line.starts_with("0 errors") || line.contains("warning reward-never-granted")
            };
            if let Some(line) = verdict.lines().find(|line| !is_known(line)) {
                return Err(format!("{} is not clean: {line}", folder.display()).into());
            }
            let (mut ours, mut read, mut peak) = (f64::INFINITY, f64::INFINITY, 0);
            for _ in 0..5 {
                let cost = workshop.cost(&folder, "validate quests", 0)?;
                (ours, peak) = (ours.min(cost.seconds), peak.max(cost.peak_bytes));
                read = read.min(workshop.json_read(&json)?);
            }
            let cells = [
                size.to_string(),
                time(ours),
                time(read),
                ratio(ours / read),
                megabytes(peak),
            ];
            report::row(shape.name(), cells);
            main.extend((shape == workshop.main_shape()).then_some((ours, read, peak)));
        }
    }
    let (ours, read, peak) = main[2];
    report::at_most("Validation over the read", ours / read, 2.0);
    report::at_most("Megabytes", peak as f64 / 1e6, 200.0);
    report::at_most("10,000 quests over 1,000", ours / main[1].0, 12.0);
    Ok(())
}
