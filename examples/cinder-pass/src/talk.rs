//! The dialogue box. A conversation tells the quests what was said by itself.

use crate::game::{Deed, Game};
use crate::screen;

/// Starts what the actor has to talk about. With nothing, the two just pass the time of day.
pub fn talk(game: &mut Game, name: &str) -> Deed {
    let actor = game.pick(game.place.actors, name)?;
    game.say("@ui.talk", &[&game.name_of(actor)]);
    match game.quests.conversations_with(actor).first() {
        Some(&conversation) => game.quests.start_conversation(conversation)?,
        None => game.quests.talk(actor)?,
    }
    listen(game)
}

/// Takes the choice that was shown with this number.
pub fn answer(game: &mut Game, number: usize) -> Deed {
    let choices = game.quests.speech().map(|speech| speech.choices);
    let shown = (1..).zip(choices.unwrap_or_default());
    let mut open = shown.filter(|(_, choice)| choice.enabled);
    let Some((_, choice)) = open.find(|(shown, _)| *shown == number) else {
        return Err(game.phrase("@ui.no_answer", &[]).into());
    };
    game.quests.choose(choice.index)?;
    listen(game)
}

/// Prints lines until the player has a choice, or the conversation is over.
pub fn listen(game: &mut Game) -> Deed {
    while let Some(speech) = game.quests.speech() {
        let awaits_choice = speech.awaits_choice();
        let line = game.words.translate(speech.text);
        match speech.speaker {
            Some(speaker) => game.say("@ui.says", &[&game.name_of(speaker), &line]),
            None => screen::show(line),
        }
        for (number, choice) in (1..).zip(speech.choices) {
            let text = game.words.translate(choice.text);
            match choice.enabled {
                true => screen::show(format!("  {number}. {text}")),
                false => screen::show(format!("  ({number}. {text})")),
            }
        }
        if awaits_choice {
            break;
        }
        game.quests.advance()?;
    }
    Ok(())
}
