//! Playing toward a goal by backward chaining.
//!
//! The planner asks which transition would make the goal hold, what that one's guard lacks, and so on
//! back to an input that can be sent now. It sends that, and asks again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Move, Stage};
use crate::ir::Variable as Path;
use crate::refute::relaxation::{NEVER, Relaxation, ending_of};
use crate::semantics::*;
use crate::settings::Tuning;
use crate::work::Cancel;

/// It gives up after this many moves in a row that get no further.
const PATIENCE: usize = 200;
/// A goal that takes more moves than this is not worth showing.
const MOST_MOVES: usize = 400_000;
const MOST_BACKJUMPS: usize = 8;

#[derive(Clone, Copy)]
pub enum Aim<'a> {
    Holds(&'a Guard),
    /// That it comes about once more.
    Event(Event),
    /// Likewise, with these game variables left as they are.
    Blind(Event, &'a [Var]),
}

enum Next {
    Play(Move),
    /// The goal is too far to see the way: this comes first.
    Via(Test),
}

/// The depth that a play must be taken back from, to try again. It is 0 if that would not help.
type Blocked = usize;

pub struct Planner<'p, 's> {
    pub stage: &'p mut Stage<'s>,
    pub relaxation: &'p Relaxation,
    pub tuning: &'p Tuning,
    pub cancel: &'p Cancel,
    /// Transitions that it is not to count on.
    pub abandoned: FxHashSet<Id>,
    /// It takes no play back to less than this depth.
    pub floor: usize,
    system: &'s Indexed,
    /// The transitions that this look back has been through.
    tried: FxHashSet<Id>,
    /// The tests that are being worked toward, and those that could not be.
    taboo: FxHashSet<Test>,
    sent: FxHashSet<Id>,
    /// For a test of a counter: the writers that may still help, the best last.
    totals: FxHashMap<Test, Vec<Id>>,
    /// The inputs that it may send, if not all.
    pub may_send: Option<fn(Sending<'_>) -> bool>,
    untouchable: Vec<Var>,
    /// The highest value of each number that it has worked to raise.
    records: FxHashMap<Var, i64>,
    patience: usize,
}

impl<'p, 's> Planner<'p, 's> {
    pub fn new(
        stage: &'p mut Stage<'s>,
        relaxation: &'p Relaxation,
        tuning: &'p Tuning,
        cancel: &'p Cancel,
    ) -> Self {
        Self {
            system: &stage.model.system,
            floor: stage.depth(),
            stage,
            relaxation,
            tuning,
            cancel,
            abandoned: FxHashSet::default(),
            tried: FxHashSet::default(),
            taboo: FxHashSet::default(),
            sent: FxHashSet::default(),
            totals: FxHashMap::default(),
            may_send: None,
            untouchable: Vec::new(),
            records: FxHashMap::default(),
            patience: 0,
        }
    }

    /// Plays until the aim is met. Where an earlier move is in the way, it takes the play back to
    /// before that, but to no less than `least` moves. If it fails, it takes its own moves back.
    pub fn pursue(&mut self, aim: Aim<'_>, least: usize) -> bool {
        for _ in 0..MOST_BACKJUMPS {
            let start = self.stage.depth();
            let Err(blocked) = self.advance(aim) else {
                return true;
            };
            if blocked <= least.max(self.floor) || blocked > start {
                self.stage.back_to(start);
                break;
            }
            self.stage.back_to(blocked - 1);
        }
        false
    }

    fn advance(&mut self, aim: Aim<'_>) -> Result<(), Blocked> {
        if matches!(aim, Aim::Holds(guard) if self.stage.holds(guard)) {
            return Ok(());
        }
        let (mut via, mut failed, mut blocked) = (Vec::<Test>::new(), Vec::new(), 0);
        self.untouchable = if let Aim::Blind(_, vars) = aim {
            vars.to_vec()
        } else {
            Vec::new()
        };
        self.taboo.clear();
        self.records.clear();
        self.sent.clear();
        self.totals.clear();
        self.patience = PATIENCE;
        for _ in 0..MOST_MOVES {
            self.tried.clear();
            let next = match (via.last(), aim) {
                (Some(&test), _) => self.toward_test(test, &[Node::Test(test)], 0),
                (None, Aim::Holds(guard)) => self.toward_guard(guard, guard, 0),
                (None, Aim::Event(event) | Aim::Blind(event, _)) => {
                    self.toward_any(self.stage.model.causes(event).iter().copied(), None, 0)
                }
            };
            let next = match next {
                Ok(Next::Play(next)) => next,
                Ok(Next::Via(test)) => {
                    self.taboo.insert(test);
                    via.push(test);
                    continue;
                }
                Err(at) => {
                    blocked = blocked.max(at);
                    failed.push(via.pop().ok_or(blocked)?);
                    continue;
                }
            };
            let is_new = matches!(next, Move::Send { input, .. } if self.sent.insert(input));
            self.patience = if is_new {
                PATIENCE
            } else {
                self.patience.checked_sub(1).ok_or(0_usize)?
            };
            if self.cancel.is_cancelled() || !self.stage.play(&next) {
                return Err(0);
            }
            let is_met = match aim {
                Aim::Holds(guard) => self.stage.holds(guard),
                Aim::Event(event) | Aim::Blind(event, _) => self.stage.events.contains(&event),
            };
            if is_met {
                return Ok(());
            }
            while let Some(&test) = via
                .last()
                .filter(|&&test| self.stage.passes(test) || self.has_just_ended(test))
            {
                failed.push(test);
                via.pop();
            }
            failed
                .drain(..)
                .for_each(|test| _ = self.taboo.remove(&test));
            blocked = 0;
        }
        Err(0)
    }

    /// A quest that starts afresh may have been through a test without stopping there.
    fn has_just_ended(&self, test: Test) -> bool {
        let owner = self.system.variable(test.var).owner;
        owner != WORLD && self.stage.changed(self.stage.model.status(owner)) == self.stage.depth()
    }

    fn blocker(&self, test: Test) -> Option<Blocked> {
        let changed = self.stage.changed(test.var);
        (changed > 0 && self.system.is_dead(test, self.stage.value(test.var))).then_some(changed)
    }

    /// What is hardest to bring about, or likeliest to stay, comes first. What the game can set at will comes last.
    fn urgency(&self, part: &Guard) -> (u8, bool) {
        let of_var = |var: Var| match self.system.variable(var).kind {
            Kind::Step { .. }
            | Kind::State
            | Kind::Allowance
            | Kind::Outside { .. }
            | Kind::Plenty => 0,
            Kind::Scalar | Kind::NumberParam => match self
                .system
                .writers
                .of(var)
                .last()
                .map(|&it| self.system.op(it))
            {
                Some(Op::Choose(_)) => 5,
                _ => 0,
            },
            Kind::Counter if self.system.is_plentiful(var) => 5,
            Kind::Counter | Kind::Transient => 0,
            Kind::Whole => {
                1 + u8::from(matches!(
                    self.stage.model.meaning(var),
                    Meaning::Path(Path::Streak(_))
                ))
            }
            Kind::Timer(_) => 3,
            Kind::Clock(_) => 4,
        };
        let mut least = u8::MAX;
        guard::each_var(part, |var| least = least.min(of_var(var)));
        (least, part.len() > 1)
    }

    /// The part of a guard to see to first. `None` if it holds.
    fn most_urgent<'g>(&self, guard: &'g Guard) -> Result<Option<&'g Guard>, Blocked> {
        let (mut first, mut dead): (Option<&Guard>, Option<Blocked>) = (None, None);
        for part in guard::parts(guard).filter(|part| !self.stage.holds(part)) {
            if let [Node::Test(test)] = *part
                && let Some(at) = self.blocker(test)
            {
                dead = Some(dead.map_or(at, |other| other.min(at)));
            }
            let is_first_sure = |first: &Guard| matches!(first, [Node::Test(it)] if matches!(self.system.variable(it.var).kind, Kind::Step { .. } | Kind::State));
            if first.is_none_or(|first| {
                !is_first_sure(first) && self.urgency(part) < self.urgency(first)
            }) {
                first = Some(part);
            }
        }
        dead.map_or(Ok(first), Err)
    }

    /// The guard does not hold. `whole` is the one that it is a part of.
    fn toward_guard(
        &mut self,
        guard: &Guard,
        whole: &Guard,
        depth: usize,
    ) -> Result<Next, Blocked> {
        let first = self.most_urgent(guard)?.ok_or(0_usize)?;
        self.toward_part(first, whole, depth)
    }

    fn toward_part(&mut self, part: &Guard, whole: &Guard, depth: usize) -> Result<Next, Blocked> {
        match *part {
            [Node::Test(test)] => self.toward_test(test, whole, depth),
            [Node::Pair(pair)] => self.toward_pair(pair, depth),
            _ => {
                if matches!(part[0], Node::AtLeast { need, parts, .. } if need == parts) {
                    return self.toward_guard(&part[1..], whole, depth);
                }
                let mut options =
                    Vec::from_iter(guard::parts(&part[1..]).filter(|it| !self.stage.holds(it)));
                options.sort_by_cached_key(|option| self.distance(option));
                let mut blocked = 0;
                for option in options {
                    // Values are picked to suit this option, and what the whole guard requires.
                    let context = Vec::from_iter(
                        guard::required(whole)
                            .map(Node::Test)
                            .chain(option.iter().copied()),
                    );
                    match self.toward_guard(option, &context, depth) {
                        Err(at) => blocked = blocked.max(at),
                        next => return next,
                    }
                }
                Err(blocked)
            }
        }
    }

    /// How many of a guard's tests fail, and when the relaxation came to the last of them.
    fn distance(&self, guard: &Guard) -> (usize, u32) {
        let failing = guard::tests(guard).filter(|&test| !self.stage.passes(test));
        failing.fold((0, 0), |sum, test| {
            (
                sum.0 + 1,
                sum.1.max(self.relaxation.test_rank(self.system, test)),
            )
        })
    }

    fn toward_test(&mut self, test: Test, whole: &Guard, depth: usize) -> Result<Next, Blocked> {
        let (variable, value) = (self.system.variable(test.var), self.stage.value(test.var));
        if let Kind::Clock(_) = variable.kind {
            return self.wait_for(test, whole).ok_or(0);
        }
        if depth > 0 && self.taboo.contains(&test) || self.untouchable.contains(&test.var) {
            return Err(0);
        }
        if depth > self.tuning.horizon && matches!(variable.kind, Kind::Step { .. } | Kind::State) {
            return Ok(Next::Via(test));
        }
        if matches!(variable.kind, Kind::Whole | Kind::Counter)
            && test.edges().any(|edge| edge > value)
            && value
                > self
                    .records
                    .get(&test.var)
                    .copied()
                    .unwrap_or(variable.initial)
        {
            self.records.insert(test.var, value);
            self.patience = PATIENCE;
        }
        let system = self.system;
        let helps = |write: &&Write| match system.op(**write) {
            op @ (Op::Add(_) | Op::AddAmount | Op::TakeAmount) => op
                .image(Range::only(value))
                .is_some_and(|it| test.meets(it)),
            op => op.can_enter(test, variable.values),
        };
        let achievers = system
            .writers
            .of(test.var)
            .iter()
            .filter(helps)
            .map(|write| write.by);
        if variable.kind == Kind::Counter {
            return self.toward_total(achievers, test, whole, depth + 1);
        }
        self.toward_any(achievers, Some((test, whole)), depth + 1)
    }

    /// A counter can have thousands of writers, each good for a little. The game's own come first, and then
    /// each quest's richest. Those that are used up are passed over from then on.
    fn toward_total(
        &mut self,
        ids: impl Iterator<Item = Id>,
        test: Test,
        whole: &Guard,
        depth: usize,
    ) -> Result<Next, Blocked> {
        let (system, relaxation) = (self.system, self.relaxation);
        let worth = |id: Id| {
            system
                .effects(id)
                .iter()
                .find(|it| it.var == test.var)
                .map_or(0, |it| if let Op::Add(by) = it.op { by.abs() } else { 0 })
        };
        let order = |&id: &Id| {
            (
                system.transition(id).owner != WORLD,
                relaxation.visits[id as usize],
                ending_of(system, id).map(|_| -worth(id)),
                relaxation.rank(id),
            )
        };
        self.totals.entry(test).or_insert_with(|| {
            let mut ids = Vec::from_iter(ids.filter(|&id| relaxation.can_fire(id)));
            ids.sort_by_cached_key(|id| std::cmp::Reverse(order(id)));
            ids
        });
        for at in (0..self.totals[&test].len()).rev() {
            let Some(&id) = self.totals[&test].get(at) else {
                continue;
            };
            match self.toward_transition(id, Some((test, whole)), depth) {
                Err(0) => {}
                Err(_) => {
                    _ = self
                        .totals
                        .get_mut(&test)
                        .filter(|ids| ids.get(at) == Some(&id))
                        .map(|ids| ids.remove(at))
                }
                next => return next,
            }
        }
        Err(0)
    }

    /// `want` is the test that the transition is to make pass, with its guard.
    fn toward_any(
        &mut self,
        ids: impl Iterator<Item = Id> + Clone,
        want: Option<(Test, &Guard)>,
        depth: usize,
    ) -> Result<Next, Blocked> {
        let mut ids = ids.filter(|&id| self.relaxation.rank(id) != NEVER);
        let (Some(first), second) = (ids.next(), ids.next()) else {
            return Err(0);
        };
        let Some(second) = second else {
            return self.toward_transition(first, want, depth);
        };
        let mut ids = Vec::from_iter([first, second].into_iter().chain(ids));
        let lacks = |id| {
            guard::parts(self.system.guard(id))
                .filter(|it| !self.stage.holds(it))
                .count()
        };
        let is_reaction = |id| self.system.transition(id).trigger == Trigger::Reaction;
        ids.sort_by_cached_key(|&id| {
            (
                if is_reaction(id) { lacks(id) } else { 0 },
                self.relaxation.rank(id),
            )
        });
        let mut blocked = 0;
        for id in ids {
            match self.toward_transition(id, want, depth) {
                Err(at) => blocked = blocked.max(at),
                next => return next,
            }
        }
        Err(blocked)
    }

    fn toward_transition(
        &mut self,
        id: Id,
        want: Option<(Test, &Guard)>,
        depth: usize,
    ) -> Result<Next, Blocked> {
        let (system, guard) = (self.system, self.system.guard(id));
        if !self.abandoned.is_empty() && self.abandoned.contains(&id) {
            return Err(0);
        }
        let sending = || {
            self.stage
                .model
                .sendings
                .get(&id)
                .copied()
                .or((system.transition(id).trigger == Trigger::Tick).then_some(Sending::Time))
        };
        if self
            .may_send
            .is_some_and(|may_send| sending().is_some_and(|it| !may_send(it)))
        {
            return Err(0);
        }
        if !guard.is_empty() && !self.tried.insert(id) {
            return Err(0);
        }
        let copied = system
            .effects(id)
            .iter()
            .find_map(|effect| match (effect.op, want) {
                (Op::Copy(var), Some((test, _))) if test.var == effect.var => {
                    Some(Test { var, ..test })
                }
                _ => None,
            });
        if let Some(source) = copied.filter(|&it| !self.stage.passes(it)) {
            return self.toward_test(source, &[Node::Test(source)], depth);
        }
        if let Some(first) = self.most_urgent(guard)? {
            return self.toward_part(first, guard, depth);
        }
        match system.transition(id).trigger {
            Trigger::Reaction => {
                self.toward_any(system.parents.of(id).iter().copied(), want, depth)
            }
            Trigger::Input => Ok(Next::Play(self.send(id, want))),
            Trigger::Tick => self.wait_out(system.effects(id)[0].var).ok_or(0),
            Trigger::Rule { .. } | Trigger::Time => Err(0),
        }
    }

    /// An input, with the amount or the values that do most for the test.
    fn send(&self, input: Id, want: Option<(Test, &Guard)>) -> Move {
        let (system, mut count, mut values) = (self.system, 1, Vec::new());
        let is_counted = self.stage.model.has_count(input);
        if let Some((test, whole)) = want {
            let (variable, value) = (system.variable(test.var), self.stage.value(test.var));
            let is_direct = |it: &Write| {
                system.op(*it).raises()
                    && (it.by == input || system.parents.of(it.by).first() == Some(&input))
            };
            let mut direct = system
                .writers
                .of(test.var)
                .iter()
                .filter(|it| is_counted && is_direct(it));
            if direct.any(|it| matches!(system.op(*it), Op::Add(1) | Op::AddAmount)) {
                let best =
                    guard::best_value(whole, test.var, Range::new(value + 1, variable.values.hi));
                let least = test.narrow(Range::from(value + 1)).map_or(best, |it| it.lo);
                let left = system
                    .effects(input)
                    .iter()
                    .map(|it| system.variable(it.var).values.hi - self.stage.value(it.var));
                let wanted = if test.passes(best) { best } else { least } - value;
                count = u32::try_from(left.fold(wanted, i64::min)).unwrap_or(1);
            }
            if self.stage.model.sendings[&input] == Sending::Supply(test.var) {
                let rises = system.effects(input)[0].op.raises();
                let range = if rises {
                    Range::new(value + 1, variable.values.hi)
                } else {
                    Range::new(variable.values.lo, value - 1)
                };
                let nearest = test
                    .narrow(range)
                    .map_or(value, |it| if rises { it.lo } else { it.hi });
                let best =
                    guard::best_value(&[whole, &[Node::Test(test)]].concat(), test.var, range);
                let supplies = system
                    .effects(input)
                    .iter()
                    .skip(1)
                    .filter(|it| it.op == Op::AddAmount);
                let most = supplies
                    .map(|it| value + system.variable(it.var).values.hi - self.stage.value(it.var))
                    .min();
                values.push((
                    test.var,
                    if rises && test.passes(best) {
                        best
                    } else {
                        nearest
                    }
                    .min(most.unwrap_or(i64::MAX)),
                ));
            }
            let mut choices = system.writers.of(test.var).iter().map(|&it| system.op(it));
            if let Some(Op::Choose(range)) = choices
                .find(|op| matches!(op, Op::Choose(_)))
                .filter(|_| !is_counted)
            {
                let guard = [whole, &[Node::Test(test)]].concat();
                let best =
                    Some(guard::best_value(&guard, test.var, range)).filter(|&it| test.passes(it));
                values.push((
                    test.var,
                    best.or(test.narrow(range).map(|it| it.lo))
                        .unwrap_or(range.lo),
                ));
            }
        }
        self.complete(input, count, values)
    }

    /// Gives a value to each variable that an input must set.
    pub fn complete(&self, input: Id, count: u32, mut values: Vec<(Var, i64)>) -> Move {
        if let (Sending::Supply(var), true) = (self.stage.model.sendings[&input], values.is_empty())
        {
            let by = if self.system.effects(input)[0].op.raises() {
                i64::from(count)
            } else {
                -i64::from(count)
            };
            return Move::Send {
                input,
                count: 1,
                values: vec![(var, self.stage.value(var) + by)],
            };
        }
        let count = if self.stage.model.has_count(input) {
            count
        } else {
            1
        };
        for &Effect { var, op } in self.system.effects(input) {
            if let (Op::Choose(range), false) = (op, values.iter().any(|it| it.0 == var)) {
                values.push((var, self.stage.value(var).clamp(range.lo, range.hi)));
            }
        }
        if self.stage.model.sendings[&input] == Sending::Vars {
            values.retain(|&(var, value)| self.stage.value(var) != value);
        }
        values.sort_unstable();
        match self.stage.model.sendings[&input] {
            Sending::Vars if values.is_empty() => Move::IDLE,
            _ => Move::Send {
                input,
                count,
                values,
            },
        }
    }

    /// Tries the values of a side that has few, or raises a side that is a number.
    fn toward_pair(&mut self, pair: Pair, depth: usize) -> Result<Next, Blocked> {
        for var in pair.sides {
            let (now, values) = (self.stage.value(var), self.system.variable(var).values);
            let lo = if self.system.variable(var).kind == Kind::Whole {
                now
            } else {
                values.lo
            };
            let meets = |&value: &i64| {
                self.stage.model.scalars.compare(&pair, |it| {
                    if it == var {
                        value
                    } else {
                        self.stage.value(it)
                    }
                })
            };
            if let Some(value) = (lo..=values.hi).take(PATIENCE).find(meets)
                && let next @ Ok(_) = self.toward_test(Test::is(var, value), &[], depth)
            {
                return next;
            }
        }
        Err(0)
    }

    fn wait_out(&self, timer: Var) -> Option<Next> {
        let is_played =
            matches!(self.system.variable(timer).kind, Kind::Timer(timer) if timer.on_play_clock);
        Some(Next::Play(
            self.wait(self.stage.time_left(timer)?, is_played),
        ))
    }

    /// Waits for the first instant at which the test passes, with the guard's other tests of the calendar.
    fn wait_for(&self, test: Test, whole: &Guard) -> Option<Next> {
        let with_field = |test: Test| match self.system.variable(test.var).kind {
            Kind::Clock(field) => Some((test, field)),
            _ => None,
        };
        let tests = Vec::from_iter(guard::required(whole).chain([test]).filter_map(with_field));
        let now = self.stage.engine().state.now.at;
        let mut then = now;
        for _ in 0..PATIENCE {
            match tests
                .iter()
                .find(|(test, field)| !test.passes(calendar::field_at(*field, then)))
            {
                Some(&(test, field)) => then = calendar::next_turn(test, field, then)?,
                None => return Some(Next::Play(self.wait(then - now, false))),
            }
        }
        None
    }

    /// The play clock stands still where that spares a deadline.
    fn wait(&self, span: i64, must_play: bool) -> Move {
        let engine = self.stage.engine();
        let is_safe = engine.next_due(&self.stage.t)[1]
            .is_none_or(|due| due > engine.state.now.played.saturating_add(span));
        Move::Wait {
            span,
            is_played: must_play || is_safe,
        }
    }

    /// Plays one act of a script, and says whether it could.
    pub fn act(&mut self, act: &Act, least: usize) -> bool {
        match *act {
            Act::Pursue(ref guard) => self.pursue(Aim::Holds(guard), least),
            Act::Send {
                input,
                ref choices,
                until,
            } => {
                let gap = until.map_or(choices.amount, |test| {
                    test.range.lo.saturating_sub(self.stage.value(test.var))
                });
                let count = u32::try_from(gap.max(1)).unwrap_or(u32::MAX);
                let next = self.complete(input, count, choices.values.clone());
                self.stage.play(&next)
            }
            Act::Wait { at, played } => {
                [(at - played, false), (played, true)]
                    .into_iter()
                    .all(|(span, must_play)| {
                        let next = if played == 0 {
                            self.wait(span, must_play)
                        } else {
                            Move::Wait {
                                span,
                                is_played: must_play,
                            }
                        };
                        span <= 0 || self.stage.play(&next)
                    })
            }
        }
    }
}
