//! The schemas and the readers must agree, on full documents and on every small change to one.

use std::path::Path;

use boon::{Compiler, SchemaIndex, Schemas};
use oqf_build::read::{self, Content};
use serde_json::{Value, json};

struct Validator(Schemas, SchemaIndex);

impl Validator {
    fn new(schema: &str) -> Self {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        let schema = serde_json::from_str(schema).unwrap();
        compiler.add_resource("urn:oqf", schema).unwrap();
        let root = compiler.compile("urn:oqf", &mut schemas).unwrap();
        Self(schemas, root)
    }

    fn accepts(&self, document: &Value) -> bool {
        self.0.validate(document, self.1).is_ok()
    }
}

fn reads(document: &Value) -> bool {
    let (content, findings) = read::file(Path::new("t.json"), &document.to_string(), 0);
    findings.is_empty() && !matches!(content, Content::Unrelated)
}

/// `value` with one thing in it replaced, removed or added, and the path to that thing.
fn variants(value: &Value) -> Vec<(String, Value)> {
    let strangers =
        json!([null, true, 0, 2, -1, 1.5, 1e300, "", "odd", "$", [], ["a"], [[]], {}, {"odd": 1}]);
    let strangers = strangers.as_array().unwrap().iter();
    let mut all: Vec<_> = strangers.map(|v| (format!(" = {v}"), v.clone())).collect();
    if let Value::Object(entries) = value {
        let mut longer = value.clone();
        longer["odd"] = json!(1);
        all.push((" with an odd key".to_owned(), longer));
        for (key, child) in entries {
            let mut shorter = entries.clone();
            shorter.remove(key);
            all.push((format!(" without {key}"), shorter.into()));
            for (path, child) in variants(child) {
                let mut changed = value.clone();
                changed[key] = child;
                all.push((format!(".{key}{path}"), changed));
            }
        }
    }
    for (at, child) in value.as_array().into_iter().flatten().enumerate() {
        for (path, child) in variants(child) {
            let mut changed = value.clone();
            changed[at] = child;
            all.push((format!("[{at}]{path}"), changed));
        }
    }
    all
}

fn assert_agreement(schema: &str, full: &Value) {
    let validator = Validator::new(schema);
    assert!(reads(full) && validator.accepts(full));
    // An `and` or `or` of too few reads, and is then reported by the validator.
    let is_too_few = |path: &str| path.contains(".and = [") || path.contains(".or = [");
    let disputed = variants(full).into_iter().filter(|(path, document)| {
        validator.accepts(document) != (reads(document) && !is_too_few(path))
    });
    let disputed: Vec<_> = disputed.map(|(path, _)| path).collect();
    assert!(disputed.is_empty(), "{}", disputed.join("\n"));
}

#[test]
fn the_quest_schema_agrees_with_the_reader() {
    let ext = json!({"x-a.b": 1, "x-a.c": {"k": "v"}});
    let condition =
        json!({"and": [{"!": [true]}, {"or": [false, {"in": [{"var": "var.a"}, [1]]}]}]});
    let full = json!({
        "$schema": "quests.schema.json", "oqf": 1,
        "dictionaries": {"actors": [{"id": "a", "name": "A"}], "locations": ["l"], "items": [], "tags": []},
        "quests": [{
            "id": "q", "version": 1, "title": "Q", "summary": "S", "tags": ["t"], "repeat": true,
            "unlock": condition, "cooldown": "day", "expire": "P1D", "ext": ext,
            "params": [{"name": "n", "type": "number", "constraint": "1..2", "ext": {}}],
            "rewards": [{"id": "r", "kind": "xp", "ref": "xp", "amount": 2, "outcome": "o", "payload": {"k": 1}, "ext": {}}],
            "steps": [{
                "id": "s", "title": "S", "journal": "J", "start": true, "unlock": true, "activate": true,
                "objective": {"kind": "kill", "actor": "a", "count": 2}, "complete": true,
                "failObjective": {"kind": "talk", "actor": "a", "dialogue": "d"}, "fail": false,
                "deadline": "day", "optional": true, "repeat": true, "rewards": ["r"],
                "outcome": {"name": "o", "failed": true, "title": "O"},
                "dialogue": {"provider": "oqf", "ref": "d"}, "location": "l", "actors": ["a"], "ext": {},
            }, {
                "id": "t", "title": "T",
                "objective": {"kind": "custom", "custom": "c", "args": ["a"]},
                "failObjective": {"kind": "reach", "location": "l"},
            }],
        }],
    });
    assert_agreement(&super::quests(), &full);
}

#[test]
fn the_world_as_it_is_written_is_valid() {
    let outline = include_str!("../../../fixtures/tools/world.oqf");
    let (read::Content::Quests(document, source), _) = read::file(Path::new("t.oqf"), outline, 0)
    else {
        panic!("not quests");
    };
    let json = crate::write::quests(&document, read::Spelling::Json, outline, source).unwrap();
    let schema = Validator::new(&super::quests());
    assert!(schema.accepts(&serde_json::from_str(&json).unwrap()));
    let wrong = json.replace("\"x-oqf.hidden\": true", "\"x-oqf.hidden\": 3");
    assert!(!schema.accepts(&serde_json::from_str(&wrong).unwrap()));
}

#[test]
fn the_dialogue_schema_agrees_with_the_reader() {
    let full = json!({
        "$schema": "dialogue.schema.json", "oqd": 1,
        "speakers": [{"id": "a", "name": "A"}, "b"],
        "conversations": [{
            "id": "c", "actor": "a", "title": "C", "start": "n", "ext": {"x-a.b": 1},
            "nodes": [{
                "id": "n", "speaker": "b", "text": "T", "next": "n", "lore": true, "ext": {},
                "set": [{"flag": "f", "value": 1}], "emit": [{"event": "e", "payload": {"k": 1}}],
                "choices": [{
                    "text": "T", "next": "n", "condition": {"var": "flag.f"}, "show": "disabled",
                    "set": [], "emit": [], "once": true, "ext": {},
                }],
            }],
        }],
    });
    assert_agreement(&super::dialogue(), &full);
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn conformance_documents_are_valid() {
    let validator = Validator::new(&super::quests());
    for case in oqf_tests::conformance::cases("forms.jsonl") {
        for form in ["json", "untidy_json"] {
            let document = serde_json::from_str(case[form].as_str().unwrap()).unwrap();
            assert!(validator.accepts(&document), "{}", case["name"]);
        }
    }
}
