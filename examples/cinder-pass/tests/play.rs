//! Plays the game through its terminal.

use std::io::Write;
use std::process::{Command, Stdio};

const RAISE_BRIDGE: &str = "accept broken_bridge, talk warden, 1, take rope, go mill, take plank, \
    take plank, go bridge, use winch";
const FIREWOOD: &str =
    "accept firewood, go forest, take log, take log, take log, go village, talk warden";

fn play(commands: &[&str]) -> String {
    let mut game = Command::new(env!("CARGO_BIN_EXE_cinder-pass"))
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = commands.join(", ").replace(", ", "\n");
    writeln!(game.stdin.take().unwrap(), "{lines}").unwrap();
    let output = game.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn fighting_opens_the_sequel() {
    let sequel = "accept dark_beacon, go forest, take log, take log, go summit, use beacon";
    let screen = play(&[RAISE_BRIDGE, "fight troll", sequel]);
    assert!(screen.contains("+20 coins"), "{screen}");
    assert!(screen.contains("The Dark Beacon complete"), "{screen}");
    assert!(screen.contains("holds a feast"), "{screen}");
}

#[test]
fn paying_takes_ten_coins() {
    let paid = "The troll takes your coins";
    assert!(!play(&[RAISE_BRIDGE, "talk troll, 1"]).contains(paid));
    let rich = |answer| play(&[RAISE_BRIDGE, FIREWOOD, "go bridge, talk troll", answer]);
    assert!(rich("1").contains(paid));
    assert!(!rich("2").contains(paid));
}

#[test]
fn the_raft_fails_the_quest() {
    let screen = play(&["accept broken_bridge, talk warden, 1, go bridge, use raft"]);
    assert!(screen.contains("The Broken Bridge failed"), "{screen}");
    assert!(!screen.contains("The Dark Beacon"), "{screen}");
}

#[test]
fn firewood_pays_once_a_day() {
    let payments = |commands| play(commands).matches("+5 coins").count();
    assert_eq!(payments(&[FIREWOOD, FIREWOOD]), 1);
    assert_eq!(payments(&[FIREWOOD, "sleep", FIREWOOD]), 2);
}

#[test]
fn a_save_carries_on_in_another_run() {
    play(&["sleep", RAISE_BRIDGE, "save carry-on.save"]);
    let screen = play(&["load carry-on.save, fight troll"]);
    assert!(screen.contains("Day 2, 5 coins. The bridge."), "{screen}");
    assert!(screen.contains("The troll flees"), "{screen}");
}

#[test]
fn the_language_can_change_at_any_time() {
    let screen = play(&[RAISE_BRIDGE, "language fr, journal, fight troll"]);
    assert!(screen.contains("[x] Find planks"), "{screen}");
    assert!(screen.contains("Jour 1, 5 pièces. Le pont."), "{screen}");
    assert!(
        screen.contains("Le Pont brisé, réussite : Le troll s’enfuit"),
        "{screen}"
    );
    assert!(!screen.contains('@'), "{screen}");
}

#[test]
fn a_conversation_is_saved_where_it_stands() {
    let screen = play(&["accept broken_bridge, talk warden, 2, save talking.save"]);
    assert!(screen.contains("Warden Ilse: “A troll."), "{screen}");
    let screen = play(&["language fr, load talking.save, 1"]);
    assert!(screen.contains("  2. Pas aujourd’hui.\n"), "{screen}");
    assert!(screen.contains("Il y a des planches au moulin"), "{screen}");
    assert!(screen.contains("[x]"), "{screen}");
}

#[test]
fn a_closed_pipe_ends_the_game_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut game = Command::new(env!("CARGO_BIN_EXE_cinder-pass"));
    let output = game.stdout(writer).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
}
