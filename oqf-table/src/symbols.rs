//! The names that the game and the pack share.

use oqf::table::{EchoRow, KindRow, SymbolKind, SymbolRow, link};
use oqf::{ObjectiveKind, ParamType, RewardKind, engine};
use oqf_model::ir::{self, Effect, GameInput, Slot, Variable};
use oqf_model::model;
use rustc_hash::FxHashMap;

use crate::Writer;

#[derive(Clone, Copy, Default)]
struct Symbol<'a> {
    row: u32,
    label: Option<&'a str>,
}

#[derive(Default)]
pub(crate) struct Symbols<'a> {
    by_kind: [FxHashMap<&'a str, Symbol<'a>>; SymbolKind::COUNT],
}

/// The kind of symbol that a reward's `ref` names.
pub(crate) fn named_by(kind: RewardKind) -> Option<SymbolKind> {
    match kind {
        RewardKind::Flag => Some(SymbolKind::Flag),
        RewardKind::Event => Some(SymbolKind::Event),
        RewardKind::Item => Some(SymbolKind::Item),
        _ => None,
    }
}

/// The kind of symbol that a kind's members are.
pub(crate) fn sort_of(kind: &ir::Kind<'_>) -> SymbolKind {
    match kind.of {
        ParamType::Item => SymbolKind::Item,
        ParamType::Location => SymbolKind::Location,
        _ => SymbolKind::Actor,
    }
}

pub(crate) fn subject_of(input: GameInput<'_>) -> Option<(SymbolKind, &str)> {
    match input {
        GameInput::Happen(kind, subject) => Some((SymbolKind::subject_of(kind), subject)),
        GameInput::TalkAbout(actor, _) => Some((SymbolKind::Actor, actor)),
        GameInput::Flag(flag) => Some((SymbolKind::Flag, flag)),
        GameInput::Var(var) => Some((SymbolKind::Var, var)),
        GameInput::Custom(..) => None,
    }
}

impl<'a> Symbols<'a> {
    pub fn gather(pack: &ir::Pack<'a>, source: Option<&'a model::Pack>) -> Self {
        let mut symbols = Self::default();
        for quest in &pack.quests {
            symbols.add_played(quest);
        }
        symbols.add_world(pack);
        if let Some(source) = source {
            symbols.add_described(source);
            symbols.add_spoken(pack, source);
        }
        symbols
    }

    fn add(&mut self, kind: SymbolKind, name: &'a str) -> &mut Symbol<'a> {
        self.by_kind[kind as usize].entry(name).or_default()
    }

    fn add_read(&mut self, literal: &ir::Literal<'a>) {
        for variable in literal.atom.variables() {
            match variable {
                Variable::Flag(name) => _ = self.add(SymbolKind::Flag, name),
                Variable::Var(name) => _ = self.add(SymbolKind::Var, name),
                _ => {}
            }
        }
    }

    fn add_played(&mut self, quest: &ir::Quest<'a>) {
        quest.each_literal(&mut |literal| self.add_read(literal));
        if let Some(giver) = &quest.giver {
            self.add(SymbolKind::Actor, giver.value);
        }
        for step in &quest.steps {
            self.add_changed(&step.sets);
            if let Some(objective) = &step.objective {
                self.add_objective(objective);
            }
            if let Some(objective) = &step.fail_objective {
                self.add_objective(objective);
            }
        }
        for reward in &quest.rewards {
            if let Some((kind, name)) = named_by(reward.kind).zip(reward.reference.given()) {
                self.add(kind, name);
            }
        }
    }

    fn add_changed(&mut self, effects: &[Effect<'a>]) {
        for effect in effects {
            if let Effect::SetFlag { flag, .. } = effect {
                self.add(SymbolKind::Flag, flag);
            }
        }
    }

    fn add_world(&mut self, pack: &ir::Pack<'a>) {
        for &(_, flag) in &pack.former_flags {
            self.add(SymbolKind::Flag, flag);
        }
        for counter in &pack.counters {
            self.add(SymbolKind::Var, counter.name);
        }
        for kind in &pack.kinds {
            for name in kind.members.iter().chain([&kind.name]) {
                self.add(sort_of(kind), name);
            }
        }
        for record in &pack.game {
            if let Some((kind, name)) = subject_of(record.input) {
                self.add(kind, name);
            }
            if let GameInput::TalkAbout(_, topic) = record.input {
                self.add(SymbolKind::Topic, topic);
            }
            self.add_changed(&record.sets);
        }
        for condition in pack.world_conditions() {
            condition.each_literal(&mut |literal| self.add_read(literal));
        }
    }

    fn add_objective(&mut self, objective: &ir::Objective<'a>) {
        if let Slot::Given(subject) = objective.subject {
            self.add(SymbolKind::subject_of(objective.kind), subject);
        }
        if let Some(Slot::Given(topic)) = objective.topic {
            self.add(SymbolKind::Topic, topic);
        }
    }

    fn add_described(&mut self, source: &'a model::Pack) {
        for document in &source.documents {
            let dictionaries = &document.dictionaries;
            for (kind, entries) in [
                (SymbolKind::Actor, &dictionaries.actors),
                (SymbolKind::Location, &dictionaries.locations),
                (SymbolKind::Item, &dictionaries.items),
                (SymbolKind::Tag, &dictionaries.tags),
            ] {
                for entry in entries {
                    let symbol = self.add(kind, &entry.id);
                    symbol.label = symbol.label.or(entry.name.as_deref());
                }
            }
        }
        for (var, _) in source.vars_shown() {
            self.add(SymbolKind::Var, var);
        }
        for quest in source.quests() {
            for tag in &quest.tags {
                self.add(SymbolKind::Tag, tag);
            }
            for step in &quest.steps {
                for actor in &step.actors {
                    self.add(SymbolKind::Actor, actor);
                }
                if let Some(location) = &step.location {
                    self.add(SymbolKind::Location, location);
                }
            }
        }
    }

    fn add_spoken(&mut self, pack: &ir::Pack<'a>, source: &'a model::Pack) {
        for entry in source.dialogues.iter().flat_map(|file| &file.speakers) {
            let symbol = self.add(SymbolKind::Actor, &entry.id);
            symbol.label = symbol.label.or(entry.name.as_deref());
        }
        for conversation in &pack.conversations {
            for speaker in conversation.source.speakers() {
                self.add(SymbolKind::Actor, speaker);
            }
            for effects in conversation.source.effects() {
                for set in &effects.set {
                    self.add(SymbolKind::Flag, &set.flag);
                }
                for emit in &effects.emit {
                    self.add(SymbolKind::Event, &emit.event);
                }
            }
        }
        for guard in pack.guards() {
            guard.each_literal(&mut |literal| self.add_read(literal));
        }
    }

    pub fn find(&self, kind: SymbolKind, name: &str) -> Option<u32> {
        self.by_kind[kind as usize]
            .get(name)
            .map(|symbol| symbol.row)
    }

    /// The row of a symbol that was gathered.
    pub fn row(&self, kind: SymbolKind, name: &str) -> u32 {
        self.by_kind[kind as usize][name].row
    }

    pub fn names(&self, kind: SymbolKind) -> impl Iterator<Item = (&'a str, u32)> {
        self.by_kind[kind as usize]
            .iter()
            .map(|(name, symbol)| (*name, symbol.row))
    }
}

impl Writer<'_, '_> {
    pub(crate) fn write_symbols(&mut self) {
        let mut symbols = std::mem::take(&mut self.symbols);
        for of_kind in &mut symbols.by_kind {
            let mut sorted: Vec<_> = of_kind
                .iter_mut()
                .map(|(name, symbol)| (*name, symbol))
                .collect();
            sorted.sort_unstable_by_key(|(name, _)| *name);
            for (name, symbol) in sorted {
                symbol.row = self.rows.symbols.len() as u32;
                let label = link(symbol.label.map(|label| self.text(label)));
                let name = self.word(name);
                self.rows.symbols.push(SymbolRow {
                    name,
                    label,
                    ..Default::default()
                });
            }
            self.rows.kinds.push(KindRow {
                symbols: self.rows.symbols.len() as u32,
            });
        }
        for (topic, row) in symbols.names(SymbolKind::Topic) {
            let parent = topic
                .split_once('#')
                .and_then(|(whole, _)| symbols.find(SymbolKind::Topic, whole));
            self.rows.symbols[row as usize].parent = link(parent);
        }
        for &kind in ObjectiveKind::ALL {
            let event =
                engine::wire_name(kind).and_then(|name| symbols.find(SymbolKind::Event, name));
            self.rows.echoes.push(EchoRow { event: link(event) });
        }
        self.symbols = symbols;
    }
}
