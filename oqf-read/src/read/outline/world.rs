//! The records of the world.

use super::cells::Cells;
use super::cursor::Cursor;
use super::lex::Kind;
use super::mistakes::among;
use super::names::Record;
use crate::model::{
    Claim, ClaimKind, Counter, Flag, GameRecord, InputKind, Path, Text, WorldRecord,
};
use crate::nearest::one_of;
use crate::parse_error::{OrReport, Parsed, error};
use crate::wording::quote;

impl Cells<'_, '_> {
    /// `word` is the one after the record's kind.
    pub fn world_record(&mut self, record: Record, word: Text) -> Option<WorldRecord> {
        Some(match record {
            Record::Flag => {
                readable("flag", &word).or_report(self.findings);
                let ext = self.each(record, |_, _| Ok(()));
                WorldRecord::Flag(Flag { name: word, ext })
            }
            Record::Counter => WorldRecord::Counter(self.counter(word)),
            Record::Game => WorldRecord::Game(self.game(&word)?),
            _ => WorldRecord::Claim(self.claim(record, word)?),
        })
    }

    fn counter(&mut self, name: Text) -> Counter {
        readable("var", &name).or_report(self.findings);
        let mut counter = Counter {
            name,
            ..Counter::default()
        };
        counter.ext = self.each(Record::Counter, |cursor, name| {
            match name {
                "start" => counter.start = Some(cursor.whole_number()?),
                "min" => counter.min = Some(cursor.whole_number()?),
                "max" => counter.max = Some(cursor.whole_number()?),
                "supply" => counter.supply = Some(cursor.whole_number()?),
                _ => {
                    for word in cursor.ids("`adds` or `takes`")? {
                        among(
                            "thing that a game does to a counter",
                            &word,
                            ["adds", "takes"].into_iter(),
                        )?;
                        counter.game_adds |= *word == "adds";
                        counter.game_takes |= *word == "takes";
                    }
                }
            }
            Ok(())
        });
        counter
    }

    fn game(&mut self, verb: &Text) -> Option<GameRecord> {
        let (input, subject) = self.cursor.input(verb).or_report(self.findings)?;
        let mut record = GameRecord {
            input,
            subject,
            when: None,
            once: false,
            times: None,
            sets: Vec::new(),
        };
        self.each(Record::Game, |cursor, name| {
            let span = cursor.span(cursor.previous());
            match name {
                "when" => record.when = Some(cursor.condition()?),
                "sets" => record.sets = cursor.effects()?,
                _ if record.once || record.times.is_some() => {
                    return Err(error(
                        span,
                        "this record has both `once` and `times`",
                        "keep one; `once` means `times: 1`",
                    ));
                }
                "times" => {
                    let times = cursor.whole_number()?;
                    let message = format!("`times` takes a whole number from 0 to {}", u32::MAX);
                    let fault = |_| error(times.span, message, "leave it out for no limit");
                    record.times = Some(u32::try_from(times.value).map_err(fault)?);
                }
                _ => record.once = true,
            }
            Ok(())
        });
        Some(record)
    }

    fn claim(&mut self, record: Record, id: Text) -> Option<Claim> {
        let kind = if record == Record::Never {
            ClaimKind::Never
        } else {
            ClaimKind::Possible
        };
        let help = format!("write `{} ID  when: CONDITION`", kind.as_str());
        if self
            .cursor
            .tokens
            .iter()
            .all(|token| token.kind != Kind::Name)
        {
            self.findings
                .push(*error(id.span, "this claim has no `when`", help));
            return None;
        }
        let mut when = None;
        self.each(record, |cursor, _| {
            when = Some(cursor.condition()?);
            Ok(())
        });
        Some(Claim {
            kind,
            id,
            when: when?,
        })
    }
}

impl Cursor<'_> {
    /// The rest of a playthrough line that opens with `verb`.
    fn input(&mut self, verb: &Text) -> Parsed<(InputKind, Text)> {
        let Some(input) = InputKind::all().find(|kind| verb.eq_ignore_ascii_case(kind.as_str()))
        else {
            let message = format!(
                "{} is not an input that a `game` record can speak of",
                quote(verb)
            );
            return Err(error(
                verb.span,
                message,
                one_of(verb, InputKind::all().map(InputKind::as_str)),
            ));
        };
        let subject = self
            .id("an id")
            .map_err(|fault| fault.help("for example, `game kill dragon  once`"))?;
        if subject.starts_with('$') {
            let help = "name one actor, item or the like; a parameter belongs to its quest";
            return Err(error(
                subject.span,
                "a `game` record cannot name a parameter",
                help,
            ));
        }
        if matches!(input, InputKind::Flag | InputKind::Var) {
            readable(input.as_str(), &subject)?;
        }
        let next = self.peek();
        if self.number().is_some() {
            let help = format!("to limit it, write `times: {}`", self.words(next));
            return Err(error(
                self.span(next),
                "a `game` record has no amount or value",
                help,
            ));
        }
        Ok((input, subject))
    }
}

/// Refuses a name that no condition could read in this namespace.
fn readable(namespace: &str, name: &Text) -> Parsed<()> {
    let path = format!("{namespace}.{}", **name);
    if let Some(bare) = name
        .strip_prefix(namespace)
        .and_then(|rest| rest.strip_prefix('.'))
    {
        let message = format!("conditions would read this as {}", quote(&path));
        return Err(error(name.span, message, format!("write {}", quote(bare))));
    }
    Path::parse(&path).map(drop).map_err(|_| {
        let help = "a name takes ASCII letters, digits, `_`, `.` and `-`";
        error(
            name.span,
            format!("no condition could read {}", quote(&path)),
            help,
        )
    })
}
