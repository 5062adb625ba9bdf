//! Cinder Pass: a tiny adventure that shows a game's side of oqf.

mod game;
mod saves;
mod screen;
mod talk;
mod world;

mod quests {
    oqf::include_compiled!();
}

use std::error::Error;
use std::io::{self, ErrorKind};

use game::Game;

const HELP: &str = "\
go PLACE, take ITEM, talk NAME, fight NAME, use THING, accept QUEST,
look, journal, sleep, save [FILE], load [FILE], language [fr], help, quit
In a conversation, answer with a number.";

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    screen::show(format!("CINDER PASS\n{HELP}\n"));
    screen::look(&game);
    loop {
        game.react()?;
        match screen::prompt() {
            // Nobody is reading any more, as after `| head`.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            shown => shown?,
        }
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 || line.trim() == "quit" {
            return Ok(());
        }
        let (verb, noun) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        if let Err(refusal) = obey(&mut game, verb, noun.trim()) {
            screen::show(refusal);
        }
    }
}

fn obey(game: &mut Game, verb: &str, noun: &str) -> Result<(), Box<dyn Error>> {
    match verb {
        "go" => game.go(noun)?,
        "take" => game.take(noun)?,
        "talk" => talk::talk(game, noun)?,
        "fight" => game.fight(noun)?,
        "use" => game.operate(noun)?,
        "accept" => game.accept(noun)?,
        "sleep" => game.sleep()?,
        "language" => game.set_language(noun)?,
        "look" => screen::look(game),
        "journal" => screen::journal(game),
        "save" => saves::save(game, noun)?,
        "load" => saves::load(game, noun)?,
        _ => match verb.parse() {
            Ok(number) => talk::answer(game, number)?,
            Err(_) => screen::show(HELP),
        },
    }
    Ok(())
}
