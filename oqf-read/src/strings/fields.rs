//! The texts of a pack that players read, in the order that `oqf extract` visits them.

use crate::model::{Dialogue, Document, Pack, Span, Text};

/// A text, and the parts of the key that it gets when it is extracted.
pub struct Field<'a> {
    pub text: &'a Text,
    /// The quest or conversation.
    pub owner: &'a Text,
    /// The step or node.
    pub part: Option<&'a Text>,
    pub choice: Option<usize>,
    pub name: &'static str,
}

impl<'a> Field<'a> {
    fn new(owner: &'a Text, part: Option<&'a Text>, name: &'static str, text: &'a Text) -> Self {
        Self {
            text,
            owner,
            part,
            choice: None,
            name,
        }
    }

    /// The key that the text stands for, unless it is a literal.
    pub fn used_key(&self) -> Option<&'a str> {
        self.text.strip_prefix('@')
    }

    pub fn own_key(&self) -> String {
        let (owner, name) = (&self.owner.value, self.name);
        match (self.part, self.choice) {
            (Some(part), Some(choice)) => format!("{owner}.{}.{choice}.{name}", part.value),
            (Some(part), None) => format!("{owner}.{}.{name}", part.value),
            (None, _) => format!("{owner}.{name}"),
        }
    }

    /// An outline gave no title, so the id stands in for one.
    pub fn is_implied(&self) -> bool {
        !self.text.is_empty() && self.text.span == self.part.unwrap_or(self.owner).span
    }
}

pub fn of_pack(pack: &Pack) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    for document in &pack.documents {
        of_quests(document, &mut fields);
    }
    for document in &pack.dialogues {
        of_dialogue(document, &mut fields);
    }
    fields
}

/// Every use of a key. Names in dictionaries are never extracted, but an author can key them.
pub fn keyed(pack: &Pack) -> Vec<(&str, Span)> {
    let texts = of_pack(pack).into_iter();
    let texts = texts.filter_map(|field| Some((field.used_key()?, field.text.span)));
    let dictionaries = pack.documents.iter().flat_map(|document| {
        let all = &document.dictionaries;
        [&all.actors, &all.locations, &all.items, &all.tags]
    });
    let speakers = pack.dialogues.iter().map(|document| &document.speakers);
    let names = dictionaries.chain(speakers).flatten();
    let names =
        names.filter_map(|entry| Some((entry.name.as_ref()?.strip_prefix('@')?, entry.id.span)));
    texts.chain(names).collect()
}

pub fn of_quests<'a>(document: &'a Document, fields: &mut Vec<Field<'a>>) {
    for quest in &document.quests {
        let mut add = |part, name, text: Option<&'a Text>| {
            fields.extend(text.map(|text| Field::new(&quest.id, part, name, text)));
        };
        add(None, "title", Some(&quest.title));
        add(None, "summary", quest.summary.as_ref());
        for step in &quest.steps {
            add(Some(&step.id), "title", Some(&step.title));
            add(Some(&step.id), "journal", step.journal.as_ref());
            let ending = step
                .outcome
                .as_ref()
                .and_then(|outcome| outcome.title.as_ref());
            add(Some(&step.id), "outcome.title", ending);
        }
    }
}

pub fn of_dialogue<'a>(document: &'a Dialogue, fields: &mut Vec<Field<'a>>) {
    for conversation in &document.conversations {
        let owner = &conversation.id;
        let title = conversation.title.as_ref();
        fields.extend(title.map(|title| Field::new(owner, None, "title", title)));
        for node in &conversation.nodes {
            fields.push(Field::new(owner, Some(&node.id), "text", &node.text));
            for (index, choice) in node.choices.iter().enumerate() {
                fields.push(Field {
                    choice: Some(index),
                    ..Field::new(owner, Some(&node.id), "text", &choice.text)
                });
            }
        }
    }
}
