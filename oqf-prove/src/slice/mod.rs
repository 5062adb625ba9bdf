//! The one way to cut a pack down to what can affect a question.
//!
//! A slice is a small system of its own. It holds the *cone of influence* of a query within some
//! quests: the variables that the query reads, the transitions that write those, what their guards
//! read, and so on. A transition outside the cone changes nothing that one inside reads, so leaving it
//! out loses no behaviour.
//!
//! Where the cone reaches a variable that another quest writes, the test of it becomes an
//! [outside](Kind::Outside) variable, which may go either way at any moment. That only adds
//! behaviour. So what cannot happen in a slice cannot happen in the pack, but what can is only a
//! proposal. This is known as localisation abstraction.

mod compress;
mod cut;

pub use cut::cut;

use crate::semantics::guard::Writer;
use crate::semantics::interpret::Choices;
use crate::semantics::*;

/// A question about a system.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Query {
    /// For a loss: the states in which the goal should still be within reach.
    pub scope: Vec<Node>,
    /// The goal is to fire one of these, or to settle in a state where `holds` does.
    pub fires: Vec<Id>,
    pub holds: Option<Vec<Node>>,
}

/// What is known beyond a slice, and where play starts. The defaults know nothing, and start a new game.
pub trait Surroundings {
    /// The answer that a test outside the slice gives from the start on, if it never changes.
    fn constant(&self, _test: Test) -> Option<bool> {
        None
    }

    fn can_fire(&self, _id: Id) -> bool {
        true
    }

    /// Whether one test can never pass once another has.
    fn excludes(&self, _test: Test, _dead: Test) -> bool {
        false
    }

    /// Whether to assume that play can make a test pass from any state. For a counter, that is
    /// from any state in which its `reader` still waits.
    fn is_ensured(&self, _test: Test, _reader: Option<Id>) -> bool {
        false
    }

    /// Whether this transition reads every game variable as null.
    fn is_blind(&self, _id: Id) -> bool {
        false
    }

    /// A variable's value at the start, if that is not a new game.
    fn value(&self, _var: Var) -> Option<i64> {
        None
    }
}

/// Why a search of a slice does not cover all play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// It compares two variables, whose values a few cannot stand for.
    Pair([Var; 2]),
    /// A parameter of this quest has more values that matter than the model holds.
    Parameter(u32),
    /// A parameter moves this counter by more amounts than the model holds.
    Amounts(Var),
    /// This counter goes both ways without bound.
    Unbounded(Var),
}

/// What a slice's variable is in the model.
#[derive(Clone, Debug)]
pub enum Origin {
    /// With `cuts`, its value n stands for the model's values from the nth cut up to the next.
    Var {
        var: Var,
        cuts: Option<Vec<i64>>,
    },
    Outside(Test),
}

#[derive(Clone, Debug)]
pub struct Slice<'a> {
    pub system: System,
    /// Only of the variables that pairs compare.
    pub scalars: Scalars<'a>,
    pub query: Query,
    pub origins: Vec<Origin>,
    /// By transition: its id in the model.
    pub sources: Vec<Id>,
    /// The same the other way round, sorted.
    ids: Vec<(Id, Id)>,
    pub gap: Option<Gap>,
    /// A counter that may go up and down without bound, and so keep a search from ending.
    pub unbounded: Option<Var>,
    /// For each variable outside that is a test of a counter: a transition of the model that reads it.
    pub readers: Vec<(Var, Id)>,
}

impl Slice<'_> {
    pub fn outside(&self) -> impl Iterator<Item = Test> {
        self.origins.iter().filter_map(|origin| match origin {
            Origin::Outside(test) => Some(*test),
            Origin::Var { .. } => None,
        })
    }

    pub fn id_of(&self, source: Id) -> Option<Id> {
        self.ids
            .binary_search_by_key(&source, |it| it.0)
            .ok()
            .map(|at| self.ids[at].1)
    }

    /// The model's variable, and the least of its values that one of the slice's stands for.
    fn lift_value(&self, var: Var, value: i64) -> (Var, i64) {
        match &self.origins[var as usize] {
            Origin::Var {
                var,
                cuts: Some(cuts),
            } => {
                let cut = usize::try_from(value).map_or(Some(&i64::MIN), |at| cuts.get(at));
                (*var, cut.copied().unwrap_or(i64::MAX))
            }
            Origin::Var { var, cuts: None } => (*var, value),
            Origin::Outside(test) => (test.var, value),
        }
    }

    /// A test of the slice as one of the model.
    pub fn lift_test(&self, test: Test) -> Test {
        if let Origin::Outside(source) = self.origins[test.var as usize] {
            return if test.passes(1) {
                source
            } else {
                source.negated()
            };
        }
        let (var, lo) = self.lift_value(test.var, test.range.lo);
        let next = self.lift_value(test.var, test.range.hi.saturating_add(1)).1;
        let range = Range::new(lo, if next == i64::MAX { next } else { next - 1 });
        Test { var, range, ..test }
    }

    /// A test of the model as the nearest one of the slice, if the slice has its variable.
    pub fn lower_test(&self, test: Test) -> Option<Test> {
        (0..)
            .zip(&self.origins)
            .find_map(|(own, origin)| match origin {
                Origin::Var { var, cuts: None } if *var == test.var => {
                    Some(Test { var: own, ..test })
                }
                Origin::Var {
                    var,
                    cuts: Some(cuts),
                } if *var == test.var => {
                    let range = Range::new(
                        compress::class(cuts, test.range.lo),
                        compress::class(cuts, test.range.hi),
                    );
                    Some(Test {
                        var: own,
                        range,
                        ..test
                    })
                }
                _ => None,
            })
    }

    /// A script for the slice as one for the model.
    pub fn lift(&self, script: &Script) -> Script {
        let lift_var = |var| self.lift_value(var, 0).0;
        let lift = |act: &Act| match act {
            Act::Pursue(guard) => {
                let mut nodes = Vec::new();
                Writer(&mut nodes).guard(guard, &mut |out, node| {
                    out.node(match *node {
                        Node::Test(test) => Node::Test(self.lift_test(test)),
                        Node::Pair(pair) => Node::Pair(Pair {
                            sides: pair.sides.map(lift_var),
                            ..pair
                        }),
                        node => node,
                    })
                });
                Act::Pursue(nodes)
            }
            Act::Send {
                input,
                choices,
                until,
            } => Act::Send {
                input: self.sources[*input as usize],
                choices: Choices {
                    amount: choices.amount,
                    values: choices
                        .values
                        .iter()
                        .map(|it| self.lift_value(it.0, it.1))
                        .collect(),
                },
                until: until.map(|test| self.lift_test(test)),
            },
            Act::Wait { .. } => act.clone(),
        };
        Script {
            acts: script.acts.iter().map(lift).collect(),
            ..*script
        }
    }
}

/// The quests that write a variable.
pub fn owners(system: &Indexed, var: Var) -> impl Iterator<Item = u32> {
    let own = Some(system.variable(var).owner).filter(|&owner| owner != WORLD);
    let writers = if own.is_some() {
        &[]
    } else {
        system.writers.of(var)
    };
    let writers = writers
        .iter()
        .map(|write| system.transition(write.by).owner);
    own.into_iter()
        .chain(writers.filter(|&owner| owner != WORLD))
}
