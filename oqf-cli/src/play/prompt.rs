//! Play from standard input, which answers each line before it reads the next.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use oqf::playthrough::Line;

use super::{Session, script};
use crate::failure::{Exit, Failure};
use crate::output;

const HELP: &str = "\
offer QUEST, accept QUEST, decline QUEST, abandon QUEST
kill ACTOR [n], collect ITEM [n], reach LOCATION, interact OBJECT, event NAME [n]
talk ACTOR [conversation[#exit]], custom QUEST#STEP
converse CONVERSATION, advance (or an empty line), choose INDEX (or INDEX), leave
flag NAME [VALUE], var NAME VALUE…, bind QUEST NAME VALUE…
clock 2027-01-28T09:00:00Z, wait PT10M
force QUEST#STEP STATE, reload
journal, help, quit";

/// A slip does not end the game. Where no one is there to see it, it shows in the exit code.
pub fn run(mut session: Session) -> Exit {
    let at_terminal = io::stdin().is_terminal();
    let (mut lines, mut slipped) = (io::stdin().lines(), false);
    session.say("Type `help` for the inputs, and `quit` to leave.");
    session.show_journal();
    for number in 1_u64.. {
        session.flush()?;
        if at_terminal {
            // A player may leave with Ctrl-C.
            session.save()?;
            let _ = write!(io::stderr(), "> ");
        }
        let answer = match lines.next() {
            None => break,
            Some(Ok(text)) => match text.trim_start_matches('\u{feff}') {
                text if ["quit", "exit"].contains(&text.trim()) => break,
                text if at_terminal && session.game.speech().is_some() => {
                    answer(&mut session, &spelt_out(text))
                }
                text => answer(&mut session, text),
            },
            Some(Err(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Err("1: the line is not valid UTF-8".to_owned())
            }
            Some(Err(error)) => {
                session.save()?;
                return Err(Failure::Failed(format!("cannot read the input: {error}")));
            }
        };
        if let Err(message) = answer {
            slipped = true;
            session.flush()?;
            output::warn(&match message.split_once(": ") {
                Some((_column, words)) if at_terminal => format!("oqf: {words}"),
                _ => format!("oqf: <stdin>:{number}:{message}"),
            });
        }
    }
    session.save()?;
    Ok(ExitCode::from(u8::from(slipped && !at_terminal)))
}

/// In a conversation, a player can advance with an empty line and choose with a bare number.
fn spelt_out(text: &str) -> String {
    match text.trim() {
        "" => "advance".to_owned(),
        index if index.parse::<usize>().is_ok() => format!("choose {index}"),
        _ => text.to_owned(),
    }
}

/// An error is `column: message`.
fn answer(session: &mut Session, text: &str) -> Result<(), String> {
    match text.trim() {
        "help" | "?" => HELP.lines().for_each(|line| session.say(line)),
        "journal" => session.show_journal(),
        _ => {
            if let Some(line) = Line::parse(text).map_err(|error| script::fault(text, &error))? {
                if let Some(remark) = session.play(&line).map_err(|error| format!("1: {error}"))? {
                    output::note(&remark);
                }
                session.broken.iter().for_each(|note| output::note(note));
                if session.game.speech().is_none() {
                    session.show_journal();
                }
            }
        }
    }
    Ok(())
}
