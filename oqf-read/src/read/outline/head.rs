//! The first words of a record, which say what it is.

use super::cursor::Cursor;
use super::lex::Kind;
use super::names::{self, RECORDS, Record};
use crate::finding::Finding;
use crate::model::Text;
use crate::nearest::nearest;
use crate::parse_error::Parsed;

impl Cursor<'_> {
    /// The kind of record, even if its id cannot be read.
    pub fn head(&mut self) -> (Record, Parsed<Text>) {
        let (first, second) = (self.peek(), self.peek_second());
        let word = self.words(first);
        if !matches!(
            self.text.as_bytes()[..first.start],
            [] | [.., b'\n' | b'\r']
        ) {
            let message = "this line is indented, but there is no record for it to continue";
            let finding = Finding::parse_error(self.span(first), message);
            let help = "start each step or record in the first column";
            return (Record::Step, Err(finding.help(help).into()));
        }
        if first.kind == Kind::Name || self.starts_mark() {
            return self.unindented();
        }
        let has_id = !second.opens_line && matches!(second.kind, Kind::Word | Kind::Quoted);
        let record = Record::from_word(word);
        if record == Some(Record::Quest) && second.kind == Kind::End {
            self.at += 1;
            let help = "write `quest ID`, or `step quest` for a step of that name";
            return (Record::Quest, Err(self.expected("an id").help(help).into()));
        }
        if !has_id {
            return (Record::Step, self.id_with("a step's id", ""));
        }
        self.at += 1;
        let (is_mark, is_start) = (self.starts_mark(), self.words(second) == "start");
        match record {
            Some(Record::Step) if !(is_mark && is_start) => (Record::Step, self.id("an id")),
            // These words were free to be steps' ids before they opened records.
            Some(record)
                if record.is_of_the_world() && (is_mark || self.words(second) == "hidden") =>
            {
                self.step_from_start()
            }
            Some(record) if !is_mark => (record, self.id("an id")),
            Some(record) if !is_start => {
                let mark = self.words(second);
                let message = format!("this could open the {word} `{mark}`, or the step `{word}`");
                let help = format!("write `{word} \"{mark}\"`, or `step {word}  {mark}`");
                let span = self.range(first.start, second.end);
                (
                    record,
                    Err(Finding::parse_error(span, message).help(help).into()),
                )
            }
            None if !is_mark && second.kind == Kind::Word && !self.resembles_name(second) => {
                let kinds = RECORDS.iter().map(|&(word, _)| word);
                let meant = nearest(&word.to_lowercase(), kinds).and_then(Record::from_word);
                let Some(record) = meant else {
                    return self.step_from_start();
                };
                let finding = Finding::parse_error(
                    self.span(first),
                    format!("unknown kind of record `{word}`"),
                );
                let help = format!("did you mean `{}`?", record.word());
                (record, Err(finding.help(help).into()))
            }
            _ => self.step_from_start(),
        }
    }

    fn step_from_start(&mut self) -> (Record, Parsed<Text>) {
        self.at = 0;
        (Record::Step, self.id_with("a step's id", ""))
    }

    /// A line whose first word is a mark, or ends in a colon.
    fn unindented(&self) -> (Record, Parsed<Text>) {
        let first = self.peek();
        let word = self.words(first);
        let name = word.trim_end_matches(':');
        let record = Record::from_word(name);
        let help = match (record, names::is_cell(name)) {
            _ if first.kind != Kind::Name => {
                format!("indent the line to mark the record above, or write `step {word}`")
            }
            (Some(_), true) => format!("indent the line, or write `{name} ID` to declare one"),
            (Some(_), false) => format!("write `{name} ID`, without the colon"),
            (None, true) => "indent the line, so that it continues the record above".to_owned(),
            (None, false) => "a step's id takes no colon, and a cell's line is indented".to_owned(),
        };
        let finding =
            Finding::parse_error(self.span(first), format!("`{word}` cannot open a record"));
        let record = record.filter(|&record| record == Record::Quest);
        (
            record.unwrap_or(Record::Step),
            Err(finding.help(help).into()),
        )
    }
}
