//! Playthrough lines as the typed calls that a game would make.

use std::hint::black_box;
use std::time::Duration;

use oqf::playthrough::Line;
use oqf::*;

pub enum Call {
    Accept(QuestId),
    Kill(ActorId),
    Collect(ItemId, u32),
    Reach(LocationId),
    Talk(ActorId),
    TalkAbout(Box<(ActorId, TopicId)>),
    Interact(ObjectId),
    Send(EventId),
    Flag(FlagId, bool),
    Var(VarId, f64),
    Tick(Duration),
}

/// A name that the pack lacks has no typed id, so its lines, the cheapest of all, are left out.
pub fn calls(pack: &Pack, lines: &[Line]) -> Vec<Call> {
    let mut calls = Vec::new();
    for line in lines {
        let times = match line {
            Line::Happen { kind, count, .. } if *kind != ObjectiveKind::Collect => *count,
            _ => 1,
        };
        calls.extend((0..times).filter_map(|_| Call::of(pack, line)));
    }
    calls
}

impl Call {
    fn of(pack: &Pack, line: &Line) -> Option<Self> {
        Some(match line {
            Line::Accept(quest) => Call::Accept(pack.find(quest)?),
            Line::Happen {
                kind,
                subject,
                topic,
                count,
            } => match (kind, topic) {
                (ObjectiveKind::Kill, _) => Call::Kill(pack.find(subject)?),
                (ObjectiveKind::Collect, _) => Call::Collect(pack.find(subject)?, *count),
                (ObjectiveKind::Reach, _) => Call::Reach(pack.find(subject)?),
                (ObjectiveKind::Talk, None) => Call::Talk(pack.find(subject)?),
                (ObjectiveKind::Talk, Some(topic)) => {
                    Call::TalkAbout(Box::new((pack.find(subject)?, pack.find(topic)?)))
                }
                (ObjectiveKind::Interact, _) => Call::Interact(pack.find(subject)?),
                _ => Call::Send(pack.find(subject)?),
            },
            Line::Flag(flag, value) => Call::Flag(pack.find(flag)?, value.as_bool()?),
            Line::Vars(vars) => Call::Var(pack.find(&vars[0].0)?, vars[0].1.as_number()?),
            Line::Wait(span) => Call::Tick(Duration::from_millis(span.unsigned_abs())),
            other => panic!("no playthrough here has `{other}`"),
        })
    }

    /// Makes the call and hands each event to `take`.
    #[inline(always)]
    pub fn make(&self, game: &mut Runtime, mut take: impl FnMut(&Event)) {
        let result = match *self {
            Call::Accept(quest) => game.accept(quest).map(drop),
            Call::Kill(actor) => game.kill(actor),
            Call::Collect(item, amount) => game.collect(item, amount),
            Call::Reach(location) => game.reach(location),
            Call::Talk(actor) => game.talk(actor),
            Call::TalkAbout(ref about) => game.talk_about(about.0, about.1),
            Call::Interact(object) => game.interact(object),
            Call::Send(event) => game.send(event),
            Call::Flag(flag, value) => game.set_flag(flag, value),
            Call::Var(var, value) => game.set_var(var, value),
            Call::Tick(span) => game.tick(game.now() + span.as_millis() as i64, span),
        };
        result.expect("the playthrough is valid");
        while let Some(event) = game.next_event() {
            take(&event);
        }
    }
}

/// Makes the calls, and reads every event that they cause.
#[inline(never)]
pub fn play(game: &mut Runtime, calls: &[Call]) {
    for call in calls {
        call.make(game, |event| _ = black_box(event));
    }
}

/// A new game that has done its one-off work.
pub fn started(pack: &'static Pack) -> Runtime {
    let mut game = Runtime::at_epoch(pack);
    play(&mut game, &[Call::Tick(Duration::ZERO)]);
    game
}
