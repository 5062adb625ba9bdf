//! Rust source, in which an author's text is only ever a literal or one line of a comment.

use std::fmt::Write;

use crate::report::is_unprintable;

/// Generated code must pass whatever lints the game turns on.
const ALLOW: &str = "#[allow(dead_code, unused_imports, unreachable_pub, unused_qualifications, \
    nonstandard_style, unnameable_types, missing_copy_implementations, clippy::all, \
    clippy::pedantic, clippy::nursery, clippy::restriction)]\n";

#[derive(Default)]
pub struct Source(pub String);

impl Source {
    /// Code of our own.
    pub fn code(&mut self, code: &str) -> &mut Self {
        self.0.push_str(code);
        self
    }

    /// What stands before an item at the top level. The documentation is our own.
    pub fn item(&mut self, doc: &str) -> &mut Self {
        for line in doc.lines() {
            self.code("/// ").code(line).code("\n");
        }
        self.code(ALLOW)
    }

    pub fn number(&mut self, number: u32) -> &mut Self {
        write!(self.0, "{number}").expect("a string takes any text");
        self
    }

    pub fn string(&mut self, text: &str) -> &mut Self {
        self.0.push('"');
        self.0.extend(text.escape_default());
        self.code("\"")
    }

    pub fn byte_string(&mut self, text: &str) -> &mut Self {
        self.code("b\"");
        if is_simple(text) {
            self.code(text);
        } else {
            self.0
                .extend(text.as_bytes().escape_ascii().map(char::from));
        }
        self.code("\"")
    }

    /// A doc comment of one line: an id, and its title if that says more.
    pub fn doc(&mut self, id: &str, title: &str) -> &mut Self {
        if is_simple(id) && !id.is_empty() {
            self.code("/// `").code(id).code("`");
        } else {
            self.code("/// The id \"").prose(id).code("\"");
        }
        if !title.is_empty() && title != id {
            self.code(": ").prose(title);
        }
        self.code("\n")
    }

    /// Text that Markdown, HTML and rustc's lints all leave alone.
    fn prose(&mut self, text: &str) -> &mut Self {
        for letter in text.chars() {
            match letter {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | ':' | '|' => {
                    self.0.extend(['\\', letter]);
                }
                _ if is_unprintable(letter) => self.0.push(' '),
                _ => self.0.push(letter),
            }
        }
        self
    }
}

/// Whether the text can stand as it is between quotes or backticks.
fn is_simple(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.-#:".contains(&byte))
}
