//! Writes a playthrough of a pack by playing it.

use std::collections::VecDeque;

use fastrand::Rng;
use oqf::playthrough::Line;
use oqf::{Awaited, Event, Objective, ObjectiveKind, Pack, QuestId, Runtime, Slot, StepState};

use crate::Result;

/// Inputs that serve no quest in particular, for each one that does.
const NOISE: usize = 4;

/// Plays until every quest has ended, with up to `most_open` at a time.
pub fn play(pack: &'static Pack, most_open: usize) -> Result<Vec<Line>> {
    let (mut game, mut random) = (Runtime::at_epoch(pack), Rng::with_seed(11));
    let noise = Noise::of(pack);
    let mut offers = VecDeque::from_iter(pack.all().filter(|&quest| game.can_accept(quest)));
    let (mut lines, mut open) = (Vec::new(), Vec::<QuestId>::new());
    let mut unfinished = pack.all::<QuestId>().count();
    while unfinished > 0 {
        let first = lines.len();
        while open.len() < most_open
            && let Some(quest) = offers.pop_front()
        {
            lines.push(Line::Accept(quest.to_string()));
            open.push(quest);
        }
        lines.extend(
            random
                .choice(&open)
                .and_then(|&quest| next_move(&game, quest)),
        );
        lines.extend((0..NOISE).map(|_| noise.line(&mut random)));
        for line in &lines[first..] {
            game.play(line)?;
        }
        while let Some(event) = game.next_event() {
            match event {
                Event::Offered { quest } if !open.contains(&quest) => offers.push_back(quest),
                Event::Outcome { quest, .. } => {
                    open.retain(|&other| other != quest);
                    unfinished -= 1;
                }
                _ => {}
            }
        }
        if lines.len() > 5_000_000 {
            return Err(format!("{unfinished} quests never ended").into());
        }
    }
    Ok(lines)
}

fn next_move(game: &Runtime, quest: QuestId) -> Option<Line> {
    let step = game
        .live_steps(quest)
        .find(|&step| game.state(step) == StepState::Active)?;
    let Objective {
        kind,
        subject,
        topic,
        target,
        ..
    } = game.pack().step(step).objective?;
    let (Slot::Given(subject), Slot::Given(target)) = (subject, target) else {
        return None;
    };
    let count = if kind == ObjectiveKind::Collect {
        target
    } else {
        1
    };
    let topic = topic.and_then(|topic| match topic {
        Slot::Given(topic) => Some(topic.to_owned()),
        Slot::Param(_) => None,
    });
    Some(Line::Happen {
        kind,
        subject: subject.to_owned(),
        topic,
        count,
    })
}

/// What a game sends whether or not a quest is waiting for it.
struct Noise {
    happenings: Vec<Line>,
    flags: Vec<String>,
    vars: Vec<String>,
    has_timers: bool,
}

impl Noise {
    fn of(pack: &'static Pack) -> Self {
        let has_timers = pack.all().any(|quest| pack.quest(quest).expire.is_some());
        let (mut happenings, mut flags, mut vars) = (Vec::new(), Vec::new(), Vec::new());
        let mut happen = |kind, subject: &str| {
            happenings.push(Line::Happen {
                kind,
                subject: subject.to_owned(),
                topic: None,
                count: 1,
            });
        };
        for awaited in pack.awaited() {
            match awaited {
                Awaited::Kill(actor) => happen(ObjectiveKind::Kill, actor.as_str()),
                Awaited::Collect(item) => happen(ObjectiveKind::Collect, item.as_str()),
                Awaited::Reach(place) => happen(ObjectiveKind::Reach, place.as_str()),
                Awaited::Event(event) => happen(ObjectiveKind::Event, event.as_str()),
                Awaited::Flag(flag) => flags.push(flag.to_string()),
                Awaited::Var(var) => vars.push(var.to_string()),
                _ => {}
            }
        }
        Self {
            happenings,
            flags,
            vars,
            has_timers,
        }
    }

    fn line(&self, random: &mut Rng) -> Line {
        let (flag, var) = (random.choice(&self.flags), random.choice(&self.vars));
        match (random.u8(..16), flag, var) {
            (0..2, Some(flag), _) => Line::Flag(flag.clone(), random.bool().into()),
            (2, _, Some(var)) => Line::Vars(vec![(var.clone(), random.u8(1..60).into())]),
            (3..7, ..) if self.has_timers => Line::Wait(random.i64(16..2_000)),
            _ => self.happenings[random.usize(..self.happenings.len())].clone(),
        }
    }
}
