//! One line of Ink text: its words, brackets, tags, glue and divert.

use crate::story::Warnings;

#[derive(Default)]
pub struct Content<'a> {
    /// For a choice: before, inside and after its brackets. Other lines have only the first.
    pub parts: [String; 3],
    pub tags: Vec<Tag>,
    pub joins_previous: bool,
    pub joins_next: bool,
    /// From its first `->`.
    pub divert: Option<&'a str>,
}

pub struct Tag {
    pub text: String,
    pub part: usize,
}

pub fn read<'a>(mut rest: &'a str, is_choice: bool, warnings: &mut Warnings) -> Content<'a> {
    let mut content = Content::default();
    let (mut part, mut in_tag) = (0, false);
    while let Some(char) = rest.chars().next() {
        let mut length = char.len_utf8();
        let mut printed = None;
        match char {
            '\\' => {
                printed = rest[1..].chars().next();
                length += printed.map_or(0, char::len_utf8);
                if printed.is_none() {
                    let message = "a `\\` at the end of a line is dropped; Ink would take the \
                                   next line as more of this one's text";
                    warnings.add("line-continuation", message);
                }
            }
            '-' if rest.starts_with("->") && content.divert.is_none() => {
                length = rest.find('#').unwrap_or(rest.len());
                // An arrow to nowhere marks a fallback choice, and does nothing itself.
                content.divert = Some(rest[..length].trim()).filter(|divert| *divert != "->");
            }
            '<' if rest.starts_with("<-") => {
                length = rest.find('#').unwrap_or(rest.len());
                warnings.dropped("thread", rest[..length].trim());
            }
            '<' if rest.starts_with("<>") => {
                length = 2;
                let is_first = content.parts[0].trim().is_empty() && !is_choice;
                content.joins_previous |= is_first;
                content.joins_next = true;
            }
            '{' => {
                let (inside, after) = braces(rest);
                length = rest.len() - after.len();
                report_logic(inside, warnings);
            }
            '#' => {
                in_tag = true;
                let text = String::new();
                content.tags.push(Tag { text, part });
            }
            '[' if is_choice && part == 0 => (part, in_tag) = (1, false),
            ']' if part == 1 => (part, in_tag) = (2, false),
            _ => printed = Some(char),
        }
        if let Some(char) = printed {
            match content.tags.last_mut().filter(|_| in_tag) {
                Some(tag) => tag.text.push(char),
                None => {
                    content.parts[part].push(char);
                    content.joins_next &= part == 1 || char == ' ' || char == '\t';
                }
            }
        }
        rest = &rest[length..];
    }
    content
}

/// Splits off the guards at the start of a choice.
pub fn guards(mut rest: &str) -> (Vec<String>, &str) {
    let mut guards = Vec::new();
    while rest.starts_with('{') {
        let (guard, after) = braces(rest);
        guards.push(guard.to_owned());
        rest = after.trim_start();
    }
    (guards, rest)
}

/// What the braces at the start of a text hold, and what follows them.
fn braces(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let mut chars = text.char_indices();
    while let Some((at, char)) = chars.next() {
        match char {
            '\\' => drop(chars.next()),
            '{' => depth += 1,
            '}' if depth == 1 => return (&text[1..at], &text[at + 1..]),
            '}' => depth -= 1,
            _ => {}
        }
    }
    (&text[1..], "")
}

fn report_logic(inside: &str, warnings: &mut Warnings) {
    let more_lines = inside.matches('\n').count();
    if more_lines > 0 {
        let last = warnings.line + more_lines;
        let message = format!("the block that ends on line {last} is dropped, with all it holds");
        return warnings.add("conditional-block", message);
    }
    let is_sequence = inside.contains('|') && !inside.contains(':');
    let construct = if is_sequence {
        "sequence"
    } else {
        "inline-logic"
    };
    warnings.add(
        construct,
        format!("`{{{inside}}}` is dropped from the text"),
    );
}
