//! Authors' words, with their placeholders.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::{Pack, Value};

/// A title or a journal entry, with the values of its `{name}` placeholders.
///
/// It prints with them filled in. A game with a localiser of its own passes it [`Text::stored`]
/// and [`Text::arguments`] instead.
#[derive(Clone, Debug)]
pub struct Text {
    /// Where its translations are.
    #[cfg_attr(not(feature = "translations"), expect(dead_code))]
    pub(crate) pack: &'static Pack,
    stored: &'static str,
    template: &'static str,
    arguments: Vec<(&'static str, Value<'static>)>,
}

impl Text {
    pub(crate) fn new(
        pack: &'static Pack,
        stored: &'static str,
        arguments: Vec<(&'static str, Value<'static>)>,
    ) -> Self {
        Self {
            pack,
            stored,
            template: stored,
            arguments,
        }
    }

    /// The text as the quest file has it: words, or an `@key`.
    pub fn stored(&self) -> &'static str {
        self.stored
    }

    /// The names that placeholders can use, and their values.
    pub fn arguments(&self) -> &[(&'static str, Value<'static>)] {
        &self.arguments
    }

    /// Other words, such as a translation, with this text's arguments filled in.
    pub fn fill<'a>(&'a self, template: &'a str) -> impl fmt::Display + 'a {
        Filled {
            template,
            arguments: &self.arguments,
        }
    }

    /// The same text, printing as `template`.
    #[must_use]
    pub fn with_template(self, template: &'static str) -> Self {
        Self { template, ..self }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        (self.stored, self.template) == (other.stored, other.template)
            && self.arguments == other.arguments
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fill(self.template).fmt(f)
    }
}

/// The name in each `{name}` and `{var.NAME}` of a text.
pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(placeholder)
}

/// The name of the placeholder whose `{` comes just before `rest`.
fn placeholder(rest: &str) -> Option<&str> {
    let is_var = rest.starts_with("var.");
    let fits = |c: char| c.is_ascii_alphanumeric() || c == '_' || is_var && matches!(c, '.' | '-');
    let (name, after) = rest.split_at(rest.find(|c| !fits(c))?);
    let is_named = name != "var." && name.starts_with(|first: char| !first.is_ascii_digit());
    (is_named && after.starts_with('}')).then_some(name)
}

struct Filled<'a> {
    template: &'a str,
    arguments: &'a [(&'static str, Value<'static>)],
}

impl Filled<'_> {
    /// The value and the length of the placeholder whose `{` comes just before `rest`.
    fn placeholder(&self, rest: &str) -> Option<(&Value<'static>, usize)> {
        let name = placeholder(rest)?;
        let argument = self.arguments.iter().find(|(known, _)| *known == name)?;
        Some((&argument.1, name.len() + 1))
    }

    fn write(&self, f: &mut impl fmt::Write) -> fmt::Result {
        let mut rest = self.template;
        while let Some((before, after)) = rest.split_once('{') {
            f.write_str(before)?;
            rest = after;
            let Some((value, length)) = self.placeholder(after) else {
                f.write_str("{")?;
                continue;
            };
            match value {
                Value::Text(text) => f.write_str(text)?,
                other => write!(f, "{other}")?,
            }
            rest = &after[length..];
        }
        f.write_str(rest)
    }
}

impl fmt::Display for Filled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.width().is_none() && f.precision().is_none() {
            return self.write(f);
        }
        let mut whole = String::new();
        self.write(&mut whole)?;
        f.pad(&whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::format;
    use alloc::string::ToString;

    #[test]
    fn placeholders_are_filled_once_and_unknown_ones_stay() {
        let arguments = &[("n", 3.into()), ("fish", "{n}".into())];
        let fill = |template| Filled {
            template,
            arguments,
        };
        let text = fill("{n} {fish} {{n}} {m} { n} {n");
        assert_eq!(text.to_string(), "3 {n} {3} {m} { n} {n");
        assert_eq!(format!("{:>6}", fill("é{n}")), "    é3");
    }
}
