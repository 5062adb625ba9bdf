//! `oqf play` holds a playthrough against what the pack says of its game.

use crate::{Folder, WORLD, assert_has};

/// The notes for lines that are separated by `;`.
fn notes(lines: &str) -> String {
    let folder = Folder::with(&[("world.oqf", WORLD), ("p", &lines.replace("; ", "\n"))]);
    folder.oqf("play world.oqf --script p", 0).err
}

const TO_THE_LICH: &str = "var weather \"fog\"; accept crypt; kill ghoul 10; kill lich";

#[test]
fn a_play_that_keeps_every_promise_has_no_note() {
    assert_eq!(
        notes(&format!(
            "{TO_THE_LICH}; collect skull 2; var currency.gold 520; talk oren; kill oren"
        )),
        ""
    );
}

#[test]
fn each_broken_promise_is_noted_at_its_line() {
    for (lines, note) in [
        ("kill lich", "`kill lich` comes only while its `when` holds"),
        (
            &format!("{TO_THE_LICH}; kill lich"),
            "`kill lich` comes only once",
        ),
        ("collect skull; collect skull 2", "at most 2 times"),
        ("kill oren; talk oren", "`talk oren` comes only while"),
        ("kill oren; accept crypt", "accepted from its giver"),
        ("kill undead", "`undead` is a kind"),
        ("flag curfew false", "only ever set to `true`"),
        (
            "flag curfew; var weather \"rain\"",
            "`var weather` comes only while",
        ),
        (
            "var currency.gold 400; var currency.gold 0; var currency.gold 121",
            "adds at most 500",
        ),
        ("var visits 3", "only the pack moves this counter"),
        (
            &format!("{TO_THE_LICH}; talk oren; var item.skull 2"),
            "`never unpaid`",
        ),
    ] {
        let notes = notes(lines);
        let last = notes.lines().last().unwrap_or_default();
        assert_has(last, note);
        assert_has(last, &format!("p:{}: ", lines.split(';').count()));
    }
}
