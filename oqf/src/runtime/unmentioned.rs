//! Flags and variables that the game set and the pack does not mention.

use alloc::collections::BTreeMap;
use alloc::string::String;

use crate::Value;

/// They are kept, since a later patch may read them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unmentioned {
    pub flags: BTreeMap<String, Value<'static>>,
    pub vars: BTreeMap<String, Value<'static>>,
}

impl Unmentioned {
    pub fn set_flag(&mut self, name: &str, value: Value<'_>) {
        let value = if value == Value::Bool(false) {
            Value::Null
        } else {
            value
        };
        set(&mut self.flags, name, value);
    }

    pub fn set_var(&mut self, name: &str, value: Value<'_>) {
        set(&mut self.vars, name, value);
    }
}

fn set(store: &mut BTreeMap<String, Value<'static>>, name: &str, value: Value<'_>) {
    match (store.get_mut(name), value) {
        (_, Value::Null) => _ = store.remove(name),
        (Some(held), value) => *held = value.into_owned(),
        (None, value) => _ = store.insert(name.into(), value.into_owned()),
    }
}
