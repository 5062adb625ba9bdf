//! Putting each question to the methods in turn, and recording which one answered it.
//!
//! A question starts with a slice of one quest. If nothing in the slice can answer "yes", the answer is
//! "never". Otherwise the slice proposes a play, and the engine tries it. If that fails, the slice
//! grows by the quests that the play counted on. This is counterexample-guided abstraction refinement.

mod answer;
mod blind;
mod events;
mod examine;
mod facts;
mod farms;
mod inquiry;
mod judge;
mod loops;
mod losses;
mod shared;
mod watches;

use oqf::table::Table;
use rustc_hash::FxHashMap;

pub use answer::{Answer, Obstacle};
pub use facts::Facts;
pub use farms::Farm;
pub use judge::Outlook;
pub use losses::{Losses, Stake};

use crate::find::{Planner, Stage};
use crate::refute::search;
use crate::semantics::{Event, Indexed, Model};
use crate::settings::Tuning;
use crate::slice::{self, Query};
use crate::work::Cancel;

pub struct Prover<'p> {
    pub facts: Facts<'p>,
    pub stage: Stage<'p>,
    /// By event. An event that the stage has seen is shown, whatever this says.
    events: Vec<Answer>,
    /// For the endings of quests whose steps read game variables: whether they are reached with those null.
    pub blind: FxHashMap<Event, Answer>,
    /// For the quests whose rules are not plainly finite: whether one input can move them for ever.
    pub circles: FxHashMap<u32, Answer>,
    /// The quests of the slice that settled a quest's events, if it took more than that one.
    pub slices: FxHashMap<u32, Vec<u32>>,
    pub losses: Losses,
    pub farms: Vec<Farm>,
}

impl<'p> Prover<'p> {
    pub fn new(
        model: &'p Model<'p>,
        table: Table<'p>,
        budget: u64,
        tuning: &'p Tuning,
        cancel: &'p Cancel,
    ) -> Self {
        Self {
            facts: Facts::new(model, budget, tuning, cancel),
            stage: Stage::new(model, table),
            events: vec![Answer::Open; model.event_count()],
            blind: FxHashMap::default(),
            circles: FxHashMap::default(),
            slices: FxHashMap::default(),
            losses: Losses::default(),
            farms: Vec::new(),
        }
    }

    /// Answers every question, unless some quest never settles. Then only `circles` is filled in.
    pub fn run(&mut self) {
        self.decide_circles();
        if !self.circles.values().any(Answer::is_shown) {
            self.decide_events(true);
            self.decide_watches();
            self.find_farms();
            self.decide_blind();
            self.decide_losses();
        }
    }

    pub fn answer(&self, event: Event) -> Answer {
        self.stage
            .seen(event)
            .map_or(self.events[self.facts.model.number(event)], Answer::Shown)
    }

    /// The events that were ruled out, and that the engine has played all the same.
    pub fn contradictions(&self, quest: u32) -> impl Iterator<Item = Event> {
        let is_never = |event| {
            matches!(
                self.events[self.facts.model.number(event)],
                Answer::Never(_)
            )
        };
        self.facts
            .model
            .events(quest)
            .filter(move |&event| is_never(event) && self.stage.seen(event).is_some())
    }

    /// A bound on a counter that never passes a test. It serves to lay blame.
    pub fn most(&self, test: crate::semantics::Test, quest: Option<u32>) -> i64 {
        let system = &self.facts.model.system;
        let (mut least, mut most) = (
            system.variable(test.var).initial,
            self.facts
                .relaxation
                .ceiling(system, test.var)
                .min(test.range.lo - 1),
        );
        let quest = quest
            .or(slice::owners(system, test.var).next())
            .filter(|_| self.facts.model.pack.quests.len() <= self.facts.tuning.small_pack);
        while let Some(quest) = quest.filter(|_| least < most) {
            let middle = least + (most - least + 1) / 2;
            let reaches =
                crate::semantics::Test::within(test.var, crate::semantics::Range::from(middle));
            if self.never_holds(quest, vec![crate::semantics::Node::Test(reaches)]) {
                most = middle - 1
            } else {
                least = middle
            }
        }
        most
    }

    /// Whether a short search shows that a guard never holds, near a quest. It serves to lay blame.
    pub fn never_holds(&self, quest: u32, guard: Vec<crate::semantics::Node>) -> bool {
        let (facts, mut quests) = (
            &self.facts,
            self.slices.get(&quest).cloned().unwrap_or(vec![quest]),
        );
        facts.widen(&mut quests, crate::semantics::guard::tests(&guard), 0);
        let query = Query {
            holds: Some(guard),
            ..Query::default()
        };
        let mut slice = slice::cut(facts.model, &quests, &query, facts);
        let system = Indexed::new(std::mem::take(&mut slice.system));
        let work = &mut facts.work(&system).share(4 * facts.tuning.quick_search);
        let reached = search::reach(
            &facts.search(&system, &slice, None),
            search::Wanted::Any,
            work,
        );
        reached.found.is_empty() && reached.stop.is_none()
    }

    /// Whether some play ends a quest in one of the ways that `counts`.
    pub fn can_end(
        &self,
        quest: u32,
        counts: impl Fn(&crate::ir::Outcome<'_>) -> bool,
    ) -> Option<bool> {
        let model = self.facts.model;
        let outcomes = (0..)
            .zip(&model.quest(quest).outcomes)
            .filter(|it| counts(it.1));
        let verdicts =
            Vec::from_iter(outcomes.map(|(at, _)| self.answer(model.ending(quest, at)).verdict()));
        match verdicts.contains(&Some(true)) {
            false if verdicts.contains(&None) => None,
            can_end => Some(can_end),
        }
    }
}

pub fn planner<'a, 'p>(stage: &'a mut Stage<'p>, facts: &'a Facts<'p>) -> Planner<'a, 'p> {
    Planner::new(stage, &facts.relaxation, facts.tuning, facts.cancel)
}
