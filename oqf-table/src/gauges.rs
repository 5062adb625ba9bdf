//! The game variables whose progress a journal can show.

use oqf::table::{GaugeRow, SymbolKind, link};
use oqf::{Comparison, Value};
use oqf_model::ir::{Atom, Formula, Literal, Variable, mirrored};

use crate::Writer;

impl<'a> Writer<'_, 'a> {
    /// Adds a row for each variable that must rise to a whole number for `complete` to hold.
    pub(crate) fn write_gauges(&mut self, complete: &Formula<'a>) {
        match complete {
            Formula::Literal(literal) => self.rows.gauges.extend(self.gauge(literal)),
            Formula::All(parts) => parts.iter().for_each(|part| self.write_gauges(part)),
            Formula::Any(_) => {}
        }
    }

    fn gauge(&self, literal: &Literal<'a>) -> Option<GaugeRow> {
        let (var, order, bound, param) = match literal.atom {
            Atom::Order(Variable::Var(var), order, Value::Number(bound)) => {
                (var, order, bound, None)
            }
            Atom::Pair(order, ref sides) => match **sides {
                [Variable::Var(var), Variable::Param(quest, param)] => {
                    (var, order, 0.0, Some((quest, param)))
                }
                [Variable::Param(quest, param), Variable::Var(var)] => {
                    (var, mirrored(order), 0.0, Some((quest, param)))
                }
                _ => return None,
            },
            _ => return None,
        };
        let target = match (order, literal.negated) {
            (Comparison::AtLeast, false) | (Comparison::Less, true) => bound,
            (Comparison::Greater, false) | (Comparison::AtMost, true) => bound + 1.0,
            _ => return None,
        };
        let countable = f64::from(target as u32) == target && (target > 0.0 || param.is_some());
        countable.then(|| GaugeRow {
            var: self.symbols.row(SymbolKind::Var, var),
            target: target as u32,
            param: link(param.map(|(quest, param)| self.bases[quest as usize].param + param)),
        })
    }
}
