//! What things used to be called.

use oqf::table::{FormerIdRow, FormerSymbolRow, SymbolKind, link};
use oqf_model::ir;

use crate::Writer;

impl<'a> Writer<'_, 'a> {
    pub(crate) fn former_ids(&mut self, index: u32, quest: &ir::Quest<'a>) {
        let bases = self.bases[index as usize];
        let whole = FormerIdRow {
            quest: index,
            ..Default::default()
        };
        self.push_former_ids(quest.source.former_ids(), whole);
        for (row, step) in (bases.step..).zip(&quest.steps) {
            self.push_former_ids(
                step.source.former_ids(),
                FormerIdRow {
                    step: row + 1,
                    ..whole
                },
            );
            if let Some(outcome) = step.outcome {
                let outcome = link(Some(bases.outcome + outcome));
                self.push_former_ids(
                    step.source.former_outcomes(),
                    FormerIdRow { outcome, ..whole },
                );
            }
        }
        for (row, reward) in (bases.reward..).zip(&quest.rewards) {
            self.push_former_ids(
                reward.source.former_ids(),
                FormerIdRow {
                    reward: row + 1,
                    ..whole
                },
            );
        }
    }

    fn push_former_ids(&mut self, ids: impl Iterator<Item = &'a str>, owner: FormerIdRow) {
        for id in ids {
            let name = self.word(id);
            self.rows.former_ids.push(FormerIdRow { name, ..owner });
        }
    }

    pub(crate) fn write_former_symbols(&mut self) {
        let flags = self
            .pack
            .former_flags
            .iter()
            .map(|&(former, present)| (SymbolKind::Flag, former, present));
        let records = self
            .pack
            .counters
            .iter()
            .filter_map(|counter| counter.source);
        let counters = records.flat_map(|it| {
            it.former_ids()
                .map(|former| (SymbolKind::Var, former, it.name.as_str()))
        });
        for (kind, former, present) in flags.chain(counters) {
            let (name, symbol) = (self.word(former), self.symbols.row(kind, present));
            self.rows
                .former_symbols
                .push(FormerSymbolRow { name, symbol });
        }
    }
}
