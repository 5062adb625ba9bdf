//! What the player reads. The game's own phrases share the quests' string tables, under `ui.`.

use std::fmt::Display;
use std::io::{self, Write};

use oqf::{Event, Progress, StepId, StepState};

use crate::game::Game;
use crate::world::PLACES;

/// Unlike `println!`, this does not panic if the output is closed. The next prompt finds that out.
pub fn show(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub fn prompt() -> io::Result<()> {
    write!(io::stdout(), "> ")?;
    io::stdout().flush()
}

pub fn look(game: &Game) {
    let place = game.place;
    let description = game.words.lookup(place.description);
    game.say("@ui.look", &[&game.day(), &game.coins, &description]);
    list(game, "@ui.can_take", place.items);
    list(game, "@ui.can_meet", place.actors);
    list(game, "@ui.can_use", place.objects);
    list(game, "@ui.can_go", &PLACES.each_ref().map(|place| place.id));
}

pub fn list(game: &Game, key: &str, ids: &[impl ToString]) {
    if !ids.is_empty() {
        let names = Vec::from_iter(ids.iter().map(ToString::to_string));
        game.say(key, &[&names.join(", ")]);
    }
}

pub fn journal(game: &Game) {
    let Game { quests, words, .. } = game;
    for quest in quests.open_quests() {
        show(words.translate(quests.title(quest)));
        if let Some(summary) = quests.summary(quest) {
            show(format!("  {}", words.translate(summary)));
        }
        for step in quests.live_steps(quest) {
            show(format!("  [ ] {}", task(game, step)));
        }
    }
    for quest in quests.offered_quests() {
        game.say(
            "@ui.on_offer",
            &[&words.translate(quests.title(quest)), &quest],
        );
    }
}

fn task(Game { quests, words, .. }: &Game, step: StepId) -> String {
    let mut line = words.translate(quests.title(step)).to_string();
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

pub fn announce(game: &Game, event: &Event) {
    let Game { quests, words, .. } = game;
    match *event {
        Event::Offered { quest } => {
            game.say(
                "@ui.new_quest",
                &[&words.translate(quests.title(quest)), &quest],
            );
        }
        Event::Step { step, to, .. } => match to {
            StepState::Available => show(format!("  [ ] {}", task(game, step))),
            StepState::Done => show(format!("  [x] {}", words.translate(quests.title(step)))),
            _ => {}
        },
        Event::Outcome {
            quest,
            outcome,
            failed,
        } => {
            let verdict = if failed { "@ui.failed" } else { "@ui.complete" };
            let [quest, outcome] =
                [quests.title(quest), quests.title(outcome)].map(|text| words.translate(text));
            game.say(verdict, &[&quest, &outcome]);
        }
        _ => {}
    }
}
