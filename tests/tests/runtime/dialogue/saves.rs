//! Conversations across saves and patches.

use oqf::{Change, Runtime};

use super::{FORGE, game, on_errand, shown, table, told};
use crate::support::{play, through_json, through_postcard};

const GIFT: &str = "O¦gift¦¦o¦¦¦A gift?\n";

#[test]
fn a_save_at_any_moment_plays_on_the_same() {
    let lines = "converse forge;advance;choose 0;advance;choose 1;advance;collect ore 2;\
        converse forge;advance;choose 2";
    let (mut straight, mut reloaded) = (on_errand(), on_errand());
    for line in lines.split(';') {
        play(&mut straight, line);
        play(&mut reloaded, line);
        let save = through_postcard(&through_json(&reloaded.save()));
        reloaded = Runtime::at_epoch(straight.pack());
        assert_eq!(reloaded.load(&save), Ok(Vec::new()));
        assert_eq!(reloaded.speech(), straight.speech(), "{line}");
        assert_eq!(told(&mut reloaded), told(&mut straight), "{line}");
    }
}

/// The hub of the patched conversation, for a player who took the gift before the patch.
fn hub_after(old: &str, new: &str) -> String {
    let mut before = game(FORGE);
    play(&mut before, "converse forge;advance;choose 0;advance");
    assert!(FORGE.contains(old));
    let mut after = game(&FORGE.replace(old, new));
    after.load(&through_json(&before.save())).unwrap();
    shown(&after).replace("smith: Well? ", "")
}

#[test]
fn a_spent_choice_stays_spent_through_a_patch() {
    let news = "O¦deal¦¦o¦¦¦News?\n";
    assert_eq!(hub_after(GIFT, &format!("{news}{GIFT}")), "0 (3) 4");
    assert_eq!(hub_after("A gift?", "A present?"), "(2) 3");
    assert_eq!(hub_after("O¦gift¦", "O¦deal¦"), "(2) 3");
    assert_eq!(
        hub_after(GIFT, &format!("O¦gift¦¦o¦¦¦More?\n{GIFT}")),
        "0 (3) 4"
    );
}

#[test]
fn a_new_choice_in_a_spent_ones_place_is_open() {
    assert_eq!(hub_after(GIFT, "O¦deal¦¦o¦¦¦News?\n"), "0 (2) 3");
    assert_eq!(hub_after("¦o¦", "¦¦"), "0 (2) 3");
}

#[test]
fn a_swap_keeps_the_place_unless_its_node_is_gone() {
    let mut game = game(FORGE);
    play(&mut game, "converse forge;advance;choose 0");
    assert_eq!(
        game.swap(table(&FORGE.replace("Mew", "Purr"))),
        Ok(Vec::new())
    );
    assert_eq!(shown(&game), "cat: Purr.");
    let changes = game.swap(table(&FORGE.replace("¦gift¦", "¦present¦")));
    let left = Change::ConversationLeft {
        conversation: "forge".into(),
        node: "gift".into(),
    };
    assert_eq!((changes, game.speech()), (Ok(vec![left]), None));
}
