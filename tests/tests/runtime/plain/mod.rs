//! The rules of play, read plainly: every pass visits everything, and every name is a string.
//!
//! It shares only the model of a quest file with the real runtime.

mod inputs;
mod moves;
mod reading;
mod time;
mod world;

use std::collections::{BTreeMap, BTreeSet};

use oqf_build::model::{Pack, Quest, Scalar};
use serde_json::{Value, json};

pub use time::{Clocks, Days};

#[derive(Clone, Default)]
pub struct StepRun {
    pub state: &'static str,
    pub count: u32,
    pub fail_count: u32,
    moved: Clocks,
    /// What the input under way added to `count`.
    fresh: u32,
}

#[derive(Default)]
pub struct QuestRun {
    pub status: &'static str,
    pub steps: Vec<StepRun>,
    pub runs: u32,
    granted: BTreeSet<String>,
    /// The steps whose `sets` are done.
    set: BTreeSet<usize>,
    params: BTreeMap<String, Value>,
    bound: Option<BTreeMap<String, Value>>,
    declined: bool,
    opened: Clocks,
    ended: Clocks,
    outcomes: BTreeMap<String, u32>,
    streak: u32,
}

pub struct Plain<'p> {
    pack: &'p Pack,
    quests: Vec<&'p Quest>,
    /// The counters that have ids.
    pub listed: Vec<String>,
    pub runs: Vec<QuestRun>,
    flags: BTreeMap<String, Value>,
    vars: BTreeMap<String, Value>,
    now: Clocks,
    days: Days,
    pub events: Vec<Value>,
    pub races_lost: usize,
}

pub struct NeverSettles;

fn number(number: f64) -> Value {
    if number.fract() == 0.0 {
        json!(number as i64)
    } else {
        json!(number)
    }
}

fn scalar(scalar: &Scalar) -> Value {
    match scalar {
        Scalar::Bool(value) => json!(value),
        Scalar::Number(value) => number(*value),
        Scalar::Text(value) => json!(value),
    }
}

impl<'p> Plain<'p> {
    pub fn new(pack: &'p Pack, days: Days) -> Self {
        let quests = Vec::from_iter(pack.quests());
        let mut plain = Self {
            runs: quests.iter().map(|_| QuestRun::default()).collect(),
            pack,
            quests,
            listed: Vec::new(),
            flags: BTreeMap::new(),
            vars: BTreeMap::new(),
            now: Clocks::default(),
            days,
            events: Vec::new(),
            races_lost: 0,
        };
        (0..plain.quests.len()).for_each(|quest| plain.fresh_run(quest));
        plain
    }

    fn fresh_run(&mut self, quest: usize) {
        let locked = StepRun {
            state: "locked",
            ..StepRun::default()
        };
        let run = &mut self.runs[quest];
        run.status = "unseen";
        run.steps = vec![locked; self.quests[quest].steps.len()];
        run.granted.clear();
        run.set.clear();
        run.params.clear();
    }

    fn quest(&self, id: &str) -> usize {
        self.quests
            .iter()
            .position(|quest| *quest.id == id)
            .unwrap()
    }

    fn step(&self, quest: usize, id: &str) -> usize {
        self.quests[quest]
            .steps
            .iter()
            .position(|step| *step.id == id)
            .unwrap()
    }

    fn send(&mut self, name: &str, payload: Value) {
        self.events
            .push(json!({ "name": name, "payload": payload }));
    }

    fn announce(&mut self, quest: usize, what: &str, payload: Value) {
        self.send(&format!("quest.{}.{what}", *self.quests[quest].id), payload);
    }
}
