//! The table beside its source, and the state of a game.

use std::fs;

use allocation_counter::measure;

use super::typed::{calls, play, started};
use crate::Result;
use crate::packs::Shape;
use crate::report::{self, figure, megabytes, ratio};
use crate::workshop::{Workshop, files};

pub fn run(workshop: &Workshop) -> Result {
    report::header(&[
        "Pack",
        "Source",
        "Table",
        "Of the source",
        "Bytes a step, new game",
        "All played",
    ]);
    let mut results = Vec::new();
    for shape in workshop.shapes(&[Shape::Chapters, Shape::Timers, Shape::SharedFlag]) {
        let size = shape.sizes()[shape.sizes().len() - 1];
        let folder = workshop.pack(shape, size)?;
        let mut source = 0;
        for file in files(&folder.join("quests"))? {
            source += fs::metadata(file)?.len();
        }
        let (table, pack) = (
            workshop.table(&folder)?.len() as u64,
            workshop.load(&folder)?,
        );
        let calls = calls(pack, &workshop.playthrough(shape, size)?);
        let mut game = None;
        let new = measure(|| game = Some(started(pack))).bytes_current;
        let more = measure(|| game.iter_mut().for_each(|game| play(game, &calls))).bytes_current;
        let per_step = |bytes: i64| bytes as f64 / f64::from(pack.table().steps.len());
        let share = table as f64 / source as f64;
        report::row(
            shape.name(),
            [
                megabytes(source),
                megabytes(table),
                ratio(share),
                figure(per_step(new)),
                figure(per_step(new + more)),
            ],
        );
        results.push((share, per_step(new)));
    }
    report::at_most("The table over the source", results[0].0, 1.0);
    report::at_most("Bytes for a step not in play", results[0].1, 16.0);
    Ok(())
}
