//! Compact dialogue: `A`, `C`, `N`, `O` and `X` records under an `OQD1` header.

mod shifted;

use self::shifted::Blank;
use super::quest::{optional, required_text};
use super::{Records, columns, effects, values};
use crate::finding::Finding;
use crate::model::{Choice, Conversation, Dialogue, Effects, FileId, Node, Text};
use crate::parse_error::{OrReport, Parsed, error, is_flooded};

pub fn read(text: &str, file: FileId, findings: &mut Vec<Finding>) -> Dialogue {
    let mut records = Records::new(text, file);
    if records.header("OQD1").or_report(findings).is_some() {
        return Reader::new(records, findings).run();
    }
    // A bad header costs the file, but its ids still keep other files' references quiet.
    let mut dialogue = Reader::new(records, &mut Vec::new()).run();
    dialogue.mark_damaged();
    dialogue
}

struct Reader<'a> {
    records: Records<'a>,
    findings: &'a mut Vec<Finding>,
    dialogue: Dialogue,
    has_speakers: bool,
    /// The `A` line was lost, so indices say nothing.
    lost_speakers: bool,
}

impl<'a> Reader<'a> {
    fn new(records: Records<'a>, findings: &'a mut Vec<Finding>) -> Self {
        Self {
            records,
            findings,
            dialogue: Dialogue::default(),
            has_speakers: false,
            lost_speakers: false,
        }
    }

    fn run(mut self) -> Dialogue {
        while self.records.advance() && !is_flooded(self.findings) {
            let before = self.findings.len();
            self.record().or_report(self.findings);
            if self
                .records
                .settle(columns::OF_DIALOGUE, self.findings, before)
            {
                match self.dialogue.conversations.last_mut() {
                    Some(conversation) => conversation.damaged = true,
                    None => self.lost_speakers = true,
                }
            }
        }
        self.dialogue.conversations.retain_mut(|conversation| {
            conversation.damaged |= self.lost_speakers;
            conversation.nodes.retain(|node| !node.id.is_empty());
            conversation.for_each_ext(values::keep_last);
            !conversation.id.is_empty()
        });
        self.dialogue
    }

    fn record(&mut self) -> Parsed<()> {
        match self.records.cells[0].raw.as_bytes() {
            b"N" => self.node(),
            b"O" => self.choice(),
            b"C" => {
                self.conversation();
                Ok(())
            }
            b"X" => self.ext(),
            b"A" => self.speakers(),
            other => {
                // The lines below a mangled `C` or `N` are not the previous one's, nor orphans.
                let all = &mut self.dialogue.conversations;
                match (other, all.last_mut()) {
                    ([b'c'] | [b'C', b' ' | b',' | b';', ..], _) => all.push(Default::default()),
                    ([b'n'] | [b'N', b' ' | b',' | b';', ..], Some(conversation)) => {
                        conversation.nodes.push(Node::default());
                    }
                    _ => {}
                }
                Err(self.records.unknown("A, C, N, O or X"))
            }
        }
    }

    fn speakers(&mut self) -> Parsed<()> {
        let letter = self.records.cells[0].span;
        self.dialogue.speakers.append(&mut self.records.entries()?);
        if std::mem::replace(&mut self.has_speakers, true) {
            let message = "the file has a second `A` line";
            return Err(error(letter, message, "join the two into one"));
        }
        if !self.dialogue.conversations.is_empty() {
            let message = "the `A` line comes after a conversation";
            return Err(error(letter, message, "move it above the first `C`"));
        }
        Ok(())
    }

    fn conversation(&mut self) {
        let conversation = Conversation {
            id: required_text(&self.records, 1, "a conversation's id", self.findings),
            actor: self.speaker(2),
            start: required_text(&self.records, 3, "a conversation's start", self.findings),
            title: self.records.text(4),
            ext: self.records.extra(5),
            ..Conversation::default()
        };
        shifted::title(&self.records, 4).or_report(self.findings);
        self.dialogue.conversations.push(conversation);
    }

    fn node(&mut self) -> Parsed<()> {
        shifted::text(&self.records, 7, Blank::Usual).or_report(self.findings);
        let node = Node {
            id: required_text(&self.records, 1, "a node's id", self.findings),
            speaker: self.speaker(2),
            lore: self.records.flags(3, ['l']).or_report(self.findings) == Some([true]),
            next: self.records.text(4),
            effects: self.effects(5),
            text: self.words(7),
            choices: Vec::new(),
            ext: self.records.extra(8),
        };
        self.current_conversation()?.nodes.push(node);
        Ok(())
    }

    fn choice(&mut self) -> Parsed<()> {
        shifted::text(&self.records, 6, Blank::Unusual).or_report(self.findings);
        let condition = self.records.condition(2).or_report(self.findings);
        let flags = self.records.flags(3, ['o', 'd']).or_report(self.findings);
        let [once, show_disabled] = flags.unwrap_or([false; 2]);
        let choice = Choice {
            next: self.records.text(1),
            condition: condition.flatten(),
            once,
            show_disabled,
            effects: self.effects(4),
            text: self.words(6),
            ext: self.records.extra(7),
        };
        let letter = self.records.cells[0].span;
        let nodes = &mut self.current_conversation()?.nodes;
        let Some(node) = nodes.last_mut() else {
            nodes.push(Node::default());
            let message = "this `O` line comes before any node of its conversation";
            return Err(error(letter, message, "put an `N` line above it"));
        };
        node.choices.push(choice);
        Ok(())
    }

    fn ext(&mut self) -> Parsed<()> {
        let entry = self.records.ext()?;
        let conversation = self.current_conversation()?;
        let ext = match conversation.nodes.last_mut() {
            None => &mut conversation.ext,
            Some(node) => match node.choices.last_mut() {
                None => &mut node.ext,
                Some(choice) => &mut choice.ext,
            },
        };
        ext.0.push(entry);
        Ok(())
    }

    /// Lines that come before any `C` get one error between them.
    fn current_conversation(&mut self) -> Parsed<&mut Conversation> {
        let all = &mut self.dialogue.conversations;
        if let Some(last) = all.len().checked_sub(1) {
            return Ok(&mut all[last]);
        }
        all.push(Conversation {
            nodes: vec![Node::default()],
            ..Conversation::default()
        });
        let letter = self.records.cells[0];
        let message = format!("this `{}` line comes before any conversation", letter.raw);
        Err(error(letter.span, message, "put a `C` line above it"))
    }

    fn speaker(&mut self, column: usize) -> Option<Text> {
        let cell = self.records.get(column)?;
        match cell.index(&self.dialogue.speakers, "the `A` line") {
            Ok(entry) => Some(Text::new(entry.id.as_str(), cell.span)),
            Err(_) if self.lost_speakers || cell.is_blank() => None,
            Err(finding) => Parsed::Err(finding).or_report(self.findings),
        }
    }

    /// The `set` cell in `column`, and the `emit` cell after it.
    fn effects(&mut self, column: usize) -> Effects {
        let (line, findings) = (&self.records, &mut *self.findings);
        Effects {
            set: optional(line, column, findings, effects::set).unwrap_or_default(),
            emit: optional(line, column + 1, findings, effects::emit).unwrap_or_default(),
        }
    }

    /// A `text` cell, which may be empty.
    fn words(&self, column: usize) -> Text {
        let empty = || Text::new("", self.records.span());
        self.records.text(column).unwrap_or_else(empty)
    }
}
