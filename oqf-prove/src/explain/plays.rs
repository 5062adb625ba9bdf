//! Plays for people to read.

use oqf::playthrough::Line;

use crate::decide::{Prover, Stake, planner};
use crate::find::{self, Play, Stage, Task, Trial};
use crate::semantics::Event;

/// A finding shows the end of a play that is longer than this.
const LINES_IN_A_NOTE: usize = 16;

/// A play from a new game that brings an event about. It was replayed on the way.
pub fn to_event(prover: &mut Prover<'_>, event: Event, witness: Play) -> Vec<Line> {
    let Prover { stage, facts, .. } = prover;
    let (model, before) = (facts.model, stage.forget(event));
    // The witness is a sweep, with all else that the sweep was after. A play of its own has only what it needs.
    stage.reset();
    find::sweep(
        &mut planner(stage, facts),
        &mut [Trial::from(Task::Event(event))],
        &mut |_, _, _| false,
    );
    let play = stage.seen(event).unwrap_or(witness);
    stage.remember(event, before);
    stage.go_to(play);
    let quest = model.pack.quests.get(event.quest() as usize);
    let ending = quest.and_then(|it| {
        (0..it.outcomes.len() as u32).find(|&at| model.ending(event.quest(), at) == event)
    });
    let reached = ending.map(|at| model.reached(event.quest(), at));
    let is_met = &mut |stage: &mut Stage<'_>| {
        !stage.circles && reached.map_or(stage.events.contains(&event), |it| stage.passes(it))
    };
    trimmed(stage, facts.tuning.longest_trimmed, is_met)
}

/// A play from a new game after which a stake is lost. The stage is left at its end.
pub fn to_loss(prover: &mut Prover<'_>, stake: Stake, witness: Play) -> Vec<Line> {
    let Prover {
        stage,
        facts,
        losses,
        ..
    } = prover;
    let lead_in = losses.get(stake).map_or(0, |loss| loss.lead_in);
    stage.go_to(witness);
    if losses
        .get(stake)
        .is_some_and(|loss| losses.is_dear(facts, loss))
    {
        return stage.lines_since(0);
    }
    if lead_in > 1 {
        // Its last lines are tried after a lead-in of their own.
        let acts = stage
            .moves_since(lead_in)
            .iter()
            .map(find::Move::act)
            .collect();
        let mut trials = [Trial::from(Task::Script(crate::semantics::Script {
            acts,
            is_opening: false,
        }))];
        let mut shorter = witness;
        stage.reset();
        find::sweep(
            &mut planner(stage, facts),
            &mut trials,
            &mut |planner, _, _| {
                let is_lost = losses.is_lost(facts, planner.stage, stake);
                if is_lost {
                    shorter = planner.stage.keep();
                }
                is_lost
            },
        );
        stage.go_to(shorter);
    }
    trimmed(stage, facts.tuning.longest_trimmed, &mut |stage| {
        losses.is_lost(facts, stage, stake)
    })
}

/// The stage's play, less each line that it does not need if it is short enough to try them all.
pub fn trimmed<'p>(
    stage: &mut Stage<'p>,
    longest: usize,
    is_met: &mut dyn FnMut(&mut Stage<'p>) -> bool,
) -> Vec<Line> {
    let (play, moves) = (stage.keep(), stage.moves_since(0));
    if moves.len() <= longest {
        find::trim(stage, 0, is_met);
    } else if moves[0] == find::Move::IDLE {
        stage.back_to(0);
        if !(moves[1..].iter().all(|next| stage.play(next)) && is_met(stage)) {
            stage.go_to(play);
        }
    }
    stage.lines_since(0)
}

/// A playthrough as a note: all of a short one, and the end of a long one.
pub fn note(heading: &str, quest: Option<&str>, lines: &[Line]) -> String {
    let skipped = lines.len().saturating_sub(LINES_IN_A_NOTE);
    let mut note = heading.to_owned();
    if skipped > 0 {
        let only = quest.map_or(String::new(), |quest| format!(" --quest {quest}"));
        note +=
            &format!("\n    # {skipped} earlier lines; `oqf prove{only}` shows the way in full");
    }
    lines[skipped..]
        .iter()
        .fold(note, |note, line| format!("{note}\n    {line}"))
}
