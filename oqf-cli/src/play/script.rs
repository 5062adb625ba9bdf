//! Play from a file.

use std::path::Path;

use oqf::playthrough::{Line, SyntaxError};
use oqf_build::wording::quote;

use super::Session;
use crate::failure::Failure;
use crate::{output, source};

/// Of errors, and of notes.
const SHOWN: usize = 20;
const BUFFERED_BYTES: usize = 1 << 16;

/// Plays nothing unless every line can be read, and saves nothing unless every line can be played.
pub fn run(mut session: Session, path: &Path) -> Result<(), Failure> {
    let (name, mut notes) = (path.display(), 0);
    for (number, line) in read(path)? {
        session.say(&format!("> {line}"));
        let remark = session.play(&line);
        if remark != Ok(None) || !session.broken.is_empty() || session.screen.len() > BUFFERED_BYTES
        {
            session.flush()?;
        }
        for note in &session.broken {
            output::note(&format!("{name}:{number}: {note}"));
        }
        let remark =
            remark.map_err(|error| Failure::Failed(format!("{name}:{number}: {error}")))?;
        if let Some(remark) = remark {
            notes += 1;
            if notes <= SHOWN {
                output::note(&format!("{name}:{number}: {remark}"));
            }
        }
    }
    if notes > SHOWN {
        output::note(&format!("{name}: and {} more notes", notes - SHOWN));
    }
    session.show_journal();
    session.flush()?;
    session.save()
}

fn read(path: &Path) -> Result<Vec<(usize, Line)>, Failure> {
    let text = source::read_text(path)?;
    let (mut lines, mut errors) = (Vec::new(), Vec::new());
    for (number, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        match Line::parse(text) {
            Ok(line) => lines.extend(line.map(|line| (number, line))),
            Err(_) if errors.len() == SHOWN => break,
            Err(error) => errors.push(format!(
                "{}:{number}:{}",
                path.display(),
                fault(text, &error)
            )),
        }
    }
    if errors.is_empty() {
        Ok(lines)
    } else {
        Err(Failure::Failed(errors.join("\n")))
    }
}

/// `column: message`
pub fn fault(text: &str, error: &SyntaxError) -> String {
    let column = text[..error.at.start].chars().count() + 1;
    match &text[error.at.clone()] {
        "" => format!("{column}: the line ends early; {error}"),
        word => format!("{column}: found {}; {error}", quote(word)),
    }
}
