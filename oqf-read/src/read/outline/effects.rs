//! The values of `gives`, `takes` and `sets`.

use oqf::RewardKind;

use super::cursor::Cursor;
use super::lex::Kind;
use crate::model::{Amount, Change, Effect, Operator, Path, Reward, Spanned, Take, Text};
use crate::nearest::nearest;
use crate::parse_error::{Parsed, error};
use crate::read::words::{self, LARGEST_INTEGER};
use crate::wording::quote;

impl Cursor<'_> {
    /// Items with commas between them. The list goes on after a comma at the end of a line.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take_sign(b',') {
            items.push(item(self)?);
        }
        if self.has_surplus_word() {
            return Err(self
                .expected("a comma")
                .help("put commas between the items of a list")
                .into());
        }
        Ok(items)
    }

    pub fn gives(&mut self) -> Parsed<Vec<Reward>> {
        self.list(|cursor| cursor.goods("gives"))
    }

    pub fn takes(&mut self) -> Parsed<Vec<Take>> {
        self.list(|cursor| {
            let first = cursor.span(cursor.peek());
            let reward = cursor.goods("takes")?;
            if matches!(reward.kind, RewardKind::Flag | RewardKind::Event) {
                let message = format!("a player holds no `{}` to hand in", reward.kind);
                return Err(error(
                    first,
                    message,
                    "to clear a flag, write `sets: flag.NAME = false`",
                ));
            }
            if reward
                .amount
                .is_some_and(|amount| !is_whole(amount) || amount < 1.0)
            {
                let message = "`takes` needs a whole number from 1";
                let help = "write how many are handed in, with no minus sign";
                return Err(error(cursor.span(cursor.previous()), message, help));
            }
            Ok(Take::new(reward))
        })
    }

    /// `KIND REF [N]`, in the cell of this name.
    pub fn goods(&mut self, cell: &str) -> Parsed<Reward> {
        let kind = self.reward_kind(cell)?;
        if self.number().is_some() {
            let (number, span) = (self.words(self.previous()), self.span(self.previous()));
            let name = match kind {
                _ if self.has_surplus_word() => self.words(self.peek()),
                RewardKind::Xp => "main",
                _ => "NAME",
            };
            let message = format!("expected the name of what is given, found the number {number}");
            let help =
                format!("write `{cell}: {kind} {name} {number}`; a name of digits goes in quotes");
            return Err(error(span, message, help));
        }
        let mut reward = Reward::new(kind, self.id("the name of what is given")?);
        reward.amount = self.number();
        if reward.amount.is_none() {
            reward.amount_param = self.param()?.map(Box::new);
        }
        Ok(reward)
    }

    fn reward_kind(&mut self, cell: &str) -> Parsed<RewardKind> {
        let word = self.id_with("a kind of reward", ":")?;
        let fault = match words::reward_kind(&word, word.span) {
            Ok(kind) => return Ok(kind),
            Err(fault) => fault,
        };
        if nearest(&word, RewardKind::ALL.iter().map(|kind| kind.as_str())).is_some() {
            return Err(fault);
        }
        let next = self.peek();
        let next = if next.opens_line || next.kind != Kind::Word {
            ""
        } else {
            self.words(next)
        };
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        let (name, amount) = match word.as_str() {
            amount if is_number(amount) && !next.is_empty() => (next, amount),
            amount if is_number(amount) => ("NAME", amount),
            name if is_number(next) => (name, next),
            name if self.has_surplus_word() && !name.contains('.') => return Err(fault),
            name => (name, ""),
        };
        let spelt = |goods: &str| quote(format!("{cell}: {goods} {amount}").trim_end());
        let help = match (
            crate::model::split_counter(name),
            RewardKind::from_word(name),
        ) {
            (Some((kind, reference)), _) => spelt(&format!("{kind} {reference}")),
            (_, Some(RewardKind::Xp)) => spelt("xp main"),
            (_, Some(kind)) => spelt(&format!("{kind} NAME")),
            _ => format!(
                "{} or {}",
                spelt(&format!("currency {name}")),
                spelt(&format!("item {name}"))
            ),
        };
        Err(fault
            .help(format!(
                "the kind comes first and the amount last: write {help}"
            ))
            .into())
    }

    /// Takes `$name` if it comes next on this line.
    fn param(&mut self) -> Parsed<Option<Text>> {
        let next = self.peek();
        let is_param = !next.opens_line && self.words(next).starts_with('$');
        is_param.then(|| self.id("a parameter")).transpose()
    }

    pub fn whole_number(&mut self) -> Parsed<Spanned<i64>> {
        let Some(number) = self.number() else {
            return Err(self.expected("a whole number").into());
        };
        let span = self.span(self.previous());
        if !is_whole(number) {
            let message = format!("a counter holds only whole numbers, up to {LARGEST_INTEGER}");
            return Err(error(
                span,
                message,
                "count in smaller units, such as cents",
            ));
        }
        Ok(Spanned::new(number as i64, span))
    }

    pub fn effects(&mut self) -> Parsed<Vec<Effect>> {
        self.list(Self::effect)
    }

    fn effect(&mut self) -> Parsed<Effect> {
        const HELP: &str = "write `flag.NAME`, `flag.NAME = false`, or for a counter `var.NAME += 1`, `-= 1` or `= 0`";
        let token = self.peek();
        if token.kind != Kind::Word {
            return Err(self.expected("a flag or a counter").help(HELP).into());
        }
        self.at += 1;
        let (path, operator) = self.operator(self.words(token));
        let span = self.range(token.start, token.start + path.len());
        let (target, change) = match (Path::parse(path), operator) {
            (Ok(Path::Flag(_)), Some(Operator::Set)) if self.peek().kind == Kind::Sign(b'=') => {
                return Err(error(
                    self.span(self.peek()),
                    "`==` compares, and `=` sets",
                    "remove one `=`",
                ));
            }
            (Ok(Path::Flag(name)), None) => (name, Change::Flag(None)),
            (Ok(Path::Flag(name)), Some(Operator::Set)) => {
                (name, Change::Flag(Some(self.scalar()?)))
            }
            (Ok(Path::Flag(name)), Some(_)) => {
                let help = format!(
                    "declare `counter {name}`, and write `var.{name}` here and in conditions"
                );
                return Err(error(
                    span,
                    "a flag is set to a value, and cannot count",
                    help,
                ));
            }
            (Ok(Path::Var(name)), Some(operator)) => {
                let amount = match self.param()? {
                    Some(param) => Amount::Param(param),
                    None => Amount::Given(self.whole_number()?.value),
                };
                (name, Change::Counter(operator, amount))
            }
            (Ok(Path::Var(_)), None) => {
                return Err(self.expected("`+=`, `-=` or `=`").help(HELP).into());
            }
            _ => return Err(error(span, format!("{} cannot be set", quote(path)), HELP)),
        };
        Ok(Effect {
            target: Text::new(target, span),
            change,
        })
    }

    /// Takes the operator after `word`, whose sign the lexer may have left on the word's end.
    fn operator<'w>(&mut self, word: &'w str) -> (&'w str, Option<Operator>) {
        let touches = self.peek().start == self.previous().end;
        for (sign, operator) in [("+", Operator::Add), ("-", Operator::Subtract)] {
            if self.peek_second().kind == Kind::Sign(b'=') && self.take_word(sign) {
                self.at += 1;
                return (word, Some(operator));
            }
            if let Some(path) = word.strip_suffix(sign).filter(|_| touches)
                && self.take_sign(b'=')
            {
                return (path, Some(operator));
            }
        }
        (word, self.take_sign(b'=').then_some(Operator::Set))
    }
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= LARGEST_INTEGER
}
