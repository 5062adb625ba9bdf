//! Conditions, evaluated on their tree.

use oqf_build::model::{Condition, Expr};
use serde_json::{Value, json};

use super::{Plain, scalar};

fn truthy(value: &Value) -> bool {
    ![json!(false), Value::Null, json!(0), json!(""), json!([])].contains(value)
}

fn compare(op: &str, left: &Value, right: &Value) -> bool {
    let order = match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64().partial_cmp(&right.as_f64()),
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        _ => None,
    };
    match op {
        "==" => left == right,
        "!=" => left != right,
        "in" => right.as_array().is_some_and(|list| list.contains(left)),
        "<" => order.is_some_and(|order| order.is_lt()),
        "<=" => order.is_some_and(|order| order.is_le()),
        ">" => order.is_some_and(|order| order.is_gt()),
        _ => order.is_some_and(|order| order.is_ge()),
    }
}

impl Plain<'_> {
    /// An absent condition holds.
    pub(super) fn holds(&self, quest: usize, condition: Option<&Condition>) -> bool {
        condition.is_none_or(|condition| truthy(&self.value(quest, condition)))
    }

    fn value(&self, quest: usize, condition: &Condition) -> Value {
        let truth = |part| truthy(&self.value(quest, part));
        match &condition.value {
            Expr::Literal(value) => scalar(value),
            Expr::List(values) => values.iter().map(scalar).collect(),
            Expr::Var(path) => self.read(quest, path),
            Expr::Not(inner) => json!(!truth(inner)),
            Expr::And(parts) => json!(parts.iter().all(truth)),
            Expr::Or(parts) => json!(parts.iter().any(truth)),
            Expr::AtLeast(least, parts) => {
                json!(parts.iter().filter(|part| truth(part)).count() >= *least as usize)
            }
            Expr::Compare(op, sides) => {
                json!(compare(
                    op.as_str(),
                    &self.value(quest, &sides[0]),
                    &self.value(quest, &sides[1])
                ))
            }
        }
    }

    pub(super) fn read(&self, own: usize, path: &str) -> Value {
        let (namespace, name) = path.split_once('.').unwrap();
        let run = |id| &self.runs[self.quest(id)];
        let step = |quest: usize, id| &self.runs[quest].steps[self.step(quest, id)];
        let times = |quest, outcome| run(quest).outcomes.get(outcome).copied().unwrap_or(0);
        match (namespace, name.split_once(['.', '#'])) {
            ("flag", _) => self
                .flags
                .get(name)
                .filter(|it| !it.is_null())
                .cloned()
                .unwrap_or(json!(false)),
            ("var", _) => self
                .counter(name)
                .map(Value::from)
                .or(self.vars.get(name).cloned())
                .unwrap_or_default(),
            ("param", _) => self.runs[own].params.get(name).cloned().unwrap_or_default(),
            ("step", Some((quest, id))) => json!(step(self.quest(quest), id).state),
            ("step", None) => json!(step(own, name).state),
            ("count", _) => json!(step(own, name).count),
            ("quest", _) => json!(run(name).status),
            ("outcome", Some((quest, outcome))) => json!(times(quest, outcome) > 0),
            ("runs", Some((quest, outcome))) => json!(times(quest, outcome)),
            ("runs", None) => json!(run(name).runs),
            ("streak", _) => json!(self.streak(self.quest(name))),
            ("time", _) => json!(self.days.field(name, self.now.calendar)),
            _ => panic!("no such path: {path}"),
        }
    }
}
