//! The stage of oqf's compiler that turns the [`ir`] into the bytes that [`oqf::table`] describes.
//!
//! This is an internal part of `oqf-build`, with no stable API.

mod conditions;
mod dialogue;
mod effects;
mod former;
mod gauges;
mod locales;
mod objectives;
mod pool;
mod quests;
mod symbols;
mod watchers;
mod world;

use oqf::table::{MetaRow, Rows, SymbolKind, link};
use oqf::{TimeField, engine};
use oqf_model::{ir, model};

/// The table that a game plays.
pub fn write<'a>(pack: &ir::Pack<'a>, source: &'a model::Pack) -> Vec<u8> {
    let mut writer = Writer::new(pack, Some(source));
    writer.write_locales(&source.locales);
    writer.finish()
}

/// A table with only what play depends on: no texts, markers or extension data.
pub fn write_bare(pack: &ir::Pack<'_>) -> Vec<u8> {
    Writer::new(pack, None).finish()
}

/// The first row of each kind that belongs to a quest.
#[derive(Clone, Copy, Default)]
struct Bases {
    step: u32,
    outcome: u32,
    reward: u32,
    param: u32,
}

struct Writer<'p, 'a> {
    pack: &'p ir::Pack<'a>,
    /// Whether to write what play does not depend on.
    full: bool,
    rows: Rows,
    meta: MetaRow,
    pool: pool::Pool<'a>,
    symbols: symbols::Symbols<'a>,
    /// One for each quest, and then the totals.
    bases: Vec<Bases>,
    tests: conditions::Tests<'a>,
    watchers: Vec<watchers::Watcher>,
}

impl<'p, 'a> Writer<'p, 'a> {
    fn new(pack: &'p ir::Pack<'a>, source: Option<&'a model::Pack>) -> Self {
        let mut bases = Vec::with_capacity(pack.quests.len() + 1);
        let mut total = Bases::default();
        for quest in &pack.quests {
            bases.push(total);
            total.step += quest.steps.len() as u32;
            total.outcome += quest.outcomes.len() as u32;
            total.reward += quest.rewards.len() as u32;
            total.param += quest.params.len() as u32;
        }
        bases.push(total);
        let mut writer = Self {
            pack,
            full: source.is_some(),
            rows: Rows::default(),
            meta: MetaRow::default(),
            pool: pool::Pool::default(),
            symbols: symbols::Symbols::gather(pack, source),
            bases,
            tests: conditions::Tests::default(),
            watchers: Vec::new(),
        };
        writer.write_symbols();
        writer.meta.time_cells = writer.rows.kinds[SymbolKind::Var as usize].symbols;
        writer.meta.param_cells = writer.meta.time_cells + TimeField::ALL.len() as u32;
        writer.meta.flag_echo = link(writer.symbols.find(SymbolKind::Event, engine::FLAG_SET));
        let cells = writer.meta.param_cells + 2 * total.param;
        writer.rows.cells.resize(cells as usize, Default::default());
        writer
    }

    fn totals(&self) -> Bases {
        self.bases[self.pack.quests.len()]
    }

    fn finish(mut self) -> Vec<u8> {
        self.write_quests();
        self.write_world();
        self.write_former_symbols();
        if self.full {
            self.write_conversations();
        }
        self.write_tallies();

        self.write_watchers();
        self.write_literals();
        self.rows.tests = self
            .tests
            .records
            .iter()
            .map(|test| test.encode())
            .collect();
        self.rows.meta.push(self.meta);
        self.rows.to_bytes()
    }
}
