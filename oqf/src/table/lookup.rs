//! Strings and names in a table.

use core::cmp::Ordering;
use core::ops::Range;

use super::column::window;
use super::layout::{Reader, write_blob};
use super::{Column, Rows, SymbolKind, Table, TimerRole};
use crate::engine::Cell;
use crate::{ObjectiveKind, Period, RewardKind, Value};

impl<'a> Table<'a> {
    /// A word goes by where it starts. Its length comes first, in one byte or, after 255, in four.
    #[inline(always)]
    pub fn word_as_bytes(&self, word: u32) -> &'a [u8] {
        match window(self.word_bytes, word as usize) {
            Some([length @ 0..=254, rest @ ..]) => &rest[..*length as usize],
            _ => self.long_word(word as usize).unwrap_or_default(),
        }
    }

    #[cold]
    fn long_word(&self, at: usize) -> Option<&'a [u8]> {
        Reader(self.word_bytes.get(at..)?.get(1..)?).blob()
    }

    pub fn word(&self, word: u32) -> &'a str {
        str::from_utf8(self.word_as_bytes(word)).unwrap_or_default()
    }

    pub fn text(&self, text: u32) -> &'a str {
        let range = self.texts.end.range(text);
        let bytes = &self.text_bytes[range.start as usize..range.end as usize];
        str::from_utf8(bytes).unwrap_or_default()
    }

    #[inline(always)]
    pub fn constant(&self, row: u32) -> Cell {
        Cell(u64::from_le_bytes(self.constants[row as usize]))
    }

    pub fn constant_value(&self, row: u32) -> Value<'a> {
        self.constant(row).value(self, "")
    }

    #[inline(always)]
    pub fn status_mark(&self, quest: u32) -> u32 {
        self.steps.len() + quest
    }

    #[inline(always)]
    pub fn outcome_mark(&self, outcome: u32) -> u32 {
        self.steps.len() + self.quests.len() + outcome
    }

    /// The member of `State::granted` that says a step's `sets` are done for this run.
    pub fn sets_grant(&self, terms: u32) -> u32 {
        self.rewards.len() + terms
    }

    /// A constant that is a whole number.
    pub fn whole(&self, row: u32) -> i64 {
        self.constant(row).number() as i64
    }

    pub fn reward_kind(&self, reward: u32) -> RewardKind {
        RewardKind::ALL[self.rewards.kind.at(reward) as usize]
    }

    pub fn find_counter(&self, name: &str) -> Option<u32> {
        self.search(0..self.counters.len(), name, |row| {
            self.counters.name.at(row)
        })
    }

    /// Whether a variable that the pack never spells out is a counter, since a parameter can name it.
    pub fn is_open_counter(&self, name: &str) -> bool {
        let kind = name
            .split_once('.')
            .and_then(|(kind, _)| RewardKind::from_word(kind));
        kind.is_some_and(|kind| self.meta.open_kinds.has(0, 1 << kind as u32))
    }

    /// Whether the variable is a counter that only the pack moves.
    pub fn is_own_counter(&self, var: u32) -> bool {
        let counter = self.symbols.counter.link(var);
        counter.is_some_and(|counter| self.counters.game.at(counter) == 0)
    }

    /// The kinds that an actor, item or location also counts as.
    pub fn kinds_of(&self, symbol: u32) -> impl Iterator<Item = u32> {
        self.symbols
            .kinds
            .range(symbol)
            .map(|row| self.memberships.kind.at(row))
    }

    pub fn param_cell(&self, param: u32) -> u32 {
        self.meta.param_cells.at(0) + param
    }

    /// The cell of the value that `param` will have at the quest's next offer.
    pub fn binding_cell(&self, param: u32) -> u32 {
        self.param_cell(param) + self.params.len()
    }

    pub fn quest_version(&self, quest: u32) -> i64 {
        self.constant(self.quests.version.at(quest)).number() as i64
    }

    pub fn objective_kind(&self, objective: u32) -> ObjectiveKind {
        ObjectiveKind::ALL[self.objectives.kind.at(objective) as usize]
    }

    #[inline]
    pub fn timer_role(&self, timer: u32) -> TimerRole {
        use TimerRole::*;
        [Expire, Cooldown, Lapse, Deadline][self.timers.role.at(timer) as usize]
    }

    #[inline]
    pub fn period(&self, timer: u32) -> Period {
        match self.timers.span.link(timer) {
            Some(span) => Period::Fixed(self.constant(span).number() as i64),
            None => match self.timers.unit.at(timer) {
                1 => Period::Day,
                2 => Period::Week,
                _ => Period::Month,
            },
        }
    }

    pub fn symbols_of(&self, kind: SymbolKind) -> Range<u32> {
        self.kinds.symbols.range(kind as u32)
    }

    /// The word of a string that some constant holds.
    pub fn find_literal(&self, text: &str) -> Option<u32> {
        let word = |row| self.literals.word.at(row);
        self.search(0..self.literals.len(), text, word).map(word)
    }

    pub fn find_symbol(&self, kind: SymbolKind, name: &str) -> Option<u32> {
        self.search(self.symbols_of(kind), name, |row| self.symbols.name.at(row))
    }

    pub fn find_quest(&self, name: &str) -> Option<u32> {
        let quest = |nth| self.quests.by_name.at(nth);
        self.search(0..self.quests.len(), name, |nth| {
            self.quests.name.at(quest(nth))
        })
        .map(quest)
    }

    pub fn find_step(&self, quest: u32, name: &str) -> Option<u32> {
        let steps = self.quests.steps.range(quest);
        let first = steps.start;
        let step = |nth| first + self.steps.by_name.at(nth);
        self.search(steps, name, |nth| self.steps.name.at(step(nth)))
            .map(step)
    }

    pub fn find_conversation(&self, name: &str) -> Option<u32> {
        let rows = &self.conversations;
        let word = |nth| rows.name.at(rows.by_name.at(nth));
        let nth = self.search(0..rows.len(), name, word)?;
        Some(rows.by_name.at(nth))
    }

    pub fn find_node(&self, conversation: u32, name: &str) -> Option<u32> {
        let nodes = self.conversations.nodes.range(conversation);
        let first = nodes.start;
        let node = |nth| first + self.nodes.by_name.at(nth);
        self.search(nodes, name, |nth| self.nodes.name.at(node(nth)))
            .map(node)
    }

    pub fn find_outcome(&self, quest: u32, name: &str) -> Option<u32> {
        self.scan(self.quests.outcomes.range(quest), &self.outcomes.name, name)
    }

    pub fn find_reward(&self, quest: u32, name: &str) -> Option<u32> {
        self.scan(self.quests.rewards.range(quest), &self.rewards.name, name)
    }

    pub fn find_param(&self, quest: u32, name: &str) -> Option<u32> {
        self.scan(self.quests.params.range(quest), &self.params.name, name)
    }

    pub fn find_locale(&self, name: &str) -> Option<u32> {
        self.scan(0..self.locales.len(), &self.locales.name, name)
    }

    pub fn find_phrase(&self, locale: u32, key: &str) -> Option<&'a str> {
        let phrases = self.locales.phrases.range(locale);
        let phrase = self.search(phrases, key, |row| self.phrases.key.at(row))?;
        Some(self.text(self.phrases.text.at(phrase)))
    }

    fn scan(&self, mut rows: Range<u32>, names: &Column<'_>, name: &str) -> Option<u32> {
        rows.find(|&row| self.word_as_bytes(names.at(row)) == name.as_bytes())
    }

    fn search(&self, mut rows: Range<u32>, name: &str, word: impl Fn(u32) -> u32) -> Option<u32> {
        while rows.start < rows.end {
            let middle = rows.start + (rows.end - rows.start) / 2;
            match self.word_as_bytes(word(middle)).cmp(name.as_bytes()) {
                Ordering::Equal => return Some(middle),
                Ordering::Less => rows.start = middle + 1,
                Ordering::Greater => rows.end = middle,
            }
        }
        None
    }
}

impl Rows {
    pub fn push_word(&mut self, word: &str) -> u32 {
        let at = self.word_bytes.len() as u32;
        self.word_bytes.push(word.len().min(u8::MAX.into()) as u8);
        if word.len() < u8::MAX.into() {
            self.word_bytes.extend_from_slice(word.as_bytes());
        } else {
            write_blob(&mut self.word_bytes, word.as_bytes());
        }
        at
    }
}
