//! Each pattern of the manual plays as its page says.

use oqf::{QuestId, Runtime};
use oqf_tests::consumer::checkout;
use oqf_tests::manual::{self, Action};

use crate::support::{grants, quest, started, step};

fn played(pattern: &str, lines: &str) -> Runtime {
    let actions = manual::actions(&checkout().join("docs/patterns.md"), "oqf");
    let source = actions.into_iter().find_map(|action| match action {
        Action::Write { path, text } if path == format!("quests/{pattern}.oqf") => Some(text),
        _ => None,
    });
    started(&source.unwrap(), lines)
}

#[test]
fn each_play_has_its_endings_and_its_grants() {
    let favours = "accept rats; kill rat 3; accept parcel; reach docks";
    let bounty = "bind bounty prey \"boar\" heads 2; accept bounty; kill boar 2";
    for (pattern, lines, story) in [
        (
            "pelts",
            "accept pelts; var item.pelt 4; talk furrier; var item.pelt 5",
            "",
        ),
        (
            "pelts",
            "accept pelts; var item.pelt 5; talk furrier",
            "sold, -5 pelt, 20 coins",
        ),
        (
            "vault",
            "accept rats; kill rat 3; accept vault; interact vault_door",
            "cleared, 10 guild",
        ),
        (
            "vault",
            &format!("{favours}; accept vault; interact vault_door"),
            "cleared, delivered, opened, 10 guild, 20 guild",
        ),
        (
            "flour",
            "accept flour; collect grain 3; talk miller",
            "thanked",
        ),
        ("flour", "accept flour; kill miller", "too_late"),
        ("wyrm", "kill wyrm; accept wyrm; talk ranger", "slain"),
        (
            "crypt",
            "accept crypt; talk sexton; reach crypt",
            "entered, 1 crypt_key",
        ),
        ("murder", "accept murder; talk maid; talk constable", ""),
        (
            "murder",
            "accept murder; talk maid; interact knife; talk constable",
            "solved",
        ),
        (
            "armoury",
            "accept armoury; interact bow_rack; interact sword_rack",
            "took_bow, 1 bow",
        ),
        (
            "sides",
            "accept thieves; accept watch; talk captain; talk fence",
            "shunned, joined",
        ),
        (
            "sides",
            "accept thieves; talk fence; accept watch; talk captain",
            "joined",
        ),
        (
            "escort",
            "accept escort; clock 2027-01-01T00:00:00Z; reach inn",
            "safe, 15 coins",
        ),
        ("escort", "accept escort; wait PT10M; reach inn", "lost"),
        (
            "bounty",
            &format!("{bounty}; {bounty}; wait P1D; {bounty}"),
            "paid, 2 coins, 2 coins",
        ),
        ("bounty", &bounty.replace("boar", "hen"), ""),
    ] {
        let mut game = played(pattern, lines);
        let endings = game
            .pack()
            .all::<QuestId>()
            .filter_map(|quest| game.last_outcome(quest));
        let endings = Vec::from_iter(endings.map(|outcome| outcome.to_string()));
        assert_eq!(
            [endings, grants(&mut game)].concat().join(", "),
            story,
            "{pattern}: {lines}"
        );
    }
}

#[test]
fn the_search_shows_its_progress_and_not_its_clues() {
    let game = played("murder", "accept murder; interact letter");
    let search = step(&game, "murder#search");
    assert_eq!(
        Vec::from_iter(game.live_steps(quest(&game, "murder"))),
        [search]
    );
    assert_eq!(
        game.progress(search).map(|it| (it.count, it.target)),
        Some((1, 2))
    );
}
