//! The game variables whose progress a journal can show.

use oqf::table::{GaugeRow, SymbolKind, link};
use oqf::{Comparison, Value};
use oqf_model::ir::{self, Atom, CounterRef, Effect, Formula, Literal, Variable, mirrored};

use crate::Writer;

impl<'a> Writer<'_, 'a> {
    /// Adds a row for each variable that must rise to a whole number for the step to finish.
    pub(crate) fn write_gauges(&mut self, quest: u32, step: &ir::Step<'a>) {
        if let Some(complete) = &step.complete {
            self.gauges_of(complete);
        }
        for &take in &step.takes {
            let effect = &self.pack.quests[quest as usize].rewards[take as usize].effect;
            if let &Some(Effect::Add {
                counter: CounterRef::Listed(counter),
                amount,
                ..
            }) = effect
            {
                self.rows.gauges.push(GaugeRow {
                    var: self
                        .symbols
                        .row(SymbolKind::Var, self.pack.counters[counter as usize].name),
                    target: u32::try_from(amount.given().unwrap_or(0)).unwrap_or(u32::MAX),
                    param: link(
                        amount
                            .param()
                            .map(|param| self.bases[quest as usize].param + param),
                    ),
                });
            }
        }
    }

    fn gauges_of(&mut self, complete: &Formula<'a>) {
        match complete {
            Formula::Literal(literal) => self.rows.gauges.extend(self.gauge(literal)),
            Formula::All(parts) => parts.iter().for_each(|part| self.gauges_of(part)),
            Formula::Any(_) | Formula::AtLeast(..) => {}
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
