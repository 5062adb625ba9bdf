//! Scalars, flat maps and extension data.

use oqf::Value;

use super::Text;

/// Numbers are finite.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Bool(bool),
    Number(f64),
    Text(String),
}

impl Scalar {
    /// The same, as the runtime holds it.
    pub fn to_value(&self) -> Value<'_> {
        match self {
            Scalar::Bool(value) => Value::Bool(*value),
            Scalar::Number(number) => Value::Number(*number),
            Scalar::Text(text) => text.into(),
        }
    }
}

/// A flat map in written order, with distinct keys.
pub type Map = Vec<(String, Scalar)>;

#[derive(Clone, Debug, PartialEq)]
pub enum ExtValue {
    Scalar(Scalar),
    Map(Map),
}

/// Extension data in written order, under distinct whole keys such as `x-editor.pos`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ext(pub Vec<(Text, ExtValue)>);

impl Ext {
    pub const ALLOW: &str = "x-oqf.allow";
    pub const CLOCK: &str = "x-oqf.clock";
    pub const ESSENTIAL: &str = "x-oqf.essential";
    pub const EXTRA: &str = "x-oqf.extra";
    /// On a step: the former names of its outcome.
    pub const OUTCOME_WAS: &str = "x-oqf.outcome-was";
    pub const SHARED: &str = "x-oqf.shared";
    pub const WAS: &str = "x-oqf.was";
    pub const WITHDRAW: &str = "x-oqf.withdraw";

    // What the model has a place for, and compact and JSON files do not.
    pub const AMOUNT: &str = "x-oqf.amount";
    pub const GIVER: &str = "x-oqf.giver";
    pub const HIDDEN: &str = "x-oqf.hidden";
    /// A `complete` condition with an `N of` that its longhand does not show.
    pub const PROGRESS: &str = "x-oqf.progress";
    pub const SETS: &str = "x-oqf.sets";
    pub const TAKES: &str = "x-oqf.takes";
    pub const WHILE: &str = "x-oqf.while";
    /// With a number after it, on any quest of a file: one of the file's records of the world.
    pub const WORLD: &str = "x-oqf.world.";

    pub fn remove(&mut self, key: &str) -> Option<(Text, ExtValue)> {
        let at = self.0.iter().position(|(name, _)| name.value == key)?;
        Some(self.0.remove(at))
    }

    pub fn get(&self, key: &str) -> Option<&ExtValue> {
        let entry = self.0.iter().find(|(name, _)| name.value == key);
        entry.map(|(_, value)| value)
    }

    pub fn is_true(&self, key: &str) -> bool {
        matches!(self.get(key), Some(ExtValue::Scalar(Scalar::Bool(true))))
    }

    /// The words of a text value, such as the ids in [`Ext::WAS`].
    pub fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        let text = match self.get(key) {
            Some(ExtValue::Scalar(Scalar::Text(text))) => text.as_str(),
            _ => "",
        };
        text.split([' ', ',']).filter(|word| !word.is_empty())
    }
}
