//! Quest documents as compact files.

use std::collections::{HashMap, HashSet};

use oqf::ObjectiveKind;
use oqf_build::model::{
    Condition, Dictionaries, Document, Entry, Objective, Outcome, Quest, Reward, Span, Step, Text,
};
use oqf_build::read::compact::values::SPECIALS;

use super::cell::{self, filled, optional};
use super::comments::Comment;
use super::lines::Lines;
use super::{Spelt, Unspellable, infix};

pub fn document(document: &Document, comments: &[Comment]) -> Spelt<String> {
    let declared = &document.dictionaries;
    let sorted = dictionaries(document);
    let mut lines = Lines::new();
    lines.push("OQF1", Span::default());
    for (letter, declared, sorted) in [
        ("A", &declared.actors, &sorted.actors),
        ("L", &declared.locations, &sorted.locations),
        ("I", &declared.items, &sorted.items),
        ("T", &declared.tags, &sorted.tags),
    ] {
        cell::one_name_each(declared)?;
        cell::dictionary(&mut lines, letter, sorted)?;
    }
    let ids = |entries| Positions::of(<[Entry]>::iter(entries).map(|entry| &entry.id));
    let mut writer = Writer {
        lines,
        actors: ids(&sorted.actors),
        locations: ids(&sorted.locations),
        tags: ids(&sorted.tags),
    };
    for quest in &document.quests {
        writer.quest(quest)?;
    }
    Ok(writer.lines.finish(comments))
}

/// The dictionaries as a compact file holds them.
pub fn dictionaries(document: &Document) -> Dictionaries {
    let declared = &document.dictionaries;
    let steps = || document.quests.iter().flat_map(|quest| &quest.steps);
    let actors: Vec<_> = steps().flat_map(|step| &step.actors).collect();
    let locations: Vec<_> = steps().flat_map(|step| step.location.as_deref()).collect();
    let tags: Vec<_> = document.quests.iter().flat_map(|q| &q.tags).collect();
    let known: HashSet<_> = declared.items.iter().map(|item| &item.id.value).collect();
    let items: Vec<_> = steps()
        .flat_map(|step| [step.objective.as_ref(), step.fail_objective.as_deref()])
        .flatten()
        .filter(|objective| objective.kind.value == ObjectiveKind::Collect)
        .map(|objective| &objective.subject)
        .filter(|item| known.contains(&item.value))
        .collect();
    Dictionaries {
        actors: cell::by_first_use(&declared.actors, &actors),
        locations: cell::by_first_use(&declared.locations, &locations),
        items: cell::by_first_use(&declared.items, &items),
        tags: cell::by_first_use(&declared.tags, &tags),
    }
}

/// Where each id first stands in a list.
pub(super) struct Positions<'a>(HashMap<&'a str, usize>);

impl<'a> Positions<'a> {
    pub fn of(ids: impl Iterator<Item = &'a Text>) -> Self {
        let mut positions = HashMap::new();
        for (position, id) in ids.enumerate() {
            positions.entry(id.as_str()).or_insert(position);
        }
        Self(positions)
    }

    pub fn cell<'t>(&self, ids: impl IntoIterator<Item = &'t Text>) -> Spelt<String> {
        let position = |id: &Text| {
            let unknown = || Unspellable::new(id.span, format!("the undeclared {:?}", id.value));
            (self.0.get(id.as_str()).map(usize::to_string)).ok_or_else(unknown)
        };
        let positions = ids.into_iter().map(position).collect::<Spelt<Vec<_>>>()?;
        Ok(positions.join(","))
    }
}

struct Writer<'a> {
    lines: Lines,
    actors: Positions<'a>,
    locations: Positions<'a>,
    tags: Positions<'a>,
}

impl Writer<'_> {
    fn quest(&mut self, quest: &Quest) -> Spelt<()> {
        let Quest {
            id,
            version,
            title,
            summary,
            tags,
            repeat,
            unlock,
            cooldown,
            expire,
            params,
            steps,
            rewards,
            ext,
            damaged: _,
            // `carried` has moved these.
            hidden: _,
            giver: _,
        } = quest;
        let cells = [
            "Q",
            filled(id, "id")?,
            &version.to_string(),
            if *repeat { "r" } else { "" },
            &self.tags.cell(tags)?,
            &goal(None, unlock.as_ref())?,
            title,
            optional(summary.as_ref(), "summary")?,
            &duration(cooldown.as_ref())?,
            &duration(expire.as_ref())?,
        ];
        cell::owner(&mut self.lines, &cells, id.span, ext)?;
        for param in params {
            let cells = [
                "P",
                filled(&param.name, "name")?,
                param.kind.as_str(),
                optional(param.constraint.as_ref(), "constraint")?,
            ];
            cell::owner(&mut self.lines, &cells, param.name.span, &param.ext)?;
        }
        for reward in rewards {
            self.reward(reward)?;
        }
        let catalogue = Positions::of(rewards.iter().map(|reward| &reward.id));
        (steps.iter()).try_for_each(|step| self.step(step, &catalogue))
    }

    fn reward(&mut self, reward: &Reward) -> Spelt<()> {
        let cells = [
            "R",
            filled(&reward.id, "id")?,
            reward.kind.as_str(),
            filled(&reward.reference, "ref")?,
            &reward.amount.map(super::number).unwrap_or_default(),
            optional(reward.outcome.as_ref(), "outcome")?,
            &cell::pairs(&reward.payload, ';', SPECIALS, reward.id.span)?,
        ];
        cell::owner(&mut self.lines, &cells, reward.id.span, &reward.ext)
    }

    fn step(&mut self, step: &Step, catalogue: &Positions) -> Spelt<()> {
        let Step {
            id,
            title,
            journal,
            start,
            unlock,
            activate,
            objective,
            complete,
            fail_objective,
            fail,
            deadline,
            optional,
            repeat,
            outcome,
            rewards,
            location,
            actors,
            ext,
            dialogue: _,
            // `carried` has moved these.
            counts_while: _,
            hidden: _,
            takes: _,
            gives: _,
            sets: _,
        } = step;
        let marks = [(*start, 's'), (*optional, 'o'), (*repeat, 'r')];
        let flags: String = marks.iter().filter(|m| m.0).map(|m| m.1).collect();
        let cells = [
            "S",
            filled(id, "id")?,
            &flags,
            &goal(None, unlock.as_ref())?,
            &goal(None, activate.as_deref())?,
            &goal(objective.as_ref(), complete.as_deref())?,
            &goal(fail_objective.as_deref(), fail.as_deref())?,
            &ending(outcome.as_deref())?,
            &catalogue.cell(rewards)?,
            &super::dialogue_ref(step)?.unwrap_or_default(),
            &self.locations.cell(location.as_deref())?,
            &self.actors.cell(actors)?,
            filled(title, "step title")?,
            cell::optional(journal.as_ref(), "journal")?,
            &duration(deadline.as_deref())?,
        ];
        cell::owner(&mut self.lines, &cells, id.span, ext)
    }
}

fn goal(objective: Option<&Objective>, condition: Option<&Condition>) -> Spelt<String> {
    Ok(infix::goal(objective, condition)?.unwrap_or_default())
}

fn duration(text: Option<&Text>) -> Spelt<String> {
    optional(text, "duration").map(super::duration)
}

fn ending(outcome: Option<&Outcome>) -> Spelt<String> {
    let Some(outcome) = outcome else {
        return Ok(String::new());
    };
    let name = &outcome.name;
    if !outcome.failed && name.starts_with('!') {
        let what = format!("the `!` in the outcome name {:?}", name.value);
        return Err(Unspellable::new(name.span, what));
    }
    let title = outcome.title.as_ref().map(|title| title.as_str());
    let sign = if outcome.failed { "!" } else { "" };
    Ok(format!("{sign}{}", cell::named(name, title)?))
}
