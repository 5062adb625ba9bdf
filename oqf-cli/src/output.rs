//! Standard output. A reader that has left, as `head` does, is no failure and changes no exit code.

use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use oqf_build::report::{is_unprintable, printable};

use crate::failure::Failure;

/// Whether to colour what goes to standard output. Honours `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn wants_color() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Prints `text` byte for byte.
pub fn print(text: &str) -> Result<(), Failure> {
    stream(|out| out.write_all(text.as_bytes()))
}

/// Prints a file's contents: byte for byte, except that a terminal is shown what it would obey.
pub fn print_file(text: &str) -> Result<(), Failure> {
    match io::stdout().is_terminal() {
        true => print(&defused(text)),
        false => print(text),
    }
}

/// `text` with each control character but TAB and LF as `\uXXXX`, which means the same in JSON.
pub fn defused(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match is_unprintable(letter) && !matches!(letter, '\t' | '\n') {
            true => safe.push_str(&format!("\\u{:04x}", u32::from(letter))),
            false => safe.push(letter),
        }
    }
    safe
}

/// Prints `text`, with its colours if they are wanted and without them if not.
pub fn print_styled(text: &str) -> Result<(), Failure> {
    settle(anstream::stdout().write_all(text.as_bytes()))
}

/// Says something beside the output, on standard error.
pub fn note(text: &str) {
    warn(&format!("oqf: note: {text}"));
}

/// Prints one line on standard error.
pub fn warn(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Prints whatever `write` writes, through a buffer.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    settle(write(&mut out).and_then(|()| out.flush()))
}

fn settle(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Failed(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
