//! The quests' save is one field of the game's own.

use std::error::Error;
use std::fs;

use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::{screen, talk};

#[derive(Serialize, Deserialize)]
struct SaveFile {
    place: String,
    coins: f64,
    quests: oqf::Save,
}

fn or_default(file: &str) -> &str {
    if file.is_empty() {
        "cinder-pass.save"
    } else {
        file
    }
}

pub fn save(game: &Game, file: &str) -> Result<(), Box<dyn Error>> {
    let file = or_default(file);
    let save = SaveFile {
        place: game.place.id.to_string(),
        coins: game.coins,
        quests: game.quests.save(),
    };
    // Through a second file, so that a crash cannot leave half a save.
    let staged = format!("{file}.new");
    fs::write(&staged, serde_json::to_vec_pretty(&save)?)?;
    fs::rename(staged, file)?;
    game.say("@ui.saved", &[&file]);
    Ok(())
}

pub fn load(game: &mut Game, file: &str) -> Result<(), Box<dyn Error>> {
    let save: SaveFile = serde_json::from_slice(&fs::read(or_default(file))?)?;
    let place = game.find_place(&save.place)?;
    for change in game.quests.load(&save.quests)? {
        game.say("@ui.changed", &[&change]);
    }
    (game.place, game.coins) = (place, save.coins);
    screen::look(game);
    talk::listen(game)
}
