//! A script's variables, as flags and paths.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use oqf::Comparison;
use oqf_build::model::{Condition, Expr, Path, Scalar, SetFlag};

use super::Warnings;
use super::expression::{self, Refusal, compare, node};
use super::notation::{read_identifier, text};

#[derive(Default)]
pub struct Variables {
    /// What each declared variable starts as, and the line that says so.
    declared: HashMap<String, (Scalar, usize)>,
    constants: HashMap<String, Scalar>,
    assigned: HashSet<String>,
    /// The lines that give each variable a value, with that value's type.
    assignments: Vec<(String, Discriminant<Scalar>, usize)>,
    /// Names whose value only the script's own runtime knows: visit counts, lists, temporaries.
    opaque: HashSet<String>,
    reported: HashSet<String>,
}

impl Variables {
    pub fn literal(&self, spelt: &str) -> Option<Scalar> {
        match expression::parse(spelt).ok()?.value {
            Expr::Literal(value) => Some(value),
            Expr::Var(name) => self.constants.get(&name).cloned(),
            _ => None,
        }
    }

    pub fn declare(&mut self, name: &str, value: Scalar, line: usize) {
        self.declared.insert(name.to_owned(), (value, line));
    }

    pub fn define(&mut self, name: &str, value: Scalar) {
        self.constants.insert(name.to_owned(), value);
    }

    pub fn hide(&mut self, name: &str) {
        self.opaque.insert(name.to_owned());
    }

    pub fn is_hidden(&self, name: &str) -> bool {
        name.contains('.') || self.opaque.contains(name) && !self.declared.contains_key(name)
    }

    pub fn assign(&mut self, name: &str, value: Scalar, warnings: &mut Warnings) -> SetFlag {
        self.assigned.insert(name.to_owned());
        (self.assignments).push((name.to_owned(), discriminant(&value), warnings.line));
        SetFlag {
            flag: text(self.flag(name, warnings)),
            value: Some(value).filter(|value| *value != Scalar::Bool(true)),
        }
    }

    fn flag(&mut self, name: &str, warnings: &mut Warnings) -> String {
        let path = read_identifier(name);
        if let Ok(Path::Flag(flag)) = Path::parse(&path) {
            return flag.to_owned();
        }
        if self.reported.insert(name.to_owned()) {
            warnings.note("variable", format!("`{name}` is kept as `flag.{path}`"));
        }
        path
    }

    fn is_flag(&self, name: &str) -> bool {
        let path = read_identifier(name);
        self.assigned.contains(name) || matches!(Path::parse(&path), Ok(Path::Flag(_)) | Err(_))
    }

    /// Reports the flags whose first value no condition can stand in for.
    pub fn report_first_values(&self, construct: &'static str, warnings: &mut Warnings) {
        for (name, (value, line)) in &self.declared {
            if *value == Scalar::Bool(true) && self.is_flag(name) {
                warnings.line = *line;
                let message = format!("`{name}` starts true, but a flag is false until it is set");
                warnings.add(construct, message);
            }
        }
    }

    /// Reports each assignment that changes a variable's type, since guards go by the declared one.
    pub fn report_changes_of_type(&self, warnings: &mut Warnings) {
        for (name, kind, line) in &self.assignments {
            if self.declared_type(name).is_some_and(|first| first != *kind) {
                warnings.line = *line;
                let message = format!("`{name}` changes type here, and no condition converts it");
                warnings.add("variable", message);
            }
        }
    }

    /// The condition of a guard. Call it once the whole script has been read.
    ///
    /// `visited` gives the variable that says whether play has passed a label.
    pub fn guard(
        &mut self,
        spelt: &str,
        visited: &dyn Fn(&str) -> Option<String>,
        warnings: &mut Warnings,
    ) -> Result<Condition, Refusal> {
        let mut test = expression::parse(spelt)?;
        read_visits(&mut test, visited);
        self.test(test, warnings)
    }

    /// Translates an expression that stands where a truth value is due.
    fn test(&mut self, test: Condition, warnings: &mut Warnings) -> Result<Condition, Refusal> {
        let mut all = |operands: Vec<Condition>| -> Result<Vec<_>, Refusal> {
            let tests = operands.into_iter().map(|one| self.test(one, warnings));
            tests.collect()
        };
        Ok(node(match test.value {
            Expr::And(operands) => Expr::And(all(operands)?),
            Expr::Or(operands) => Expr::Or(all(operands)?),
            Expr::AtLeast(least, operands) => Expr::AtLeast(least, all(operands)?),
            Expr::Not(inner) => Expr::Not(Box::new(self.test(*inner, warnings)?)),
            Expr::Literal(Scalar::Bool(_)) => test.value,
            Expr::Literal(_) | Expr::List(_) => {
                return Err(("condition", "it is neither true nor false".to_owned()));
            }
            Expr::Compare(comparison, sides) => {
                return self.comparison(comparison, *sides, warnings);
            }
            Expr::Var(ref name) => {
                let first = self.declared.get(name).map(|declared| &declared.0);
                let (comparison, value) = match first.or(self.constants.get(name)) {
                    _ if name.starts_with("step__") && !self.is_flag(name) => {
                        (Comparison::Equal, Scalar::Text("done".to_owned()))
                    }
                    Some(value @ (Scalar::Number(_) | Scalar::Text(_))) => {
                        (Comparison::NotEqual, zero_like(value))
                    }
                    _ => (Comparison::Equal, Scalar::Bool(true)),
                };
                let sides = [test, node(Expr::Literal(value))];
                return self.comparison(comparison, sides, warnings);
            }
        }))
    }

    /// A flag is false until set, where the script's variable has a first value. If that changes
    /// the comparison's result, the result for an unset flag is spelt out.
    fn comparison(
        &mut self,
        comparison: Comparison,
        sides: [Condition; 2],
        warnings: &mut Warnings,
    ) -> Result<Condition, Refusal> {
        let [left, right] = sides.map(|side| match &side.value {
            Expr::Var(name) if self.constants.contains_key(name) => {
                node(Expr::Literal(self.constants[name].clone()))
            }
            _ => side,
        });
        if let [Some(left), Some(right)] = [&left, &right].map(|side| self.type_of(side))
            && left != right
        {
            let message = "it compares values of two types, which a condition does not convert";
            return Err(("condition", message.to_owned()));
        }
        let firsts = [self.first(&left, &right), self.first(&right, &left)];
        let (left, right) = (self.value(left, warnings)?, self.value(right, warnings)?);
        let test = compare(left.clone(), comparison, right.clone());
        let between = |a: &Scalar, b: &Scalar| comparison.holds(&a.to_value(), &b.to_value());
        let holds = |value: &Scalar| match (&left.value, &right.value) {
            (Expr::Var(_), Expr::List(list)) => Some(list.contains(value)),
            (Expr::Var(_), Expr::Literal(right)) => Some(between(value, right)),
            (Expr::Literal(left), Expr::Var(_)) => Some(between(left, value)),
            _ => None,
        };
        let (first, flag) = match &firsts {
            [Some(first), _] => (first, &left),
            [None, Some(first)] => (first, &right),
            [None, None] => return Ok(test),
        };
        let unset = |comparison| {
            let value = node(Expr::Literal(Scalar::Bool(false)));
            compare(flag.clone(), comparison, value)
        };
        Ok(match (holds(first), holds(&Scalar::Bool(false))) {
            (Some(true), Some(false)) => node(Expr::Or(vec![test, unset(Comparison::Equal)])),
            (Some(false), Some(true)) => node(Expr::And(vec![test, unset(Comparison::NotEqual)])),
            (None, _) => {
                let message =
                    "this compares a flag that is false until it is set, not its declared value";
                warnings.add("variable", message);
                test
            }
            _ => test,
        })
    }

    /// A name that is spelt as a path means that path, which can hold any type.
    fn declared_type(&self, name: &str) -> Option<Discriminant<Scalar>> {
        let (first, _) = self.declared.get(name)?;
        let is_path = Path::parse(&read_identifier(name)).is_ok();
        (!is_path).then(|| discriminant(first))
    }

    fn type_of(&self, side: &Condition) -> Option<Discriminant<Scalar>> {
        match &side.value {
            Expr::Literal(value) => Some(discriminant(value)),
            Expr::Var(name) => self.declared_type(name),
            Expr::List(_) => None,
            _ => Some(discriminant(&Scalar::Bool(true))),
        }
    }

    /// The number or string that a flag starts as in the script.
    fn first(&self, side: &Condition, other: &Condition) -> Option<Scalar> {
        let Expr::Var(name) = &side.value else {
            return None;
        };
        let first = match (self.declared.get(name), &other.value) {
            (Some((value, _)), _) => value.clone(),
            // Yarn infers a type from use. A name spelt as a flag means one, unset state and all.
            (None, Expr::Literal(value)) if !name.starts_with("flag__") => zero_like(value),
            (None, _) => return None,
        };
        (self.is_flag(name) && !matches!(first, Scalar::Bool(_))).then_some(first)
    }

    fn value(&mut self, value: Condition, warnings: &mut Warnings) -> Result<Condition, Refusal> {
        let path = match &value.value {
            Expr::Literal(_) | Expr::List(_) => return Ok(value),
            Expr::Var(name) if self.is_hidden(name) => {
                let message = format!("`{name}` is a visit count, list or temporary");
                return Err(("condition", message));
            }
            Expr::Var(name) if self.is_flag(name) => format!("flag.{}", self.flag(name, warnings)),
            Expr::Var(name) => read_identifier(name),
            _ => return self.test(value, warnings),
        };
        match Path::parse(&path) {
            Ok(_) => Ok(node(Expr::Var(path))),
            Err(_) => Err(("condition", format!("`{path}` is not a valid path"))),
        }
    }
}

/// A flag can stand in for a visit count where all that matters is whether it is zero.
fn read_visits(test: &mut Condition, visited: &dyn Fn(&str) -> Option<String>) {
    match &mut test.value {
        Expr::And(all) | Expr::Or(all) | Expr::AtLeast(_, all) => {
            all.iter_mut().for_each(|one| read_visits(one, visited))
        }
        Expr::Not(inner) => read_visits(inner, visited),
        Expr::Var(name) => *name = visited(name).unwrap_or(std::mem::take(name)),
        Expr::Compare(comparison, sides) => {
            let [
                Expr::Var(name),
                Expr::Literal(bound @ Scalar::Number(..=1.0)),
            ] = sides.each_ref().map(|side| &side.value)
            else {
                return;
            };
            let Some(flag) = visited(name).map(Expr::Var) else {
                return;
            };
            let holds = |count: f64| comparison.holds(&count.into(), &bound.to_value());
            match [0.0, 1.0, 2.0].map(holds) {
                [false, true, true] => test.value = flag,
                [true, false, false] => test.value = Expr::Not(Box::new(node(flag))),
                _ => {}
            }
        }
        Expr::Literal(_) | Expr::List(_) => {}
    }
}

fn zero_like(value: &Scalar) -> Scalar {
    match value {
        Scalar::Bool(_) => Scalar::Bool(false),
        Scalar::Number(_) => Scalar::Number(0.0),
        Scalar::Text(_) => Scalar::Text(String::new()),
    }
}
