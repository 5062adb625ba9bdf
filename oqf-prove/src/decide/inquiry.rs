//! Whether play can get somewhere, by searching wider and wider slices.

use super::{Answer, Facts, Obstacle, planner};
use crate::find::{self, Stage, Task, Trial};
use crate::parallel;
use crate::refute::invariants;
use crate::refute::search::{self, Reached, Wanted};
use crate::semantics::*;
use crate::settings::Method;
use crate::slice::{self, Query};

#[derive(Clone, Debug)]
pub enum Goal {
    Event(Event),
    /// One input makes one of these rules fire for ever.
    Circle(Vec<Id>),
}

/// Goals that share a slice.
pub struct Inquiry {
    pub quests: Vec<u32>,
    pub goals: Vec<(Goal, Answer)>,
}

/// What came of searching a slice, in its own terms.
#[derive(Clone)]
pub struct Searched {
    found: Vec<(Option<Id>, Script)>,
    /// Why the goals that were not found may yet be met.
    obstacle: Option<Obstacle>,
    /// Those that the invariants rule out, if they were asked.
    impossible: Option<Vec<Id>>,
}

/// What one slice says of a goal.
enum Lead {
    Answer(Answer),
    Script(Script),
}

struct Leads {
    /// For each open goal, by its place.
    leads: Vec<(usize, Lead)>,
    outside: Vec<Test>,
    gap: Option<slice::Gap>,
}

impl Goal {
    fn transitions<'g>(&'g self, model: &'g Model<'_>) -> &'g [Id] {
        match self {
            Goal::Event(event) => model.causes(*event),
            Goal::Circle(rules) => rules,
        }
    }

    fn witness(&self, stage: &mut Stage<'_>) -> Option<find::Play> {
        match self {
            Goal::Event(event) => stage.seen(*event),
            Goal::Circle(_) => stage.circles.then(|| stage.keep()),
        }
    }
}

/// Gives at least one open goal of each inquiry an answer, and drops those that it leaves open.
pub fn inquire<'p>(facts: &Facts<'p>, stage: &mut Stage<'p>, inquiries: &mut [Inquiry]) {
    let mut open = Vec::from_iter(0..inquiries.len());
    for round in 0.. {
        open.retain(|&at| inquiries[at].goals.iter().any(|it| it.1 == Answer::Open));
        if open.is_empty() || facts.cancel.is_cancelled() {
            return;
        }
        let mut found = parallel::map(&open, |&at| leads(facts, &inquiries[at]));
        let (mut trials, mut places) = (Vec::new(), Vec::new());
        for (&at, found) in open.iter().zip(&mut found) {
            for (goal, lead) in found.leads.drain(..) {
                match lead {
                    Lead::Answer(answer) => inquiries[at].goals[goal].1 = answer,
                    Lead::Script(script) => {
                        trials.push(Trial::from(Task::Script(script)));
                        places.push((at, goal));
                    }
                }
            }
        }
        stage.reset();
        find::sweep(
            &mut planner(stage, facts),
            &mut trials,
            &mut |planner, trial, _| {
                let (goal, answer) = &mut inquiries[places[trial].0].goals[places[trial].1];
                goal.witness(planner.stage)
                    .map(|play| *answer = Answer::Shown(play))
                    .is_some()
            },
        );
        let mut trials = places.iter().zip(trials).peekable();
        for (&at, found) in open.iter().zip(found) {
            let own = std::iter::from_fn(|| trials.next_if(|it| it.0.0 == at));
            let failed = Vec::from_iter(
                own.filter(|it| !it.1.is_met)
                    .map(|it| (it.0.1, it.1.failed)),
            );
            refine(facts, stage, &mut inquiries[at], found, failed, round);
        }
    }
}

fn leads(facts: &Facts<'_>, inquiry: &Inquiry) -> Leads {
    let open = || {
        inquiry
            .goals
            .iter()
            .enumerate()
            .filter(|it| it.1.1 == Answer::Open)
            .map(|it| (it.0, &it.1.0))
    };
    let fires = open()
        .flat_map(|it| it.1.transitions(facts.model))
        .copied()
        .collect();
    let mut slice = slice::cut(
        facts.model,
        &inquiry.quests,
        &Query {
            fires,
            ..Query::default()
        },
        facts,
    );
    let is_circle = open().any(|it| matches!(it.1, Goal::Circle(_)));
    let wanted = if is_circle {
        Wanted::Circle
    } else {
        Wanted::Each
    };
    let Searched {
        found,
        obstacle,
        impossible,
    } = facts
        .searched
        .get(facts.tuning, &mut slice, wanted, |system, slice| {
            search(facts, system, slice, wanted)
        });
    let lead = |goal: &Goal| {
        let ids = Vec::from_iter(
            goal.transitions(facts.model)
                .iter()
                .filter_map(|&id| slice.id_of(id)),
        );
        match (
            found
                .iter()
                .find(|it| it.0.is_some_and(|id| ids.contains(&id))),
            obstacle,
        ) {
            (_, Some(_))
                if impossible
                    .as_ref()
                    .is_some_and(|all| ids.iter().all(|it| all.contains(it))) =>
            {
                Lead::Answer(Answer::Never(Method::Invariants))
            }
            (Some((_, script)), _) => Lead::Script(slice.lift(script)),
            (None, obstacle) => {
                Lead::Answer(obstacle.map_or(Answer::Never(Method::Search), Answer::Unknown))
            }
        }
    };
    let leads = open().map(|(at, goal)| (at, lead(goal))).collect();
    Leads {
        leads,
        outside: slice.outside().collect(),
        gap: slice.gap,
    }
}

fn search(
    facts: &Facts<'_>,
    system: &Indexed,
    slice: &slice::Slice<'_>,
    wanted: Wanted,
) -> Searched {
    let reach = || {
        search::reach(
            &facts.search(system, slice, None),
            wanted,
            &mut facts.work(system),
        )
    };
    let (found, obstacle) = match facts.tuning.uses(Method::Search).then(reach) {
        Some(Reached {
            found,
            stop: Some(stop),
        }) => (found, Some(Obstacle::of_stop(stop, slice))),
        Some(Reached { found, stop: None }) => (found, slice.gap.map(Obstacle::Gap)),
        None => (Vec::new(), Some(Obstacle::Off(Method::Search))),
    };
    let may_help = obstacle.is_some()
        && wanted != Wanted::Circle
        && !matches!(slice.gap, Some(slice::Gap::Amounts(_)));
    let impossible = (may_help && facts.tuning.uses(Method::Invariants))
        .then(|| invariants::never_fire(system, &slice.query.fires, &mut facts.work(system)));
    Searched {
        found,
        obstacle,
        impossible,
    }
}

/// Widens the slice of an inquiry whose scripts failed, or gives up on it.
fn refine(
    facts: &Facts<'_>,
    stage: &mut Stage<'_>,
    inquiry: &mut Inquiry,
    found: Leads,
    failed: Vec<(usize, Vec<Test>)>,
    round: u32,
) {
    for (goal, answer) in &mut inquiry.goals {
        if let (Goal::Event(_), Answer::Open, Some(play)) = (&goal, &answer, goal.witness(stage)) {
            *answer = Answer::Shown(play);
        }
    }
    // A wider slice is searched for the earliest goal alone. The others often follow from it.
    let rank = |goal: &Goal| {
        goal.transitions(facts.model)
            .iter()
            .map(|&id| facts.relaxation.rank(id))
            .min()
    };
    let Some(first) = inquiry
        .goals
        .iter()
        .enumerate()
        .filter(|it| it.1.1 == Answer::Open)
        .min_by_key(|it| rank(&it.1.0))
        .map(|it| it.0)
    else {
        return;
    };
    let failed = failed
        .into_iter()
        .filter(|it| it.0 == first)
        .flat_map(|it| it.1);
    // Failing that, the quests that look back at the slice are the likeliest to have spoilt the script.
    let looks_back = |test: &&Test| {
        slice::owners(&facts.model.system, test.var)
            .take(8)
            .any(|it| {
                facts
                    .sources(it)
                    .iter()
                    .any(|it| inquiry.quests.contains(it))
            })
    };
    let entangled = Vec::from_iter(found.outside.iter().filter(looks_back).copied());
    if facts.widen(&mut inquiry.quests, failed, round / 2)
        || facts.widen(&mut inquiry.quests, entangled, 0)
        || facts.widen(
            &mut inquiry.quests,
            found.outside.iter().copied(),
            round / 2,
        )
    {
        let mut places = 0..;
        return inquiry
            .goals
            .retain(|goal| places.next() == Some(first) || goal.1 != Answer::Open);
    }
    let open = inquiry.goals.iter_mut().filter(|it| it.1 == Answer::Open);
    let obstacle = match found.gap {
        Some(gap) => Obstacle::Gap(gap),
        None if found.outside.is_empty() => Obstacle::Unconfirmed,
        None => Obstacle::TooWide,
    };
    open.for_each(|goal| goal.1 = Answer::Unknown(obstacle));
}
