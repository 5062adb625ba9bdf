//! The parts of a save that are written one way for people and another for compact formats.
//!
//! JSON holds a value as a plain scalar. A format that does not describe itself cannot be asked
//! what comes next, so there each value has a tag and no field is left out.
//!
//! Serde buffers what is inside a tagged, untagged or flattened type, and the buffer calls itself
//! human-readable whatever the format was. So the reader for people takes tagged values too.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::string::String;
use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::LoadError;
use super::document::{ExtDoc, StepDoc, VERSION, Values};
use super::whole::whole;
use crate::{QuestStatus, RewardKind, StepState, Value};

pub(super) fn version<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match whole(from)? {
        version @ ..=VERSION => Ok(version),
        newer => Err(de::Error::custom(LoadError::Newer(newer))),
    }
}

macro_rules! as_words {
    ($($name:ident: $expected:literal,)*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let word = String::deserialize(from)?;
                let unknown = || de::Error::invalid_value(de::Unexpected::Str(&word), &$expected);
                Self::from_word(&word).ok_or_else(unknown)
            }
        }
    )*};
}

as_words! {
    StepState: "a step's state",
    QuestStatus: "a quest's status",
    RewardKind: "a kind of reward",
}

impl Serialize for StepDoc {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // A format that goes by position can miss only the last fields.
        let every_field = !to.is_human_readable() || self.entered_played.is_some();
        let times = [
            ("enteredAt", self.entered_at),
            ("enteredPlayed", self.entered_played),
        ];
        let times = times
            .iter()
            .filter(|(_, time)| every_field || time.is_some());
        let mut fields = to.serialize_struct("StepDoc", 3 + times.clone().count())?;
        fields.serialize_field("state", &self.state)?;
        fields.serialize_field("count", &self.count)?;
        fields.serialize_field("failCount", &self.fail_count)?;
        for (name, time) in times {
            fields.serialize_field(name, time)?;
        }
        fields.end()
    }
}

#[derive(Serialize, Deserialize)]
enum Tagged<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
}

impl<'a> From<&'a Value<'_>> for Tagged<'a> {
    fn from(value: &'a Value<'_>) -> Self {
        match value {
            Value::Null => Tagged::Null,
            Value::Bool(value) => Tagged::Bool(*value),
            Value::Number(number) => Tagged::Number(*number),
            Value::Text(text) => Tagged::Text(Cow::Borrowed(text)),
        }
    }
}

fn untagged(tagged: Tagged<'static>) -> Value<'static> {
    match tagged {
        Tagged::Null => Value::Null,
        Tagged::Bool(value) => Value::Bool(value),
        Tagged::Number(number) => Value::Number(number),
        Tagged::Text(text) => Value::Text(text),
    }
}

#[derive(Serialize, Deserialize)]
enum TaggedExt<Scalar, Map> {
    Scalar(Scalar),
    Map(Map),
}

type ExtToWrite<'a> = TaggedExt<&'a Value<'static>, &'a Values>;
type ExtAsRead = TaggedExt<Tagged<'static>, BTreeMap<String, Tagged<'static>>>;

impl From<ExtAsRead> for ExtDoc {
    fn from(tagged: ExtAsRead) -> Self {
        match tagged {
            TaggedExt::Scalar(value) => ExtDoc::Scalar(untagged(value)),
            TaggedExt::Map(map) => {
                let entries = map.into_iter().map(|(key, value)| (key, untagged(value)));
                ExtDoc::Map(entries.collect())
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "extension data is a scalar or a flat map of scalars"
)]
enum ExtInEitherForm {
    Tagged(ExtAsRead),
    Map(Values),
    Scalar(Value<'static>),
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match (self, to.is_human_readable()) {
            (Value::Null, true) => to.serialize_unit(),
            (Value::Bool(value), true) => to.serialize_bool(*value),
            (&Value::Number(whole), true) if whole % 1.0 == 0.0 && whole.abs() <= EXACT => {
                to.serialize_i64(whole as i64)
            }
            (Value::Number(number), true) => to.serialize_f64(*number),
            (Value::Text(text), true) => to.serialize_str(text),
            (_, false) => Tagged::from(self).serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Value<'static> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match from.is_human_readable() {
            true => from.deserialize_any(ValueInEitherForm),
            false => Tagged::deserialize(from).map(untagged),
        }
    }
}

impl Serialize for ExtDoc {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match (self, to.is_human_readable()) {
            (ExtDoc::Scalar(value), true) => value.serialize(to),
            (ExtDoc::Map(map), true) => map.serialize(to),
            (ExtDoc::Scalar(value), false) => ExtToWrite::Scalar(value).serialize(to),
            (ExtDoc::Map(map), false) => ExtToWrite::Map(map).serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for ExtDoc {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return ExtAsRead::deserialize(from).map(Self::from);
        }
        Ok(match ExtInEitherForm::deserialize(from)? {
            ExtInEitherForm::Tagged(tagged) => tagged.into(),
            ExtInEitherForm::Map(map) => ExtDoc::Map(map),
            ExtInEitherForm::Scalar(value) => ExtDoc::Scalar(value),
        })
    }
}

/// A string is always text, though a tagged null is `"Null"` too: no flag, variable, parameter or
/// payload is saved as null.
struct ValueInEitherForm;

macro_rules! scalars {
    ($($visit:ident: $type:ty,)*) => {$(
        fn $visit<E>(self, value: $type) -> Result<Self::Value, E> {
            Ok(Value::from(value).into_owned())
        }
    )*};
}

impl<'de> Visitor<'de> for ValueInEitherForm {
    type Value = Value<'static>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a number, a boolean or null")
    }

    scalars! {
        visit_bool: bool,
        visit_i64: i64,
        visit_u64: u64,
        visit_f64: f64,
        visit_str: &str,
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(Value::Null)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let tagged = Tagged::deserialize(MapAccessDeserializer::new(map));
        let refusal = |_| de::Error::invalid_type(de::Unexpected::Map, &self);
        tagged.map(untagged).map_err(refusal)
    }
}
