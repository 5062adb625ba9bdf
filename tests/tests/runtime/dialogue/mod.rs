//! The conversation player.

mod conformance;
mod saves;

use oqf::{ConversationId, Error, Pack, Runtime, StepState};

use crate::support::{play, table_of};

const QUEST: &str = "quest errand
param metal  type: string
ask  start step  complete: talk smith forge#deal
fetch  unlock: step.ask  complete: collect ore 2  dialogue: forge
bring  unlock: step.fetch  complete: event ore.handed  outcome: delivered
";

const FORGE: &str = "OQD1
A¦smith|The Smith¦cat
C¦forge¦0¦greet¦At the forge
N¦greet¦¦¦hub¦met;mood=2¦bell:rings=2¦I need {metal}.
N¦hub¦¦¦¦¦¦Well?
O¦gift¦¦o¦¦¦A gift?
O¦deal¦step.ask == \"active\"¦¦¦¦I will go.
O¦¦count.fetch >= 2¦d¦paid¦ore.handed¦Here it is.
O¦¦¦¦¦¦Bye.
N¦gift¦1¦¦hub¦¦¦Mew.
N¦deal¦¦¦¦¦¦Good.
";

/// In these texts, `¦` stands for a TAB.
fn table(dialogue: &str) -> Vec<u8> {
    table_of(&[("q.oqf", QUEST), ("d.oqd", &dialogue.replace('¦', "\t"))])
}

fn game(dialogue: &str) -> Runtime {
    Runtime::at_epoch(Pack::load(table(dialogue)).unwrap())
}

/// The errand is open, and its events are read.
fn on_errand() -> Runtime {
    let mut game = game(FORGE);
    play(&mut game, "bind errand metal \"iron\";accept errand");
    game.events().for_each(drop);
    game
}

/// The dialogue box, with each disabled choice in brackets.
fn shown(game: &Runtime) -> String {
    let speech = game.speech().unwrap();
    let speaker = speech.speaker.map_or("", |id| id.as_str());
    let choices = speech.choices.iter().map(|choice| match choice.enabled {
        true => format!(" {}", choice.index),
        false => format!(" ({})", choice.index),
    });
    format!("{speaker}: {}{}", speech.text, String::from_iter(choices))
}

fn told(game: &mut Runtime) -> Vec<String> {
    let line = |event: oqf::Event| {
        let wire = event.wire();
        let payload = wire.payload.iter();
        let payload = payload.map(|(key, value)| format!(" {key}={value}"));
        format!("{}{}", wire.name, String::from_iter(payload)).replace('"', "")
    };
    game.events().map(line).collect()
}

fn state(game: &Runtime, step: &str) -> StepState {
    let pack = game.pack();
    game.state(pack.find_step(pack.find("errand").unwrap(), step).unwrap())
}

#[test]
fn a_conversation_tells_its_events_in_order() {
    let mut game = on_errand();
    play(&mut game, "converse forge");
    assert_eq!(
        told(&mut game),
        [
            "dialogue.started actor=smith node=forge",
            "flag.set flag=met value=true",
            "flag.set flag=mood value=2",
            "bell rings=2"
        ]
    );
    play(&mut game, "advance;choose 1;advance");
    let events = told(&mut game);
    assert_eq!(
        events[..2],
        [
            "dialogue.choice node=hub choice=1",
            "dialogue.ended actor=smith node=forge at=deal"
        ]
    );
    assert!(events[2].contains("ask"), "{events:?}");

    play(&mut game, "collect ore 2;converse forge;advance");
    told(&mut game);
    play(&mut game, "choose 2");
    let events = told(&mut game);
    assert_eq!(events[..2], ["flag.set flag=paid value=true", "ore.handed"]);
    assert_eq!(
        events[events.len() - 2..],
        [
            "dialogue.choice node=hub choice=2",
            "dialogue.ended actor=smith node=forge at=hub"
        ]
    );
    assert_eq!(state(&game, "bring"), StepState::Done);
}

#[test]
fn choices_are_judged_afresh_and_keep_their_indices() {
    let mut game = on_errand();
    play(&mut game, "converse forge");
    assert_eq!(shown(&game), "smith: I need iron.");
    play(&mut game, "advance");
    assert_eq!(shown(&game), "smith: Well? 0 1 (2) 3");
    play(&mut game, "choose 0");
    assert_eq!(shown(&game), "cat: Mew.");
    play(&mut game, "advance");
    assert_eq!(shown(&game), "smith: Well? 1 (2) 3");
    play(&mut game, "force errand#ask done;collect ore 2");
    assert_eq!(shown(&game), "smith: Well? 2 3");
}

#[test]
fn a_move_that_cannot_be_made_changes_nothing() {
    let mut game = game(FORGE);
    assert_eq!(game.advance(), Err(Error::NoConversation));
    assert_eq!(game.choose(0), Err(Error::NoConversation));
    let foreign = on_errand().pack().find::<ConversationId>("forge");
    let mut other = self::game(&FORGE.replace("Mew", "Purr"));
    assert_eq!(
        other.start_conversation(foreign.unwrap()),
        Err(Error::ForeignId)
    );

    play(&mut game, "converse forge;advance;choose 0;advance");
    let before = game.save();
    for spent_hidden_disabled_or_absent in [0, 1, 2, 4, usize::MAX] {
        let result = game.choose(spent_hidden_disabled_or_absent);
        assert_eq!(result, Err(Error::ChoiceClosed));
    }
    assert_eq!(game.advance(), Ok(()));
    assert_eq!(game.save(), before);
}

#[test]
fn only_the_named_exit_counts_and_leaving_is_no_end() {
    let mut game = on_errand();
    play(&mut game, "converse forge;advance;choose 3");
    play(&mut game, "converse forge;advance;choose 1;leave");
    play(&mut game, "converse forge;advance;choose 1;converse forge");
    assert_eq!(state(&game, "ask"), StepState::Active);
    play(&mut game, "advance;choose 1;advance");
    assert_eq!(state(&game, "ask"), StepState::Done);
    assert_eq!(game.speech(), None);
}

#[test]
fn a_node_with_no_open_choice_can_be_left() {
    let mut game = game("OQD1\nC¦c¦¦n\nN¦n¦¦¦¦¦¦Hm\nO¦n¦¦o¦¦¦Once\nO¦n¦flag.f¦d¦¦¦Never\n");
    play(&mut game, "converse c;choose 0");
    assert_eq!(shown(&game), ": Hm (1)");
    told(&mut game);
    game.advance().unwrap();
    assert_eq!(told(&mut game), ["dialogue.ended actor= node=c at=n"]);
}

#[test]
fn a_loop_with_no_choice_is_stopped() {
    let mut game = game("OQD1\nC¦c¦¦n\nN¦n¦¦¦n¦¦¦La\n");
    play(&mut game, "converse c");
    (0..10_000).for_each(|_| game.advance().unwrap());
    assert_eq!(game.advance(), Err(Error::EndlessConversation));
    assert!(game.leave_conversation());
}

#[test]
fn an_actor_offers_the_conversations_of_live_steps() {
    let mut game = game(FORGE);
    let offered = |game: &Runtime, actor| {
        let all = game.conversations_with(game.pack().find(actor).unwrap());
        Vec::from_iter(all.iter().map(ToString::to_string))
    };
    assert!(offered(&game, "smith").is_empty());
    for by_objective_then_by_binding in [
        "bind errand metal \"tin\";accept errand",
        "talk smith forge#deal",
    ] {
        play(&mut game, by_objective_then_by_binding);
        assert_eq!(offered(&game, "smith"), ["forge"]);
        assert!(offered(&game, "cat").is_empty());
    }
    play(&mut game, "collect ore 2");
    assert!(offered(&game, "smith").is_empty());
}

#[test]
fn a_parameter_can_name_the_conversation() {
    let quest = "quest q\nparam topic  type: string\ns  start step  complete: talk smith $topic  outcome: o\n";
    let dialogue = "OQD1\nA\tsmith\nC\tchat\t0\tn\nN\tn\t\t\t\t\t\tHi\n";
    let pack = Pack::load(table_of(&[("q.oqf", quest), ("d.oqd", dialogue)])).unwrap();
    let mut game = Runtime::at_epoch(pack);
    play(&mut game, "bind q topic \"chat\";accept q");
    let [chat] = game.conversations_with(pack.find("smith").unwrap())[..] else {
        panic!("one conversation");
    };
    game.start_conversation(chat).unwrap();
    game.advance().unwrap();
    assert!(game.last_outcome(pack.find("q").unwrap()).is_some());
}
