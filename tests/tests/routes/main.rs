//! Both ways of compiling quests, tried from real crates.

mod builder;
mod contract;
mod docs;
mod errors;
mod generated;
mod ledger;
mod no_std;
mod packaging;
mod places;
mod staleness;
mod translations;
mod ui;

/// A clean quest with one step, `go`, and one ending, `done`.
fn errand(id: &str) -> String {
    format!("quest {id}\ngo  start step  complete: reach {id}_gate  outcome: done\n")
}

/// The body of a `main` that prints the title of each quest.
const PRINT_TITLES: &str = "for quest in PACK.all() { print!(\"{};\", PACK.quest(quest).title); }";
