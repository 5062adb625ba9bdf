//! What OQF has no words for, there and back.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Compact, Json, Outline, arbitrary, convert, read, try_convert};

#[track_caller]
fn assert_survives(outline: &str) {
    for spelling in [Outline, Compact, Json] {
        let there = convert(outline, spelling);
        assert_eq!(convert(&there, Json), convert(outline, Json), "{there}");
        let back = read(&convert(&there, Outline)).0;
        assert_eq!(back.world, read(outline).0.world);
    }
}

#[test]
fn every_record_and_cell_survives_every_spelling() {
    let outline = include_str!("../../../../fixtures/tools/world.oqf");
    assert_survives(outline);
    let back = convert(&convert(outline, Json), Outline);
    for cell in [
        "    gives: item skull\n",
        "2 of (flag.curfew, ",
        "reputation veil $due",
        "  mortal\n",
    ] {
        assert!(back.contains(cell), "no {cell:?} in\n{back}");
    }
}

#[test]
fn what_plain_oqf_can_say_needs_no_extension() {
    let json = convert(
        "s  unlock: 2 of (flag.a, flag.b, flag.c)  gives: item key, xp main 5",
        Json,
    );
    assert!(
        !json.contains("x-oqf") && json.contains("\"s.xp.main\""),
        "{json}"
    );
}

#[test]
fn what_has_no_place_is_refused_by_name() {
    let flags = Vec::from_iter((0..40).map(|nth| format!("flag.f{nth}")));
    let wide = format!("s  unlock: 20 of ({})", flags.join(", "));
    for (outline, words) in [("counter favour", "favour"), (&wide, "`N of`")] {
        convert(outline, Outline);
        for spelling in [Compact, Json] {
            let refusal = try_convert(outline, spelling).unwrap_err();
            assert!(refusal.what.contains(words), "{refusal:?}");
        }
    }
}

#[test]
fn awkward_worlds_survive_every_spelling() {
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&arbitrary::world(), |document| {
        let write = |spelling| crate::write::quests(&document, spelling, "", Json);
        let outline = write(Outline).unwrap();
        prop_assert_eq!(&read(&outline).0.quests, &document.quests);
        prop_assert_eq!(&read(&outline).0.world, &document.world);
        let json = write(Json).unwrap();
        prop_assert_eq!(&convert(&convert(&json, Outline), Json), &json);
        match write(Compact) {
            Ok(compact) => {
                prop_assert_eq!(&convert(&convert(&compact, Outline), Compact), &compact)
            }
            Err(refusal) => prop_assert!(!refusal.what.contains("not read back"), "{refusal:?}"),
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
#[ignore = "needs OQF_SHARED"]
fn conformance_worlds() {
    let mut converted = 0;
    for case in oqf_tests::conformance::cases("world.jsonl") {
        for (name, text) in case["files"].as_object().unwrap() {
            let text = text.as_str().unwrap();
            if name.ends_with(".oqf") && !read(text).0.quests.is_empty() {
                assert_survives(text);
                converted += 1;
            }
        }
    }
    assert!(converted > 0);
}
