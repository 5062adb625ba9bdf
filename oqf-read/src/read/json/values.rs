//! The values that quests and dialogue share: scalars, maps, extension data and conditions.

use std::collections::HashSet;

use oqf::Comparison;

use super::{Node, repeated_key};
use crate::finding::Finding;
use crate::limits;
use crate::model::{Condition, Entry, Expr, Ext, ExtValue, Map, Scalar, Text};
use crate::nearest::one_of;
use crate::parse_error::{OrReport, Parsed, error};
use crate::read::{infix, words};
use crate::wording::quote;

impl Node<'_> {
    /// Checks the value of a document's `oqf` or `oqd` key.
    pub fn format_version(self) -> Parsed<()> {
        if self.number()? == 1.0 {
            return Ok(());
        }
        let message = format!("format version {} is not supported", quote(self.raw()));
        Err(error(self.span(), message, "this compiler reads version 1"))
    }

    pub fn scalar(self) -> Parsed<Scalar> {
        match self.first_byte() {
            b'"' => Ok(Scalar::Text(self.string()?.into_owned())),
            b't' | b'f' => self.boolean().map(Scalar::Bool),
            b'{' | b'[' | b'n' => Err(self.mistyped("a string, number or boolean")),
            _ => self.number().map(Scalar::Number),
        }
    }

    fn distinct_pairs<T>(self, read: fn(Self) -> Parsed<T>) -> Parsed<Vec<(Text, T)>> {
        let mut pairs = self.pairs()?;
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        while let Some((key, value)) = pairs.pair() {
            if !seen.insert(key.string()?) {
                return Err(repeated_key(&key.string()?, key.span()));
            }
            all.push((key.text()?, read(value)?));
        }
        Ok(all)
    }

    pub fn map(self) -> Parsed<Map> {
        let pairs = self.distinct_pairs(Node::scalar)?.into_iter();
        Ok(pairs.map(|(key, value)| (key.value, value)).collect())
    }

    pub fn ext(self) -> Parsed<Ext> {
        let pairs = self.distinct_pairs(|value| match value.first_byte() {
            b'{' => value.map().map(ExtValue::Map),
            _ => value.scalar().map(ExtValue::Scalar),
        })?;
        for (key, _) in &pairs {
            words::ext_key(key, key.span)?;
        }
        Ok(Ext(pairs))
    }

    /// `{id, name?}`, or a bare id.
    pub fn entry(self, findings: &mut Vec<Finding>) -> Option<Entry> {
        if self.first_byte() == b'"' {
            let id = self.id().or_report(findings)?;
            return Some(Entry::new(id, None));
        }
        let [id, name] = self.fields(["id", "name"], findings)?;
        let name = name.optional(findings, Node::text).map(|name| name.value);
        let id = id.required(findings, Node::id)?;
        Some(Entry::new(id, name))
    }

    pub fn condition(self) -> Parsed<Condition> {
        self.logic(1)
    }

    fn logic(self, depth: usize) -> Parsed<Condition> {
        let span = self.span();
        if depth > limits::NESTING {
            return Err(infix::too_deep(span));
        }
        let value = match self.first_byte() {
            b'{' => return self.operation(depth),
            b'[' => Expr::List(self.items()?.map(Node::scalar).collect::<Parsed<_>>()?),
            _ => Expr::Literal(self.scalar()?),
        };
        Ok(Condition { value, span })
    }

    fn operation(self, depth: usize) -> Parsed<Condition> {
        let mut pairs = self.pairs()?;
        let (Some((key, argument)), None) = (pairs.pair(), pairs.next()) else {
            let help = "put several conditions in a list under `and` or `or`";
            return Err(error(self.span(), "a condition has exactly one key", help));
        };
        let operator = key.string()?;
        if operator == "var" {
            let Text { value, mut span } = argument.text()?;
            (span.start, span.end) = (span.start + 1, span.end - 1);
            return Ok(Condition::new(Expr::Var(value), span));
        }
        let comparison = Comparison::from_word(&operator);
        if comparison.is_none() && !matches!(&*operator, "and" | "or" | "!") {
            return Err(unknown_operator(&operator, key));
        }
        let mut operands = Vec::with_capacity(2);
        for operand in argument.items()? {
            operands.push(operand.logic(depth + 1)?);
        }
        let value = match (comparison, &*operator) {
            (Some(comparison), _) => Expr::Compare(comparison, exactly(operands, argument)?),
            (_, "and") => Expr::And(operands),
            (_, "or") => Expr::Or(operands),
            _ => {
                let [inner] = *exactly(operands, argument)?;
                Expr::Not(Box::new(inner))
            }
        };
        Ok(Condition::new(value, self.span()))
    }
}

fn exactly<const N: usize>(operands: Vec<Condition>, list: Node) -> Parsed<Box<[Condition; N]>> {
    operands.try_into().map_err(|operands: Vec<_>| {
        let message = format!("expected a list of {N}, found one of {}", operands.len());
        error(
            list.span(),
            message,
            "`!` takes one operand, and a comparison two",
        )
    })
}

fn unknown_operator(operator: &str, key: Node) -> Box<Finding> {
    let comparisons = Comparison::ALL.iter().map(|sign| sign.as_str());
    let all = ["and", "or", "!", "var"].into_iter().chain(comparisons);
    let message = format!("{} is not an operator", quote(operator));
    // Any two short signs are one slip apart, so only words get a suggestion.
    let word = if operator.len() > 2 { operator } else { "????" };
    error(key.span(), message, one_of(word, all))
}
