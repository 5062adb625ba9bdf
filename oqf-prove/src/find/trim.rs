//! Dropping the lines of a play that it does not need.

use super::{Move, Stage};

const FEW_LINES: usize = 50;

/// Shortens the stage's play after its first `from` moves, so that it still `is_met`, and no one line
/// can be left out. The stage is left at the end of the shorter play.
pub fn trim<'s>(
    stage: &mut Stage<'s>,
    from: usize,
    is_met: &mut dyn FnMut(&mut Stage<'s>) -> bool,
) {
    let mut moves = stage.moves_since(from);
    let mut is_shorter = true;
    while std::mem::take(&mut is_shorter) {
        for at in (0..moves.len()).rev() {
            stage.back_to(from + at);
            // In a long play, a line is taken to be needed as soon as a later one does nothing without it.
            let is_needed = |stage: &Stage<'_>| moves.len() > FEW_LINES && stage.did_nothing();
            let plays = moves[at + 1..]
                .iter()
                .all(|next| play_on(stage, std::slice::from_ref(next)) && !is_needed(stage));
            if plays && is_met(stage) {
                // Dropping one line can make a later one needless.
                is_shorter |= at + 1 < moves.len();
                moves.remove(at);
            }
        }
        stage.back_to(from);
        play_on(stage, &moves);
    }
    let joined = join(stage, &moves);
    if joined.len() < moves.len() {
        stage.back_to(from);
        if !(play_on(stage, &joined) && is_met(stage)) {
            stage.back_to(from);
            play_on(stage, &moves);
        }
    }
}

/// Only the last move may leave the quests moving for ever.
fn play_on(stage: &mut Stage<'_>, moves: &[Move]) -> bool {
    moves.iter().all(|next| {
        let was_settled = !stage.circles;
        was_settled && (stage.play(next) || stage.circles)
    })
}

/// Writes the same input twice in a row as one line with a count, where its line can have one.
fn join(stage: &Stage<'_>, moves: &[Move]) -> Vec<Move> {
    let mut joined = moves.to_vec();
    joined.dedup_by(|next, last| match (next, last) {
        (
            Move::Send { input, count, .. },
            Move::Send {
                input: same,
                count: total,
                ..
            },
        ) if input == same && stage.model.has_count(*input) => {
            *total = total.saturating_add(*count);
            true
        }
        _ => false,
    });
    joined
}
