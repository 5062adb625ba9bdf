//! A transition system: variables, and the guarded transitions that change them.

use oqf::{TimeField, Value};
use rustc_hash::FxHashMap;

use super::guard::{Guard, Node, Pair, Range, Test};
use crate::ir;

/// A variable, by its place in [`System::variables`].
pub type Var = u32;
/// A transition, by its place in [`System::transitions`].
pub type Id = u32;

/// The owner of what belongs to no quest: flags, game variables, clocks and most inputs.
pub const WORLD: u32 = u32::MAX;

/// A timer's values. Writing `RUNNING` starts it anew, and its tick makes it `DUE`.
pub const IDLE: i64 = 0;
pub const RUNNING: i64 = 1;
pub const DUE: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub kind: Kind,
    pub owner: u32,
    pub initial: i64,
    pub values: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A quest's status, or whether a reward has been granted.
    State,
    /// A step's state. A patient step unlocks once other steps of its quest are done, and then does
    /// nothing but wait for its objective.
    Step {
        is_patient: bool,
    },
    /// A whole number, which stops at the ends of its range.
    Whole,
    /// Likewise, for a counter of the pack's.
    Counter,
    /// It is 0 again whenever the quests have settled.
    Transient,
    /// How much is used up of a limited input. No input may bring more than is left.
    Allowance,
    /// A place in a sorted list of values, each of which stands for all that tests treat alike.
    Scalar,
    /// Likewise, for a parameter that holds a number while its quest is open.
    NumberParam,
    Timer(ir::Timer),
    /// A field of the calendar. It follows time, and no transition writes it.
    Clock(TimeField),
    /// In a slice: a test of something that was left out. It is 1 once the test is known to hold
    /// for good, which only one that is `stable` can be, and 0 while it may go either way.
    Outside {
        stable: bool,
        ensured: bool,
    },
    /// Likewise, a test that a counter is high enough, where the game can raise it at will.
    Plenty,
}

impl Kind {
    pub fn is_outside(self) -> bool {
        matches!(self, Kind::Outside { .. } | Kind::Plenty)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    /// Fires by itself while the quests settle. A pass tries the rules in order, and fires at most
    /// one of those that share a `unit`, which is the state that they move.
    Rule { unit: Var },
    /// The game may send it, and then the quests settle.
    Input,
    /// The input that moves the clocks. No other can come between a tick and this.
    Time,
    /// Fires when the timer that it writes has run its course.
    Tick,
    /// Fires as part of each of its parents, after the parent's effects and its earlier children. If the
    /// parent is an input, its guard is judged by the state before that.
    Reaction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    pub trigger: Trigger,
    pub owner: u32,
    pub role: Role,
    /// Where its guard and its effects end. They start where those of the one before end.
    guard_end: u32,
    effects_end: u32,
}

/// What is known of a transition beyond its guard and effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    /// A rule that goes back when a condition stops holding, where the only rule that comes forward
    /// again waits for that same condition.
    Undoes,
    /// A rule that fires only if, since the input began, the pack has lowered a counter that it reads.
    LosesRace,
    /// An input that only takes progress back, which a player can always do without.
    Retreat,
    /// An input that supplies variables. One line can join several, with no settling between.
    Supplies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub var: Var,
    pub op: Op,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// If the value is in the range, it becomes this one.
    Move(Range, i64),
    Add(i64),
    /// Adds as many as the input brings, which is the game's choice.
    AddAmount,
    /// Likewise takes away.
    TakeAmount,
    Copy(Var),
    /// The game picks any of these.
    Choose(Range),
}

impl Effect {
    pub fn set(var: Var, value: i64) -> Self {
        Self::moves(var, Range::ALL, value)
    }

    pub fn moves(var: Var, from: Range, to: i64) -> Self {
        let op = Op::Move(from, to);
        Self { var, op }
    }

    pub fn add(var: Var, amount: i64) -> Self {
        let op = Op::Add(amount);
        Self { var, op }
    }
}

impl Op {
    /// The values that it can write, whatever was there.
    #[inline(always)]
    pub fn results(self) -> Range {
        match self {
            Op::Move(_, to) => Range::only(to),
            Op::Choose(values) => values,
            Op::Add(_) | Op::AddAmount | Op::TakeAmount | Op::Copy(_) => Range::ALL,
        }
    }

    pub fn raises(self) -> bool {
        matches!(self, Op::Add(0..) | Op::AddAmount)
    }

    /// The values that it can turn one of `before` into, if it changes any.
    pub fn image(self, before: Range) -> Option<Range> {
        match self {
            Op::Move(from, to) => from.overlaps(before).then_some(Range::only(to)),
            Op::Add(..0) | Op::TakeAmount => Some(Range::new(i64::MIN, before.hi)),
            Op::Add(_) | Op::AddAmount => Some(Range::from(before.lo)),
            Op::Copy(_) | Op::Choose(_) => Some(self.results()),
        }
    }

    /// Whether it can make a test pass that did not, on a variable with these `values`.
    #[inline]
    pub fn can_enter(self, test: Test, values: Range) -> bool {
        if let Op::Move(from, to) = self {
            let from = Range::new(from.lo.max(values.lo), from.hi.min(values.hi));
            return test.passes(to) && test.negated().meets(from);
        }
        let (Some(before), Some(after)) = (test.negated().narrow(values), test.narrow(values))
        else {
            return false;
        };
        self.image(before).is_some_and(|it| it.overlaps(after))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct System {
    pub variables: Vec<Variable>,
    /// Rules are in the order of a pass.
    pub transitions: Vec<Transition>,
    /// The guards, end to end. Whoever adds a transition writes its guard here first.
    pub nodes: Vec<Node>,
    /// Likewise the effects.
    pub effects: Vec<Effect>,
    /// Each parent with a reaction of its. One parent's are in the order in which they fire.
    pub links: Vec<(Id, Id)>,
}

impl System {
    /// Makes room for about so many more transitions.
    pub fn reserve(&mut self, transitions: usize) {
        self.transitions.reserve(transitions);
        self.nodes.reserve(2 * transitions);
        self.effects.reserve(transitions + transitions / 4);
    }

    pub fn add_variable(&mut self, kind: Kind, owner: u32, initial: i64, values: Range) -> Var {
        self.variables.push(Variable {
            kind,
            owner,
            initial,
            values,
        });
        self.variables.len() as Var - 1
    }

    /// Adds a transition, with all the nodes and effects that were written since the last one.
    pub fn add(&mut self, trigger: Trigger, owner: u32) -> Id {
        self.transitions.push(Transition {
            trigger,
            owner,
            role: Role::Plain,
            guard_end: self.nodes.len() as u32,
            effects_end: self.effects.len() as u32,
        });
        self.transitions.len() as Id - 1
    }

    pub fn add_as(&mut self, trigger: Trigger, owner: u32, role: Role) -> Id {
        let id = self.add(trigger, owner);
        self.transitions[id as usize].role = role;
        id
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.transitions.len() as Id
    }

    pub fn vars(&self) -> std::ops::Range<Var> {
        0..self.variables.len() as Var
    }

    #[inline(always)]
    pub fn variable(&self, var: Var) -> &Variable {
        &self.variables.as_slice()[var as usize]
    }

    #[inline(always)]
    pub fn transition(&self, id: Id) -> &Transition {
        &self.transitions.as_slice()[id as usize]
    }

    #[inline(always)]
    pub fn guard(&self, id: Id) -> &Guard {
        let start = if id == 0 {
            0
        } else {
            self.transition(id - 1).guard_end
        };
        &self.nodes.as_slice()[start as usize..self.transition(id).guard_end as usize]
    }

    #[inline(always)]
    pub fn effect_rows(&self, id: Id) -> std::ops::Range<usize> {
        let start = if id == 0 {
            0
        } else {
            self.transition(id - 1).effects_end
        };
        start as usize..self.transition(id).effects_end as usize
    }

    #[inline(always)]
    pub fn effects(&self, id: Id) -> &[Effect] {
        &self.effects.as_slice()[self.effect_rows(id)]
    }
}

/// The values that each scalar variable's numbers stand for.
#[derive(Clone, Debug, Default)]
pub struct Scalars<'a>(pub FxHashMap<Var, Vec<Value<'a>>>);

impl<'a> Scalars<'a> {
    pub fn value(&self, var: Var, number: i64) -> Value<'_> {
        match self.0.get(&var) {
            Some(values) => values[number as usize].borrowed(),
            None => Value::Number(number as f64),
        }
    }

    pub fn compare(&self, pair: &Pair, number: impl Fn(Var) -> i64) -> bool {
        let [left, right] = pair.sides.map(|var| self.value(var, number(var)));
        pair.op.holds(&left, &right) != pair.negated
    }
}
