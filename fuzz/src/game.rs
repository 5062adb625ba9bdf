//! A game that does and asks all that a pack lets it.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::Duration;

use oqf::{
    Awaited, ConversationId, LocaleId, Pack, ParamType, QuestId, Runtime, StepState, Translator,
    Value,
};

const DAY: u64 = 86_400_000;

/// Plays a table that is known to be whole. Unlike `Pack::load`, this frees it afterwards.
pub fn play_table(table: &[u8]) {
    // SAFETY: all that borrows from these two is dropped before they are, in this function.
    let bytes = unsafe { &*std::ptr::from_ref(table) };
    let pack = Pack::compiled(bytes);
    let mut game = Runtime::at_epoch(unsafe { &*std::ptr::from_ref(&pack) });
    play(&mut game);
    let save = game.save();
    show(game.load(&save));
    look(&mut game);
}

/// Sends all that the pack waits for, on each of several days. Errors are answers like any other.
pub fn play(game: &mut Runtime) {
    let pack = game.pack();
    let awaited = pack.awaited();
    for day in 0..3 {
        for quest in pack.all::<QuestId>() {
            bind(game, quest);
            let _ = game.accept(quest);
        }
        for (turn, &input) in awaited.iter().enumerate() {
            send(game, input, turn + day);
        }
        converse(game, day);
        look(game);
        let now = game.now().saturating_add(DAY as i64);
        let _ = game.tick(now, Duration::from_millis(DAY / 100));
    }
    for quest in pack.all::<QuestId>() {
        for (step, &state) in pack.quest(quest).steps.zip(StepState::ALL.iter().cycle()) {
            let _ = game.force(step, state);
        }
        let _ = (game.abandon(quest), game.decline(quest), game.offer(quest));
    }
}

fn converse(game: &mut Runtime, choice: usize) {
    for conversation in game.pack().all::<ConversationId>() {
        show((
            game.pack().conversation(conversation),
            game.start_conversation(conversation),
        ));
        for _ in 0..3 {
            show((game.speech(), game.choose(choice), game.advance()));
        }
    }
}

fn bind(game: &mut Runtime, quest: QuestId) {
    let values = game.pack().params(quest).map(|param| match param.kind {
        ParamType::Number => (param.name, Value::Number(param.min.unwrap_or(2.0))),
        _ => (param.name, Value::from("pear")),
    });
    let _ = game.bind(quest, &Vec::from_iter(values));
}

fn send(game: &mut Runtime, input: Awaited, turn: usize) {
    let values = [Value::Bool(true), Value::Number(12.0), Value::from("east")];
    let value = values[turn % values.len()].clone();
    let _ = match input {
        Awaited::Kill(actor) => game.kill(actor),
        Awaited::Collect(item) => game.collect(item, 3),
        Awaited::Reach(location) => game.reach(location),
        Awaited::Talk(actor, None) => game.talk(actor),
        Awaited::Talk(actor, Some(topic)) => game.talk_about(actor, topic),
        Awaited::Interact(object) => game.interact(object),
        Awaited::Event(event) => game.send(event),
        Awaited::Custom(_, step) => game.custom(step),
        Awaited::Flag(flag) => game.set_flag(flag, value),
        Awaited::Var(var) => game.set_var(var, value),
        _ => Ok(()),
    };
}

/// Drains the events, and reads all that a journal could show.
pub fn look(game: &mut Runtime) {
    let pack = game.pack();
    game.events().for_each(show);
    let mut translator = Translator::new(pack);
    show(
        pack.all::<LocaleId>()
            .last()
            .map(|it| translator.set_locale(it)),
    );
    for quest in pack.all::<QuestId>() {
        let info = pack.quest(quest);
        show((&info, Vec::from_iter(pack.params(quest))));
        show(translator.translate(game.title(quest)).to_string());
        show((
            game.status(quest),
            game.last_outcome(quest),
            game.streak(quest),
        ));
        show((game.expires_in(quest), game.cooldown_left(quest)));
        game.live_steps(quest).for_each(show);
        game.route(quest).for_each(show);
        for step in info.steps {
            show((pack.step(step), game.progress(step), game.deadline_in(step)));
            show(game.journal(step).map(|text| text.to_string()));
            game.var_progress(step).for_each(show);
        }
        info.outcomes
            .for_each(|it| show((pack.outcome(it), game.times_reached(it))));
        info.rewards.for_each(|it| show(pack.reward(it)));
    }
    show(game.next_due());
}

fn show(value: impl Debug) {
    black_box(format!("{value:?}"));
}
