//! A save inside the kinds of type that serde reads through a buffer.

use std::fmt::Debug;

use oqf::Save;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const JSON: &str = include_str!("../../../fixtures/saves/format-1.json");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "edition")]
enum Tagged {
    First { quests: Save },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Empty { reason: String },
    Played(u8, Box<Save>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    level: u8,
    #[serde(flatten)]
    rest: T,
}

/// Flattened, this is buffered on the way out too, so its values are written without tags.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Slot {
    Quick { quests: Save },
}

/// It has every kind of value, and names that the compact form uses as tags.
fn awkward_save() -> Save {
    let mut save: Value = serde_json::from_str(JSON).unwrap();
    save["flags"] = json!({"met": true, "gold": 3, "name": "Null", "Text": "Bool", "part": 0.1});
    save["quests"][0]["ext"] = json!({
        "x-a.null": null,
        "x-a.word": "Null",
        "x-a.map": {"Text": "Null", "nothing": null, "n": 2},
        "x-a.empty": {},
        "x-a.one": {"Scalar": "done"},
        "x-a.two": {"Map": 1},
        "x-a.three": {"Bool": true},
    });
    serde_json::from_value(save).unwrap()
}

#[track_caller]
fn assert_comes_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(whole: T) {
    let by_position = rmp_serde::to_vec(&whole).unwrap();
    assert_eq!(rmp_serde::from_slice::<T>(&by_position).unwrap(), whole);
    let mut cbor = Vec::new();
    ciborium::into_writer(&whole, &mut cbor).unwrap();
    let copies: [T; 3] = [
        ciborium::from_reader(&cbor[..]).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(&whole).unwrap()).unwrap(),
        serde_json::from_str(&serde_json::to_string(&whole).unwrap()).unwrap(),
    ];
    for copy in copies {
        assert_eq!(copy, whole);
    }
}

#[test]
fn a_save_loads_from_inside_a_buffered_type() {
    let (level, save) = (3, awkward_save);
    assert_comes_back(save());
    assert_comes_back(Tagged::First { quests: save() });
    assert_comes_back(Untagged::Played(level, Box::new(save())));
    assert_comes_back(Flattened {
        level,
        rest: save(),
    });
    let rest = Slot::Quick { quests: save() };
    assert_comes_back(Flattened { level, rest });
}

/// Stored saves hold these tags, so they may not change.
#[test]
fn compact_formats_tag_each_value() {
    let bytes = rmp_serde::to_vec_named(&awkward_save()).unwrap();
    let tree: Value = rmp_serde::from_slice(&bytes).unwrap();
    let (flags, ext) = (&tree["flags"], &tree["quests"][0]["ext"]);
    assert_eq!(flags["met"], json!({"Bool": true}));
    assert_eq!(flags["gold"], json!({"Number": 3.0}));
    assert_eq!(flags["name"], json!({"Text": "Null"}));
    assert_eq!(ext["x-a.null"], json!({"Scalar": "Null"}));
    assert_eq!(ext["x-a.two"], json!({"Map": {"Map": {"Number": 1.0}}}));
}

#[test]
fn a_map_that_is_no_tag_is_not_a_value() {
    for map in [json!({}), json!({"a": 1}), json!({"Bool": true, "a": 1})] {
        let save = json!({"quests": [], "records": [], "flags": {"met": map}});
        assert!(serde_json::from_str::<Save>(&save.to_string()).is_err());
    }
}
