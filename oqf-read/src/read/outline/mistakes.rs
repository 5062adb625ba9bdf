//! Works out what an author meant by words that the grammar does not take.

use super::cursor::Cursor;
use super::lex::{Kind, Token};
use super::names::{self, RECORDS, Record};
use crate::finding::Finding;
use crate::model::Text;
use crate::nearest::{nearest, one_of};
use crate::parse_error::Parsed;
use crate::wording::quote;

/// What people call a cell before they have learnt its name.
const SYNONYMS: [(&str, &str); 23] = [
    ("start", names::START),
    ("objective", "complete"),
    ("goal", "complete"),
    ("requires", "unlock"),
    ("after", "unlock"),
    ("ending", "outcome"),
    ("name", "title"),
    ("title", "name"),
    ("description", "journal"),
    ("description", "summary"),
    ("kind", "gives"),
    ("ref", "gives"),
    ("amount", "gives"),
    ("kind", "type"),
    ("needs", "takes"),
    ("costs", "takes"),
    ("cost", "takes"),
    ("during", "while"),
    ("if", "when"),
    ("initial", "start"),
    ("kind", "is"),
    ("from", "giver"),
    ("secret", "hidden"),
];

/// `word`, if it is one of `known`.
pub fn among<'a>(
    what: &str,
    word: &Text,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Parsed<()> {
    if known.clone().any(|name| name == word.value) {
        return Ok(());
    }
    let message = format!("{} is not a {what}", quote(word));
    Err(Finding::parse_error(word.span, message)
        .help(one_of(word, known))
        .into())
}

/// The help for a broken cell when there is nothing more exact to say.
pub fn example(name: &str) -> String {
    let value = match name {
        "title" | "summary" | "journal" | "name" => "\"Some words\"",
        "unlock" | "activate" | "while" | "when" => "step.greet and flag.awake",
        "complete" | "fail" => "collect oil 2",
        "cooldown" | "expire" | "deadline" => "PT10M",
        "tags" | "rewards" | "actors" | "was" | "outcome-was" => "first, second",
        "version" => "1",
        "outcome" => "safe",
        "location" => "pier",
        "dialogue" => "oqf:greeting",
        "gives" => "currency coins 10",
        "takes" => "item pelt 5",
        "sets" => "flag.met, var.trust += 1",
        "giver" => "smith",
        "is" => "undead",
        "game" => "adds, takes",
        "start" | "min" | "max" | "supply" | "times" => "3",
        "type" => "number",
        "constraint" => "1..5",
        "clock" => "play",
        "allow" => "dead-end",
        _ => "{x = 1, note = \"text\"}",
    };
    format!("for example, `{name}: {value}`")
}

impl Record {
    /// A cell with its colon, or a mark.
    pub fn spelling(self, name: &str) -> String {
        let colon = if self.marks().contains(&name) {
            ""
        } else {
            ":"
        };
        format!("{name}{colon}")
    }
}

impl Cursor<'_> {
    fn name_in(&self, token: Token) -> &str {
        let word = self.words(token);
        word.split_once(':').map_or(word, |(name, _)| name)
    }

    pub fn nearest_name(
        &self,
        token: Token,
        names: impl Iterator<Item = &'static str>,
    ) -> Option<&'static str> {
        let word = self.name_in(token).to_lowercase();
        let names: Vec<_> = names.collect();
        let synonym = SYNONYMS
            .iter()
            .find(|(other, name)| *other == word && names.contains(name));
        let first_words = names.iter().filter_map(|name| name.split(' ').next());
        let exact = names.iter().copied().find(|&name| name == word);
        let near = exact.or_else(|| nearest(&word, first_words)).map(|n| {
            if n == "start" && !names.contains(&n) {
                names::START
            } else {
                n
            }
        });
        synonym.map(|&(_, name)| name).or(near)
    }

    /// Whether a word is a cell or mark of a step or quest, perhaps misspelt or without its colon.
    pub fn resembles_name(&self, token: Token) -> bool {
        let names = Record::Step.names().chain(Record::Quest.names());
        self.resembles(token, names) || self.words(token) == "once"
    }

    /// As [`Cursor::resembles_name`], for the names that no objective may end in.
    pub fn resembles_reserved(&self, token: Token) -> bool {
        self.resembles(
            token,
            names::reserved_in(Record::Step).chain(names::reserved_in(Record::Quest)),
        )
    }

    fn resembles(&self, token: Token, names: impl Iterator<Item = &'static str>) -> bool {
        matches!(token.kind, Kind::Word)
            && self.text.as_bytes()[token.start].is_ascii_alphabetic()
            && !self.name_in(token).contains('.')
            && self.nearest_name(token, names.chain(["shared"])).is_some()
    }

    /// Whether the next words are exactly some record's mark.
    pub fn starts_mark(&self) -> bool {
        let (word, second) = (self.words(self.peek()), self.peek_second());
        names::is_mark(word)
            || (word == "start" && !second.opens_line && self.words(second) == "step")
    }

    /// The error for a token that stands where a cell or mark of `record` should.
    pub fn not_a_cell(&self, token: Token, record: Record) -> Finding {
        let (name, span, kind) = (self.name_in(token), self.span(token), record.word());
        if !matches!(token.kind, Kind::Word | Kind::Name) {
            let finding =
                Finding::parse_error(span, format!("unexpected {}", quote(self.words(token))));
            return finding.help(match token.kind {
                Kind::Sign(b',') => {
                    "cells are set apart by spaces alone, and numbers have no commas"
                }
                _ => "a value needs its cell's name before it, as in `title: \"…\"`",
            });
        }
        if let Some(stray) = super::values::stray(name, "") {
            return self.stray_character(token, stray);
        }
        if record.cells().contains(&name) && self.words(token) != name {
            return Finding::parse_error(span, format!("`{name}:` needs a space after it")).help(
                format!("write {}", quote(&self.words(token).replacen(':', ": ", 1))),
            );
        }
        if record.cells().contains(&name) {
            return Finding::parse_error(span, format!("`{name}` needs a colon straight after it"))
                .help(format!("write `{name}:`"));
        }
        if record.marks().contains(&name) {
            return Finding::parse_error(span, format!("`{name}` is a mark, and takes no value"))
                .help(format!("write `{name}` alone, or leave it out"));
        }
        let what = if token.kind == Kind::Name {
            "cell"
        } else {
            "mark"
        };
        let mut finding = Finding::parse_error(
            span,
            format!("this {kind} has no {what} named {}", quote(name)),
        );
        let owner = RECORDS
            .iter()
            .find(|(_, other)| other.names().any(|n| n == name));
        if let Some((owner, _)) = owner {
            finding = finding.note(format!(
                "`{name}` belongs under a line that opens with `{owner}`"
            ));
        }
        finding.help(match self.nearest_name(token, record.names()) {
            Some(name) => format!("did you mean `{}`?", record.spelling(name)),
            None if token.opens_line && token.kind == Kind::Word => {
                "an indented line continues the one above; a new step or record starts in the \
                 first column"
                    .to_owned()
            }
            None => {
                let known: Vec<_> = record.names().map(|name| record.spelling(name)).collect();
                format!("it takes: {}", known.join(" "))
            }
        })
    }

    pub fn stray_character(&self, token: Token, (at, c): (usize, char)) -> Finding {
        let span = self.range(token.start + at, token.start + at + c.len_utf8());
        let shown = match c {
            '\u{a0}' | '\u{202f}' => "a no-break space".to_owned(),
            '“' | '”' | '„' | '‘' | '’' => format!("the curly quote `{c}`"),
            _ if c.is_ascii_graphic() => format!("`{c}`"),
            _ => format!("the character U+{:04X}", u32::from(c)),
        };
        Finding::parse_error(span, format!("{shown} cannot be part of an id or name")).help(match c
        {
            '“' | '”' | '„' | '‘' | '’' | '\'' => "use straight double quotes",
            '!' if at == 0 => "a failed ending is written `outcome: NAME failed`",
            '|' => "a title or name is a quoted text, as in `outcome: won \"Victory\"`",
            '#' => "a comment needs a space before its `#`",
            ';' => "put commas between the items of a list, and spaces between cells",
            _ if c.is_whitespace() => "replace it with an ordinary space",
            _ => "remove it, or put the id in quotes",
        })
    }

    pub fn unquoted_text(&mut self) -> Finding {
        let first = self.peek();
        if first.opens_line || matches!(first.kind, Kind::Name | Kind::Unclosed) {
            return self.expected("a text in quotes");
        }
        // A colon in the text is no cell of its own, so it gets no second error.
        loop {
            let next = self.peek();
            if next.opens_line || (next.kind == Kind::Name && names::is_cell(self.name_in(next))) {
                break;
            }
            self.at += 1;
        }
        let end = self.previous().end;
        let words = &self.text[first.start..end];
        if let Some(blank) = words.chars().next().filter(|c| c.is_whitespace()) {
            return self.stray_character(first, (0, blank));
        }
        let bare = words.trim_matches(['“', '”', '„', '‘', '’', '\'', '`']);
        let message = match words.starts_with(['“', '”', '„', '‘', '’']) {
            true => "a text needs straight quotes, and these are curly",
            false => "a text needs double quotes around it",
        };
        Finding::parse_error(self.range(first.start, end), message)
            .help(format!("write \"{}\"", bare.replace('"', "\\\"")))
    }
}
