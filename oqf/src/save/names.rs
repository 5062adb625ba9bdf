//! Finding saved ids in a table, under their present or former names.

use alloc::collections::{BTreeMap, BTreeSet};

use crate::table::{SymbolKind, Table};

/// What a name is looked for among. The number is a quest's row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Among {
    Quests,
    Flags,
    /// The rows are those of their variables.
    Counters,
    Steps(u32),
    Rewards(u32),
    Outcomes(u32),
}

pub(crate) struct Names<'t> {
    pub table: &'t Table<'t>,
    /// Rewards and outcomes, which the table does not sort.
    present: BTreeMap<(Among, &'t str), u32>,
    former: BTreeMap<(Among, &'t str), u32>,
}

impl<'t> Names<'t> {
    pub fn of(t: &'t Table<'t>) -> Self {
        let (rewards, outcomes, ids) = (&t.rewards, &t.outcomes, &t.former_ids);
        let rewards = (0..rewards.len()).map(|row| {
            (
                (
                    Among::Rewards(rewards.quest.at(row)),
                    t.word(rewards.name.at(row)),
                ),
                row,
            )
        });
        let outcomes = (0..outcomes.len()).map(|row| {
            (
                (
                    Among::Outcomes(outcomes.quest.at(row)),
                    t.word(outcomes.name.at(row)),
                ),
                row,
            )
        });
        // Backward, so that the first to claim a former id keeps it.
        let former = (0..ids.len()).rev().map(|row| {
            let parts = (
                ids.step.link(row),
                ids.reward.link(row),
                ids.outcome.link(row),
            );
            let (among, owner) = match parts {
                (Some(step), ..) => (Among::Steps(t.steps.quest.at(step)), step),
                (_, Some(reward), _) => (Among::Rewards(t.rewards.quest.at(reward)), reward),
                (.., Some(outcome)) => (Among::Outcomes(t.outcomes.quest.at(outcome)), outcome),
                _ => (Among::Quests, ids.quest.at(row)),
            };
            ((among, t.word(ids.name.at(row))), owner)
        });
        let symbols = (0..t.former_symbols.len()).rev().map(|row| {
            let symbol = t.former_symbols.symbol.at(row);
            let is_flag = t.symbols_of(SymbolKind::Flag).contains(&symbol);
            let among = if is_flag {
                Among::Flags
            } else {
                Among::Counters
            };
            ((among, t.word(t.former_symbols.name.at(row))), symbol)
        });
        Self {
            table: t,
            present: rewards.chain(outcomes).collect(),
            former: former.chain(symbols).collect(),
        }
    }

    fn present(&self, among: Among, name: &str) -> Option<u32> {
        match among {
            Among::Quests => self.table.find_quest(name),
            Among::Flags => self.table.find_symbol(SymbolKind::Flag, name),
            Among::Counters => self
                .table
                .find_counter(name)
                .map(|row| self.table.counters.var.at(row)),
            Among::Steps(quest) => self.table.find_step(quest, name),
            _ => self.present.get(&(among, name)).copied(),
        }
    }

    /// An id in use wins over a former one.
    pub fn find(&self, among: Among, name: &str) -> Option<u32> {
        self.present(among, name)
            .or_else(|| self.former.get(&(among, name)).copied())
    }

    /// Finds several names, and gives no row to two of them.
    pub fn claim<'n>(
        &self,
        among: Among,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> BTreeMap<&'n str, u32> {
        let present = names
            .clone()
            .filter_map(|name| Some((name, self.present(among, name)?)));
        let mut rows: BTreeMap<_, _> = present.collect();
        if !self.former.is_empty() {
            let mut taken: BTreeSet<u32> = rows.values().copied().collect();
            let found = names.filter_map(|name| Some((name, self.find(among, name)?)));
            rows.extend(found.filter(|&(_, row)| taken.insert(row)));
        }
        rows
    }
}
