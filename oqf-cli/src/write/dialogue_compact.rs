//! Dialogue documents as `.oqd` files.

use oqf_build::model::{Choice, Conversation, Dialogue, Effects, Entry, Node, Span, Text};
use oqf_build::read::compact::effects::EMIT_SPECIALS;
use oqf_build::read::compact::values::SPECIALS;

use super::cell::{self, filled, optional, protect};
use super::comments::Comment;
use super::compact::Positions;
use super::lines::Lines;
use super::{Spelt, infix};

pub fn document(dialogue: &Dialogue, comments: &[Comment]) -> Spelt<String> {
    let sorted = speakers(dialogue);
    let mut lines = Lines::new();
    lines.push("OQD1", Span::default());
    cell::one_name_each(&dialogue.speakers)?;
    cell::dictionary(&mut lines, "A", &sorted)?;
    let speakers = Positions::of(sorted.iter().map(|entry| &entry.id));
    let mut writer = Writer { lines, speakers };
    for conversation in &dialogue.conversations {
        writer.conversation(conversation)?;
    }
    Ok(writer.lines.finish(comments))
}

/// The speakers as a compact file holds them.
pub fn speakers(dialogue: &Dialogue) -> Vec<Entry> {
    let conversations = dialogue.conversations.iter();
    let used: Vec<&Text> = conversations.flat_map(Conversation::speakers).collect();
    cell::by_first_use(&dialogue.speakers, &used)
}

struct Writer<'a> {
    lines: Lines,
    speakers: Positions<'a>,
}

impl Writer<'_> {
    fn conversation(&mut self, conversation: &Conversation) -> Spelt<()> {
        let Conversation { id, ext, .. } = conversation;
        let cells = [
            "C",
            filled(id, "id")?,
            &self.speakers.cell(&conversation.actor)?,
            filled(&conversation.start, "start")?,
            optional(conversation.title.as_ref(), "title")?,
        ];
        cell::owner(&mut self.lines, &cells, id.span, ext)?;
        (conversation.nodes.iter()).try_for_each(|node| self.node(node))
    }

    fn node(&mut self, node: &Node) -> Spelt<()> {
        let cells = [
            "N",
            filled(&node.id, "id")?,
            &self.speakers.cell(&node.speaker)?,
            if node.lore { "l" } else { "" },
            optional(node.next.as_ref(), "target")?,
            &set(&node.effects)?,
            &emit(&node.effects)?,
            &node.text,
        ];
        cell::owner(&mut self.lines, &cells, node.id.span, &node.ext)?;
        (node.choices.iter()).try_for_each(|choice| self.choice(choice))
    }

    fn choice(&mut self, choice: &Choice) -> Spelt<()> {
        let condition = choice.condition.as_ref().map(infix::condition);
        let flags = match (choice.once, choice.show_disabled) {
            (true, true) => "od",
            (true, false) => "o",
            (false, true) => "d",
            (false, false) => "",
        };
        let cells = [
            "O",
            optional(choice.next.as_ref(), "target")?,
            &condition.transpose()?.unwrap_or_default(),
            flags,
            &set(&choice.effects)?,
            &emit(&choice.effects)?,
            &choice.text,
        ];
        cell::owner(&mut self.lines, &cells, choice.text.span, &choice.ext)
    }
}

fn set(effects: &Effects) -> Spelt<String> {
    let mut items = Vec::new();
    for set in &effects.set {
        let flag = protect(filled(&set.flag, "flag")?, SPECIALS);
        items.push(match &set.value {
            None => flag,
            Some(value) => format!("{flag}={}", cell::scalar(value, SPECIALS, set.flag.span)?),
        });
    }
    Ok(items.join(";"))
}

fn emit(effects: &Effects) -> Spelt<String> {
    let mut items = Vec::new();
    for emit in &effects.emit {
        let event = protect(filled(&emit.event, "event")?, EMIT_SPECIALS);
        let payload = cell::pairs(&emit.payload, ',', EMIT_SPECIALS, emit.event.span)?;
        items.push(match payload.as_str() {
            "" => event,
            _ => format!("{event}:{payload}"),
        });
    }
    Ok(items.join(";"))
}
