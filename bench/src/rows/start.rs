//! From nothing to a game that has taken its first input.

use oqf::Pack;

use super::typed::started;
use crate::Result;
use crate::packs::{SIZES, Shape};
use crate::report::{self, ratio, time};
use crate::timing::{best_of, once};
use crate::workshop::Workshop;

pub fn run(workshop: &Workshop) -> Result {
    report::header(&[
        "Pack",
        "Start",
        "serde_json",
        "Faster by",
        "`Pack::load`, if not compiled in",
    ]);
    let mut leads = Vec::new();
    for shape in [workshop.main_shape(), Shape::Timers, Shape::SharedFlag] {
        let table = workshop.table(&workshop.pack(shape, SIZES[2])?)?;
        let pack = Pack::load(table.clone())?;
        // The games are kept, and the median taken, so that each pays for fresh memory.
        let mut games = Vec::new();
        let mut starts = [(); 41].map(|()| once(|| games.push(started(pack))));
        starts.sort_by(f64::total_cmp);
        let start = starts[starts.len() / 2];
        let load = best_of(3, || {
            let bytes = table.clone();
            Ok(once(|| assert!(Pack::load(bytes).is_ok())))
        })?;
        let json = workshop.as_json(shape, SIZES[2])?;
        let read = best_of(5, || workshop.json_read(&json))?;
        report::row(
            shape.name(),
            [time(start), time(read), ratio(read / start), time(load)],
        );
        leads.push(read / start);
        std::mem::forget(games);
    }
    report::at_least("The read over the start", leads[0], 100.0);
    Ok(())
}
