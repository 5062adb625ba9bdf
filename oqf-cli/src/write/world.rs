//! What only an outline spells: the records of the world, and the values of `gives`, `takes` and `sets`.

use oqf_build::model::{
    Amount, Change, Claim, Counter, Effect, Entry, Flag, GameRecord, Reward, Span, Text,
    WorldRecord,
};
use oqf_build::read::outline::Record;

use super::Spelt;
use super::outline::{ext_cells, goal, id, quoted, scalar};

/// The record, on one line.
pub fn line(record: &WorldRecord) -> Spelt<String> {
    let cells = match record {
        WorldRecord::Flag(Flag { name, ext }) => {
            let cells = ext_cells(Record::Flag, ext).map(|(cell, _)| cell);
            [head("flag", name)?].into_iter().chain(cells).collect()
        }
        WorldRecord::Counter(record) => counter(record)?,
        WorldRecord::Game(record) => game(record)?,
        WorldRecord::Claim(Claim { kind, id, when }) => {
            let when = goal(None, Some(when))?.map(|when| format!("when: {when}"));
            [head(kind.as_str(), id)?].into_iter().chain(when).collect()
        }
    };
    Ok(cells.join("  "))
}

/// Before a mark, the record's word would be a step's id.
fn head(word: &str, name: &Text) -> Spelt<String> {
    let is_mark = Record::Step.marks().contains(&name.as_str());
    Ok(format!(
        "{word} {}",
        if is_mark { quoted(name) } else { id(name)? }
    ))
}

fn counter(counter: &Counter) -> Spelt<Vec<String>> {
    let Counter {
        name,
        start,
        min,
        max,
        game_adds,
        game_takes,
        supply,
        ext,
    } = counter;
    let mut cells = vec![head("counter", name)?];
    for (cell, number) in [("start", start), ("min", min), ("max", max)] {
        cells.extend(
            number
                .as_ref()
                .map(|number| format!("{cell}: {}", number.value)),
        );
    }
    let verbs = Vec::from_iter(
        [game_adds.then_some("adds"), game_takes.then_some("takes")]
            .into_iter()
            .flatten(),
    );
    cells.extend((!verbs.is_empty()).then(|| format!("game: {}", verbs.join(", "))));
    cells.extend(
        supply
            .as_ref()
            .map(|supply| format!("supply: {}", supply.value)),
    );
    cells.extend(ext_cells(Record::Counter, ext).map(|(cell, _)| cell));
    Ok(cells)
}

fn game(record: &GameRecord) -> Spelt<Vec<String>> {
    let GameRecord {
        input,
        subject,
        when,
        once,
        times,
        sets,
    } = record;
    let mut cells = vec![format!("game {} {}", input.as_str(), id(subject)?)];
    cells.extend(once.then(|| "once".to_owned()));
    cells.extend(times.map(|times| format!("times: {times}")));
    cells.extend(goal(None, when.as_ref())?.map(|when| format!("when: {when}")));
    cells.extend(sets_cell(sets).map(|(sets, _)| format!("sets: {sets}")));
    Ok(cells)
}

/// A dictionary's entry, after the word for its list.
pub fn entry(word: &str, entry: &Entry) -> Spelt<String> {
    let Entry {
        id: own,
        name,
        mortal,
        kinds,
    } = entry;
    let mut cells = vec![format!("{word} {}", id(own)?)];
    cells.extend(
        name.as_deref()
            .map(|name| format!("name: {}", quoted(name))),
    );
    cells.extend(mortal.as_ref().map(|_| "mortal".to_owned()));
    let kinds = kinds.iter().map(id).collect::<Spelt<Vec<_>>>()?;
    cells.extend((!kinds.is_empty()).then(|| format!("is: {}", kinds.join(", "))));
    Ok(cells.join("  "))
}

/// `KIND REF [N]`
pub fn goods(reward: &Reward) -> Spelt<String> {
    let reference = match reward.reference.parse::<f64>() {
        Ok(_) => quoted(&reward.reference),
        Err(_) => id(&reward.reference)?,
    };
    let amount = reward
        .amount
        .map(super::number)
        .or(reward.amount_param.as_ref().map(|name| name.to_string()));
    Ok(format!(
        "{} {reference}{}",
        reward.kind,
        amount.map_or(String::new(), |amount| format!(" {amount}"))
    ))
}

/// The value of a `gives` or `takes` cell and its place, if it has one.
pub fn goods_cell<'a>(rewards: impl Iterator<Item = &'a Reward>) -> Spelt<Option<(String, Span)>> {
    let mut rewards = rewards.peekable();
    let span = rewards.peek().map(|first| first.reference.span);
    let items = rewards.map(goods).collect::<Spelt<Vec<_>>>()?;
    Ok(span.map(|span| (items.join(", "), span)))
}

pub fn sets_cell(effects: &[Effect]) -> Option<(String, Span)> {
    let effect = |Effect { target, change }: &Effect| match change {
        Change::Flag(None) => format!("flag.{}", **target),
        Change::Flag(Some(value)) => format!("flag.{} = {}", **target, scalar(value)),
        Change::Counter(operator, Amount::Given(amount)) => {
            format!("var.{} {} {amount}", **target, operator.as_str())
        }
        Change::Counter(operator, Amount::Param(name)) => {
            format!("var.{} {} {}", **target, operator.as_str(), **name)
        }
    };
    let span = effects.first()?.target.span;
    Some((Vec::from_iter(effects.iter().map(effect)).join(", "), span))
}
