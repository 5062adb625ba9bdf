//! A constant for every id, in modules that mirror the namespaces of conditions.

use std::ops::Range;

use oqf::table::{Column, SymbolKind, Table};
use rustc_hash::FxHashSet;

use super::names::{Scope, Style};
use super::source::Source;

/// A top-level module, and the type of its constants.
struct Module {
    name: &'static str,
    id_type: &'static str,
    doc: &'static str,
}

const fn module(name: &'static str, id_type: &'static str, doc: &'static str) -> Module {
    Module { name, id_type, doc }
}

const QUEST: Module = module("quest", "QuestId", "The pack's quests.");
const STEP: Module = module("step", "StepId", "The steps of each quest.");
const OUTCOME: Module = module("outcome", "OutcomeId", "The endings of each quest.");
const REWARD: Module = module("reward", "RewardId", "The rewards of each quest.");
const CONVERSATION: Module = module(
    "conversation",
    "ConversationId",
    "The pack's conversations.",
);
const NODE: Module = module("node", "NodeId", "The lines of each conversation.");
const COUNTER: Module = module(
    "counter",
    "CounterId",
    "The numbers that the runtime keeps.",
);
const LOCALE: Module = module("locale", "LocaleId", "The languages of the string tables.");

#[rustfmt::skip]
const SYMBOLS: [(SymbolKind, Module); 9] = [
    (SymbolKind::Flag, module("flag", "FlagId", "The flags that the pack reads or sets.")),
    (SymbolKind::Var, module("var", "VarId", "The game variables that the pack reads.")),
    (SymbolKind::Actor, module("actor", "ActorId", "Who there is to kill or talk to.")),
    (SymbolKind::Item, module("item", "ItemId", "What there is to collect or be given.")),
    (SymbolKind::Location, module("location", "LocationId", "Where there is to go.")),
    (SymbolKind::Object, module("object", "ObjectId", "What there is to interact with.")),
    (SymbolKind::Event, module("event", "EventId", "The events that the pack counts or sends.")),
    (SymbolKind::Topic, module("topic", "TopicId", "What `talk` objectives are about.")),
    (SymbolKind::Tag, module("tag", "TagId", "The quests' tags.")),
];

/// Where the ids of one kind are in the table.
#[derive(Clone, Copy)]
struct Columns<'a> {
    name: Column<'a>,
    title: Title<'a>,
}

#[derive(Clone, Copy)]
enum Title<'a> {
    Text(Column<'a>),
    OptionalText(Column<'a>),
    Word(Column<'a>),
}

/// The rows of one scope, each with its id. A broken pack can repeat an id: the first counts.
struct Rows<'a> {
    rows: Vec<u32>,
    ids: Vec<&'a str>,
}

/// Quests or conversations, each with the name of its parts' module.
struct Owners<'a> {
    rows: Rows<'a>,
    names: Vec<String>,
    title: Title<'a>,
}

struct Ids<'t, 'a> {
    table: &'t Table<'a>,
    out: &'t mut Source,
    tag: String,
    may_repeat: bool,
}

pub fn module_names() -> impl Iterator<Item = &'static str> {
    let symbols = SYMBOLS.map(|(_, module)| module);
    let modules = [
        QUEST,
        STEP,
        OUTCOME,
        REWARD,
        CONVERSATION,
        NODE,
        COUNTER,
        LOCALE,
    ]
    .into_iter()
    .chain(symbols);
    modules.map(|module| module.name)
}

pub fn write(out: &mut Source, table: &Table<'_>, may_repeat: bool) {
    let mut ids = Ids {
        table,
        out,
        tag: format!(", {}, ", table.checksum as u32),
        may_repeat,
    };
    ids.quests_and_their_parts();
    ids.conversations_and_their_nodes();
    for (kind, module) in &SYMBOLS {
        let symbols = &table.symbols;
        let columns = columns(symbols.name, Title::OptionalText(symbols.label));
        ids.flat(module, columns, table.symbols_of(*kind));
    }
    let counters = &table.counters;
    ids.flat(
        &COUNTER,
        columns(counters.name, Title::Word(counters.name)),
        0..counters.len(),
    );
    let locales = &table.locales;
    let names = columns(locales.name, Title::Word(locales.name));
    ids.flat(&LOCALE, names, 0..locales.len());
    if locales.len() > 0 {
        // Without the runtime's feature, the string tables would be ignored in silence.
        out.item("").code("use __oqf::Translator as _;\n");
    }
}

fn columns<'a>(name: Column<'a>, title: Title<'a>) -> Columns<'a> {
    Columns { name, title }
}

impl<'a> Ids<'_, 'a> {
    fn quests_and_their_parts(&mut self) {
        let Table {
            quests,
            steps,
            outcomes,
            rewards,
            ..
        } = self.table;
        let of_quests = columns(quests.name, Title::Text(quests.title));
        let owners = self.owners(&QUEST, of_quests, quests.len());
        for (module, parts, columns) in [
            (
                STEP,
                quests.steps,
                columns(steps.name, Title::Text(steps.title)),
            ),
            (
                OUTCOME,
                quests.outcomes,
                columns(outcomes.name, Title::OptionalText(outcomes.title)),
            ),
            (
                REWARD,
                quests.rewards,
                columns(rewards.name, Title::Word(rewards.reference)),
            ),
        ] {
            self.nested(&module, &owners, parts, columns);
        }
    }

    fn conversations_and_their_nodes(&mut self) {
        let (all, nodes) = (&self.table.conversations, &self.table.nodes);
        let of_conversations = columns(all.name, Title::OptionalText(all.title));
        let owners = self.owners(&CONVERSATION, of_conversations, all.len());
        let of_nodes = columns(nodes.name, Title::Text(nodes.text));
        self.nested(&NODE, &owners, all.nodes, of_nodes);
    }

    /// Writes the module of some ids that have parts.
    fn owners(&mut self, module: &Module, columns: Columns<'a>, count: u32) -> Owners<'a> {
        self.flat(module, columns, 0..count);
        let rows = self.rows(columns.name, 0..count);
        Owners {
            names: Scope::of(&rows.ids, Style::Snake).names,
            rows,
            title: columns.title,
        }
    }

    /// A module that holds one more for each owner's parts.
    fn nested(
        &mut self,
        module: &Module,
        owners: &Owners<'a>,
        parts: Column<'a>,
        columns: Columns<'a>,
    ) {
        self.open(module);
        for (at, &owner) in owners.rows.rows.iter().enumerate() {
            let parts = parts.range(owner);
            if !parts.is_empty() {
                let title = self.title(owners.title, owner);
                let out = self.out.doc(owners.rows.ids[at], title);
                out.code("pub mod ").code(&owners.names[at]);
                out.code(" {\nuse super::{").code(module.id_type);
                out.code(", Raw};\n");
                self.constants(module.id_type, columns, parts);
                self.out.code("}\n");
            }
        }
        self.out.code("}\n");
    }

    fn open(&mut self, module: &Module) {
        let Module { name, id_type, doc } = module;
        let head = format!("pub mod {name} {{\nuse super::__oqf::{{{id_type}, Raw}};\n");
        self.out.item(doc).code(&head);
    }

    fn flat(&mut self, module: &Module, columns: Columns<'a>, rows: Range<u32>) {
        self.open(module);
        self.constants(module.id_type, columns, rows);
        self.out.code("}\n");
    }

    fn rows(&self, names: Column<'a>, range: Range<u32>) -> Rows<'a> {
        let mut seen = FxHashSet::default();
        let mut rows = Vec::with_capacity(range.len());
        let mut ids = Vec::with_capacity(range.len());
        for row in range {
            let id = self.table.word(names.at(row));
            if !self.may_repeat || seen.insert(id) {
                rows.push(row);
                ids.push(id);
            }
        }
        Rows { rows, ids }
    }

    fn title(&self, title: Title<'a>, row: u32) -> &'a str {
        let table = self.table;
        let text = match title {
            Title::Text(column) => table.text(column.at(row)),
            Title::OptionalText(column) => column.link(row).map_or("", |text| table.text(text)),
            Title::Word(column) => return table.word(column.at(row)),
        };
        // The source locale comes first.
        let key = text.strip_prefix('@').filter(|_| table.locales.len() > 0);
        key.and_then(|key| table.find_phrase(0, key))
            .unwrap_or(text)
    }

    fn constants(&mut self, id_type: &str, columns: Columns<'a>, range: Range<u32>) {
        let Rows { rows, ids } = self.rows(columns.name, range);
        let Scope { names, contested } = Scope::of(&ids, Style::Constant);
        let typed = format!(": {id_type} = {id_type}(Raw(");
        for ((&row, id), name) in rows.iter().zip(&ids).zip(&names) {
            let title = self.title(columns.title, row);
            let out = self.out.doc(id, title);
            out.code("pub const ").code(name).code(&typed);
            out.number(row).code(&self.tag).byte_string(id);
            out.code("));\n");
        }
        // A game that used the name before it was contested is told what to write instead.
        for (name, claimants) in contested {
            let choices = claimants
                .iter()
                .map(|&at| format!("`{}` for \"{}\"", names[at], ids[at].escape_default()));
            let choices = choices.collect::<Vec<_>>().join(", ");
            let note = format!("several ids would have this name; write {choices}");
            let out = self.out.code("#[doc(hidden)] #[deprecated(note = ");
            out.string(&note).code(")]\npub const ").code(&name);
            out.code(": () = ();\n");
        }
    }
}
