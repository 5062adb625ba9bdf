//! What the player reads.

use oqf::{Event, Progress, Runtime, StepId, StepState};

use crate::game::Game;
use crate::world::PLACES;

pub fn look(game: &Game) {
    let place = game.place;
    println!(
        "Day {}, {} coins. The {}. {}",
        game.day(),
        game.coins,
        place.id,
        place.description
    );
    list("take", place.items);
    list("talk to or fight", place.actors);
    list("use", place.objects);
    list("go to", &PLACES.each_ref().map(|place| place.id));
}

fn list(verb: &str, ids: &[impl ToString]) {
    if !ids.is_empty() {
        let names = Vec::from_iter(ids.iter().map(ToString::to_string));
        println!("  You can {verb}: {}", names.join(", "));
    }
}

pub fn journal(quests: &Runtime) {
    for quest in quests.open_quests() {
        println!("{}", quests.title(quest));
        if let Some(summary) = quests.summary(quest) {
            println!("  {summary}");
        }
        for step in quests.live_steps(quest) {
            println!("  [ ] {}", task(quests, step));
        }
    }
    for quest in quests.offered_quests() {
        println!("On offer: {} (accept {quest})", quests.title(quest));
    }
}

fn task(quests: &Runtime, step: StepId) -> String {
    let mut line = quests.title(step).to_string();
    if let Some(Progress {
        count,
        target: target @ 2..,
    }) = quests.progress(step)
    {
        line += &format!(" {count}/{target}");
    }
    if let Some(place) = quests.pack().step(step).location {
        line += &format!(" ({place})");
    }
    line
}

pub fn announce(quests: &Runtime, event: &Event) {
    match *event {
        Event::Offered { quest } => {
            println!("New quest: {} (accept {quest})", quests.title(quest));
        }
        Event::Step { step, to, .. } => match to {
            StepState::Available => println!("  [ ] {}", task(quests, step)),
            StepState::Done => println!("  [x] {}", quests.title(step)),
            _ => {}
        },
        Event::Outcome {
            quest,
            outcome,
            failed,
        } => {
            let verdict = if failed { "failed" } else { "complete" };
            println!(
                "{} {verdict}: {}",
                quests.title(quest),
                quests.title(outcome)
            );
        }
        _ => {}
    }
}
