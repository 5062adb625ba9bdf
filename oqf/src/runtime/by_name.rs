//! What a game tells its quests, by string.

use super::Runtime;
use crate::engine::{FLAG_SET, Happening, Input, wire_name};
use crate::table::SymbolKind;
use crate::{Error, ObjectiveKind, Value};

/// The runtime's inputs for a game whose own ids are strings. [`Runtime::by_name`] gives it.
///
/// A name that the pack never mentions is harmless, and can still match a quest's parameter. Flags
/// and variables that the pack does not read are kept and saved, since a later patch may.
#[derive(Debug)]
pub struct ByName<'r>(&'r mut Runtime);

impl Runtime {
    /// Inputs that take strings: `game.by_name().collect("ore", 2)`.
    pub fn by_name(&mut self) -> ByName<'_> {
        ByName(self)
    }
}

impl ByName<'_> {
    /// As [`Runtime::kill`].
    pub fn kill(&mut self, actor: &str) -> Result<(), Error> {
        self.happen(ObjectiveKind::Kill, actor, None, 1)
    }

    /// As [`Runtime::collect`].
    pub fn collect(&mut self, item: &str, amount: u32) -> Result<(), Error> {
        self.happen(ObjectiveKind::Collect, item, None, amount)
    }

    /// As [`Runtime::reach`].
    pub fn reach(&mut self, location: &str) -> Result<(), Error> {
        self.happen(ObjectiveKind::Reach, location, None, 1)
    }

    /// As [`Runtime::talk_about`], where the topic is `conversation` or `conversation#exit`.
    pub fn talk(&mut self, actor: &str, topic: Option<&str>) -> Result<(), Error> {
        self.happen(ObjectiveKind::Talk, actor, topic, 1)
    }

    /// As [`Runtime::interact`].
    pub fn interact(&mut self, object: &str) -> Result<(), Error> {
        self.happen(ObjectiveKind::Interact, object, None, 1)
    }

    /// As [`Runtime::set_flag`].
    pub fn set_flag<'a>(&mut self, flag: &str, value: impl Into<Value<'a>>) -> Result<(), Error> {
        let (row, value) = (
            self.0.pack.table.find_symbol(SymbolKind::Flag, flag),
            value.into(),
        );
        self.0
            .engine
            .apply(&self.0.pack.table, Input::Flag(row, &value))?;
        if row.is_none() {
            self.0.unmentioned.set_flag(flag, value);
        }
        self.0.engine.settle(&self.0.pack.table)
    }

    /// As [`Runtime::set_var`].
    pub fn set_var<'a>(&mut self, var: &str, value: impl Into<Value<'a>>) -> Result<(), Error> {
        self.set_vars([(var, value.into())])
    }

    /// As [`Runtime::set_vars`].
    pub fn set_vars<'a>(
        &mut self,
        vars: impl IntoIterator<Item = (&'a str, Value<'a>)>,
    ) -> Result<(), Error> {
        let t = &self.0.pack.table;
        let rows = vars
            .into_iter()
            .map(|(name, value)| Ok((t.find_symbol(SymbolKind::Var, name), name, value)));
        self.0.supply(rows, false)
    }

    /// Takes a message from the game's own event bus. Any name counts for `event NAME`, and these
    /// also act as their typed inputs do:
    ///
    /// | Name | Payload |
    /// |---|---|
    /// | `actor.killed` | `actor` |
    /// | `item.collected` | `item`, `amount` (a whole number from 0; default 1) |
    /// | `location.entered` | `location` |
    /// | `dialogue.ended` | `actor`, `node` (the conversation), `at` (its exit) |
    /// | `object.interacted` | `object` |
    /// | `quest.Q.step.S.custom` | `done: true` |
    /// | `flag.set` | `flag`, `value` (default true) |
    pub fn send(&mut self, name: &str, payload: &[(&str, Value<'_>)]) -> Result<(), Error> {
        let field = |key| {
            payload
                .iter()
                .rfind(|(name, _)| *name == key)
                .map(|(_, value)| value)
        };
        let text = |key| field(key).and_then(Value::as_str);
        let kind = ObjectiveKind::ALL
            .iter()
            .find(|&&kind| wire_name(kind) == Some(name));
        let subject = kind.and_then(|&kind| Some((kind, text(subject_key(kind))?)));
        if let Some((kind, subject)) = subject {
            let amount = field("amount").filter(|_| kind == ObjectiveKind::Collect);
            let exit = text("node")
                .zip(text("at"))
                .map(|(node, at)| [node, at].join("#"));
            let topic = exit.as_deref().or(text("node"));
            return self.happen(kind, subject, topic, amount.map_or(Ok(1), whole)?);
        }
        if let (FLAG_SET, Some(flag)) = (name, text("flag")) {
            return self.set_flag(flag, field("value").map_or(true.into(), Value::borrowed));
        }
        let done = field("done") == Some(&Value::Bool(true));
        match self.custom_step(name).filter(|_| done) {
            Some(step) => self.0.happen(&Happening::custom(step)),
            None => self.happen(ObjectiveKind::Event, name, None, 1),
        }
    }

    fn custom_step(&self, event: &str) -> Option<u32> {
        const BETWEEN: &str = ".step.";
        let (t, ids) = (
            &self.0.pack.table,
            event.strip_prefix("quest.")?.strip_suffix(".custom")?,
        );
        ids.match_indices(BETWEEN)
            .find_map(|(at, _)| t.find_step(t.find_quest(&ids[..at])?, &ids[at + BETWEEN.len()..]))
    }

    fn happen(
        &mut self,
        kind: ObjectiveKind,
        subject: &str,
        topic: Option<&str>,
        amount: u32,
    ) -> Result<(), Error> {
        self.0.happen(&Happening::named(
            &self.0.pack.table,
            kind,
            subject,
            topic,
            amount,
        ))
    }
}

fn subject_key(kind: ObjectiveKind) -> &'static str {
    match kind {
        ObjectiveKind::Collect => "item",
        ObjectiveKind::Reach => "location",
        ObjectiveKind::Interact => "object",
        _ => "actor",
    }
}

fn whole(amount: &Value<'_>) -> Result<u32, Error> {
    let number = amount
        .as_number()
        .filter(|number| *number >= 0.0 && number % 1.0 == 0.0);
    number.map(|number| number as u32).ok_or(Error::BadAmount)
}
