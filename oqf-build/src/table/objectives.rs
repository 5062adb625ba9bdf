//! Objectives, grouped by what they wait for.

use oqf::table::{ArgRow, ObjectiveRow, SymbolKind, link};

use super::{Bases, Writer};
use crate::ir::{self, Slot};
use crate::model::{self, Detail};

impl<'a> Writer<'_, 'a> {
    /// Adds a row in step order. [`Writer::sort_objectives`] moves it, and links its step to it.
    pub(super) fn objective(
        &mut self,
        objective: &ir::Objective<'a>,
        source: Option<&'a model::Objective>,
        bases: Bases,
        step: u32,
        fails: bool,
    ) {
        let mut row = ObjectiveRow {
            step,
            kind: objective.kind as u32,
            fails: fails as u32,
            target: 1,
            ..Default::default()
        };
        match objective.subject {
            Slot::Given(name) => {
                row.subject = self
                    .symbols
                    .row(SymbolKind::subject_of(objective.kind), name)
                    + 1
            }
            Slot::Param(param) => row.subject_param = link(Some(bases.param + param)),
        }
        match (objective.topic, objective.target) {
            (Some(Slot::Given(topic)), _) => {
                row.topic = self.symbols.row(SymbolKind::Topic, topic) + 1
            }
            (Some(Slot::Param(param)), _) | (_, Slot::Param(param)) => {
                row.detail_param = link(Some(bases.param + param));
            }
            (None, Slot::Given(target)) => row.target = target,
        }
        if let Some(model::Objective {
            detail: Detail::Args(args),
            ..
        }) = source
        {
            for arg in args {
                let word = self.word(arg);
                self.rows.args.push(ArgRow { word });
            }
        }
        self.rows.objectives.push(ObjectiveRow {
            args: self.rows.args.len() as u32,
            ..row
        });
    }

    /// A counting sort by subject, with those whose subject is a parameter last.
    pub(super) fn sort_objectives(&mut self) {
        let rows = &mut self.rows;
        let (unsorted, args) = (
            std::mem::take(&mut rows.objectives),
            std::mem::take(&mut rows.args),
        );
        let loose = rows.symbols.len();
        let group = |row: &ObjectiveRow| {
            if row.subject == 0 {
                loose
            } else {
                row.subject as usize - 1
            }
        };
        let mut next = vec![0_u32; loose + 2];
        for row in &unsorted {
            next[group(row) + 1] += 1;
        }
        for symbol in 0..loose {
            next[symbol + 1] += next[symbol];
            rows.symbols[symbol].objectives = next[symbol + 1];
        }
        self.meta.loose_objectives = next[loose];
        let mut order = vec![0; unsorted.len()];
        for (from, row) in unsorted.iter().enumerate() {
            order[next[group(row)] as usize] = from;
            next[group(row)] += 1;
        }
        rows.objectives.reserve(unsorted.len());
        for from in order {
            let (row, index) = (unsorted[from], rows.objectives.len() as u32);
            let first_arg = if from == 0 {
                0
            } else {
                unsorted[from - 1].args
            };
            if first_arg < row.args {
                rows.args
                    .extend_from_slice(&args[first_arg as usize..row.args as usize]);
            }
            let step = &mut rows.steps[row.step as usize];
            match row.fails {
                0 => step.objective = index + 1,
                _ => rows.fail_counters[step.fail_counter as usize - 1].objective = index,
            }
            rows.objectives.push(ObjectiveRow {
                args: rows.args.len() as u32,
                ..row
            });
        }
    }
}
