//! The harms that the prover has shown a save to suffer.

use oqf_build::prove::{Harm, Rescue, Stranding};

use super::parts::Kind;
use super::{SaveEffect, Side, count};

/// So many of the other quests that a save loses are named.
const MOST_NAMED: usize = 8;

pub fn effect(stranding: Stranding) -> SaveEffect {
    let (kind, help) = match stranding.harm {
        Harm::Stranded => (
            "stranded",
            "give those players another way on, with `or` or with a new step",
        ),
        Harm::Missed => (
            "stranded",
            "also let in the players who are past it, with `or` and something that their saves hold",
        ),
        Harm::Repaid => (
            "repaid",
            "keep the reward's id and its quest, or list its old id under `was`",
        ),
    };
    let (mut message, mut help) = (stranding.message, help.to_owned());
    if !stranding.unless_game_sets.is_empty() {
        let flags = stranding.unless_game_sets.join(", ");
        help += &format!("; or, if the game itself sets {flags}, say so under `flags` in oqf.toml");
    }
    if !stranding.also.is_empty() {
        let named = stranding.also[..stranding.also.len().min(MOST_NAMED)].join(", ");
        let rest = if stranding.also.len() > MOST_NAMED {
            ", …"
        } else {
            ""
        };
        message += &format!(
            "; the same save is harmed in {} ({named}{rest})",
            count(stranding.also.len(), "more quest")
        );
    }
    let step = stranding.step.map(|step| (Kind::Step, step));
    SaveEffect {
        kind,
        is_worse: true,
        message,
        help: Some(help),
        ids: [(Kind::Quest, stranding.quest)]
            .into_iter()
            .chain(step)
            .collect(),
        place: (Side::New, stranding.span),
        playthrough: stranding
            .playthrough
            .iter()
            .map(ToString::to_string)
            .collect(),
    }
}

pub fn rescue(rescue: Rescue) -> SaveEffect {
    SaveEffect {
        kind: "offered",
        is_worse: false,
        message: format!(
            "quest {} is offered to no new game, but to some old saves",
            rescue.quest
        ),
        help: None,
        ids: vec![(Kind::Quest, rescue.quest)],
        place: (Side::New, rescue.span),
        playthrough: rescue.playthrough.iter().map(ToString::to_string).collect(),
    }
}
