//! Quest documents as outlines, one cell a line, so that a changed cell is a changed line.

use std::collections::HashSet;

use oqf_build::code::Code;
use oqf_build::model::{
    Condition, Document, Entry, Ext, ExtValue, Map, Objective, Param, Quest, Reward, Scalar, Span,
    Step, Text,
};
use oqf_build::read::outline::{Record, plain};

use super::cell::filled;
use super::comments::Comment;
use super::lines::Lines;
use super::{INDENT, Spelt, infix, world};

/// The longest piece of a text that is cut into lines.
const TEXT_WIDTH: usize = 84;

pub fn document(document: &Document, comments: &[Comment]) -> Spelt<String> {
    let mut writer = Writer(Lines::new());
    let declared = writer.dictionaries(document)?;
    if declared && !document.world.is_empty() {
        writer.0.gap();
    }
    for record in &document.world {
        writer.0.push(&world::line(record)?, record.name().span);
    }
    if !declared && document.world.is_empty() && document.quests.is_empty() {
        writer.0.push("outline 1", Span::default());
    }
    for quest in &document.quests {
        writer.quest(quest)?;
    }
    Ok(writer.0.finish_outline(comments))
}

struct Writer(Lines);

impl Writer {
    /// Says whether it wrote any line.
    fn dictionaries(&mut self, document: &Document) -> Spelt<bool> {
        // The entry that a mention made has that mention's place, and the mention makes it again.
        let steps = document.quests.iter().flat_map(|quest| &quest.steps);
        let mentions: HashSet<Span> = (steps
            .flat_map(|s| s.actors.iter().chain(s.location.as_deref())))
        .chain(document.quests.iter().flat_map(|quest| &quest.tags))
        .map(|id| id.span)
        .filter(|span| span.end > span.start)
        .collect();
        let is_declared = |entry: &&Entry| {
            entry.name.is_some()
                || entry.mortal.is_some()
                || !entry.kinds.is_empty()
                || !mentions.contains(&entry.id.span)
        };
        let lists = &document.dictionaries;
        let mut any = false;
        for (kind, entries) in [
            ("actor", &lists.actors),
            ("location", &lists.locations),
            ("item", &lists.items),
            ("tag", &lists.tags),
        ] {
            for entry in entries.iter().filter(is_declared) {
                self.0.push(&world::entry(kind, entry)?, entry.id.span);
                any = true;
            }
        }
        Ok(any)
    }

    fn quest(&mut self, quest: &Quest) -> Spelt<()> {
        let Quest {
            id: name,
            version,
            title,
            summary,
            tags,
            repeat,
            hidden,
            giver,
            unlock,
            cooldown,
            expire,
            params,
            steps,
            rewards,
            ext,
            damaged: _,
        } = quest;
        self.head(
            format!("quest {}", id(name)?),
            name,
            &[(*repeat, "repeat"), (*hidden, "hidden")],
        );
        self.cell("version", &version.to_string(), Span::default());
        self.title(title, name);
        self.text("summary: ", summary.as_ref());
        self.ids("tags", tags)?;
        self.ids("giver", giver.as_slice())?;
        self.goal("unlock", None, unlock.as_ref())?;
        self.duration("cooldown", cooldown.as_ref())?;
        self.duration("expire", expire.as_ref())?;
        self.ext(Record::Quest, ext);
        if !(params.is_empty() && rewards.is_empty()) {
            self.0.gap();
        }
        params.iter().try_for_each(|param| self.param(param))?;
        rewards.iter().try_for_each(|reward| self.reward(reward))?;
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn param(&mut self, param: &Param) -> Spelt<()> {
        let mut line = format!("param {}  type: {}", id(&param.name)?, param.kind);
        let constraint = param.constraint.as_ref().map(id).transpose()?;
        append(&mut line, "constraint", constraint);
        self.0.push(&line, param.name.span);
        self.ext(Record::Param, &param.ext);
        Ok(())
    }

    fn reward(&mut self, reward: &Reward) -> Spelt<()> {
        let mut line = format!(
            "reward {}  gives: {}",
            id(&reward.id)?,
            world::goods(reward)?
        );
        let outcome = reward.outcome.as_ref().map(id).transpose()?;
        append(&mut line, "outcome", outcome);
        self.0.push(&line, reward.id.span);
        if !reward.payload.is_empty() {
            self.cell("payload", &map(&reward.payload), Span::default());
        }
        self.ext(Record::Reward, &reward.ext);
        Ok(())
    }

    fn step(&mut self, step: &Step) -> Spelt<()> {
        let Step {
            id: own,
            title,
            journal,
            start,
            unlock,
            activate,
            objective,
            complete,
            counts_while,
            fail_objective,
            fail,
            deadline,
            optional,
            repeat,
            hidden,
            outcome,
            takes,
            rewards,
            gives,
            sets,
            dialogue,
            location,
            actors,
            ext,
        } = step;
        let name = filled(own, "id")?;
        let head = match plain::is_id(name, "") && !plain::is_keyword(name) {
            true => name.to_owned(),
            false => format!("step {}", id(own)?),
        };
        self.head(
            head,
            own,
            &[
                (*start, "start step"),
                (*optional, "optional"),
                (*repeat, "repeat"),
                (*hidden, "hidden"),
            ],
        );
        self.title(title, own);
        self.text("journal: ", journal.as_ref());
        self.goal("unlock", None, unlock.as_ref())?;
        self.goal("activate", None, activate.as_deref())?;
        self.goal("complete", objective.as_ref(), complete.as_deref())?;
        self.goal("while", None, counts_while.as_deref())?;
        self.goal("fail", fail_objective.as_deref(), fail.as_deref())?;
        self.duration("deadline", deadline.as_deref())?;
        self.maybe(
            "takes",
            world::goods_cell(takes.iter().map(|take| &take.reward))?,
        );
        self.maybe("gives", world::goods_cell(gives.iter())?);
        self.maybe("sets", world::sets_cell(sets));
        if let Some(outcome) = outcome {
            let mut value = id(&outcome.name)?;
            value.extend(outcome.failed.then_some(" failed"));
            value.extend(outcome.title.as_ref().map(|t| format!(" {}", quoted(t))));
            self.cell("outcome", &value, outcome.name.span);
        }
        self.ids("rewards", rewards)?;
        if let (Some(text), Some(dialogue)) = (super::dialogue_ref(step)?, dialogue) {
            self.cell("dialogue", &word(&text, ":#"), dialogue.reference.span);
        }
        self.ids(
            "location",
            location.as_deref().map_or(&[], std::slice::from_ref),
        )?;
        self.ids("actors", actors)?;
        self.ext(Record::Step, ext);
        Ok(())
    }

    fn maybe(&mut self, name: &str, cell: Option<(String, Span)>) {
        if let Some((value, span)) = cell {
            self.cell(name, &value, span);
        }
    }

    fn head(&mut self, mut line: String, id: &Text, marks: &[(bool, &str)]) {
        for (_, mark) in marks.iter().filter(|(is_set, _)| *is_set) {
            line.extend(["  ", mark]);
        }
        self.0.gap();
        self.0.push(&line, id.span);
    }

    fn cell(&mut self, name: &str, value: &str, span: Span) {
        self.0.push(&format!("{INDENT}{name}: {value}"), span);
    }

    fn title(&mut self, title: &Text, id: &Text) {
        self.text("title: ", Some(title).filter(|&title| title != id));
    }

    fn text(&mut self, label: &str, text: Option<&Text>) {
        let Some(text) = text else { return };
        let (mut before, mut span) = (label, text.span);
        for piece in pieces(text) {
            self.0
                .push(&format!("{INDENT}{before}{}", quoted(piece)), span);
            (before, span) = (INDENT, Span::default());
        }
    }

    fn ids(&mut self, name: &str, ids: &[Text]) -> Spelt<()> {
        if let Some(first) = ids.first() {
            let words = ids.iter().map(id).collect::<Spelt<Vec<_>>>()?;
            self.cell(name, &words.join(", "), first.span);
        }
        Ok(())
    }

    fn duration(&mut self, name: &str, text: Option<&Text>) -> Spelt<()> {
        if let Some(text) = text {
            let duration = super::duration(filled(text, "duration")?);
            self.cell(name, &word(&duration, ":"), text.span);
        }
        Ok(())
    }

    fn goal(
        &mut self,
        name: &str,
        objective: Option<&Objective>,
        condition: Option<&Condition>,
    ) -> Spelt<()> {
        let span = (objective.map(|o| o.kind.span)).or(condition.map(|c| c.span));
        self.maybe(name, goal(objective, condition)?.zip(span));
        Ok(())
    }

    fn ext(&mut self, record: Record, ext: &Ext) {
        for (cell, span) in ext_cells(record, ext) {
            self.0.push(&format!("{INDENT}{cell}"), span);
        }
    }
}

/// A cell's value, in backticks if it needs them.
pub(super) fn goal(
    objective: Option<&Objective>,
    condition: Option<&Condition>,
) -> Spelt<Option<String>> {
    let text = infix::goal(objective, condition)?;
    Ok(text.map(|text| {
        if plain::is_infix(&text) {
            text
        } else {
            enclosed(&text, '`')
        }
    }))
}

pub(super) fn ext_cells(record: Record, ext: &Ext) -> impl Iterator<Item = (String, Span)> {
    ext.0.iter().map(move |(key, value)| {
        let cell = plain_ext(record, key, value).unwrap_or_else(|| match value {
            ExtValue::Scalar(value) => format!("{}: {}", key.value, scalar(value)),
            ExtValue::Map(entries) => format!("{}: {}", key.value, map(entries)),
        });
        (cell, key.span)
    })
}

/// The plain cell or mark for some of our own extension data, if it would read back the same.
fn plain_ext(record: Record, key: &str, value: &ExtValue) -> Option<String> {
    let &(name, _) = plain::PLAIN_EXT.iter().find(|(_, known)| *known == key)?;
    match value {
        ExtValue::Scalar(Scalar::Bool(true)) if record.marks().contains(&name) => Some(name.into()),
        ExtValue::Scalar(Scalar::Text(text)) if record.cells().contains(&name) => {
            let fits = |word: &str| match name {
                "clock" => plain::CLOCKS.contains(&text.as_str()),
                "allow" => Code::from_name(word).is_some(),
                _ => !word.is_empty() && !word.contains(','),
            };
            let words = || Vec::from_iter(text.split(' ').map(|id| word(id, ":")));
            (text.split(' ').all(fits)).then(|| format!("{name}: {}", words().join(", ")))
        }
        _ => None,
    }
}

fn append(line: &mut String, name: &str, value: Option<String>) {
    line.extend(value.map(|value| format!("  {name}: {value}")));
}

/// A text, cut at spaces that the reader puts back.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let (mut start, mut end, mut width) = (0, 0, 0);
    for word in text.split(' ') {
        let length = word.chars().count();
        if width > 0 && length > 0 && width + length > TEXT_WIDTH {
            pieces.push(&text[start..end - 1]);
            (start, width) = (end, 0);
        }
        width += length + 1;
        end += word.len() + 1;
    }
    pieces.push(&text[start..]);
    pieces
}

pub(super) fn id(id: &Text) -> Spelt<String> {
    filled(id, "id").map(|id| word(id, ":"))
}

fn word(text: &str, also: &str) -> String {
    match plain::is_id(text, also) {
        true => text.to_owned(),
        false => quoted(text),
    }
}

pub fn quoted(text: &str) -> String {
    enclosed(text, '"')
}

fn enclosed(text: &str, quote: char) -> String {
    let mut out = String::from(quote);
    for c in text.chars() {
        match c {
            '\\' | '\n' | '\t' | '\r' => out.extend(c.escape_default()),
            _ if c == quote => out.extend(['\\', c]),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
                out.extend(c.escape_unicode());
            }
            _ => out.push(c),
        }
    }
    out.push(quote);
    out
}

pub fn scalar(value: &Scalar) -> String {
    match value {
        Scalar::Bool(value) => value.to_string(),
        Scalar::Number(number) => super::number(*number),
        Scalar::Text(text) => quoted(text),
    }
}

pub fn map(map: &Map) -> String {
    let pair = |(key, value): &(String, Scalar)| format!("{} = {}", word(key, ":"), scalar(value));
    format!(
        "{{{}}}",
        map.iter().map(pair).collect::<Vec<_>>().join(", ")
    )
}
