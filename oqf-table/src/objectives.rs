//! The rows of objectives.

use oqf::table::{ArgRow, ObjectiveRow, SymbolKind, link};
use oqf_model::ir::{self, Slot};
use oqf_model::model::{self, Detail};

use crate::{Bases, Writer};

impl<'a> Writer<'_, 'a> {
    /// Adds a row, and says which it is.
    pub(crate) fn objective(
        &mut self,
        objective: &ir::Objective<'a>,
        source: Option<&'a model::Objective>,
        bases: Bases,
        step: u32,
        fails: bool,
    ) -> u32 {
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
            Slot::Param(param) => {
                row.subject_param = link(Some(bases.param + param));
                self.meta.loose_objectives += 1;
            }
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
        if self.full
            && let Some(model::Objective {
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
        self.rows.objectives.len() as u32 - 1
    }
}
