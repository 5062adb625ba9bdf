//! The part of Ink's and Yarn's expressions that conditions can hold.
//!
//! Both languages bind `not` tighter than a comparison, and give `and` and `or` one level, read
//! from the left. Our own infix does neither, so their text is not handed to its parser.

use oqf::Comparison;
use oqf_build::model::{Condition, Expr, Scalar, Span};

use super::notation::{dotted, find_unescaped, quoted, word};

/// How deep parentheses, `not`s and changes between `and` and `or` may nest.
const MAX_DEPTH: usize = 24;

const AND: &[&str] = &["&&", "and"];
const OR: &[&str] = &["||", "or"];
const COMPARISONS: [(&[&str], Comparison); 7] = [
    (&["==", "is", "eq"], Comparison::Equal),
    (&["!=", "neq"], Comparison::NotEqual),
    (&["<=", "lte"], Comparison::AtMost),
    (&[">=", "gte"], Comparison::AtLeast),
    (&["<", "lt"], Comparison::Less),
    (&[">", "gt"], Comparison::Greater),
    (&["in"], Comparison::In),
];

/// Why an expression has no condition: the construct to report, and what was met.
pub type Refusal = (&'static str, String);

pub fn node(expr: Expr) -> Condition {
    Condition::new(expr, Span::default())
}

pub fn compare(left: Condition, comparison: Comparison, right: Condition) -> Condition {
    node(Expr::Compare(comparison, Box::new([left, right])))
}

/// Variables keep their names from the script, without a `$`.
pub fn parse(text: &str) -> Result<Condition, Refusal> {
    let mut parser = Parser { rest: text.trim() };
    let condition = parser.logic(0)?;
    match parser.rest {
        "" => Ok(condition),
        _ => Err(parser.unexpected()),
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn unexpected(&self) -> Refusal {
        let found = match self.rest.split_whitespace().next() {
            Some(found) => format!("a condition cannot hold `{found}`"),
            None => "it ends too soon".to_owned(),
        };
        ("condition", found)
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        let (next_word, _) = word(self.rest);
        let found = spellings.iter().find(|spelling| match next_word {
            "" => self.rest.starts_with(**spelling),
            _ => next_word == **spelling,
        });
        if let Some(spelling) = found {
            self.rest = self.rest[spelling.len()..].trim_start();
        }
        found.is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<(), Refusal> {
        let found = self.eat(&[mark]);
        found.then_some(()).ok_or_else(|| self.unexpected())
    }

    fn logic(&mut self, mut depth: usize) -> Result<Condition, Refusal> {
        let mut left = self.comparison(depth)?;
        loop {
            let (spellings, join): (_, fn(_) -> _) = if self.eat(AND) {
                (AND, Expr::And)
            } else if self.eat(OR) {
                (OR, Expr::Or)
            } else {
                return Ok(left);
            };
            depth += 1;
            let mut operands = vec![left, self.comparison(depth)?];
            while self.eat(spellings) {
                operands.push(self.comparison(depth)?);
            }
            left = node(join(operands));
        }
    }

    fn comparison(&mut self, depth: usize) -> Result<Condition, Refusal> {
        let left = self.value(depth)?;
        if matches!(left.value, Expr::List(_)) && self.eat(&["?", "has"]) {
            return Ok(compare(self.value(depth)?, Comparison::In, left));
        }
        match COMPARISONS.iter().find(|(names, _)| self.eat(names)) {
            Some((_, comparison)) => Ok(compare(left, *comparison, self.value(depth)?)),
            None => Ok(left),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Condition, Refusal> {
        if depth > MAX_DEPTH {
            return Err(("condition", format!("it nests over {MAX_DEPTH} deep")));
        }
        if self.eat(&["!", "not"]) {
            return Ok(node(Expr::Not(Box::new(self.value(depth + 1)?))));
        }
        if self.eat(&["("]) {
            let inner = self.logic(depth + 1)?;
            return self.expect(")").map(|()| inner);
        }
        if self.eat(&["["]) {
            let mut members = Vec::new();
            while !self.eat(&["]"]) {
                members.push(self.literal().ok_or_else(|| self.unexpected())?);
                self.eat(&[","]);
            }
            return Ok(node(Expr::List(members)));
        }
        if let Some(literal) = self.literal() {
            return Ok(node(Expr::Literal(literal)));
        }
        match dotted(self.rest.strip_prefix('$').unwrap_or(self.rest)) {
            ("", _) => Err(self.unexpected()),
            (name, rest) if rest.starts_with('(') => {
                Err(("function", format!("a condition cannot call `{name}`")))
            }
            (name, rest) => {
                self.rest = rest;
                Ok(node(Expr::Var(name.to_owned())))
            }
        }
    }

    fn literal(&mut self) -> Option<Scalar> {
        if let Some((string, rest)) = quoted(self.rest) {
            // Braces in a string are evaluated.
            let spelt = &self.rest[..self.rest.len() - rest.len()];
            find_unescaped(spelt, "{").is_none().then_some(())?;
            self.rest = rest;
            return Some(Scalar::Text(string));
        }
        if let Some(value) = [true, false]
            .into_iter()
            .find(|b| self.eat(&[&b.to_string()]))
        {
            return Some(Scalar::Bool(value));
        }
        let unsigned = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number: f64 = self.rest[..self.rest.len() - rest.len()].parse().ok()?;
        (number.is_finite() && word(rest).0.is_empty()).then_some(())?;
        self.rest = rest.trim_start();
        Some(Scalar::Number(number))
    }
}
