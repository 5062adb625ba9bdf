//! The saves of the old pack that could no longer be finished.

use oqf_build::prove::Stranding;

use super::parts::Kind;
use super::{SaveEffect, Side};

pub fn effect(stranding: Stranding) -> SaveEffect {
    let mut help = "give those players another way on, with `or` or with a new step".to_owned();
    if !stranding.unless_game_sets.is_empty() {
        let flags = stranding.unless_game_sets.join(", ");
        help += &format!("; or, if the game itself sets {flags}, say so under `flags` in oqf.toml");
    }
    let step = stranding.step.map(|step| (Kind::Step, step));
    SaveEffect {
        kind: "stranded",
        is_worse: true,
        message: stranding.message,
        help: Some(help),
        ids: [(Kind::Quest, stranding.quest)]
            .into_iter()
            .chain(step)
            .collect(),
        place: (Side::New, stranding.span),
        playthrough: (stranding.playthrough.iter().map(ToString::to_string)).collect(),
    }
}
