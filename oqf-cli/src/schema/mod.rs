//! JSON Schemas (2020-12) for the JSON forms. They reject what the readers reject for its shape.

#[cfg(test)]
mod tests;

use oqf::{Comparison, ObjectiveKind, ParamType, RewardKind};
use oqf_build::model::{Ext, Quest, Step};
use oqf_build::read::words::LARGEST_INTEGER;

use crate::write::json::{Json, Object};
use crate::write::quest_json::subject_key;

pub fn quests() -> String {
    let entries = || list(link("entry"));
    let dictionaries = Shape::default()
        .maybe("actors", entries())
        .maybe("locations", entries())
        .maybe("items", entries())
        .maybe("tags", entries());
    let root = Shape::default()
        .needs("oqf", exactly(1.0))
        .maybe("dictionaries", dictionaries.closed())
        .needs("quests", list(link("quest")));
    let definitions = Object::new()
        .set("quest", quest())
        .set("param", param())
        .set("step", step())
        .set("objective", objective())
        .set("reward", reward());
    document("Open Quest Format: quests", root, definitions)
}

pub fn dialogue() -> String {
    let root = Shape::default()
        .needs("oqd", exactly(1.0))
        .maybe("speakers", list(link("entry")))
        .needs("conversations", list(link("conversation")));
    let conversation = Shape::default()
        .needs("id", id())
        .maybe("actor", id())
        .maybe("title", text())
        .needs("start", about(id(), "The id of the first node."))
        .needs("nodes", list(link("node")))
        .maybe("ext", link("ext"));
    let node = Shape::default()
        .needs("id", id())
        .maybe("speaker", id())
        .needs("text", text())
        .maybe("next", about(id(), "Without it, the conversation ends."))
        .maybe("choices", list(link("choice")))
        .maybe("set", list(link("set")))
        .maybe("emit", list(link("emit")))
        .maybe("lore", mark("Neither it nor what follows has effects."))
        .maybe("ext", link("ext"));
    let choice = Shape::default()
        .needs("text", text())
        .maybe("next", id())
        .maybe("condition", link("condition"))
        .maybe("show", one_of(["hidden", "disabled"]))
        .maybe("set", list(link("set")))
        .maybe("emit", list(link("emit")))
        .maybe("once", mark("Hidden once it has been chosen."))
        .maybe("ext", link("ext"));
    let set = Shape::default().needs("flag", id());
    let emit = Shape::default().needs("event", id());
    let definitions = Object::new()
        .set("conversation", conversation.closed())
        .set("node", node.closed())
        .set("choice", choice.closed())
        .set("set", set.maybe("value", link("scalar")).closed())
        .set("emit", emit.maybe("payload", link("map")).closed());
    document("Open Quest Format: dialogue", root, definitions)
}

/// Adds the definitions that both forms share.
fn document(title: &str, root: Shape, definitions: Object) -> String {
    let entry = Shape::default().needs("id", id()).maybe("name", text());
    let ext_key = Object::new().set("pattern", r"^x-[a-z0-9-]+\.[A-Za-z0-9_.-]+$");
    let ext = values(any_of([link("scalar"), link("map")])).set("propertyNames", ext_key);
    let definitions = definitions
        .set("entry", any_of([id(), entry.closed()]))
        .set("condition", condition())
        .set("scalar", any_of(["string", "number", "boolean"].map(typed)))
        .set("map", values(link("scalar")))
        .set("ext", about(ext, "Data for engines and tools."));
    let head = Object::new()
        .set("$schema", "https://json-schema.org/draft/2020-12/schema")
        .set("title", title);
    let root = root.maybe(
        "$schema",
        about(text(), "Where an editor finds this schema."),
    );
    Json::from(root.closed_onto(head).set("$defs", definitions)).pretty()
}

fn quest() -> Object {
    // A new field needs a key here.
    let Quest {
        id: _,
        version: _,
        title: _,
        summary: _,
        tags: _,
        repeat: _,
        hidden: _,
        giver: _,
        unlock: _,
        cooldown: _,
        expire: _,
        params: _,
        steps: _,
        rewards: _,
        ext: _,
        damaged: _,
    } = Quest::default();
    let world = carried("One record of the world, such as: counter trust  max: 3");
    let ours = Shape::default()
        .maybe(
            Ext::HIDDEN,
            mark("Left out of the journal until it has ended."),
        )
        .maybe(Ext::GIVER, carried("The actor who gives it."));
    let ext = ext_with(ours).set(
        "patternProperties",
        Object::new().set(r"^x-oqf\.world\.[0-9]+$", world),
    );
    Shape::default()
        .needs("id", id())
        .needs("version", whole(-LARGEST_INTEGER, LARGEST_INTEGER))
        .needs("title", text())
        .maybe("summary", text())
        .maybe("tags", list(id()))
        .maybe("repeat", mark("Can be played again."))
        .maybe("unlock", about(link("condition"), "When it is offered."))
        .maybe("cooldown", duration())
        .maybe("expire", duration())
        .maybe("params", list(link("param")))
        .needs("steps", list(link("step")))
        .maybe("rewards", list(link("reward")))
        .maybe("ext", ext)
        .closed()
}

fn param() -> Object {
    let constraint = about(text(), "A tag, or a range such as 1..5.");
    Shape::default()
        .needs("name", id())
        .needs("type", one_of(ParamType::ALL.iter().map(|t| t.as_str())))
        .maybe("constraint", constraint)
        .maybe("ext", link("ext"))
        .closed()
}

fn step() -> Object {
    // A new field needs a key here. `gives` is written as rewards.
    let Step {
        id: _,
        title: _,
        journal: _,
        start: _,
        unlock: _,
        activate: _,
        objective: _,
        complete: _,
        counts_while: _,
        fail_objective: _,
        fail: _,
        deadline: _,
        optional: _,
        repeat: _,
        hidden: _,
        outcome: _,
        takes: _,
        rewards: _,
        gives: _,
        sets: _,
        dialogue: _,
        location: _,
        actors: _,
        ext: _,
    } = Step::default();
    let ours = Shape::default()
        .maybe(
            Ext::HIDDEN,
            mark("Left out of the journal until it is done."),
        )
        .maybe(
            Ext::WHILE,
            carried("The objective counts only while this infix condition holds."),
        )
        .maybe(
            Ext::TAKES,
            carried("What is handed in, such as: item pelt 5, currency gold 10"),
        )
        .maybe(
            Ext::SETS,
            carried("What finishing sets, such as: flag.met, var.trust += 1"),
        );
    let when = |what| about(link("condition"), what);
    let outcome = Shape::default()
        .needs("name", id())
        .maybe("failed", mark("The quest ends in failure."))
        .maybe("title", text());
    let dialogue = Shape::default().needs("provider", id()).needs("ref", id());
    Shape::default()
        .needs("id", id())
        .needs("title", text())
        .maybe("journal", text())
        .maybe("start", mark("Available as soon as the quest opens."))
        .maybe("unlock", when("When it becomes available."))
        .maybe("activate", when("When it becomes active."))
        .maybe("objective", link("objective"))
        .maybe("complete", when("Must hold for it to finish."))
        .maybe("failObjective", link("objective"))
        .maybe("fail", when("Must hold for it to fail."))
        .maybe("deadline", duration())
        .maybe("optional", mark("A side errand."))
        .maybe("repeat", mark("Locks again when its unlock stops holding."))
        .maybe("outcome", outcome.closed())
        .maybe("rewards", list(id()))
        .maybe("dialogue", dialogue.closed())
        .maybe("location", id())
        .maybe("actors", list(id()))
        .maybe("ext", ext_with(ours))
        .closed()
}

fn objective() -> Object {
    any_of(ObjectiveKind::ALL.iter().map(|&kind| {
        let shape = Shape::default()
            .needs("kind", exactly(kind.as_str()))
            .needs(subject_key(kind), id());
        let shape = match kind {
            ObjectiveKind::Kill | ObjectiveKind::Collect | ObjectiveKind::Event => {
                let count = whole(1.0, f64::from(u32::MAX));
                let param = text().set("pattern", r"^\$[A-Za-z_][A-Za-z0-9_]*$");
                shape.maybe("count", any_of([count, param]))
            }
            ObjectiveKind::Talk => shape.maybe("dialogue", id()),
            ObjectiveKind::Custom => shape.needs("args", list(text())),
            ObjectiveKind::Reach | ObjectiveKind::Interact => shape,
        };
        shape.closed()
    }))
}

fn reward() -> Object {
    let ours = Shape::default().maybe(
        Ext::AMOUNT,
        about(text(), "The parameter that gives the amount, as $name."),
    );
    Shape::default()
        .needs("id", id())
        .needs("kind", one_of(RewardKind::ALL.iter().map(|k| k.as_str())))
        .needs("ref", id())
        .maybe("amount", typed("number").set("default", 1.0))
        .maybe("outcome", about(id(), "Granted with this outcome."))
        .maybe("payload", link("map"))
        .maybe("ext", ext_with(ours))
        .closed()
}

/// Extension data, with the keys of ours that carry cells.
fn ext_with(ours: Shape) -> Object {
    link("ext").set("properties", ours.properties)
}

/// A value as an outline spells it.
fn carried(meaning: &str) -> Object {
    about(link("scalar"), meaning)
}

fn condition() -> Object {
    let at_least = |count: f64| list(link("condition")).set("minItems", count);
    let operands = |count: f64| at_least(count).set("maxItems", count);
    let operators = Shape::default()
        .maybe("var", text())
        .maybe("and", at_least(2.0))
        .maybe("or", at_least(2.0))
        .maybe("!", operands(1.0));
    let operators = (Comparison::ALL.iter()).fold(operators, |shape, comparison| {
        shape.maybe(comparison.as_str(), operands(2.0))
    });
    let node = operators.closed().set("minProperties", 1.0);
    let node = node.set("maxProperties", 1.0);
    let condition = any_of([link("scalar"), list(link("scalar")), node]);
    about(condition, "JSON Logic, without arithmetic.")
}

/// An object with known keys.
#[derive(Default)]
struct Shape {
    properties: Object,
    required: Vec<&'static str>,
}

impl Shape {
    fn needs(mut self, key: &'static str, schema: Object) -> Self {
        self.required.push(key);
        self.maybe(key, schema)
    }

    fn maybe(mut self, key: &str, schema: Object) -> Self {
        self.properties = self.properties.set(key, schema);
        self
    }

    fn closed(self) -> Object {
        self.closed_onto(Object::new())
    }

    fn closed_onto(self, head: Object) -> Object {
        head.set("type", "object")
            .set("properties", self.properties)
            .list("required", self.required)
            .set("additionalProperties", false)
    }
}

fn typed(name: &str) -> Object {
    Object::new().set("type", name)
}

fn whole(least: f64, most: f64) -> Object {
    typed("integer").set("minimum", least).set("maximum", most)
}

fn text() -> Object {
    typed("string")
}

fn id() -> Object {
    text().set("minLength", 1.0)
}

fn mark(meaning: &str) -> Object {
    about(typed("boolean"), meaning)
}

/// No pattern: a file with an invalid duration still reads, and the validator reports it.
fn duration() -> Object {
    about(text(), "day, week, month, or ISO 8601 such as PT10M.")
}

fn about(schema: Object, description: &str) -> Object {
    schema.set("description", description)
}

fn link(definition: &str) -> Object {
    Object::new().set("$ref", format!("#/$defs/{definition}").as_str())
}

fn list(item: Object) -> Object {
    typed("array").set("items", item)
}

fn values(value: Object) -> Object {
    typed("object").set("additionalProperties", value)
}

fn exactly(value: impl Into<Json>) -> Object {
    Object::new().set("const", value)
}

fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> Object {
    Object::new().list("enum", words)
}

fn any_of(schemas: impl IntoIterator<Item = Object>) -> Object {
    Object::new().list("anyOf", schemas)
}
