//! One condition, precompiled and with its data in place, in four evaluators.

use std::hint::black_box;

use datalogic_rs::{Engine as Datalogic, ParsedData, bumpalo::Bump};
use fastrand::Rng;
use mlua::{Function, Lua};
use oqf::engine::{Engine, REACHED, State};
use oqf::table::{SymbolKind, Table};
use oqf::{StepState, Value};
use serde_json::json;

use crate::Result;
use crate::report::{self, time};
use crate::timing::{geometric_mean, per_call};
use crate::workshop::{Workshop, write};

const WORLDS: usize = 256;
const WEATHER: [&str; 4] = ["sun", "rain", "storm", "fog"];

/// The state as a game would hold it by hand.
struct World {
    a: StepState,
    b: StepState,
    count: u32,
    met: bool,
    alarm: bool,
    won: bool,
    gold: f64,
    weather: usize,
}

/// Times a hand-written condition, which is inlined into the loop.
type ByHand = fn(&[World]) -> Timed;

/// Each condition in infix, in Lua and in Rust. Its JSON Logic comes from `oqf convert`.
const CONDITIONS: [(&str, &str, ByHand); 8] = {
    use StepState::{Done, Failed};
    [
        ("step.a", "step.a == 'done'", |all| {
            timed(all, |w| w.a == Done)
        }),
        ("flag.met", "flag.met == true", |all| timed(all, |w| w.met)),
        ("var.gold >= 100", "var.gold >= 100", |all| {
            timed(all, |w| w.gold >= 100.0)
        }),
        (
            "step.a and step.b",
            "step.a == 'done' and step.b == 'done'",
            |all| timed(all, |w| w.a == Done && w.b == Done),
        ),
        (
            "count.a >= 3 and step.b != \"failed\"",
            "count.a >= 3 and step.b ~= 'failed'",
            |all| timed(all, |w| w.count >= 3 && w.b != Failed),
        ),
        (
            "(step.a or step.b) and not flag.alarm",
            "(step.a == 'done' or step.b == 'done') and not (flag.alarm == true)",
            |all| timed(all, |w| (w.a == Done || w.b == Done) && !w.alarm),
        ),
        (
            "var.weather in [\"rain\", \"storm\"] and flag.met",
            "(var.weather == 'rain' or var.weather == 'storm') and flag.met == true",
            |all| timed(all, |w| matches!(w.weather, 1 | 2) && w.met),
        ),
        (
            "outcome.siege.won and step.a and (flag.met or var.gold > 150)",
            "outcome.siege.won == true and step.a == 'done' and (flag.met == true or var.gold > 150)",
            |all| timed(all, |w| w.won && w.a == Done && (w.met || w.gold > 150.0)),
        ),
    ]
};

struct Timed {
    seconds: f64,
    verdicts: Vec<bool>,
}

fn timed<W>(worlds: &[W], mut holds: impl FnMut(&W) -> bool) -> Timed {
    let mut verdicts = vec![false; worlds.len()];
    let seconds = per_call(|| pass(worlds, &mut verdicts, &mut holds)) / worlds.len() as f64;
    Timed { seconds, verdicts }
}

/// The one place that calls `holds`, so that the harness adds no call of its own.
#[inline(never)]
fn pass<W>(worlds: &[W], verdicts: &mut [bool], holds: &mut impl FnMut(&W) -> bool) {
    for (world, verdict) in worlds.iter().zip(verdicts) {
        *verdict = black_box(holds(black_box(world)));
    }
}

pub fn run(workshop: &Workshop) -> Result {
    let times = measure(workshop)?;
    report::header(&["Condition", "oqf", "datalogic-rs", "LuaJIT", "Rust by hand"]);
    for ((infix, ..), times) in CONDITIONS.iter().zip(&times) {
        report::row(&format!("`{infix}`"), times.map(time));
    }
    let means @ [ours, datalogic, lua, _] = means(&times);
    report::row("Geometric mean", means.map(time));
    report::at_least("The faster peer over oqf", datalogic.min(lua) / ours, 10.0);
    Ok(())
}

/// The mean time of a condition in datalogic-rs.
pub fn datalogic(workshop: &Workshop) -> Result<f64> {
    Ok(means(&measure(workshop)?)[1])
}

fn means(times: &[[f64; 4]]) -> [f64; 4] {
    std::array::from_fn(|column| geometric_mean(times.iter().map(|row| row[column])))
}

fn measure(workshop: &Workshop) -> Result<Vec<[f64; 4]>> {
    let folder = workshop.scratch.join("conditions");
    write(folder.join("quests/pack.oqf"), source())?;
    let table = workshop.load(&folder)?.table();
    let json = workshop.oqf(&folder, "convert quests/pack.oqf --to json")?;
    let document: serde_json::Value = serde_json::from_str(&json)?;
    let mut random = Rng::with_seed(3);
    let worlds = Vec::from_iter((0..WORLDS).map(|_| World::random(&mut random)));
    let states = Vec::from_iter(worlds.iter().map(|world| world.state(table)));

    let mut times = Vec::new();
    for (step, (infix, lua, by_hand)) in (2..).zip(CONDITIONS) {
        let entry = table
            .steps
            .unlock
            .link(step)
            .ok_or("the step has an unlock")?;
        let (entry, base) = black_box((entry, table.quests.steps.start(0)));
        let logic = &document["quests"][0]["steps"][step as usize]["unlock"];
        let results = [
            timed(&states, move |state| state.holds(table, entry, base)),
            in_datalogic(&logic.to_string(), &worlds)?,
            in_lua(lua, &worlds)?,
            by_hand(&worlds),
        ];
        if results.iter().any(|it| it.verdicts != results[0].verdicts) {
            return Err(format!("the evaluators disagree on `{infix}`").into());
        }
        times.push(results.map(|it| it.seconds));
    }
    Ok(times)
}

/// A quest whose steps are `a`, `b`, and one that each condition unlocks.
fn source() -> String {
    let mut text = String::from(
        "quest probe\n\
         a  start step  complete: kill rat 5\n\
         b  start step  complete: kill bat  fail: event bell\n",
    );
    for (number, (infix, ..)) in CONDITIONS.iter().enumerate() {
        text +=
            &format!("c{number}  unlock: {infix}  complete: reach p{number}  outcome: o{number}\n");
    }
    text + "quest siege\nhold  start step  complete: kill ram  outcome: won\n"
}

fn in_datalogic(rule: &str, worlds: &[World]) -> Result<Timed> {
    let (engine, mut arena) = (Datalogic::new(), Bump::new());
    let logic = engine.compile(rule)?;
    let data = worlds
        .iter()
        .map(|world| ParsedData::from_json(&world.json().to_string()));
    let data = data.collect::<std::result::Result<Vec<_>, _>>()?;
    Ok(timed(&data, |data| {
        let holds = engine
            .evaluate(&logic, data, &arena)
            .is_ok_and(|it| it.as_bool() == Some(true));
        arena.reset();
        holds
    }))
}

/// Each world is a closure over its tables, so that a call passes nothing.
fn in_lua(condition: &str, worlds: &[World]) -> Result<Timed> {
    let lua = Lua::new();
    let bind: Function = lua
        .load(format!(
            "return function(a, b, n, met, alarm, won, gold, weather)
                local step, count, flag = {{a = a, b = b}}, {{a = n}}, {{met = met, alarm = alarm}}
                local outcome, var = {{siege = {{won = won}}}}, {{gold = gold, weather = weather}}
                return function() return {condition} end
            end"
        ))
        .eval()?;
    let closures = worlds.iter().map(|w| {
        let (a, b, weather) = (w.a.as_str(), w.b.as_str(), WEATHER[w.weather]);
        bind.call::<Function>((a, b, w.count, w.met, w.alarm, w.won, w.gold, weather))
    });
    let closures = closures.collect::<mlua::Result<Vec<_>>>()?;
    Ok(timed(&closures, |closure| {
        closure.call(()).unwrap_or(false)
    }))
}

impl World {
    fn random(random: &mut Rng) -> Self {
        use StepState::*;
        let mut state = || [Locked, Active, Failed, Done, Done, Done][random.usize(..6)];
        Self {
            a: state(),
            b: state(),
            count: random.u32(..6),
            met: random.bool(),
            alarm: random.bool(),
            won: random.bool(),
            gold: random.u8(..200).into(),
            weather: random.usize(..WEATHER.len()),
        }
    }

    fn json(&self) -> serde_json::Value {
        json!({
            "step": {"a": self.a.as_str(), "b": self.b.as_str()},
            "count": {"a": self.count},
            "flag": {"met": self.met, "alarm": self.alarm},
            "outcome": {"siege": {"won": self.won}},
            "var": {"gold": self.gold, "weather": WEATHER[self.weather]},
        })
    }

    /// Written directly, since play would settle most of these states into others.
    fn state(&self, t: &Table<'_>) -> State {
        let mut engine = Engine::new(t);
        for (kind, name, value) in [
            (SymbolKind::Flag, "met", Value::from(self.met)),
            (SymbolKind::Flag, "alarm", self.alarm.into()),
            (SymbolKind::Var, "gold", self.gold.into()),
            (SymbolKind::Var, "weather", WEATHER[self.weather].into()),
        ] {
            let cell = t.find_symbol(kind, name).expect("a condition reads it");
            engine.set_value(t, cell, &value);
        }
        let mut state = engine.state;
        state.marks[..2].copy_from_slice(&[1 << self.a as u8, 1 << self.b as u8]);
        state.counts[0] = self.count;
        if self.won {
            state.marks[t.outcome_mark(t.outcomes.len() - 1) as usize] = REACHED;
        }
        state
    }
}
