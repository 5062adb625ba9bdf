//! The compact spelling: TAB-separated records under an `OQF1` header.

mod cell;
mod columns;
pub mod dialogue;
pub mod effects;
mod quest;
mod record;
pub mod values;

pub use cell::Cell;
pub(super) use columns::UNQUOTE;
pub use record::Records;

use super::is_past_limits;
use crate::finding::Finding;
use crate::model::{Document, Ext, FileId, Quest};
use crate::parse_error::{OrReport, Parsed, error, is_flooded};

/// Whether a `.oqf` file is meant as compact: it opens with a header, right or wrong, or with a
/// compact record.
pub fn is_compact(text: &str) -> bool {
    let mut records = Records::new(text, 0);
    if !records.advance() {
        return false;
    }
    // A header may have slipped down, under a title.
    let mut ahead = records.clone();
    if (0..5).any(|_| {
        ahead.advance() && ahead.cells.len() == 1 && ahead.cells[0].raw.trim_end() == "OQF1"
    }) {
        return true;
    }
    let first = records.cells[0].raw.trim_start().trim_start_matches('"');
    match first.as_bytes() {
        [b'A' | b'L' | b'I' | b'T' | b'Q' | b'P' | b'R' | b'S' | b'X'] => records.cells.len() > 1,
        [
            b'O' | b'o',
            b'Q' | b'q',
            b'F' | b'f' | b'D' | b'd',
            rest @ ..,
        ] => {
            let rest = rest.trim_ascii();
            rest.is_empty() && records.cells.len() == 1 || matches!(rest, [b'0'..=b'9', ..])
        }
        _ => false,
    }
}

pub fn read(text: &str, file: FileId, findings: &mut Vec<Finding>) -> Document {
    let mut records = Records::new(text, file);
    if records.header("OQF1").or_report(findings).is_some() {
        return Reader::new(records, findings).run();
    }
    // A bad header costs the file, but its ids still keep other files' references quiet.
    let mut document = Reader::new(records, &mut Vec::new()).run();
    document.mark_damaged();
    document
}

/// What an `X` line belongs to.
#[derive(Clone, Copy)]
enum Owner {
    Quest,
    Param,
    Reward,
    Step,
}

struct Reader<'a> {
    records: Records<'a>,
    findings: &'a mut Vec<Finding>,
    document: Document,
    /// The quest being read. It joins the document at the next `Q`.
    quest: Option<Quest>,
    owner: Owner,
    /// Which of the `A`, `L`, `I` and `T` lines have come.
    declared: [bool; 4],
    /// A dictionary line was lost, so indices say nothing.
    lost_dictionary: bool,
}

impl<'a> Reader<'a> {
    fn new(records: Records<'a>, findings: &'a mut Vec<Finding>) -> Self {
        Self {
            records,
            findings,
            document: Document::default(),
            quest: None,
            owner: Owner::Quest,
            declared: [false; 4],
            lost_dictionary: false,
        }
    }

    fn run(mut self) -> Document {
        while self.records.advance() && !is_flooded(self.findings) {
            let before = self.findings.len();
            self.record().or_report(self.findings);
            if self
                .records
                .settle(columns::OF_QUESTS, self.findings, before)
            {
                match &mut self.quest {
                    Some(quest) => quest.damaged = true,
                    None => self.lost_dictionary = true,
                }
            }
            if is_past_limits(&self.document.quests, self.quest.as_ref()) {
                break;
            }
        }
        self.close_quest();
        self.document
    }

    fn record(&mut self) -> Parsed<()> {
        match self.records.cells[0].raw.as_bytes() {
            b"S" => self.step(),
            b"R" => self.reward(),
            b"P" => self.param(),
            b"Q" => {
                self.close_quest();
                self.open_quest();
                Ok(())
            }
            b"X" => self.ext(),
            b"A" => self.dictionary(0),
            b"L" => self.dictionary(1),
            b"I" => self.dictionary(2),
            b"T" => self.dictionary(3),
            other => {
                // The lines below a mangled `Q` are not the previous quest's, nor orphans.
                if matches!(other, [b'q'] | [b'Q', b' ' | b',' | b';', ..]) {
                    self.close_quest();
                    self.quest = Some(Quest::default());
                }
                Err(self.records.unknown("A, L, I, T, Q, P, R, S or X"))
            }
        }
    }

    fn dictionary(&mut self, which: usize) -> Parsed<()> {
        let letter = self.records.cells[0];
        let all = &mut self.document.dictionaries;
        let list = match which {
            0 => &mut all.actors,
            1 => &mut all.locations,
            2 => &mut all.items,
            _ => &mut all.tags,
        };
        list.append(&mut self.records.entries()?);
        if std::mem::replace(&mut self.declared[which], true) {
            let message = format!("the file has a second `{}` line", letter.raw);
            return Err(error(letter.span, message, "join the two into one"));
        }
        if self.quest.is_some() {
            let message = format!("the `{}` line comes after a quest", letter.raw);
            return Err(error(letter.span, message, "move it above the first `Q`"));
        }
        Ok(())
    }

    fn ext(&mut self) -> Parsed<()> {
        let entry = self.records.ext()?;
        let owner = self.owner;
        let quest = self.current_quest()?;
        let ext: Option<&mut Ext> = match owner {
            Owner::Quest => Some(&mut quest.ext),
            Owner::Param => quest.params.last_mut().map(|param| &mut param.ext),
            Owner::Reward => quest.rewards.last_mut().map(|reward| &mut reward.ext),
            Owner::Step => quest.steps.last_mut().map(|step| &mut step.ext),
        };
        if let Some(ext) = ext {
            ext.0.push(entry);
        }
        Ok(())
    }

    /// Lines that come before any `Q` get one error between them.
    fn current_quest(&mut self) -> Parsed<&mut Quest> {
        let is_orphan = self.quest.is_none();
        let quest = self.quest.get_or_insert_default();
        if is_orphan {
            let letter = self.records.cells[0];
            let message = format!("this `{}` line comes before any quest", letter.raw);
            return Err(error(letter.span, message, "put a `Q` line above it"));
        }
        Ok(quest)
    }

    fn close_quest(&mut self) {
        let Some(mut quest) = self.quest.take().filter(|quest| !quest.id.is_empty()) else {
            return;
        };
        quest.damaged |= self.lost_dictionary;

        quest.for_each_ext(values::keep_last);
        self.document.quests.push(quest);
    }
}
