//! What a game may send: the promises of its pack, and the limits that every proof keeps to.

use std::borrow::Cow;

use oqf::engine::{Engine, whole};
use oqf::playthrough::Line;
use oqf::table::{SymbolKind, Table, change, supplied, verb};
use oqf::{ObjectiveKind, RewardKind, Value};

/// Refuses the lines that no proof may count on.
pub struct Referee<'r> {
    t: Table<'r>,
    /// The `flags` list of the settings.
    listed_flags: Option<Vec<String>>,
    abandons: bool,
}

/// How much of each limit the game has used.
#[derive(Clone, Debug)]
pub struct Spent {
    /// By promise. One with no limit stays at 0.
    pub times: Vec<i64>,
    /// Likewise, by counter.
    pub supply: Vec<i64>,
}

/// Whether a condition of the whole pack holds.
pub fn holds(t: &Table<'_>, engine: &Engine, condition: u32) -> bool {
    if engine.indexed {
        return engine.state.holds(t, condition, 0);
    }
    // A new game has yet to fill in the time and the tallies.
    let mut engine = engine.clone();
    engine.index(t);
    engine.state.holds(t, condition, 0)
}

/// How many inputs a line is, and the line for one of them.
pub fn inputs_of(line: &Line) -> (u32, Cow<'_, Line>) {
    match line {
        Line::Happen { kind, subject, topic, count: count @ 2.. } if *kind != ObjectiveKind::Collect => {
            let (kind, subject, topic) = (*kind, subject.clone(), topic.clone());
            (*count, Cow::Owned(Line::Happen { kind, subject, topic, count: 1 }))
        }
        _ => (1, Cow::Borrowed(line)),
    }
}

impl<'r> Referee<'r> {
    pub fn new(t: Table<'r>, listed_flags: Option<Vec<String>>, abandons: bool) -> Self {
        Self { t, listed_flags, abandons }
    }

    pub fn nothing_spent(&self) -> Spent {
        Spent {
            times: vec![0; self.t.promises.len() as usize],
            supply: vec![0; self.t.counters.len() as usize],
        }
    }

    /// Plays a line input by input. Gives `None` at the first that the game may not send.
    pub fn play(&self, engine: &mut Engine, spent: &mut Spent, line: &Line) -> Option<Result<bool, oqf::Error>> {
        let (inputs, single) = inputs_of(line);
        let mut result = Ok(true);
        for _ in 0..inputs {
            self.admits(engine, spent, &single).then_some(())?;
            result = engine.play(&self.t, &single);
            if result.is_err() {
                break;
            }
        }
        Some(result)
    }

    /// Whether the game may send one input. What it uses up is added to `spent`.
    pub fn admits(&self, engine: &Engine, spent: &mut Spent, line: &Line) -> bool {
        let t = &self.t;
        match line {
            Line::Happen { kind, subject, topic, count } => {
                let subject = t.find_symbol(SymbolKind::subject_of(*kind), subject);
                let is_kind = (0..t.memberships.len()).any(|row| Some(t.memberships.kind.at(row)) == subject);
                let mut rows = self.promises(*kind as u32, subject).filter(|&row| self.covers(row, topic.as_deref()));
                !is_kind && rows.all(|row| self.spend(engine, spent, row, (*count).into()))
            }
            Line::Custom { quest, step } => {
                let step = t.find_quest(quest).and_then(|quest| t.find_step(quest, step));
                self.promises(ObjectiveKind::Custom as u32, step).all(|row| self.spend(engine, spent, row, 1))
            }
            Line::Flag(name, value) => t.find_symbol(SymbolKind::Flag, name).is_none_or(|flag| {
                let mut keeps = |row| {
                    (self.limit(row) != Some(1) || *value == Value::Bool(true)) && self.spend(engine, spent, row, 1)
                };
                self.is_games(flag, name) && self.promises(verb::FLAG, Some(flag)).all(&mut keeps)
            }),
            Line::Vars(values) => values.iter().all(|(name, value)| self.admits_var(engine, spent, name, value)),
            Line::Offer(quest) => t.find_quest(quest).is_some_and(|it| t.quests.unlock.link(it).is_none()),
            Line::Accept(quest) => {
                let giver = t.find_quest(quest).and_then(|it| t.quests.giver.link(it));
                let mut rows = self.promises(ObjectiveKind::Talk as u32, giver).filter(|&row| self.covers(row, None));
                rows.all(|row| self.spend(engine, &mut spent.clone(), row, 1))
            }
            Line::Abandon(_) => self.abandons,
            Line::Clock(at) => *at >= engine.state.now.at,
            Line::Wait(span) => *span >= 0,
            Line::Bind(..) | Line::Reload => true,
            _ => false,
        }
    }

    fn promises(&self, verb: u32, subject: Option<u32>) -> impl Iterator<Item = u32> {
        let rows = &self.t.promises;
        (0..rows.len()).filter(move |&row| rows.verb.at(row) == verb && Some(rows.subject.at(row)) == subject)
    }

    fn covers(&self, row: u32, topic: Option<&str>) -> bool {
        self.t.promises.topic.link(row).is_none_or(|own| {
            let own = self.t.word(self.t.symbols.name.at(own));
            topic.is_some_and(|topic| topic == own || topic.split('#').next() == Some(own))
        })
    }

    fn limit(&self, row: u32) -> Option<i64> {
        Some(self.t.whole(self.t.promises.times.link(row)?))
    }

    fn spend(&self, engine: &Engine, spent: &mut Spent, row: u32, amount: i64) -> bool {
        let is_timely = self.t.promises.when.link(row).is_none_or(|when| holds(&self.t, engine, when));
        is_timely && self.limit(row).is_none_or(|limit| {
            spent.times[row as usize] += amount;
            spent.times[row as usize] <= limit
        })
    }

    fn is_games(&self, flag: u32, name: &str) -> bool {
        let t = &self.t;
        let rewards = |row| t.reward_kind(row) == RewardKind::Flag && t.rewards.symbol.link(row) == Some(flag);
        let sets = |row| t.changes.op.at(row) == change::FLAG && t.changes.target.at(row) == flag;
        self.promises(verb::FLAG, Some(flag)).next().is_some()
            || match &self.listed_flags {
                Some(listed) => listed.iter().any(|it| it == name),
                None => !(0..t.rewards.len()).any(rewards) && !(0..t.changes.len()).any(sets),
            }
    }

    fn admits_var(&self, engine: &Engine, spent: &mut Spent, name: &str, value: &Value<'_>) -> bool {
        let (t, rows) = (&self.t, &self.t.counters);
        let Some(var) = t.find_symbol(SymbolKind::Var, name) else {
            return true;
        };
        let counter = t.symbols.counter.link(var);
        if engine.state.value(t, var) == *value {
            return !t.is_own_counter(var);
        }
        let may_move = counter.is_none_or(|counter| {
            let Ok(wanted) = whole(value) else {
                return false;
            };
            // What is lost past `max` has still been added.
            let rise = wanted - engine.state.counter(t, counter);
            let is_in_supply = rows.supply.link(counter).is_none_or(|supply| {
                spent.supply[counter as usize] += rise.max(0);
                spent.supply[counter as usize] <= t.whole(supply)
            });
            is_in_supply && rows.game.has(counter, if rise > 0 { supplied::ADDS } else { supplied::TAKES })
        });
        may_move && self.promises(verb::VAR, Some(var)).all(|row| self.spend(engine, spent, row, 1))
    }
}
