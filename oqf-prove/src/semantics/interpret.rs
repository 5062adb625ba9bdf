//! Runs a system: fires an input, and lets the rules settle.
//!
//! In a slice, a guard that reads something [outside](Kind::Outside) may hold or not, so one input
//! can have several results. Each pass decides afresh, which covers whatever the rest of the pack
//! does, even in the middle of a pass.

use rustc_hash::FxHashSet;

use super::*;

/// Settling looks for a state that it has been in after this many passes, or once it has branched.
const PASSES_BEFORE_SUSPICION: u32 = 8;

/// What the game chooses when it sends an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// How many items a pick-up brings.
    pub amount: i64,
    /// A variable that is left out keeps its value.
    pub values: Vec<(Var, i64)>,
}

/// A state, and how an input got there.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub values: Vec<i64>,
    pub fired: Vec<Id>,
    /// The timers that were started.
    pub started: Vec<Var>,
    /// What it took the rest of the pack to bring about.
    pub assumed: Vec<Node>,
    /// It came to a state that it, or another way of settling, has been in.
    pub circles: bool,
}

pub struct Interpreter<'i> {
    pub system: &'i Indexed,
    scalars: &'i Scalars<'i>,
    /// Each rule, with its unit.
    rules: Vec<(Id, Var)>,
    has_outside: bool,
    transients: Vec<Var>,
}

/// A run in the middle of a pass.
struct Pending {
    run: Run,
    next_rule: usize,
    /// The unit that moved last in this pass.
    moved: Option<Var>,
}

impl Run {
    pub fn from(values: Vec<i64>) -> Self {
        Self {
            values,
            ..Self::default()
        }
    }
}

impl<'i> Interpreter<'i> {
    pub fn new(system: &'i Indexed, scalars: &'i Scalars<'i>) -> Self {
        let rule = |id| match system.transition(id).trigger {
            Trigger::Rule { unit } => Some((id, unit)),
            _ => None,
        };
        Self {
            system,
            scalars,
            rules: system.ids().filter_map(rule).collect(),
            transients: system
                .vars()
                .filter(|&var| system.variable(var).kind == Kind::Transient)
                .collect(),
            has_outside: system.variables.iter().any(|it| it.kind.is_outside()),
        }
    }

    fn is_open(&self, values: &[i64], var: Var) -> bool {
        self.has_outside && values[var as usize] == 0 && self.system.variable(var).kind.is_outside()
    }

    fn leaf(&self, values: &[i64], node: &Node) -> Option<bool> {
        match node {
            Node::Test(test) if self.is_open(values, test.var) => None,
            Node::Test(test) => Some(test.passes(values[test.var as usize])),
            Node::Pair(pair) => Some(self.scalars.compare(pair, |var| values[var as usize])),
            Node::AtLeast { .. } => unreachable!("not a leaf"),
        }
    }

    /// `None` if that depends on what is outside.
    #[inline]
    pub fn truth(&self, values: &[i64], guard: &Guard) -> Option<bool> {
        let mut is_sure = true;
        let may_hold = guard::holds(guard, &mut |node| {
            self.leaf(values, node).unwrap_or_else(|| {
                is_sure = false;
                true
            })
        });
        if is_sure || !may_hold {
            return Some(may_hold);
        }
        guard::holds(guard, &mut |node| self.leaf(values, node) == Some(true)).then_some(true)
    }

    /// Takes a guard whose truth is open to hold.
    pub fn assume(&self, run: &mut Run, guard: &Guard) {
        let (start, values) = (run.assumed.len(), &run.values);
        guard::Writer(&mut run.assumed).guard(guard, &mut |out, node| {
            self.leaf(values, node).or_else(|| out.node(*node))
        });
        for test in guard::required(&run.assumed[start..]) {
            if test.passes(1)
                && matches!(
                    self.system.variable(test.var).kind,
                    Kind::Outside { stable: true, .. }
                )
            {
                run.values[test.var as usize] = 1;
            }
        }
    }

    /// Adds to `results` each way in which a transition and its reactions can go. Its guard is taken to hold.
    pub fn fire(&self, mut run: Run, id: Id, choices: &Choices, results: &mut Vec<Run>) {
        // An input's reactions are all judged by the state before it.
        let is_input = self.system.transition(id).trigger == Trigger::Input;
        let before = (is_input
            && self.system.children.of(id).len() + self.system.effects(id).len() > 1)
            .then(|| run.values.clone());
        let truth = |run: &Run, guard| self.truth(before.as_ref().unwrap_or(&run.values), guard);
        self.apply(&mut run, id, choices);
        let first = results.len();
        results.push(run);
        for &child in self.system.children.of(id) {
            let guard = self.system.guard(child);
            if results[first..]
                .iter()
                .all(|run| truth(run, guard) == Some(false))
            {
                continue;
            }
            for mut run in results.split_off(first) {
                match truth(&run, guard) {
                    Some(false) => results.push(run),
                    Some(true) => self.fire(run, child, choices, results),
                    None => {
                        results.push(run.clone());
                        self.assume(&mut run, guard);
                        self.fire(run, child, choices, results);
                    }
                }
            }
        }
    }

    /// A transition's own effects.
    pub fn apply(&self, run: &mut Run, id: Id, choices: &Choices) {
        run.fired.push(id);
        for &Effect { var, op } in self.system.effects(id) {
            let (variable, before) = (self.system.variable(var), run.values[var as usize]);
            let add = |amount: i64| {
                before
                    .saturating_add(amount)
                    .clamp(variable.values.lo, variable.values.hi)
            };
            run.values[var as usize] = match op {
                Op::Move(from, to) if from.contains(before) => to,
                Op::Move(..) => continue,
                Op::Add(amount) => add(amount),
                Op::AddAmount => add(choices.amount),
                Op::TakeAmount => add(-choices.amount),
                Op::Copy(source) => run.values[source as usize],
                Op::Choose(_) => choices
                    .values
                    .iter()
                    .find(|it| it.0 == var)
                    .map_or(before, |it| it.1),
            };
            if matches!(variable.kind, Kind::Timer(_)) && run.values[var as usize] == RUNNING {
                run.started.push(var);
            }
        }
    }

    /// Each way in which the runs can settle. `pay` is charged for each pass, and stops it all by refusing.
    pub fn settle(&self, runs: Vec<Run>, pay: &mut impl FnMut(usize) -> bool) -> Option<Vec<Run>> {
        let begin = |run: Run| Pending {
            next_rule: 0,
            moved: None,
            run,
        };
        let mut pending: Vec<Pending> = runs.into_iter().map(begin).collect();
        let (mut settled, mut seen, mut passes) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(at) = pending.pop() {
            if !pay(self.rules.len()) {
                return None;
            }
            let Some(Pending { mut run, moved, .. }) = self.finish_pass(at, &mut pending) else {
                continue;
            };
            passes += 1;
            let is_wary = passes > PASSES_BEFORE_SUSPICION || !run.assumed.is_empty();
            if moved.is_none() {
                self.transients
                    .iter()
                    .for_each(|&var| run.values[var as usize] = 0);
                settled.push(run);
            } else if is_wary && !seen.insert(history(&run)) {
                run.circles = true;
                settled.push(run);
            } else {
                pending.push(begin(run));
            }
        }
        Some(settled)
    }

    /// Goes on to the end of the pass, and leaves other ways that it can go in `pending`.
    fn finish_pass(&self, mut at: Pending, pending: &mut Vec<Pending>) -> Option<Pending> {
        let rules = self.rules.as_slice();
        while at.next_rule < rules.len() {
            let (rule, unit) = rules[at.next_rule];
            at.next_rule += 1;
            let guard = self.system.guard(rule);
            // Nearly every rule fails at its first test, which is of its unit.
            let state = at.run.values.as_slice()[unit as usize];
            if matches!(guard, [Node::Test(first), ..] if first.var == unit && !first.passes(state))
                || at.moved == Some(unit)
            {
                continue;
            }
            let truth = self.truth(&at.run.values, guard);
            if truth == Some(false) {
                continue;
            }
            if truth.is_none() {
                pending.push(Pending {
                    run: at.run.clone(),
                    ..at
                });
                self.assume(&mut at.run, guard);
            }
            at.moved = Some(unit);
            if self.system.children.of(rule).is_empty() {
                self.apply(&mut at.run, rule, &Choices::default());
            } else {
                let mut results = Vec::new();
                self.fire(
                    std::mem::take(&mut at.run),
                    rule,
                    &Choices::default(),
                    &mut results,
                );
                at.run = results.pop()?;
                pending.extend(results.into_iter().map(|run| Pending { run, ..at }));
            }
        }
        Some(at)
    }
}

/// All of a run that its user can tell apart: its values, and which transitions have fired at all.
fn history(run: &Run) -> (Vec<i64>, Vec<Id>) {
    let mut fired = run.fired.clone();
    fired.sort_unstable();
    fired.dedup();
    (run.values.clone(), fired)
}
