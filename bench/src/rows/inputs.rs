//! Whole inputs through the typed API, with their events drained.

use oqf::{Event, Pack, QuestId};

use super::typed::{self, Call, play, started};
use crate::Result;
use crate::packs::Shape;
use crate::report::{self, ratio, time};
use crate::timing::{best_of, once};
use crate::workshop::Workshop;

struct Costs {
    mean: f64,
    moving: f64,
    worst: f64,
    /// After the first tenth of the playthrough.
    allocations: u64,
}

pub fn run(workshop: &Workshop) -> Result {
    use Shape::*;
    let condition = super::conditions::datalogic(workshop)?;
    println!("\nOne datalogic-rs condition: {}", time(condition));
    report::header(&[
        "Pack",
        "Quests",
        "Mean",
        "Of a condition",
        "Moves a step",
        "Worst",
        "Allocations",
    ]);
    let (mut means, mut allocations) = (Vec::new(), 0);
    for shape in workshop.shapes(&[Chapters, Timers, Crowded, SharedFlag]) {
        for &size in shape.sizes() {
            let pack = workshop.load(&workshop.pack(shape, size)?)?;
            let costs = measure(
                pack,
                &typed::calls(pack, &workshop.playthrough(shape, size)?),
            )?;
            report::row(
                shape.name(),
                [
                    size.to_string(),
                    time(costs.mean),
                    ratio(costs.mean / condition),
                    time(costs.moving),
                    time(costs.worst),
                    costs.allocations.to_string(),
                ],
            );
            means.extend((shape == workshop.main_shape()).then_some(costs.mean));
            allocations += costs.allocations;
        }
    }
    let dearest = means.iter().copied().fold(0.0, f64::max);
    report::at_most(
        "An input over a datalogic-rs condition",
        dearest / condition,
        1.0,
    );
    report::at_most("10,000 quests over 100", means[2] / means[0], 2.0);
    report::at_most("Allocations once warm", allocations as f64, 0.0);
    Ok(())
}

fn measure(pack: &'static Pack, calls: &[Call]) -> Result<Costs> {
    let moves = moves_a_step(pack, calls)?;
    let mean = best_of(15, || {
        let mut game = started(pack);
        Ok(once(|| play(&mut game, calls)) / calls.len() as f64)
    })?;

    let clock = best_of(10_000, || Ok(once(|| {})))?;
    let mut each = vec![f64::INFINITY; calls.len()];
    for _ in 0..5 {
        let mut game = started(pack);
        for (call, best) in calls.chunks(1).zip(&mut each) {
            *best = best.min(once(|| play(&mut game, call)) - clock);
        }
    }
    let moving = Vec::from_iter(
        each.iter()
            .zip(moves)
            .filter_map(|(&it, moves)| moves.then_some(it)),
    );

    let (mut game, (warming, warm)) = (started(pack), calls.split_at(calls.len() / 10));
    play(&mut game, warming);
    Ok(Costs {
        mean,
        moving: moving.iter().sum::<f64>() / moving.len() as f64,
        worst: each.into_iter().fold(0.0, f64::max),
        allocations: allocation_counter::measure(|| play(&mut game, warm)).count_total,
    })
}

/// Which of the calls do. It also checks that they finish the pack.
fn moves_a_step(pack: &'static Pack, calls: &[Call]) -> Result<Vec<bool>> {
    let mut game = started(pack);
    let moves = Vec::from_iter(calls.iter().map(|call| {
        let mut moves = false;
        call.make(&mut game, |event| {
            moves |= matches!(event, Event::Step { .. })
        });
        moves
    }));
    match pack.all::<QuestId>().find(|&quest| game.runs(quest) == 0) {
        Some(quest) => Err(format!("the playthrough does not finish `{quest}`").into()),
        None => Ok(moves),
    }
}
