//! Proofs of campaigns shaped like shipped games.

use std::collections::BTreeSet;
use std::path::Path;

use oqf_build::prove::Method;

use crate::Result;
use crate::campaigns::slipped_gate;
use crate::packs::{Game, SIZES};
use crate::report::{self, figure, megabytes, ratio, time};
use crate::timing::best_of;
use crate::workshop::{Cost, Workshop};

/// What `oqf validate` says of a campaign.
struct Report {
    exit_code: u8,
    percent_unknown: f64,
}

fn validate(workshop: &Workshop, game: Game, folder: &Path) -> Result<Report> {
    let (exit_code, findings) = workshop.findings(folder)?;
    let with = |code: &str| {
        let found = findings.iter().filter(|it| it["code"] == code);
        BTreeSet::from_iter(found.map(|it| it["quest"].as_str().unwrap_or_default()))
    };
    if !with("prover-fault").is_empty() {
        return Err(format!("the prover has a fault on {}", folder.display()).into());
    }
    if let Some(code) = game.planted() && !with(code).contains(&*slipped_gate(game.size)) {
        return Err(format!("the planted {code} is not found in {}", folder.display()).into());
    }
    let percent_unknown = 100.0 * with("proof-incomplete").len() as f64 / game.size as f64;
    Ok(Report { exit_code, percent_unknown })
}

/// The least time and the most memory of some runs, and the percentage of quests that are unknown.
fn measure(workshop: &Workshop, game: Game, tries: usize) -> Result<(Cost, f64)> {
    let (folder, mut peak_bytes) = (workshop.game(game)?, 0);
    let report = validate(workshop, game, &folder)?;
    let seconds = best_of(tries, || {
        let cost = workshop.cost(&folder, "validate quests", report.exit_code)?;
        peak_bytes = peak_bytes.max(cost.peak_bytes);
        Ok(cost.seconds)
    })?;
    Ok((Cost { seconds, peak_bytes }, report.percent_unknown))
}

/// `oqf validate` on each, beside the simple pack of 10,000 quests.
pub fn campaigns(workshop: &Workshop) -> Result {
    let simple = workshop.pack(workshop.main_shape(), SIZES[2])?;
    report::header(&["Campaign", "Quests", "Time", "Simple pack", "Of that", "Unknown", "Memory"]);
    let (mut slowest, mut most_unknown) = (0.0_f64, 0.0_f64);
    for game in workshop.games() {
        let (cost, unknown) = measure(workshop, game, 3)?;
        let yardstick = best_of(3, || Ok(workshop.cost(&simple, "validate quests", 0)?.seconds))?;
        let over = cost.seconds / yardstick;
        let cells = [game.size.to_string(), time(cost.seconds), time(yardstick), ratio(over), percent(unknown), megabytes(cost.peak_bytes)];
        report::row(game.name, cells);
        (slowest, most_unknown) = (slowest.max(over), most_unknown.max(unknown));
    }
    report::at_most("The slowest over the simple pack", slowest, 4.0);
    report::at_most("The most quests unknown, in percent", most_unknown, 1.0);
    Ok(())
}

/// The same at ten times the size.
pub fn tenfold(workshop: &Workshop) -> Result {
    report::header(&["Campaign", "Quests", "Time", "Over a tenth", "Unknown", "Memory"]);
    let (mut steepest, mut most_bytes) = (0.0_f64, 0);
    for (game, large) in workshop.games().into_iter().filter_map(|it| Some((it, it.tenfold()?))) {
        let ((small, _), (cost, unknown)) = (measure(workshop, game, 3)?, measure(workshop, large, 2)?);
        let growth = cost.seconds / small.seconds;
        let cells = [large.size.to_string(), time(cost.seconds), ratio(growth), percent(unknown), megabytes(cost.peak_bytes)];
        report::row(game.name, cells);
        (steepest, most_bytes) = (steepest.max(growth), most_bytes.max(cost.peak_bytes));
    }
    report::at_most("The steepest tenfold", steepest, 15.0);
    report::at_most("Megabytes", most_bytes as f64 / 1e6, 1000.0);
    Ok(())
}

/// The proofs alone, with each method off in turn.
pub fn methods(workshop: &Workshop) -> Result {
    let games = workshop.games();
    report::header(&Vec::from_iter(["Without"].into_iter().chain(games.iter().map(|it| it.name))));
    for method in [None].into_iter().chain(Method::ALL.map(Some)) {
        let cell = |&game: &Game| {
            let (seconds, unknown) = workshop.prove_without(&workshop.game(game)?, method)?;
            Ok(format!("{}, {unknown} unknown", time(seconds)))
        };
        let cells: Vec<String> = games.iter().map(cell).collect::<Result<_>>()?;
        report::row(method.map_or("nothing", Method::as_str), cells);
    }
    Ok(())
}

fn percent(value: f64) -> String {
    format!("{}%", figure(value))
}
