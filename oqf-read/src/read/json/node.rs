//! Typed access to one JSON value.

use std::borrow::Cow;

use super::{Field, Tree, repeated_key};
use crate::finding::Finding;
use crate::model::{Span, Text};
use crate::nearest::one_of;
use crate::parse_error::{OrReport, Parsed, error, is_flooded};
use crate::wording::quote;

const BOOLEAN: &str = "`true` or `false`";

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) index: usize,
}

/// The members of a list, or the keys and values of an object in turn.
pub struct Children<'a> {
    next: Node<'a>,
    end: usize,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = self.next;
        if node.index >= self.end {
            return None;
        }
        self.next.index = node.tree.tokens[node.index].after as usize;
        Some(node)
    }
}

impl<'a> Children<'a> {
    /// An object's next key and value.
    pub fn pair(&mut self) -> Option<(Node<'a>, Node<'a>)> {
        Some((self.next()?, self.next()?))
    }
}

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        let token = self.tree.tokens[self.index];
        Span {
            file: self.tree.file,
            start: token.start,
            end: token.end,
        }
    }

    /// The value's source text.
    pub fn raw(self) -> &'a str {
        let token = self.tree.tokens[self.index];
        &self.tree.text[token.start as usize..token.end as usize]
    }

    pub(super) fn first_byte(self) -> u8 {
        self.tree.text.as_bytes()[self.tree.tokens[self.index].start as usize]
    }

    /// The error for a value that is not `wanted`, such as "a string".
    pub fn mistyped(self, wanted: &str) -> Box<Finding> {
        let found = match self.first_byte() {
            b'{' => "an object",
            b'[' => "a list",
            b'"' => "a string",
            b't' | b'f' => "a boolean",
            b'n' => "`null`",
            _ => "a number",
        };
        let inner = self.raw().trim_matches('"');
        let is_quoted_scalar = match wanted {
            "a number" => super::number(inner).is_some(),
            BOOLEAN => matches!(inner, "true" | "false"),
            _ => false,
        };
        let help = match self.first_byte() {
            b'n' => "leave the key out to say that there is none".to_owned(),
            b'"' if is_quoted_scalar => "remove the quotes".to_owned(),
            _ if wanted == "a list" => {
                "put it in `[` and `]`, even if it is the only one".to_owned()
            }
            _ => format!("write {wanted} here"),
        };
        error(
            self.span(),
            format!("expected {wanted}, found {found}"),
            help,
        )
    }

    fn children(self, opening: u8, wanted: &str) -> Parsed<Children<'a>> {
        if self.first_byte() != opening {
            return Err(self.mistyped(wanted));
        }
        let index = self.index + 1;
        Ok(Children {
            next: Node { index, ..self },
            end: self.tree.tokens[self.index].after as usize,
        })
    }

    pub fn items(self) -> Parsed<Children<'a>> {
        self.children(b'[', "a list")
    }

    pub fn pairs(self) -> Parsed<Children<'a>> {
        self.children(b'{', "an object")
    }

    /// The value under `key`, if this is an object that has it.
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        let mut pairs = self.pairs().ok()?;
        loop {
            let (name, value) = pairs.pair()?;
            if name.string().is_ok_and(|name| name == key) {
                return Some(value);
            }
        }
    }

    pub fn has_key_in_any_case(self, key: &str) -> bool {
        let is_key = |name: Node| {
            name.string()
                .is_ok_and(|name| name.eq_ignore_ascii_case(key))
        };
        self.pairs().is_ok_and(|pairs| pairs.step_by(2).any(is_key))
    }

    /// One key of an object, whatever others it has.
    pub fn field(self, key: &'static str) -> Field<'a> {
        Field {
            node: self.get(key),
            key,
            object: self,
        }
    }

    /// An object's values under `keys`. Any other key is reported.
    pub fn fields<const N: usize>(
        self,
        keys: [&'static str; N],
        findings: &mut Vec<Finding>,
    ) -> Option<[Field<'a>; N]> {
        let shape = |finding: Box<Finding>| match self.first_byte() {
            b'n' => finding,
            _ => {
                let help = format!("write an object, such as `{{\"{}\": …}}`", keys[0]);
                Box::new(finding.help(help))
            }
        };
        let mut pairs = self.pairs().map_err(shape).or_report(findings)?;
        let mut fields = keys.map(|key| Field {
            node: None,
            key,
            object: self,
        });
        while let Some((key, value)) = pairs.pair() {
            let name = key.string().or_report(findings)?;
            let fault = match fields.iter_mut().find(|field| field.key == name) {
                None => {
                    let message = format!("unknown key {}", quote(&name));
                    error(key.span(), message, one_of(&name, keys))
                }
                Some(field) => match field.node.replace(value) {
                    Some(_) => repeated_key(&name, key.span()),
                    None => continue,
                },
            };
            findings.push(*fault);
            if is_flooded(findings) {
                break;
            }
        }
        Some(fields)
    }

    pub fn string(self) -> Parsed<Cow<'a, str>> {
        if self.first_byte() != b'"' {
            return Err(self.mistyped("a string"));
        }
        let raw = self.raw();
        let inner = &raw[1..raw.len() - 1];
        if !inner.as_bytes().contains(&b'\\') {
            return Ok(Cow::Borrowed(inner));
        }
        unescape(inner).map(Cow::Owned).ok_or_else(|| {
            let message = "this string holds half of a surrogate pair";
            error(self.span(), message, "write the character itself")
        })
    }

    pub fn text(self) -> Parsed<Text> {
        Ok(Text {
            value: self.string()?.into_owned(),
            span: self.span(),
        })
    }

    /// A string that is not empty.
    pub fn id(self) -> Parsed<Text> {
        match self.text()? {
            text if text.is_empty() => Err(error(self.span(), "this name is empty", "fill it in")),
            text => Ok(text),
        }
    }

    pub fn boolean(self) -> Parsed<bool> {
        match self.first_byte() {
            b't' => Ok(true),
            b'f' => Ok(false),
            _ => Err(self.mistyped(BOOLEAN)),
        }
    }

    pub fn number(self) -> Parsed<f64> {
        if !matches!(self.first_byte(), b'-' | b'0'..=b'9') {
            return Err(self.mistyped("a number"));
        }
        super::number(self.raw())
            .ok_or_else(|| error(self.span(), "this number is too large", "stay below 1e308"))
    }
}

/// The scanner has already checked the shape of each escape.
fn unescape(escaped: &str) -> Option<String> {
    let mut units = Vec::with_capacity(escaped.len());
    let mut rest = escaped;
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let letter = after.as_bytes()[0];
        units.push(match letter {
            b'u' => u16::from_str_radix(&after[1..5], 16).ok()?,
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => 0x0a,
            b'r' => 0x0d,
            b't' => 0x09,
            _ => u16::from(letter),
        });
        rest = &after[if letter == b'u' { 5 } else { 1 }..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16(&units).ok()
}
