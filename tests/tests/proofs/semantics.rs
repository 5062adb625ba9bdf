//! The prover's statement of the rules of play, side by side with the engine on random packs.

use std::collections::HashMap;

use fastrand::Rng;
use oqf::Period;
use oqf::engine::Stamp;
use oqf::playthrough::Line;
use oqf_build::prove::semantics::interpret::{Choices, Interpreter, Run};
use oqf_build::prove::semantics::{Id, Kind, Model, Op, Sending, Trigger, Var, WORLD, calendar, lower};

use crate::arbitrary::{Dice, Sample};
use crate::exhaustive::{Game, Oracle};
use crate::seeds::{Context, compiled, seeds};

const GAMES: usize = 4;
const TURNS: usize = 40;
const HOUR: i64 = 3_600_000;

/// One game, as the model and the engine each have it.
struct Twins<'a> {
    model: &'a Model<'a>,
    rules: &'a Interpreter<'a>,
    oracle: &'a Oracle<'a>,
    values: Vec<i64>,
    /// When each of the model's timers was last started.
    started: HashMap<Var, Stamp>,
    now: Stamp,
    game: Game,
}

impl Twins<'_> {
    fn allows(&self, run: &Run, id: Id) -> bool {
        self.rules.truth(&run.values, self.model.system.guard(id)).unwrap()
    }

    fn fire(&self, run: Run, id: Id, choices: &Choices) -> Run {
        let mut results = Vec::new();
        self.rules.fire(run, id, choices, &mut results);
        assert_eq!(results.len(), 1, "a whole pack leaves nothing open");
        results.remove(0)
    }

    /// What the game chooses for an input, and the line that says so.
    fn choose(&self, rng: &mut Rng, id: Id) -> (Choices, Line) {
        let (system, sending) = (&self.model.system, self.model.sendings[&id]);
        let own = [id].into_iter().chain(system.children.of(id).iter().copied());
        let mut choices = Choices { amount: rng.i64(1..=3), values: Vec::new() };
        let mut supplied = None;
        for effect in own.flat_map(|it| system.effects(it)) {
            let (variable, value) = (system.variable(effect.var), self.values[effect.var as usize]);
            match effect.op {
                Op::Choose(range) => choices.values.push((effect.var, rng.i64(range.lo..=range.hi))),
                Op::AddAmount if variable.kind == Kind::Allowance => {
                    choices.amount = choices.amount.min(variable.values.hi - value).max(1);
                }
                Op::AddAmount | Op::TakeAmount if sending == Sending::Supply(effect.var) && supplied.is_none() => {
                    supplied = Some((effect.var, if effect.op == Op::AddAmount { 1 } else { -1 }));
                }
                _ => {}
            }
        }
        let supplied = supplied.map(|(var, sign)| (var, self.values[var as usize] + sign * choices.amount));
        let values = Vec::from_iter(choices.values.iter().copied().chain(supplied));
        let count = if self.model.is_one_input(id) { choices.amount as u32 } else { 1 };
        let line = self.model.line(id, count, &values);
        (choices, line)
    }

    /// The model's state just after an input, unless the game cannot send it now.
    fn send(&self, rng: &mut Rng, id: Id) -> Option<(Run, Line)> {
        let (run, (choices, line)) = (Run::from(self.values.clone()), self.choose(rng, id));
        let (is_allowed, engine) = (self.allows(&run, id), &self.game.engine);
        let is_kept = self.oracle.referee.admits(engine, &mut self.game.spent.clone(), &line);
        let transition = self.model.system.transition(id);
        // A `var` line that changes nothing is no input that a promise speaks of.
        let is_same = |&(var, value): &(Var, i64)| self.values[var as usize] == value;
        if self.model.sendings[&id] == Sending::Vars && choices.values.iter().all(is_same) {
            return None;
        }
        if transition.owner == WORLD {
            assert_eq!(is_allowed, is_kept, "whether the game may send `{line}`");
        } else if is_allowed {
            assert!(is_kept, "the game may not send `{line}`");
        }
        is_allowed.then(|| (self.fire(run, id, &choices), line))
    }

    fn pass_time(&mut self, rng: &mut Rng) -> (Run, Line) {
        let span = HOUR * rng.choice([0, 1, 6, 11, 12, 24, 24, 50, 170]).unwrap();
        let (system, is_played) = (&self.model.system, rng.u8(..4) > 0);
        self.now.at += span;
        self.now.played += if is_played { span } else { 0 };
        let mut run = Run::from(self.values.clone());
        let ticks = system.ids().filter(|&id| system.transition(id).trigger == Trigger::Tick);
        while let Some((tick, at)) = ticks.clone().find_map(|id| Some((id, self.came_due(&run, id)?))) {
            run = self.fire(run, tick, &Choices::default());
            self.started.extend(run.started.drain(..).map(|timer| (timer, Stamp { at, ..self.now })));
        }
        for var in system.vars() {
            if let Kind::Clock(field) = system.variable(var).kind {
                run.values[var as usize] = calendar::field_at(field, self.now.at);
            }
        }
        let line = if is_played { Line::Wait(span) } else { Line::Clock(self.now.at) };
        (self.fire(run, self.model.time, &Choices::default()), line)
    }

    fn came_due(&self, run: &Run, tick: Id) -> Option<i64> {
        let var = self.model.system.effects(tick)[0].var;
        let Kind::Timer(timer) = self.model.system.variable(var).kind else {
            panic!("a tick writes its timer first");
        };
        let start = self.allows(run, tick).then(|| self.started[&var])?;
        let (due, now) = match timer.period {
            Period::Fixed(span) if timer.on_play_clock => (start.played + span, self.now.played),
            Period::Fixed(span) => (start.at + span, self.now.at),
            period => (calendar::period_end(period, start.at), self.now.at),
        };
        (due <= now).then_some(due)
    }

    /// Settles both after an input, and compares them. Returns false if neither settles.
    fn settle(&mut self, run: Run, line: &Line) -> bool {
        let mut passes = 0..2000;
        let settled = self.rules.settle(vec![run], &mut |_| passes.next().is_some());
        let settled = settled.map(|mut runs| runs.remove(0)).filter(|run| !run.circles);
        let played = self.oracle.play(&mut self.game, line).expect("the game may send it");
        assert_eq!(settled.is_some(), played.is_ok(), "whether `{line}` settles");
        let Some(run) = settled else {
            return false;
        };
        self.started.extend(run.started.iter().map(|&timer| (timer, self.now)));
        self.values = run.values;
        for var in self.model.system.vars().filter(|&it| self.model.system.variable(it).kind != Kind::Allowance) {
            let read = self.model.read(&self.oracle.t, &self.game.engine, var);
            assert_eq!(Some(self.values[var as usize]), read, "{:?} in the model and the engine", self.model.meaning(var));
        }
        true
    }
}

/// Returns how many inputs changed the model's state.
fn play_side_by_side(seed: u64, sample: &Sample) -> usize {
    let Some(compilation) = compiled(sample) else {
        return 0;
    };
    let pack = oqf_read::lower::pack(&compilation.pack, &compilation.config, &mut Vec::new());
    let model = &lower(&pack, &compilation.config.game, &[]);
    let (system, oracle) = (&model.system, &Oracle::new(sample, &compilation.table));
    let rules = &Interpreter::new(system, &model.scalars);
    let is_sent = |&id: &Id| model.sendings.get(&id).is_some_and(|it| *it != Sending::Look);
    let (inputs, mut rng, mut changes) = (Vec::from_iter(system.ids().filter(is_sent)), Rng::with_seed(seed), 0);
    for _ in 0..GAMES {
        let mut context = Context::of(seed, sample);
        let values = system.variables.iter().map(|it| it.initial).collect();
        let (started, now, game) = (HashMap::new(), Stamp::default(), oracle.new_game());
        let mut twins = Twins { model, rules, oracle, values, started, now, game };
        for _ in 0..TURNS {
            let sent = match *rng.choice(&inputs).unwrap() {
                id if id == model.time => Some(twins.pass_time(&mut rng)),
                id => twins.send(&mut rng, id),
            };
            let Some((run, line)) = sent else { continue };
            context.0 += &format!("> {line}\n");
            let before = twins.values.clone();
            if !twins.settle(run, &line) {
                break;
            }
            changes += usize::from(twins.values != before);
        }
    }
    changes
}

#[test]
fn the_model_and_the_engine_agree_after_every_input() {
    for roll in [Dice::roll, Dice::roll_world] {
        let changes: usize = seeds(300).map(|seed| play_side_by_side(seed, &roll(seed))).sum();
        assert!(changes > 10 * seeds(300).count(), "only {changes} inputs did anything");
    }
}
