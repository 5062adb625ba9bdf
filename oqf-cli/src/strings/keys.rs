//! Gives each literal text its key.

use std::collections::{HashMap, HashSet};

use oqf_build::read::Content;
use oqf_build::strings::fields::{self, Field};

use crate::failure::Failure;
use crate::source::SourceFile;

/// The texts that stand in a file.
pub fn fields_of(content: &Content) -> Vec<Field<'_>> {
    let mut all = Vec::new();
    match content {
        Content::Quests(document, _) => fields::of_quests(document, &mut all),
        Content::Dialogue(document, _) => fields::of_dialogue(document, &mut all),
        Content::Unrelated | Content::Lost => {}
    }
    all.retain(|field| !field.is_implied());
    all
}

/// A literal and its key, or a key that the pack uses already.
pub struct Keyed<'a> {
    pub key: String,
    pub literal: Option<&'a str>,
}

/// For each file, one for each of its fields.
///
/// `known` gives the text of a key in the table. A literal whose key the pack already uses for
/// another text, as happens when a choice is inserted, gets that key with a number after it.
pub fn assign<'a>(
    files: &'a [SourceFile],
    known: &HashMap<&str, &str>,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<Keyed<'a>>>, Failure> {
    let fields: Vec<_> = files.iter().map(|file| fields_of(&file.content)).collect();
    let used: HashSet<_> = fields
        .iter()
        .flatten()
        .filter_map(Field::used_key)
        .collect();
    let mut given = HashMap::new();
    let mut all = Vec::new();
    for (file, fields) in files.iter().zip(&fields) {
        let mut keyed = Vec::new();
        for field in fields {
            if let Some(key) = field.used_key() {
                let (key, literal) = (key.to_owned(), None);
                keyed.push(Keyed { key, literal });
                continue;
            }
            let (own, text) = (field.own_key(), field.text);
            let (mut key, mut number) = (own.clone(), 1);
            while used.contains(key.as_str()) && known.get(key.as_str()) != Some(&text.as_str()) {
                number += 1;
                key = format!("{own}.{number}");
            }
            if key != own {
                notes.push(format!(
                    "`{own}` stands for another text, so {:?} is `{key}`",
                    text.value
                ));
            }
            let (first_file, first) = *given.entry(key.clone()).or_insert((file, text));
            if first != text {
                let [here, there] = [file.place(text.span), first_file.place(first.span)];
                let message =
                    format!("{here}: the key `{key}` is also that of another text, at {there}");
                return Err(Failure::Failed(message));
            }
            let literal = Some(text.as_str());
            keyed.push(Keyed { key, literal });
        }
        all.push(keyed);
    }
    Ok(all)
}
