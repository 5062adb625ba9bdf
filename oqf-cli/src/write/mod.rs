//! Models back into text, in each spelling's canonical layout.
//!
//! A writer never changes a value to make it fit: it refuses, and says where the value is.

mod carried;
pub mod cell;
pub mod comments;
pub mod compact;
mod dialogue_compact;
mod dialogue_json;
pub mod infix;
pub mod json;
pub mod lines;
pub mod markdown;
pub mod outline;
mod proofread;
pub mod quest_json;
#[cfg(test)]
mod tests;
pub mod world;

use oqf::Period;
use oqf_build::model::{Dialogue, Document, Span, Step};
use oqf_build::read::Spelling;
use oqf_build::read::json::Tree;

use self::comments::Comment;

/// What an outline's continued lines start with.
pub const INDENT: &str = "    ";

pub type Spelt<T> = Result<T, Unspellable>;

/// A value that the wanted spelling cannot hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Unspellable {
    pub span: Span,
    /// The subject of "… has no compact spelling".
    pub what: String,
}

impl Unspellable {
    pub fn new(span: Span, what: impl Into<String>) -> Self {
        Self {
            span,
            what: what.into(),
        }
    }
}

/// `document` as `target` spells it, with the comments of the text that it was read from.
pub fn quests(
    document: &Document,
    target: Spelling,
    source_text: &str,
    source: Spelling,
) -> Spelt<String> {
    let text = match target {
        Spelling::Compact => {
            compact::document(&carried::pack(document)?, &comments_of(source_text, source))?
        }
        Spelling::Outline => outline::document(document, &comments_of(source_text, source))?,
        Spelling::Json => with_schema(
            quest_json::document(&carried::pack(document)?),
            source_text,
            source,
        ),
    };
    proofread::quests(document, &text, target)?;
    Ok(text)
}

/// Likewise for dialogue, which has no outline spelling and stays compact instead.
pub fn dialogue(
    dialogue: &Dialogue,
    target: Spelling,
    source_text: &str,
    source: Spelling,
) -> Spelt<String> {
    let dialogue = &carried::pack_dialogue(dialogue)?;
    if target == Spelling::Json {
        return Ok(with_schema(
            dialogue_json::document(dialogue),
            source_text,
            source,
        ));
    }
    let text = dialogue_compact::document(dialogue, &comments_of(source_text, source))?;
    proofread::dialogue(dialogue, &text)?;
    Ok(text)
}

/// Keeps the source's `$schema`, which is for editors and so no part of the model.
fn with_schema(mut json: String, source_text: &str, source: Spelling) -> String {
    if source == Spelling::Json
        && let (tree, Ok(())) = Tree::parse(source_text, 0)
        && let Some(schema) = tree.root().and_then(|root| root.get("$schema"))
    {
        json.insert_str("{\n".len(), &format!("  \"$schema\": {},\n", schema.raw()));
    }
    json
}

pub fn comments_of(text: &str, spelling: Spelling) -> Vec<Comment> {
    match spelling {
        Spelling::Compact => comments::of_compact(text),
        Spelling::Outline => comments::of_outline(text),
        Spelling::Json => Vec::new(),
    }
}

/// As JavaScript prints it, since the format's reference is written in that.
pub fn number(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// Without zero parts or leading zeros. An invalid one stays as it is, for the validator to report.
pub fn duration(text: &str) -> String {
    if !matches!(Period::parse(text), Some(Period::Fixed(_))) {
        return text.to_owned();
    }
    let parts = text.split_inclusive(char::is_alphabetic);
    let kept = parts.filter_map(|part| match part.trim_start_matches('0') {
        unit if unit.len() == 1 && part.len() > 1 => None,
        part => Some(part),
    });
    kept.collect::<String>().trim_end_matches('T').to_owned()
}

/// `provider:ref`, if the step has a dialogue.
fn dialogue_ref(step: &Step) -> Spelt<Option<String>> {
    let Some(dialogue) = &step.dialogue else {
        return Ok(None);
    };
    let (provider, reference) = (&dialogue.provider, &dialogue.reference);
    if provider.is_empty() || provider.contains(':') {
        let what = format!("the dialogue provider {provider:?}");
        return Err(Unspellable::new(reference.span, what));
    }
    let reference = cell::filled(reference, "dialogue ref")?;
    Ok(Some(format!("{provider}:{reference}")))
}
