//! The grammar of conditions, by recursive descent to a bounded depth.

use oqf::Comparison;

use super::advice;
use super::token::{Token, Tokens};
use crate::limits;
use crate::model::{Condition, Expr, Path, PathError, Scalar};
use crate::parse_error::{Parsed, error};
use crate::wording::quote;

impl Tokens<'_> {
    /// A condition that runs to the end of the text.
    pub(super) fn whole_condition(&mut self) -> Parsed<Condition> {
        let condition = self.chain(true)?;
        if !matches!(self.token, Token::End) {
            return Err(advice::leftover(self));
        }
        // One pair of parentheses adds at most an `of`, an `or`, an `and` and a comparison.
        if (self.deepest + 2) * 4 > limits::NESTING && condition.depth() > limits::NESTING {
            return Err(advice::too_deep(condition.span));
        }
        Ok(condition)
    }

    /// Operands joined by `or`, or else by `and`.
    fn chain(&mut self, or: bool) -> Parsed<Condition> {
        let mut operands: Vec<Condition> = Vec::new();
        loop {
            let operand = if or { self.chain(false) } else { self.not() }?;
            if !matches!((self.token, or), (Token::Or, true) | (Token::And, false)) {
                return Ok(join(operands, operand, or));
            }
            if operands.is_empty() {
                operands.reserve_exact(2);
            }
            operands.push(operand);
            self.advance()?;
        }
    }

    fn not(&mut self) -> Parsed<Condition> {
        if !matches!(self.token, Token::Not) {
            return self.comparison();
        }
        let start = self.span();
        self.descend()?;
        let inner = self.not()?;
        self.depth -= 1;
        let span = start.to(inner.span);
        Ok(Condition::new(Expr::Not(Box::new(inner)), span))
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.depth > limits::NESTING {
            return Err(advice::too_deep(self.span()));
        }
        self.advance()
    }

    fn comparison(&mut self) -> Parsed<Condition> {
        let left = self.value()?;
        let Token::Compare(comparison) = self.token else {
            return Ok(as_boolean(left));
        };
        self.advance()?;
        Ok(compare(comparison, left, self.value()?))
    }

    fn value(&mut self) -> Parsed<Condition> {
        if self.opens_at_least() {
            return self.at_least();
        }
        if !matches!(self.token, Token::Open) {
            return self.leaf();
        }
        let open = self.span();
        self.descend()?;
        let mut inner = self.chain(true)?;
        self.depth -= 1;
        match self.token {
            Token::Close => inner.span = open.to(self.span()),
            Token::End => return Err(error(open, "this `(` is never closed", "add a `)`")),
            _ => return Err(advice::leftover(self)),
        }
        self.advance()?;
        Ok(inner)
    }

    fn opens_at_least(&self) -> bool {
        let mut ahead = self.clone();
        matches!(self.token, Token::Number)
            && ahead.advance().is_ok()
            && ahead.word().eq_ignore_ascii_case("of")
    }

    /// `N of (A, B, …)`
    fn at_least(&mut self) -> Parsed<Condition> {
        const HELP: &str = "write it like `2 of (flag.a, flag.b, flag.c)`";
        let (start, least) = (self.span(), self.number()?);
        if f64::from(least as u32) != least {
            return Err(error(start, "`of` takes a whole number from 0", HELP));
        }
        self.advance()?;
        self.advance()?;
        if !matches!(self.token, Token::Open) {
            return Err(advice::expected(self, "`(`", HELP));
        }
        let open = self.span();
        self.descend()?;
        let mut operands = vec![self.chain(true)?];
        while matches!(self.token, Token::Comma) {
            self.advance()?;
            operands.push(self.chain(true)?);
        }
        self.depth -= 1;
        let span = start.to(self.span());
        match self.token {
            Token::Close => self.advance()?,
            Token::End => return Err(error(open, "this `(` is never closed", "add a `)`")),
            _ => return Err(advice::expected(self, "`,` or `)`", HELP)),
        }
        Ok(Condition::new(Expr::AtLeast(least as u32, operands), span))
    }

    fn leaf(&mut self) -> Parsed<Condition> {
        let mut span = self.span();
        let value = match self.token {
            Token::Word => Expr::Var(self.path()?),
            Token::OpenList => {
                let members = self.list()?;
                span = span.to(self.span());
                Expr::List(members)
            }
            _ => Expr::Literal(self.scalar()?),
        };
        self.advance()?;
        Ok(Condition { value, span })
    }

    fn path(&self) -> Parsed<String> {
        let path = match self.word() {
            word if word.as_bytes()[0] == b'$' => ["param.", &word[1..]].concat(),
            word => word.to_owned(),
        };
        match Path::parse(&path) {
            // A namespace with no name is the checker's to report, as it is in JSON.
            Ok(_) | Err(PathError::NoName) => Ok(path),
            Err(fault) => Err(advice::not_a_path(self, fault)),
        }
    }

    /// Stops on the closing bracket.
    fn list(&mut self) -> Parsed<Vec<Scalar>> {
        let mut members = Vec::new();
        self.advance()?;
        while !matches!(self.token, Token::CloseList) {
            if !members.is_empty() {
                if !matches!(self.token, Token::Comma) {
                    let help = "write a list like `[1, 2]`";
                    return Err(advice::expected(self, "`,` or `]`", help));
                }
                self.advance()?;
            }
            members.push(self.scalar()?);
            self.advance()?;
        }
        Ok(members)
    }

    fn scalar(&self) -> Parsed<Scalar> {
        match self.token {
            Token::Bool(value) => Ok(Scalar::Bool(value)),
            Token::Number => self.number().map(Scalar::Number),
            Token::Text => Ok(Scalar::Text(unquote(self.word()))),
            Token::Word | Token::OpenList => {
                let help = "a list holds only numbers, \"strings\", `true` and `false`";
                Err(advice::expected(self, "a plain value", help))
            }
            Token::Compare(_) => {
                let help = "the comparisons are `==`, `!=`, `<`, `<=`, `>`, `>=` and `in`, each \
                            between two values";
                Err(advice::expected(self, "a value", help))
            }
            _ => {
                let help = "write a path such as `flag.met`, a number or a \"string\" here";
                Err(advice::expected(self, "a value", help))
            }
        }
    }

    pub(super) fn number(&self) -> Parsed<f64> {
        let word = self.word();
        let plain = !word.ends_with('.') && !word.bytes().any(|byte| byte > b'9');
        match word.parse::<f64>() {
            Ok(number) if plain && number.is_finite() => Ok(number),
            _ => Err(error(
                self.span(),
                format!("{} is not a number", quote(word)),
                "write plain decimals such as `3` or `-2.5`, with no exponent or unit",
            )),
        }
    }
}

fn join(mut operands: Vec<Condition>, last: Condition, or: bool) -> Condition {
    if operands.is_empty() {
        return last;
    }
    let span = operands[0].span.to(last.span);
    operands.push(last);
    Condition::new(if or { Expr::Or } else { Expr::And }(operands), span)
}

fn compare(comparison: Comparison, left: Condition, right: Condition) -> Condition {
    Condition {
        span: left.span.to(right.span),
        value: Expr::Compare(comparison, Box::new([left, right])),
    }
}

fn as_boolean(value: Condition) -> Condition {
    let expected = match &value.value {
        Expr::Var(path) if path.starts_with("step.") => Scalar::Text("done".to_owned()),
        Expr::Var(_) => Scalar::Bool(true),
        _ => return value,
    };
    let expected = Condition::new(Expr::Literal(expected), value.span);
    compare(Comparison::Equal, value, expected)
}

fn unquote(quoted: &str) -> String {
    let mut text = String::new();
    let mut rest = &quoted[1..quoted.len() - 1];
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        text.push_str(&after[..1]);
        rest = &after[1..];
    }
    text + rest
}
