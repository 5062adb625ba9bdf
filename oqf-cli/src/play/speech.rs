//! The line that a conversation stands at, and the ways on from it.

use oqf::{Runtime, Translator};

use super::words;

/// Empty outside a conversation.
pub fn lines(game: &Runtime) -> Vec<String> {
    let Some(speech) = game.speech() else {
        return Vec::new();
    };
    let speaker = speech.speaker.map_or(String::new(), |id| {
        let name = game.pack().label(id).unwrap_or(id.as_str());
        format!("{}: ", Translator::new(game.pack()).lookup(name))
    });
    let mut lines = Vec::new();
    if !speech.text.stored().is_empty() {
        lines.push(format!("{speaker}{}", words(game, speech.text.clone())));
    }
    for choice in &speech.choices {
        let text = words(game, choice.text.clone());
        lines.push(match choice.enabled {
            true => format!("  [choose {}] {text}", choice.index),
            false => format!("  [disabled] {text}"),
        });
    }
    if !speech.awaits_choice() {
        lines.push("  [advance]".to_owned());
    }
    lines
}
