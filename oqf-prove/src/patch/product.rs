//! Every save of a slice of the old pack, loaded into a slice of the new one.
//!
//! The new slice is the goal's cone of influence. The old slice is that of the goal too, and of all that
//! the new one loads, kept as finely as the new one reads it. A save is *suspect* if the old version may
//! reach the goal from it, and the new version cannot be forced to. Slices only add behaviour, so if the
//! search ends with no suspect, no save is harmed.

use rustc_hash::FxHashMap;

use super::goals::Goal;
use super::joint::Joint;
use super::link::{Link, Source};
use crate::refute::search::{Search, Survey};
use crate::semantics::*;
use crate::settings::Tuning;
use crate::slice::{self, Origin, Slice, Surroundings};
use crate::work::Work;

/// So many suspects of one slice are tried on the engine.
const MOST_SUSPECTS: usize = 12;

/// Nothing that holds of new games need hold of a loaded one.
pub struct Unknown;

impl Surroundings for Unknown {}

pub struct Product<'p> {
    pub link: &'p Link<'p>,
    /// For added content: the joint model, and the new model linked to itself.
    pub same_play: Option<(&'p Joint<'p>, &'p Link<'p>)>,
    pub tuning: &'p Tuning,
    /// Saves with no offer of the goal's quest are left to its [gate](super::gates).
    pub is_gated: bool,
}

#[derive(Default)]
pub struct Searched {
    /// Plays of the old pack that may make a harmed save, the likeliest first.
    pub suspects: Vec<Script>,
    /// The slices stand for all play, and were searched to the end.
    pub is_complete: bool,
    pub was_stopped: bool,
    /// The quests of the new pack that a wider slice should have.
    pub wider: Vec<u32>,
}

/// One way to read a state of the old slice as one of the new: by loading, or as the same play.
struct Reading<'r> {
    link: &'r Link<'r>,
    /// From the link's old variables to those of the model that is searched.
    vars: Option<&'r [Var]>,
}

impl Reading<'_> {
    fn var(&self, var: Var) -> Var {
        self.vars.map_or(var, |vars| vars[var as usize])
    }

    fn reads(&self, var: Var) -> impl Iterator<Item = Var> {
        self.link.reads(var).map(|it| self.var(it))
    }

    /// Tests that make a slice keep all that a variable of the new slice is loaded from.
    fn distinctions(&self, new: &Slice<'_>, own: Var, work: &mut Work, tests: &mut Vec<Node>) {
        let Origin::Var { var, cuts } = &new.origins[own as usize] else {
            return;
        };
        let variable = new.system.variable(own);
        for source in self.reads(*var) {
            let from = |edge| Node::Test(Test::within(source, Range::from(edge)));
            tests.push(from(i64::MIN));
            match (cuts, variable.kind) {
                (_, Kind::Clock(_)) => {
                    let own = guard::tests(&new.system.nodes).filter(|it| it.var == own);
                    tests.extend(own.map(|it| Node::Test(Test { var: source, ..it })));
                }
                (_, Kind::Counter) if !matches!(self.link.source(*var), Source::Sum(_)) => {
                    tests.push(from(variable.values.hi))
                }
                (Some(cuts), _) => tests.extend(cuts.iter().copied().map(from)),
                (None, Kind::Whole | Kind::Scalar | Kind::Allowance) => {
                    let Range { lo, hi } = variable.values;
                    // With no ceiling, no slice could keep all its values.
                    let is_bounded =
                        lo.abs_diff(hi) < u32::MAX.into() && work.spend(lo.abs_diff(hi) as usize);
                    tests.extend(
                        (lo..=hi)
                            .take(if is_bounded { usize::MAX } else { FEW_VALUES })
                            .map(from),
                    );
                }
                _ => {}
            }
        }
    }

    /// A test that a save passes for as long as a test of the new model may still pass after loading.
    fn keeps_alive(&self, test: Test) -> Option<Test> {
        let (link, origin) = (self.link, self.link.origin(test.var)?);
        let Variable {
            kind: Kind::State | Kind::Step { .. },
            values,
            ..
        } = *link.old.system.variable(origin)
        else {
            return None;
        };
        let is_alive = |&value: &i64| {
            !link
                .new
                .system
                .is_dead(test, link.image(test.var, Range::only(value)).lo)
        };
        let alive = (values.lo..=values.hi)
            .filter(is_alive)
            .map(Range::only)
            .reduce(Range::hull)?;
        Some(Test::within(self.var(origin), alive))
    }
}

/// So many values of a number without a ceiling are kept apart. Its slice has a gap in any case.
const FEW_VALUES: usize = 8;

/// The two slices, with what it takes to read one as the other.
struct Slices<'s> {
    old: Slice<'s>,
    new: Slice<'s>,
    /// By variable of the searched model: the old slice's.
    places: FxHashMap<Var, Var>,
}

impl Slices<'_> {
    fn old_value(&self, values: &[i64], var: Var) -> i64 {
        let own = self.places[&var] as usize;
        match &self.old.origins[own] {
            Origin::Var {
                cuts: Some(cuts), ..
            } => cuts[values[own] as usize],
            _ => values[own],
        }
    }

    /// Gives the old slice a reaction, which never fires, for each transition of the new one. The search
    /// then tells two saves apart for as long as the new version may still read where they differ.
    fn add_readers(&mut self, reading: &Reading<'_>) {
        let Self { old, new, places } = self;
        let source = |own: Var| {
            if let Origin::Var { var, .. } = new.origins[own as usize] {
                Some(var)
            } else {
                None
            }
        };
        let mut add = |guard: &Guard, is_required: bool, copied: &[Effect]| {
            let mut read = Vec::from_iter(copied.iter().filter_map(|it| {
                if let Op::Copy(from) = it.op {
                    Some(from)
                } else {
                    None
                }
            }));
            guard::each_var(guard, |var| read.push(var));
            let required =
                guard::required(guard).filter(|it| is_required && source(it.var).is_some());
            let alive = required.filter_map(|it| reading.keeps_alive(new.lift_test(it)));
            let read = read
                .into_iter()
                .filter_map(source)
                .flat_map(|it| reading.reads(it));
            let tests = alive.chain(read.map(|var| Test::within(var, Range::ALL)));
            old.system.nodes.extend(tests.map(|it| {
                Node::Test(Test {
                    var: places[&it.var],
                    ..it
                })
            }));
            old.system.add(Trigger::Reaction, WORLD);
        };
        add(new.query.holds.as_deref().unwrap_or_default(), false, &[]);
        new.system
            .ids()
            .for_each(|id| add(new.system.guard(id), true, new.system.effects(id)));
        // The search cuts time into phases, and amounts into units, by the tests that it finds.
        let amounts = new.system.effects.iter().filter_map(|it| {
            if let Op::Add(amount) = it.op {
                Some(Test::within(it.var, Range::from(amount)))
            } else {
                None
            }
        });
        for test in guard::tests(&new.system.nodes).chain(amounts) {
            let is_cut = matches!(
                new.system.variable(test.var).kind,
                Kind::Clock(_) | Kind::Counter
            );
            let origin = source(test.var).filter(|_| is_cut).and_then(|var| {
                match *reading.link.source(var) {
                    Source::Same(origin) | Source::Clamped(origin) => Some(reading.var(origin)),
                    _ => None,
                }
            });
            old.system.nodes.extend(origin.map(|it| {
                Node::Test(Test {
                    var: places[&it],
                    ..test
                })
            }));
        }
        old.system.add(Trigger::Reaction, WORLD);
    }

    /// Adds the states that have, for each variable of the new model, one of the values that `load` gives.
    /// Says whether those are surely all that the game may be in.
    fn load(
        &self,
        load: &dyn Fn(Var) -> (Range, bool),
        phases: &[(i64, Vec<i64>)],
        survey: &mut Survey<'_>,
        work: &mut Work,
    ) -> (Vec<u32>, bool) {
        let (new, mut is_exact, mut knows_time) = (&self.new, true, phases.len() > 1);
        let (mut first, mut open) = (Vec::new(), Vec::new());
        for (own, (origin, variable)) in new.origins.iter().zip(&new.system.variables).enumerate() {
            let Origin::Var { var, cuts } = origin else {
                first.push(0);
                continue;
            };
            let (Range { lo, hi }, is_known) = load(*var);
            let [lo, hi] = [lo, hi].map(|value| match cuts {
                Some(cuts) => cuts.partition_point(|&cut| cut <= value) as i64 - 1,
                None => value.min(variable.values.hi),
            });
            is_exact &= is_known;
            first.push(lo);
            match variable.kind {
                Kind::Clock(_) => knows_time &= lo == hi,
                _ => open.extend((lo < hi).then_some((own, lo, hi))),
            }
        }
        let is_clock = |var: Var| matches!(new.system.variable(var).kind, Kind::Clock(_));
        let clock_tests = Vec::from_iter(
            guard::tests(&new.system.nodes).filter(|it| knows_time && is_clock(it.var)),
        );
        let mut states = Vec::new();
        for (start, fields) in phases {
            if clock_tests
                .iter()
                .any(|it| it.passes(first[it.var as usize]) != it.passes(fields[it.var as usize]))
            {
                continue;
            }
            let mut values = first.clone();
            new.system
                .vars()
                .filter(|&it| is_clock(it))
                .for_each(|it| values[it as usize] = fields[it as usize]);
            loop {
                if !work.spend(2 + new.system.transitions.len() / 24) {
                    return (states, false);
                }
                states.push(survey.load(values.clone(), *start));
                let Some(next) = open.iter().position(|it| values[it.0] < it.2) else {
                    break;
                };
                open[..next].iter().for_each(|it| values[it.0] = it.1);
                values[open[next].0] += 1;
            }
        }
        (states, is_exact)
    }
}

impl<'p> Product<'p> {
    fn model(&self) -> &'p Model<'p> {
        self.same_play.map_or(self.link.old, |it| &it.0.model)
    }

    fn readings(&self) -> Vec<Reading<'p>> {
        let same_play = self.same_play.map(|(joint, link)| Reading {
            link,
            vars: Some(&joint.vars[..]),
        });
        [Reading {
            link: self.link,
            vars: None,
        }]
        .into_iter()
        .chain(same_play)
        .collect()
    }

    /// What must hold of a save for the goal to be in question, in the searched model's terms.
    fn scope(&self, goal: &Goal) -> Vec<Node> {
        let status = self.link.new.status(goal.quest);
        let open = self
            .readings()
            .into_iter()
            .filter(|_| goal.while_open)
            .filter_map(|it| Some(it.var(it.link.counterpart(status)?)));
        let paid = goal
            .before
            .iter()
            .filter(|_| goal.is_gain())
            .flat_map(|it| it.guard());
        let offered = self
            .link
            .counterpart(status)
            .filter(|_| self.is_gated)
            .map(|var| Node::Test(Test::is(var, UNSEEN).negated()));
        open.map(|var| Node::Test(Test::is(var, OPEN)))
            .chain(paid)
            .chain(offered)
            .collect()
    }

    fn cut(&self, goal: &Goal, quests: &[u32], work: &mut Work) -> Slices<'p> {
        let (
            Link {
                old, new, names, ..
            },
            model,
        ) = (self.link, self.model());
        let new = slice::cut(new, quests, &goal.after.query(new), &Unknown);
        let mut query = goal
            .before
            .as_ref()
            .map(|it| it.query(old))
            .unwrap_or_default();
        let scope = self.scope(goal);
        query.scope.clone_from(&scope);
        for reading in self.readings() {
            new.system
                .vars()
                .for_each(|var| reading.distinctions(&new, var, work, &mut query.scope));
        }
        let wanted = query.holds.as_deref().unwrap_or_default();
        let mut own = Vec::from_iter(quests.iter().filter_map(|&it| names.quests.before(it)));
        own.extend(
            self.same_play
                .iter()
                .flat_map(|it| quests.iter().map(|quest| it.0.first_quest + quest)),
        );
        guard::each_var(&[&query.scope, wanted].concat(), |var| {
            own.extend(slice::owners(&model.system, var))
        });
        // A wider slice is named by its new quests, so those that are gone are taken in at once.
        loop {
            own.sort_unstable();
            own.dedup();
            let mut slice = slice::cut(model, &own, &query, &Unknown);
            let is_gone =
                |&quest: &u32| quest < old.quests().end && names.quests.after(quest).is_none();
            let gone = Vec::from_iter(
                slice
                    .outside()
                    .flat_map(|it| slice::owners(&model.system, it.var))
                    .filter(|it| is_gone(it) && !own.contains(it)),
            );
            if !gone.is_empty() {
                own.extend(gone);
                continue;
            }
            slice.query.scope.truncate(scope.len());
            // Every order of inputs makes saves, so none may be left out.
            for variable in slice
                .system
                .variables
                .iter_mut()
                .filter(|it| matches!(it.kind, Kind::Step { .. }))
            {
                variable.kind = Kind::Step { is_patient: false };
            }
            let places = (0..).zip(&slice.origins).filter_map(|(own, it)| {
                if let Origin::Var { var, .. } = it {
                    Some((*var, own))
                } else {
                    None
                }
            });
            let mut slices = Slices {
                places: places.collect(),
                old: slice,
                new,
            };
            self.readings().iter().for_each(|it| slices.add_readers(it));
            return slices;
        }
    }

    /// `quests` are of the new pack, in order.
    pub fn search(&self, goal: &Goal, quests: &[u32], work: &mut Work) -> Searched {
        let (slices, readings) = (self.cut(goal, quests, work), self.readings());
        let [old, new] = [&slices.old, &slices.new].map(|it| Indexed::new(it.system.clone()));
        let searches = [(&old, &slices.old), (&new, &slices.new)].map(
            |(system, Slice { scalars, query, .. })| Search {
                system,
                scalars,
                query,
                moment: None,
                reduces: true,
                memory: self.tuning.memory,
            },
        );
        let (mut before, mut after) = (
            Survey::of_a_new_game(&searches[0]),
            Survey::of_saves(&searches[1]),
        );
        let Some(phases) = after.phases(work) else {
            return Searched {
                was_stopped: true,
                ..Searched::default()
            };
        };
        let (interpreter, mut saves) = (
            interpret::Interpreter::new(&old, &slices.old.scalars),
            Vec::new(),
        );
        let is_unknown = |origin: &Origin| matches!((origin, self.same_play), (Origin::Var { var, .. }, Some((joint, _))) if joint.is_unknown[*var as usize]);
        let mut is_complete = slices.old.gap.is_none() && slices.new.gap.is_none();
        let knows_same_play = !slices.new.origins.iter().any(is_unknown);
        let just_offered = |var: Var| match self.link.new.system.variable(var) {
            _ if var == self.link.new.status(goal.quest) => (Range::only(OFFERED), true),
            own if own.owner == goal.quest => (Range::only(own.initial), true),
            other => (other.values, true),
        };
        let offers = self
            .is_gated
            .then(|| slices.load(&just_offered, &phases, &mut after, work));
        // Half of the work is kept, so that the saves that were found can still be judged.
        let (whole, mut half) = (work.left(), work.share(work.left() / 2));
        let stop = before.run(&mut half, |state, values, work| {
            if interpreter.truth(values, &slices.old.query.scope) != Some(false) {
                let loads = readings.iter().map(|reading| {
                    let load = |var| {
                        reading
                            .link
                            .load(var, |it| slices.old_value(values, reading.var(it)))
                    };
                    slices.load(&load, &phases, &mut after, work)
                });
                let loads = loads.map(|(states, is_exact)| {
                    is_complete &= is_exact;
                    states
                });
                saves.push((state, Vec::from_iter(loads)));
            }
        });
        work.spend((whole / 2 - half.left()) as usize);
        let was_stopped = after.run(work, |_, _, _| {}).or(stop).is_some();
        let (could, can) = (before.prospects(), after.prospects());
        is_complete &= offers.is_none_or(|(states, is_exact)| {
            is_exact && states.iter().all(|&it| can.must[it as usize])
        });
        // By save: whether it is suspect, and if so whether the slices leave any doubt.
        let doubt = |(state, loads): &(u32, Vec<Vec<u32>>)| {
            let any = |states: &[u32], of: &[bool], truth: bool| {
                states.iter().any(|&it| of[it as usize] == truth)
            };
            if goal.is_gain() {
                return any(&loads[0], &can.may, true).then_some((
                    false,
                    any(&loads[0], &can.must, false),
                    *state,
                ));
            }
            let was_open = (goal.before.is_none() || could.may[*state as usize])
                && loads
                    .get(1)
                    .is_none_or(|it| !knows_same_play || any(it, &can.may, true));
            let was_sure = loads
                .get(1)
                .map_or(could.must[*state as usize], |it| any(it, &can.must, true));
            (was_open && any(&loads[0], &can.must, false)).then_some((
                !any(&loads[0], &can.may, false),
                !was_sure,
                *state,
            ))
        };
        let mut suspects = Vec::from_iter(saves.iter().filter_map(doubt));
        suspects.sort_unstable();
        let (sure, doubtful) = suspects.split_at(suspects.partition_point(|it| !it.0));
        let wider = self.wider(&slices, quests);
        // What is only in doubt is better judged in a wider slice, if there is one.
        let doubtful = if wider.is_empty() || was_stopped {
            doubtful
        } else {
            &doubtful[..doubtful.len().min(1)]
        };
        let scripts = spread(sure)
            .chain(spread(doubtful))
            .map(|it| self.of_old_pack(slices.old.lift(&before.script(it.2))));
        Searched {
            suspects: scripts.collect(),
            is_complete: is_complete && !was_stopped && !work.is_spent(),
            was_stopped,
            wider,
        }
    }

    fn wider(&self, slices: &Slices<'_>, quests: &[u32]) -> Vec<u32> {
        let first_new = self.link.old.quests().end;
        let renamed = |quest: u32| {
            quest
                .checked_sub(first_new)
                .or_else(|| self.link.names.quests.after(quest))
        };
        let before = slices
            .old
            .outside()
            .flat_map(|it| slice::owners(&self.model().system, it.var))
            .filter_map(renamed);
        let after = slices
            .new
            .outside()
            .flat_map(|it| slice::owners(&self.link.new.system, it.var));
        before
            .chain(after)
            .filter(|it| quests.binary_search(it).is_err())
            .collect()
    }

    /// Leaves out what a script asks of the same play in the new version.
    fn of_old_pack(&self, mut script: Script) -> Script {
        let is_old = |var: Var| var < self.link.old.system.vars().end;
        for act in &mut script.acts {
            match act {
                Act::Pursue(nodes) => {
                    let guard = std::mem::take(nodes);
                    guard::Writer(nodes).guard(&guard, &mut |out, node| match node {
                        Node::Test(test) if is_old(test.var) => out.node(*node),
                        _ => Some(true),
                    });
                }
                Act::Send { until, .. } => *until = until.filter(|it| is_old(it.var)),
                Act::Wait { .. } => {}
            }
        }
        script
    }
}

/// The first few, and then some from all over, since neighbours tend to fail for the same reason.
fn spread<T>(all: &[T]) -> impl Iterator<Item = &T> {
    let (first, rest) = all.split_at(all.len().min(MOST_SUSPECTS / 2));
    first.iter().chain(
        rest.iter()
            .step_by(rest.len().div_ceil(MOST_SUSPECTS / 2).max(1)),
    )
}
