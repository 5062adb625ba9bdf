//! Counters, kinds, givers, `game` records and claims.

use oqf::ObjectiveKind;
use oqf::engine::MOST;
use oqf::table::*;
use oqf_model::ir::{self, GameInput};
use oqf_model::model::ClaimKind;

use crate::Writer;
use crate::quests::bit;
use crate::symbols::{sort_of, subject_of};

impl<'a> Writer<'_, 'a> {
    pub(crate) fn write_world(&mut self) {
        let pack = self.pack;
        for counter in &pack.counters {
            self.counter(counter);
        }
        self.meta.open_kinds = pack.open_kinds.iter().map(|&kind| 1 << kind as u32).sum();

        let mut reactions = Vec::new();
        for record in &pack.game {
            let promise = self.promise(record);
            self.rows.promises.push(promise);
            let sets = self.batch(&record.sets, 0);
            reactions.extend(sets.map(|sets| {
                (
                    promise.subject,
                    ReactionRow {
                        verb: promise.verb,
                        sets,
                    },
                )
            }));
        }
        self.meta.hears_world |= u32::from(!reactions.is_empty() || !pack.kinds.is_empty());
        self.rows.reactions = self.by_symbol(reactions, |row| &mut row.reactions);

        let memberships = pack.kinds.iter().flat_map(|kind| {
            let row = |name| self.symbols.row(sort_of(kind), name);
            kind.members.iter().map(move |member| {
                (
                    row(member),
                    MembershipRow {
                        kind: row(kind.name),
                    },
                )
            })
        });
        self.rows.memberships = self.by_symbol(memberships.collect(), |row| &mut row.kinds);

        let givers = (0..).zip(&self.rows.quests);
        let offers =
            givers.filter_map(|(quest, row)| Some((row.giver.checked_sub(1)?, OfferRow { quest })));
        self.rows.offers = self.by_symbol(offers.collect(), |row| &mut row.offers);

        for claim in &pack.claims {
            let row = ClaimRow {
                name: self.word(claim.id()),
                never: (claim.kind == ClaimKind::Never).into(),
                when: self.condition(Some(&claim.when), None) - 1,
            };
            self.rows.claims.push(row);
        }
    }

    fn counter(&mut self, counter: &ir::Counter<'a>) {
        let ir::Counter {
            name,
            start,
            min,
            max,
            game_adds,
            game_takes,
            supply,
            has_min: _,
            source: _,
            span: _,
        } = *counter;
        let row = CounterRow {
            name: self.word(name),
            var: self.symbols.row(SymbolKind::Var, name),
            start: self.constant(&start.into()),
            min: self.constant(&min.into()),
            max: self.constant(&max.unwrap_or(MOST).into()),
            game: bit(game_adds, supplied::ADDS) | bit(game_takes, supplied::TAKES),
            supply: link(supply.map(|supply| self.constant(&supply.into()))),
        };
        self.rows.counters.push(row);
        self.rows.symbols[row.var as usize].counter = self.rows.counters.len() as u32;
    }

    fn promise(&mut self, record: &ir::GameRecord<'a>) -> PromiseRow {
        let mut row = PromiseRow {
            subject: subject_of(record.input)
                .map_or(0, |(kind, name)| self.symbols.row(kind, name)),
            when: self.condition(record.when.as_ref(), None),
            times: link(record.times.map(|times| self.constant(&times.into()))),
            ..Default::default()
        };
        row.verb = match record.input {
            GameInput::Happen(kind, _) => kind as u32,
            GameInput::Flag(_) => verb::FLAG,
            GameInput::Var(_) => verb::VAR,
            GameInput::TalkAbout(_, topic) => {
                row.topic = link(self.symbols.find(SymbolKind::Topic, topic));
                ObjectiveKind::Talk as u32
            }
            GameInput::Custom(quest, step) => {
                row.subject = self.bases[quest as usize].step + step;
                ObjectiveKind::Custom as u32
            }
        };
        row
    }

    /// Puts rows in the order of the symbols that own them, and gives those their running totals.
    fn by_symbol<R>(
        &mut self,
        mut rows: Vec<(u32, R)>,
        end: fn(&mut SymbolRow) -> &mut u32,
    ) -> Vec<R> {
        rows.sort_by_key(|&(symbol, _)| symbol);
        for (symbol, row) in (0..).zip(&mut self.rows.symbols) {
            *end(row) = rows.partition_point(|&(owner, _)| owner <= symbol) as u32;
        }
        rows.into_iter().map(|(_, row)| row).collect()
    }
}
