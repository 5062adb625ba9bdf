//! Cuts Ink source into statements: no comments, and a `{…}` block in one piece.

use crate::story::Fatal;

pub struct Statement {
    pub line: usize,
    pub text: String,
    pub is_indented: bool,
}

pub fn statements(source: &str) -> Result<Vec<Statement>, Fatal> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut comment_from = None;
    let mut open_braces: Vec<usize> = Vec::new();
    for (line, raw) in (1..).zip(source.lines()) {
        let text = without_comments(raw, line, &mut comment_from);
        let text = text.trim_matches([' ', '\t']);
        match statements.last_mut().filter(|_| !open_braces.is_empty()) {
            Some(block) => block.text.extend(["\n", text]),
            None if text.is_empty() => continue,
            None => statements.push(Statement {
                line,
                text: text.to_owned(),
                is_indented: raw.starts_with([' ', '\t']),
            }),
        }
        let mut chars = text.chars().filter(|_| !text.starts_with("TODO"));
        while let Some(char) = chars.next() {
            match char {
                '\\' => drop(chars.next()),
                '{' => open_braces.push(line),
                '}' => drop(open_braces.pop()),
                _ => {}
            }
        }
    }
    match (comment_from, open_braces.first()) {
        (Some(line), _) => Err(Fatal::new(line, "this `/*` is never closed")),
        (None, Some(line)) => Err(Fatal::new(*line, "this `{` is never closed")),
        (None, None) => Ok(statements),
    }
}

/// As in Ink itself, comments go first: they start inside a string, and after a backslash.
fn without_comments(mut rest: &str, line: usize, comment_from: &mut Option<usize>) -> String {
    let mut kept = String::new();
    loop {
        if comment_from.is_some() {
            let Some((_, after)) = rest.split_once("*/") else {
                return kept;
            };
            (rest, *comment_from) = (after, None);
        }
        let mut pairs = rest.as_bytes().windows(2);
        let start = pairs.position(|pair| pair == b"//" || pair == b"/*");
        let (before, comment) = rest.split_at(start.unwrap_or(rest.len()));
        kept.push_str(before);
        let Some(inside) = comment.strip_prefix("/*") else {
            return kept;
        };
        (rest, *comment_from) = (inside, Some(line));
    }
}
