//! Lines that do what the pack says its game never does. The runtime takes them, but no proof covers them.

use std::collections::{HashMap, HashSet};

use oqf::engine::{Engine, Happening, whole};
use oqf::playthrough::{DialogueMove, Line};
use oqf::table::{SymbolKind, Table, supplied, verb};
use oqf::{ObjectiveKind, Runtime, Value};
use oqf_build::wording::quote;

/// Of the inputs of one line, this many are each held against `when`.
const FOLLOWED: u32 = 1000;

/// What has been used up since play began here. A save does not hold that.
pub struct Promises {
    table: &'static Table<'static>,
    /// The rows of `promises`, by verb and subject.
    rows: HashMap<(u32, u32), Vec<u32>>,
    kinds: HashSet<u32>,
    spent: HashMap<u32, u64>,
    /// By counter: how much the game has added.
    added: HashMap<u32, i64>,
    broken_claims: HashSet<u32>,
}

impl Promises {
    pub fn new(table: &'static Table<'static>) -> Self {
        let (promises, mut rows) = (&table.promises, HashMap::<_, Vec<_>>::new());
        for row in 0..promises.len() {
            rows.entry((promises.verb.at(row), promises.subject.at(row)))
                .or_default()
                .push(row);
        }
        Self {
            table,
            rows,
            kinds: (0..table.memberships.len())
                .map(|row| table.memberships.kind.at(row))
                .collect(),
            spent: HashMap::new(),
            added: HashMap::new(),
            broken_claims: HashSet::new(),
        }
    }

    /// What the line is about to break.
    pub fn before(&mut self, game: &Runtime, line: &Line) -> Vec<String> {
        let (t, engine) = (self.table, game.engine());
        let mut notes = match line {
            Line::Happen {
                kind,
                subject,
                topic,
                count,
            } => self.happening(
                engine,
                Happening::named(t, *kind, subject, topic.as_deref(), 1),
                *count,
            ),
            Line::Custom { quest, step } => {
                let step = t
                    .find_quest(quest)
                    .and_then(|quest| t.find_step(quest, step));
                self.input(engine, ObjectiveKind::Custom as u32, step, None, 1)
            }
            Line::Flag(name, value) => self.flag(engine, name, value),
            Line::Vars(values) => values
                .iter()
                .flat_map(|(name, value)| self.var(engine, name, value))
                .collect(),
            Line::Accept(quest) => self.acceptance(game, quest),
            Line::Dialogue(DialogueMove::Converse(name)) => {
                let actor = t
                    .find_conversation(name)
                    .and_then(|row| t.conversations.actor.link(row));
                self.input(engine, ObjectiveKind::Talk as u32, actor, None, 1)
            }
            _ => Vec::new(),
        };
        notes.dedup();
        notes
    }

    /// The `never` claims that have just come true.
    pub fn claims(&mut self, game: &Runtime) -> Vec<String> {
        let (t, state) = (self.table, &game.engine().state);
        let nevers = (0..t.claims.len()).filter(|&row| t.claims.never.has(row, 1));
        let broken = nevers.filter(|&row| {
            state.holds(t, t.claims.when.at(row), 0) && self.broken_claims.insert(row)
        });
        broken
            .map(|row| {
                format!(
                    "this breaks the claim `never {}`",
                    t.word(t.claims.name.at(row))
                )
            })
            .collect()
    }

    fn rows(&self, verb: u32, subject: Option<u32>) -> Vec<u32> {
        subject
            .and_then(|subject| self.rows.get(&(verb, subject)))
            .cloned()
            .unwrap_or_default()
    }

    /// The start of the playthrough line that a row speaks of.
    fn name(&self, row: u32) -> String {
        let (t, subject) = (self.table, self.table.promises.subject.at(row));
        let symbol = |symbol| t.word(t.symbols.name.at(symbol));
        let line = match t.promises.verb.at(row) {
            verb::FLAG => format!("flag {}", symbol(subject)),
            verb::VAR => format!("var {}", symbol(subject)),
            verb => match (
                ObjectiveKind::ALL[verb as usize],
                t.promises.topic.link(row),
            ) {
                (ObjectiveKind::Custom, _) => {
                    let quest = t.word(t.quests.name.at(t.steps.quest.at(subject)));
                    format!("custom {quest}#{}", t.word(t.steps.name.at(subject)))
                }
                (kind, Some(topic)) => format!("{kind} {} {}", symbol(subject), symbol(topic)),
                (kind, None) => format!("{kind} {}", symbol(subject)),
            },
        };
        quote(&line)
    }

    fn is_untimely(&self, engine: &Engine, row: u32) -> bool {
        let when = self.table.promises.when.link(row);
        when.is_some_and(|when| !engine.state.holds(self.table, when, 0))
    }

    fn untimely(&self, row: u32) -> String {
        format!(
            "this breaks a promise: {} comes only while its `when` holds",
            self.name(row)
        )
    }

    fn times(&self, row: u32) -> Option<u64> {
        Some(self.table.whole(self.table.promises.times.link(row)?) as u64)
    }

    /// Holds `amount` more of an input against its records.
    fn input(
        &mut self,
        engine: &Engine,
        verb: u32,
        subject: Option<u32>,
        topic: Option<u32>,
        amount: u32,
    ) -> Vec<String> {
        let t = self.table;
        let covers = |own: u32| {
            topic.is_some_and(|topic| topic == own || t.symbols.parent.link(topic) == Some(own))
        };
        let mut notes = Vec::new();
        for row in self.rows(verb, subject) {
            if !t.promises.topic.link(row).is_none_or(covers) {
                continue;
            }
            *self.spent.entry(row).or_default() += u64::from(amount);
            match self.times(row).filter(|&times| self.spent[&row] > times) {
                Some(1) => notes.push(format!(
                    "this breaks a promise: {} comes only once",
                    self.name(row)
                )),
                Some(times) => notes.push(format!(
                    "this breaks a promise: {} comes at most {times} times",
                    self.name(row)
                )),
                None if self.is_untimely(engine, row) => notes.push(self.untimely(row)),
                None => {}
            }
        }
        notes
    }

    fn happening(&mut self, engine: &Engine, happening: Happening<'_>, count: u32) -> Vec<String> {
        let (t, verb, subject) = (self.table, happening.kind as u32, happening.subject.row);
        if count == 0 {
            return Vec::new();
        }
        if let Some(kind) = subject.filter(|row| self.kinds.contains(row)) {
            let kind = quote(t.word(t.symbols.name.at(kind)));
            return vec![format!(
                "this breaks a promise: {kind} is a kind, and the game sends only its members"
            )];
        }
        let mut notes = self.input(engine, verb, subject, happening.topic.row, count);
        let mut timed = self.rows(verb, subject);
        timed.retain(|&row| t.promises.when.link(row).is_some());
        // `kill rat 3` is three inputs, and the first can end the time for the others.
        if notes.is_empty()
            && count > 1
            && happening.kind != ObjectiveKind::Collect
            && !timed.is_empty()
        {
            let mut ahead = engine.clone();
            let later = (1..count.min(FOLLOWED)).find_map(|_| {
                ahead.happen(t, &happening).ok()?;
                timed.iter().find(|&&row| self.is_untimely(&ahead, row))
            });
            notes.extend(later.map(|&row| self.untimely(row)));
        }
        notes
    }

    fn flag(&mut self, engine: &Engine, name: &str, value: &Value<'_>) -> Vec<String> {
        let flag = self.table.find_symbol(SymbolKind::Flag, name);
        let mut notes = self.input(engine, verb::FLAG, flag, None, 1);
        let is_once = self
            .rows(verb::FLAG, flag)
            .into_iter()
            .any(|row| self.times(row) == Some(1));
        if is_once && *value != Value::Bool(true) && notes.is_empty() {
            notes.push(format!(
                "this breaks a promise: the `once` flag {} is only ever set to `true`",
                quote(name)
            ));
        }
        notes
    }

    fn var(&mut self, engine: &Engine, name: &str, value: &Value<'_>) -> Vec<String> {
        let t = self.table;
        let var = t.find_symbol(SymbolKind::Var, name);
        let Some(var) =
            var.filter(|&var| engine.state.value(t, var) != *value && !t.is_own_counter(var))
        else {
            return Vec::new();
        };
        let mut notes = self.input(engine, verb::VAR, Some(var), None, 1);
        if let Some((counter, wanted)) = t.symbols.counter.link(var).zip(whole(value).ok()) {
            let fault = self.supply(
                counter,
                wanted.saturating_sub(engine.state.counter(t, counter)),
            );
            notes.extend(
                fault.map(|fault| {
                    format!("this breaks a promise: the game {fault} {}", quote(name))
                }),
            );
        }
        notes
    }

    fn supply(&mut self, counter: u32, change: i64) -> Option<String> {
        let (t, rows) = (self.table, &self.table.counters);
        if change < 0 {
            return (!rows.game.has(counter, supplied::TAKES))
                .then(|| "never takes from".to_owned());
        }
        if !rows.game.has(counter, supplied::ADDS) {
            return Some("never adds to".to_owned());
        }
        let added = self.added.entry(counter).or_default();
        *added = added.saturating_add(change);
        let supply = t.whole(rows.supply.link(counter)?);
        (*added > supply).then(|| format!("adds at most {supply} in all to"))
    }

    /// A quest is accepted from its giver, which spends none of the giver's `times`.
    fn acceptance(&self, game: &Runtime, name: &str) -> Vec<String> {
        let t = self.table;
        let quest = t.find_quest(name).filter(|_| {
            game.pack()
                .find(name)
                .is_some_and(|quest| game.can_accept(quest))
        });
        let rows = self.rows(
            ObjectiveKind::Talk as u32,
            quest.and_then(|quest| t.quests.giver.link(quest)),
        );
        let is_spent = |row| {
            self.times(row)
                .is_some_and(|times| self.spent.get(&row).copied().unwrap_or(0) >= times)
        };
        let mut rows = rows
            .into_iter()
            .filter(|&row| t.promises.topic.link(row).is_none());
        let barred = rows.find(|&row| is_spent(row) || self.is_untimely(game.engine(), row));
        Vec::from_iter(barred.map(|row| {
            format!(
                "this breaks a promise: {name} is accepted from its giver, and {} cannot come now",
                self.name(row)
            )
        }))
    }
}
