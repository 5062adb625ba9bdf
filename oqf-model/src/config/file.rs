//! Reading `oqf.toml`. A bad entry costs only itself.

use oqf::playthrough::Line;
use toml_span::value::{Key, Table, Value};

use super::{Config, Setting};
use crate::code::Code;
use crate::finding::Finding;
use crate::limits;
use crate::model::{FileId, Span, Text};
use crate::nearest::one_of;
use crate::parse_error::{OrReport, Parsed, error};
use crate::wording::quote;

const KEYS: [&str; 5] = ["strict", "budget", "locale", "levels", "game"];
#[rustfmt::skip]
const GAME_KEYS: [&str; 11] = [
    "actors", "items", "locations", "objects", "events", "currencies", "factions", "flags", "vars",
    "once", "abandon",
];

pub fn read(text: &str, file: FileId, findings: &mut Vec<Finding>) -> Config {
    let mut reader = Reader {
        text,
        file,
        config: Config::default(),
        findings,
    };
    reader.document().or_report(reader.findings);
    reader.config
}

struct Reader<'a> {
    text: &'a str,
    file: FileId,
    config: Config,
    findings: &'a mut Vec<Finding>,
}

impl Reader<'_> {
    fn document(&mut self) -> Parsed<()> {
        if self.text.len() > limits::SETTINGS_BYTES {
            let message = format!(
                "the file is larger than the limit of {} MiB",
                limits::SETTINGS_BYTES >> 20
            );
            return Err(error(
                Span::new(self.file, 0, 0),
                message,
                "give long lists from the build script",
            ));
        }
        let root = toml_span::parse(self.text).map_err(|fault| {
            let help =
                "write `key = value`, with strings in straight double quotes and each key once";
            error(
                self.span(fault.span),
                format!(
                    "invalid TOML: {}",
                    fault
                        .to_string()
                        .replace("invalid TOML value", "unknown value")
                ),
                help,
            )
        })?;
        self.each(&root, Self::top_level)
    }

    fn each(
        &mut self,
        table: &Value,
        read: fn(&mut Self, &Key, &Value) -> Parsed<()>,
    ) -> Parsed<()> {
        let entries: &Table = self.typed(table, table.as_table(), "a table")?;
        for (key, value) in entries {
            read(self, key, value).or_report(self.findings);
        }
        Ok(())
    }

    fn top_level(&mut self, key: &Key, value: &Value) -> Parsed<()> {
        match &*key.name {
            "strict" => {
                self.config.strict = self.typed(value, value.as_bool(), "`true` or `false`")?
            }
            "budget" => {
                let budget = value.as_integer().filter(|&budget| budget > 0);
                self.config.budget = self.typed(value, budget, "a whole number from 1")? as u64;
            }
            "locale" => {
                let locale = value.as_str().filter(|locale| !locale.is_empty());
                self.config.locale = self.typed(value, locale, "a locale such as \"en\"")?.into();
            }
            "levels" => self.each(value, Self::level)?,
            "game" => self.each(value, Self::game)?,
            _ => return Err(self.unknown(key, one_of(&key.name, KEYS))),
        }
        Ok(())
    }

    fn level(&mut self, key: &Key, value: &Value) -> Parsed<()> {
        let code = Code::named(&key.name).map_err(|(_, help)| self.unknown(key, help))?;
        let word = self.typed(value, value.as_str(), "\"allow\", \"warn\" or \"deny\"")?;
        let setting = match word {
            "allow" => Setting::Allow,
            "warn" => Setting::Warn,
            "deny" => Setting::Deny,
            _ => {
                let help = match word {
                    "error" | "forbid" => "did you mean `deny`?".to_owned(),
                    "warning" => "did you mean `warn`?".to_owned(),
                    "off" | "ignore" => "did you mean `allow`?".to_owned(),
                    _ => one_of(word, ["allow", "warn", "deny"]),
                };
                return Err(error(
                    self.span(value.span),
                    format!("{} is not a level", quote(word)),
                    help,
                ));
            }
        };
        let help = "remove this line, and fix what it reports";
        self.config
            .set_level(code, setting)
            .map_err(|message| error(self.span(key.span), message, help))
    }

    fn game(&mut self, key: &Key, value: &Value) -> Parsed<()> {
        if !GAME_KEYS.contains(&&*key.name) {
            return Err(self.unknown(key, one_of(&key.name, GAME_KEYS)));
        }
        if key.name == "abandon" {
            self.config.game.abandon = self.typed(value, value.as_bool(), "`true` or `false`")?;
            return Ok(());
        }
        let mut names = Vec::new();
        for member in self.typed(value, value.as_array(), "a list of strings")? {
            let name = self.typed(member, member.as_str(), "a string")?;
            let name = Text::new(name, self.span(member.span));
            if key.name != "once" {
                names.push(name.value);
            } else {
                self.config.game.add_once(&name).or_report(self.findings);
            }
        }
        let game = &mut self.config.game;
        match &*key.name {
            "actors" => game.actors = Some(names),
            "items" => game.items = Some(names),
            "locations" => game.locations = Some(names),
            "objects" => game.objects = Some(names),
            "events" => game.events = Some(names),
            "currencies" => game.currencies = Some(names),
            "factions" => game.factions = Some(names),
            "flags" => game.flags = Some(names),
            "vars" => game.vars = Some(names),
            _ => {}
        }
        Ok(())
    }

    fn typed<T>(&self, value: &Value, read: Option<T>, wanted: &str) -> Parsed<T> {
        read.ok_or_else(|| {
            let help = match value.as_str() {
                Some(_) if wanted.starts_with("a list") => "put it in `[` and `]`".to_owned(),
                Some(text) if !text.is_empty() => format!("write {wanted}, with no quotes"),
                _ => format!("write {wanted} here"),
            };
            let found = value.as_ref().type_str();
            error(
                self.span(value.span),
                format!("expected {wanted}, found this {found}"),
                help,
            )
        })
    }

    /// A key that is right in another table is most likely under the wrong heading.
    fn unknown(&self, key: &Key, help: String) -> Box<Finding> {
        let name = &*key.name;
        let help = if KEYS.contains(&name) {
            "move it to the top of the file, above every `[heading]`".to_owned()
        } else if GAME_KEYS.contains(&name) {
            "move it under `[game]`".to_owned()
        } else if Code::from_name(name).is_some() {
            "move it under `[levels]`".to_owned()
        } else {
            help
        };
        error(
            self.span(key.span),
            format!("unknown key {}", quote(name)),
            help,
        )
    }

    fn span(&self, span: toml_span::Span) -> Span {
        let boundary = |mut at: usize| {
            at = at.min(self.text.len());
            while !self.text.is_char_boundary(at) {
                at += 1;
            }
            at
        };
        Span::new(
            self.file,
            boundary(span.start),
            boundary(span.end.max(span.start)),
        )
    }
}

/// Checks one of the `once` lines.
pub(super) fn once(line: &Text) -> Parsed<Line> {
    let help = "give one input as a playthrough spells it, such as \"kill dragon\"";
    match Line::parse(line) {
        Ok(Some(line @ (Line::Happen { .. } | Line::Custom { .. } | Line::Flag(..)))) => Ok(line),
        Ok(_) => {
            let message = format!(
                "{} is not something that can be limited to once",
                quote(line)
            );
            Err(error(line.span, message, help))
        }
        Err(fault) => {
            let span = line.span.part(line, fault.at.start, fault.at.end);
            Err(error(span, format!("in {}: {fault}", quote(line)), help))
        }
    }
}
