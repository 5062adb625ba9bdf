//! Whether an ending can be reached with its quest's steps reading every game variable as null.
//!
//! That is a question about another pack. A play of this one answers it, if it leaves those variables
//! null while the quest is open. A slice of the quest alone can rule it out. Failing both, the other
//! pack is written and proved.

use oqf::table::Table;
use oqf::{Comparison, Value};

use super::{Answer, Obstacle, Prover, planner};
use crate::find::{self, Task, Trial};
use crate::ir::{self, Atom, Literal, Variable as Path};
use crate::parallel;
use crate::refute::relaxation::Relaxation;
use crate::refute::search::{self, Stop, Wanted};
use crate::semantics::*;
use crate::settings::Method;
use crate::slice::{self, Query, Surroundings};

/// What proving the other pack costs, for each transition of this one.
const VARIANT_WORK: u64 = 2;

/// Nothing that is known of this pack's play carries over.
struct Blinded<'b>(&'b Model<'b>, u32);

impl Surroundings for Blinded<'_> {
    fn is_blind(&self, id: Id) -> bool {
        let Blinded(model, quest) = *self;
        let is_step = |var: Var| matches!(model.system.variable(var).kind, Kind::Step { .. });
        let first = guard::required(model.system.guard(id)).next();
        model.system.transition(id).owner == quest && first.is_some_and(|test| is_step(test.var))
    }
}

/// The game variables that a quest's steps read.
fn game_vars(model: &Model<'_>, quest: u32) -> Vec<Var> {
    let mut vars = Vec::new();
    model.quest(quest).each_step_literal(&mut |literal| {
        let paths = literal
            .atom
            .variables()
            .iter()
            .filter(|it| matches!(it, Path::Var(_)));
        vars.extend(
            paths
                .filter_map(|&path| model.find(Meaning::Path(path)))
                .filter(|&var| model.is_game_var(var)),
        );
    });
    vars.sort_unstable();
    vars.dedup();
    vars
}

/// A trial for each ending of each quest whose steps read a game variable.
pub(super) fn trials(facts: &super::Facts<'_>, is_wanted: bool) -> Vec<Trial> {
    let (model, mut trials) = (facts.model, Vec::new());
    for quest in model.quests().filter(|_| is_wanted) {
        let vars = game_vars(model, quest);
        let endings =
            (0..model.quest(quest).outcomes.len() as u32).map(|at| model.ending(quest, at));
        trials.extend(
            endings
                .filter(|_| !vars.is_empty())
                .map(|ending| Trial::from(Task::Blind(ending, vars.clone()))),
        );
    }
    trials
}

fn ending(trial: &Trial) -> Event {
    match trial.task {
        Task::Blind(ending, _) => ending,
        _ => unreachable!("each trial is a blind one"),
    }
}

impl Prover<'_> {
    pub(super) fn note_blind(&mut self, met: &Trial) {
        self.blind.insert(ending(met), self.answer(ending(met)));
    }

    pub(super) fn decide_blind(&mut self) {
        let (model, mut trials) = (self.facts.model, trials(&self.facts, true));
        trials.retain(|trial| {
            !self.blind.contains_key(&ending(trial)) && !self.answer(ending(trial)).is_never()
        });
        let ruled_out = parallel::map(&trials, |trial| rule_out(&self.facts, ending(trial), false));
        self.blind.extend(
            trials
                .iter()
                .zip(ruled_out)
                .filter_map(|(trial, it)| Some((ending(trial), Answer::Never(it?)))),
        );
        trials.retain(|trial| !self.blind.contains_key(&ending(trial)));
        self.stage.reset();
        find::sweep(
            &mut planner(&mut self.stage, &self.facts),
            &mut trials,
            &mut |_, _, _| false,
        );
        let mut budget = self.facts.budget.saturating_mul(2);
        for trial in trials {
            let ending = ending(&trial);
            let answer = match trial.is_met {
                true => Some(self.answer(ending)),
                false => rule_out(&self.facts, ending, true).map(Answer::Never),
            };
            if let Some(answer) = answer {
                self.blind.insert(ending, answer);
            } else if !self.blind.contains_key(&ending) {
                budget =
                    budget.saturating_sub(VARIANT_WORK * model.system.transitions.len() as u64);
                self.prove_variant(ending.quest(), budget > 0);
            }
        }
    }

    fn prove_variant(&mut self, quest: u32, can_afford: bool) {
        let (facts, model) = (&self.facts, self.facts.model);
        let endings =
            (0..model.quest(quest).outcomes.len() as u32).map(|at| model.ending(quest, at));
        let mut answers = Vec::from_iter(
            endings.map(|it| (it, Answer::Unknown(Obstacle::Stopped(Stop::Budget)))),
        );
        if can_afford {
            let pack = without_vars(model.pack, quest);
            let (variant, table) = (model.with_pack(&pack), oqf_table::write_bare(&pack));
            let table = Table::read(&table).expect("a table that was just written");
            let mut prover = Prover::new(&variant, table, facts.budget, facts.tuning, facts.cancel);
            prover.decide_events(false);
            answers.iter_mut().for_each(|it| it.1 = prover.answer(it.0));
        }
        answers
            .into_iter()
            .for_each(|(ending, answer)| _ = self.blind.entry(ending).or_insert(answer));
    }
}

fn rule_out(facts: &super::Facts<'_>, ending: Event, by_search: bool) -> Option<Method> {
    let (model, quest) = (facts.model, ending.quest());
    let query = Query {
        fires: model.causes(ending).to_vec(),
        ..Query::default()
    };
    let mut slice = slice::cut(model, &[quest], &query, &Blinded(model, quest));
    let system = Indexed::new(std::mem::take(&mut slice.system));
    let (method, is_never) = match by_search {
        false => (
            Method::Relaxation,
            Relaxation::of(&system, &[], false)
                .first(slice.query.fires.iter().copied())
                .is_none(),
        ),
        true => {
            let reached = search::reach(
                &facts.search(&system, &slice, None),
                Wanted::Any,
                &mut facts.work(&system),
            );
            (
                Method::Search,
                reached.found.is_empty() && reached.stop.is_none() && slice.gap.is_none(),
            )
        }
    };
    (is_never && facts.tuning.uses(method)).then_some(method)
}

fn without_vars<'a>(pack: &ir::Pack<'a>, quest: u32) -> ir::Pack<'a> {
    let is_var = |path: &Path<'_>| matches!(path, Path::Var(name) if pack.counter(name).is_none());
    let mut pack = pack.clone();
    let conditions = pack.quests[quest as usize]
        .steps
        .iter_mut()
        .flat_map(ir::Step::conditions_mut);
    for condition in conditions.flatten() {
        condition.each_literal_mut(&mut |literal| {
            let paths = literal.atom.variables();
            let atom = match (&literal.atom, paths.iter().find(|it| !is_var(it))) {
                _ if !paths.iter().any(is_var) => return,
                (Atom::Pair(Comparison::Equal, _), Some(&other)) => {
                    Atom::compare(other, Comparison::Equal, Value::Null)
                }
                (Atom::Pair(..), Some(_)) => Atom::Fixed(false),
                _ => Atom::Fixed(literal.holds_for(&Value::Null) != literal.negated),
            };
            *literal = Literal::new(atom, literal.negated, literal.span);
        });
    }
    pack
}
