//! The records that speak of the whole pack, as parts.

use std::collections::BTreeMap;

use oqf_build::model::{Counter, GameRecord, Pack, Spanned, Text, WorldRecord};

use super::parts::{Kind, Part};
use crate::facts::Facts;
use crate::write::{infix, world};

fn facts<const N: usize>(cells: [(&str, Option<String>); N]) -> Facts {
    let written = cells
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)));
    Facts(written.collect())
}

pub fn parts(pack: &Pack) -> Vec<Part> {
    let (mut parts, mut lines) = (Vec::new(), BTreeMap::<String, Vec<&GameRecord>>::new());
    for record in pack.world() {
        match record {
            WorldRecord::Flag(flag) => parts.push(
                Part::new(Kind::Flag, &flag.name, Facts::default().ext(&flag.ext))
                    .formerly(&flag.ext),
            ),
            WorldRecord::Counter(it) => {
                parts.push(Part::new(Kind::Counter, &it.name, counter(it)).formerly(&it.ext))
            }
            WorldRecord::Claim(claim) => {
                let cells = facts([(claim.kind.as_str(), Some(infix::show(&claim.when)))]);
                parts.push(Part::new(Kind::Claim, &claim.id, cells));
            }
            WorldRecord::Game(it) => lines
                .entry(format!("{} {}", it.input.as_str(), *it.subject))
                .or_default()
                .push(it),
        }
    }
    parts.extend(lines.iter().map(|(line, records)| {
        Part::new(
            Kind::Game,
            &Text::new(line, records[0].subject.span),
            game(records),
        )
    }));
    parts
}

fn counter(counter: &Counter) -> Facts {
    let Counter {
        name: _,
        start,
        min,
        max,
        game_adds,
        game_takes,
        supply,
        ext,
    } = counter;
    let number = |it: &Option<Spanned<i64>>| it.as_ref().map(|it| it.value.to_string());
    let ways = [game_adds.then_some("adds"), game_takes.then_some("takes")];
    let start = number(start).filter(|it| it != "0");
    let cells = facts([
        ("start", start),
        ("min", number(min)),
        ("max", number(max)),
        ("supply", number(supply)),
    ]);
    cells.list("game", ways.into_iter().flatten()).ext(ext)
}

/// All the records of one line hold, so they are one part.
fn game(records: &[&GameRecord]) -> Facts {
    let times = records
        .iter()
        .flat_map(|it| it.times.into_iter().chain(it.once.then_some(1)))
        .min();
    facts([("times", times.map(|it| it.to_string()))])
        .list(
            "when",
            records
                .iter()
                .filter_map(|it| it.when.as_ref().map(infix::show)),
        )
        .list(
            "sets",
            records
                .iter()
                .filter_map(|it| Some(world::sets_cell(&it.sets)?.0)),
        )
}
