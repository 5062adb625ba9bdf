//! Whole inputs through the typed API, with their events drained.

use oqf::playthrough::Line;
use oqf::{Event, Pack, QuestId};

use super::typed::{self, Call, play, started};
use crate::Result;
use crate::packs::Shape;
use crate::report::{self, ratio, time};
use crate::timing::{best_of, once};
use crate::workshop::{Workshop, write};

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
    let (small, large) = (
        moving_a_counter(workshop, 100)?,
        moving_a_counter(workshop, 10_000)?,
    );
    for (size, cost) in [(100, small), (10_000, large)] {
        let cells = [
            size.to_string(),
            time(cost),
            ratio(cost / condition),
            time(cost),
        ];
        report::row(
            "One counter",
            cells.into_iter().chain(["", ""].map(String::from)),
        );
    }
    let dearest = means.iter().copied().fold(0.0, f64::max);
    report::at_most(
        "An input over a datalogic-rs condition",
        dearest / condition,
        1.0,
    );
    report::at_most("10,000 quests over 100", means[2] / means[0], 2.0);
    report::at_most("The same, moving a counter", large / small, 2.0);
    report::at_most("Allocations once warm", allocations as f64, 0.0);
    Ok(())
}

/// One kill that earns reputation, while every quest is open and waits for its own amount of that.
fn moving_a_counter(workshop: &Workshop, size: usize) -> Result<f64> {
    let quest = |nth| {
        format!(
            "quest q{nth}\nhunt  complete: kill foe{nth}  gives: reputation guild 1\n\
             rise  complete: var.reputation.guild >= {nth}  outcome: risen\n"
        )
    };
    let folder = workshop.scratch.join(format!("counter-{size}"));
    let quests = String::from_iter((1..=size).map(quest));
    write(
        folder.join("quests/ranks.oqf"),
        format!("counter reputation.guild\n{quests}"),
    )?;
    // The proofs are not what is timed.
    write(folder.join("quests/oqf.toml"), "budget = 1000")?;
    let pack = workshop.load(&folder)?;
    let calls = |start: &str| {
        let lines = (1..=size).filter_map(|nth| Line::parse(&format!("{start}{nth}")).ok()?);
        typed::calls(pack, &Vec::from_iter(lines))
    };
    let (accepts, kills) = (calls("accept q"), calls("kill foe"));
    best_of(15, || {
        let mut game = started(pack);
        play(&mut game, &accepts);
        let seconds = once(|| play(&mut game, &kills));
        match game.open_quests().next() {
            Some(quest) => Err(format!("the kills do not finish `{quest}`").into()),
            None => Ok(seconds / size as f64),
        }
    })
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
