//! Whether a goal is out of reach from the play that the stage is at.

use rustc_hash::FxHashSet;

use super::Facts;
use crate::find::Stage;
use crate::refute::relaxation::Relaxation;
use crate::refute::search::{self, Moment, Wanted};
use crate::semantics::*;
use crate::settings::Method;
use crate::slice::{self, Origin, Query, Slice, Surroundings};

/// A real game, as the start of a slice.
struct Position<'o, 'p> {
    facts: &'o Facts<'p>,
    stage: &'o Stage<'p>,
    /// Stable tests that are known never to pass from here on, unless they pass already.
    lost: &'o FxHashSet<Test>,
    /// The only transitions that can fire, if that is known.
    live: Option<FxHashSet<Id>>,
}

/// The test that a lemma is about. For a number that only rises, one lemma serves every bound: that it
/// can always be raised once more.
pub fn lemma_of(system: &Indexed, test: Test) -> Test {
    let is_rising = system.variable(test.var).kind == Kind::Whole
        && system
            .writers
            .of(test.var)
            .iter()
            .all(|&write| system.op(write).raises());
    match is_rising && test.inside && test.range.hi == i64::MAX {
        true => Test::within(test.var, Range::only(i64::MAX)),
        false => test,
    }
}

impl Position<'_, '_> {
    fn is_dead(&self, test: Test) -> bool {
        let (system, value) = (&self.facts.model.system, self.stage.value(test.var));
        system.is_dead(test, value)
            || !test.passes(value)
                && !self.lost.is_empty()
                && self.lost.contains(&lemma_of(system, test))
                && (system.is_stable(test) || system.variable(test.var).kind == Kind::Counter)
    }
}

impl Surroundings for Position<'_, '_> {
    fn constant(&self, test: Test) -> Option<bool> {
        let by_now = [false, true]
            .into_iter()
            .find(|&it| self.is_dead(if it { test.negated() } else { test }));
        by_now.or_else(|| self.facts.constant(test))
    }

    fn can_fire(&self, id: Id) -> bool {
        self.facts.can_fire(id) && self.live.as_ref().is_none_or(|live| live.contains(&id))
    }

    fn value(&self, var: Var) -> Option<i64> {
        Some(self.stage.value(var))
    }
}

/// What may still happen in some quests, from the play that the stage is at.
pub struct Outlook<'o, 'p> {
    position: Position<'o, 'p>,
    quests: &'o [u32],
    query: &'o Query,
    slice: Slice<'p>,
    system: Indexed,
    relaxation: Relaxation,
}

impl<'o, 'p> Outlook<'o, 'p> {
    pub fn new(
        facts: &'o Facts<'p>,
        stage: &'o Stage<'p>,
        quests: &'o [u32],
        query: &'o Query,
        lost: &'o FxHashSet<Test>,
    ) -> Self {
        let position = Position {
            facts,
            stage,
            lost,
            live: None,
        };
        let mut slice = slice::cut(facts.model, quests, query, &position);
        let system = Indexed::new(std::mem::take(&mut slice.system));
        let relaxation = Relaxation::of(&system, &[], facts.tuning.uses(Method::Exclusions));
        Self {
            position,
            quests,
            query,
            slice,
            system,
            relaxation,
        }
    }

    /// The method that shows the query's goal to be out of reach, if one does. A search may take so much work.
    pub fn rules_out(&self, allowance: u64) -> Option<Method> {
        let (Position { facts, stage, .. }, query) = (&self.position, &self.slice.query);
        let may_hold = query
            .holds
            .as_ref()
            .is_some_and(|it| self.relaxation.may_hold(&self.system, it));
        let may_fire = query.fires.iter().any(|&id| self.relaxation.can_fire(id));
        if !may_hold && !may_fire && facts.tuning.uses(Method::Relaxation) {
            return Some(Method::Relaxation);
        }
        if allowance == 0 || !facts.tuning.uses(Method::Search) {
            return None;
        }
        // What can only fire after the goal has is left out, which in a repeat quest is all of its next runs.
        let before = Relaxation::of(&self.system, &query.fires, false);
        let is_live = |&id: &Id| {
            before.can_fire(id)
                || query.fires.contains(&id)
                || !facts.tuning.uses(Method::Relaxation)
        };
        let live = Some(
            self.system
                .ids()
                .filter(is_live)
                .map(|id| self.slice.sources[id as usize])
                .collect(),
        );
        let mut slice = slice::cut(
            facts.model,
            self.quests,
            self.query,
            &Position {
                live,
                ..self.position
            },
        );
        let system = Indexed::new(std::mem::take(&mut slice.system));
        let left = |(var, origin): (Var, &Origin)| match *origin {
            Origin::Var { var: timer, .. }
                if matches!(system.variable(var).kind, Kind::Timer(_)) =>
            {
                Some((var, stage.time_left(timer)?))
            }
            _ => None,
        };
        let moment = Moment {
            now: stage.engine().state.now.at,
            left: (0..).zip(&slice.origins).filter_map(left).collect(),
        };
        let search = facts.search(&system, &slice, Some(&moment));
        let reached = Some(&search)
            .filter(|_| slice.gap.is_none())
            .map(|it| search::reach(it, Wanted::Any, &mut facts.work(&system).share(allowance)))?;
        (reached.found.is_empty() && reached.stop.is_none()).then_some(Method::Search)
    }

    /// The most that a counter of the slice may yet hold, as far as the relaxation can tell.
    pub fn ceiling(&self, counter: Var) -> Option<i64> {
        self.slice
            .lower_test(Test::is(counter, 0))
            .map(|it| self.relaxation.ceiling(&self.system, it.var))
    }

    /// Whether a test of the model may yet pass, as far as the relaxation can tell.
    pub fn may_pass(&self, test: Test) -> bool {
        self.position.constant(test) != Some(false)
            && self
                .slice
                .lower_test(test)
                .is_none_or(|test| self.relaxation.is_possible(&self.system, test))
    }
}
