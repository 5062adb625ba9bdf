//! JSON as the format writes it: keys in a given order, and numbers as JavaScript prints them.

use oqf_build::model::{Condition, Entry, Expr, Ext, ExtValue, Map, Scalar, Text};

pub enum Json {
    /// A string, number or boolean, already spelt.
    Leaf(String),
    List(Vec<Json>),
    Object(Object),
}

#[derive(Default)]
pub struct Object(Vec<(String, Json)>);

impl Object {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.0.push((key.to_owned(), value.into()));
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Into<Json>>) -> Self {
        match value {
            Some(value) => self.set(key, value),
            None => self,
        }
    }

    /// Written only if true.
    pub fn mark(self, key: &str, is_set: bool) -> Self {
        self.maybe(key, is_set.then_some(true))
    }

    /// Written only if it has items.
    pub fn list(self, key: &str, items: impl IntoIterator<Item: Into<Json>>) -> Self {
        let items: Vec<_> = items.into_iter().map(Into::into).collect();
        self.maybe(key, (!items.is_empty()).then_some(Json::List(items)))
    }

    /// Written only if it has entries.
    pub fn map(self, key: &str, map: &Map) -> Self {
        self.maybe(key, (!map.is_empty()).then(|| flat(map)))
    }

    /// Written only if it has entries.
    pub fn ext(self, ext: &Ext) -> Self {
        let entries = (ext.0.iter()).fold(Self::new(), |all, (key, value)| match value {
            ExtValue::Scalar(scalar) => all.set(key, scalar),
            ExtValue::Map(map) => all.set(key, flat(map)),
        });
        self.maybe("ext", (!ext.0.is_empty()).then_some(entries))
    }
}

fn flat(map: &Map) -> Object {
    (map.iter()).fold(Object::new(), |all, (key, value)| all.set(key, value))
}

impl Json {
    pub fn list(items: impl IntoIterator<Item: Into<Json>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// With two-space indent and a final LF.
    pub fn pretty(&self) -> String {
        let mut out = String::new();
        self.write(&mut out, 0);
        out.push('\n');
        out
    }

    fn write(&self, out: &mut String, depth: usize) {
        match self {
            Self::Leaf(text) => out.push_str(text),
            Self::List(items) => block(out, depth, ['[', ']'], items.iter().map(|v| (None, v))),
            Self::Object(Object(entries)) => {
                let entries = entries.iter().map(|(key, v)| (Some(key.as_str()), v));
                block(out, depth, ['{', '}'], entries);
            }
        }
    }
}

fn block<'a>(
    out: &mut String,
    depth: usize,
    [open, close]: [char; 2],
    items: impl Iterator<Item = (Option<&'a str>, &'a Json)>,
) {
    let new_line = |out: &mut String, depth: usize| {
        out.push('\n');
        out.extend(std::iter::repeat_n("  ", depth));
    };
    out.push(open);
    let mut is_empty = true;
    for (key, value) in items {
        if !std::mem::take(&mut is_empty) {
            out.push(',');
        }
        new_line(out, depth + 1);
        if let Some(key) = key {
            out.push_str(&string(key));
            out.push_str(": ");
        }
        value.write(out, depth + 1);
    }
    if !is_empty {
        new_line(out, depth);
    }
    out.push(close);
}

fn string(text: &str) -> String {
    serde_json::to_string(text).expect("every string has a JSON form")
}

impl From<Object> for Json {
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::Leaf(string(text))
    }
}

impl From<&Text> for Json {
    fn from(text: &Text) -> Self {
        text.as_str().into()
    }
}

impl From<f64> for Json {
    fn from(number: f64) -> Self {
        Self::Leaf(super::number(number))
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Leaf(value.to_string())
    }
}

impl From<&Scalar> for Json {
    fn from(scalar: &Scalar) -> Self {
        match scalar {
            Scalar::Bool(value) => (*value).into(),
            Scalar::Number(number) => (*number).into(),
            Scalar::Text(text) => text.as_str().into(),
        }
    }
}

impl From<&Entry> for Json {
    fn from(entry: &Entry) -> Self {
        let object = Object::new().set("id", &entry.id);
        object.maybe("name", entry.name.as_deref()).into()
    }
}

impl From<&Condition> for Json {
    fn from(condition: &Condition) -> Self {
        let (operator, operands) = match &condition.value {
            Expr::Literal(scalar) => return scalar.into(),
            Expr::List(scalars) => return Self::list(scalars),
            Expr::Var(path) => ("var", path.as_str().into()),
            Expr::Not(inner) => ("!", Self::list([&**inner])),
            Expr::And(operands) => ("and", Self::list(operands)),
            Expr::Or(operands) => ("or", Self::list(operands)),
            Expr::AtLeast(..) => unreachable!("`carried` spells these out"),
            Expr::Compare(operator, sides) => (operator.as_str(), Self::list(&**sides)),
        };
        Object::new().set(operator, operands).into()
    }
}
