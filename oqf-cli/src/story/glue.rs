//! Ink prints two lines as one across glue (`<>`), and across a divert that ends a line of text.

use super::flow::{Beat, Flow};

/// The most pieces in one line. It also stops a line that is glued to itself.
const MAX_PIECES: usize = 64;

/// Gives each line the text that is glued on after it, and marks the beats that are used up.
pub fn join_lines(flow: &mut Flow, leads_to: &mut Vec<Option<usize>>) {
    let pieces: Vec<_> = (0..flow.beats.len())
        .map(|beat| glued_after(flow, beat, leads_to))
        .collect();
    mark_absorbed(flow, &pieces, leads_to);
    // Choices remember their use by node, so all the lines that end in one piece share its choices.
    for &last in pieces.iter().filter_map(|pieces| pieces.last()) {
        if !flow.beats[last].branches.is_empty() {
            let beat = &mut flow.beats[last];
            let menu = Beat {
                branches: std::mem::take(&mut beat.branches),
                block: beat.block.clone(),
                conversation: beat.conversation,
                next: std::mem::replace(&mut beat.next, leads_to.len()),
                ..Beat::default()
            };
            leads_to.push(Some(flow.beats.len()));
            flow.beats.push(menu);
        }
    }
    let mut joined = Vec::new();
    for (index, pieces) in pieces.iter().enumerate() {
        if pieces.is_empty() || flow.beats[index].is_absorbed {
            continue;
        }
        let mut line = flow.beats[index].clone();
        for piece in pieces.iter().map(|piece| &flow.beats[*piece]) {
            line.node.text.value.push_str(&piece.node.text);
            line.node.speaker = line.node.speaker.or(piece.node.speaker.clone());
            line.node
                .effects
                .set
                .extend_from_slice(&piece.node.effects.set);
            line.node
                .effects
                .emit
                .extend_from_slice(&piece.node.effects.emit);
            line.next = piece.next;
        }
        if pieces.len() == MAX_PIECES {
            flow.warnings.line = line.line;
            let message = format!("this line is broken after {MAX_PIECES} pieces");
            flow.warnings.add("glue", message);
        }
        joined.push((index, line));
    }
    for (index, line) in joined {
        flow.beats[index] = line;
    }
}

/// The beats that are printed on the same line as this one.
fn glued_after(flow: &Flow, first: usize, leads_to: &[Option<usize>]) -> Vec<usize> {
    let beats = &flow.beats;
    let mut beat = &beats[first];
    let mut runs_on = beat.runs_on;
    let (mut pieces, mut glued, mut is_sticky) = (Vec::new(), 0, beat.joins_next);
    while pieces.len() < MAX_PIECES && !beats[first].is_silent() {
        let Some(next) = leads_to[beat.next] else {
            break;
        };
        runs_on &= !flow.line_breaks.contains(&beat.next);
        beat = &beats[next];
        pieces.push(next);
        is_sticky |= beat.joins_previous;
        if beat.is_silent() {
            is_sticky |= beat.joins_next;
            runs_on |= beat.runs_on;
        } else if is_sticky || runs_on {
            (glued, is_sticky, runs_on) = (pieces.len(), beat.joins_next, beat.runs_on);
        } else {
            break;
        }
    }
    pieces.truncate(glued);
    pieces
}

/// A piece is dropped as a node if no line, choice or start leads to it any more.
fn mark_absorbed(flow: &mut Flow, pieces: &[Vec<usize>], leads_to: &[Option<usize>]) {
    for &piece in pieces.iter().flatten() {
        let beat = &mut flow.beats[piece];
        beat.is_absorbed = beat.node.id.is_empty() && !beat.node.lore && beat.node.ext.0.is_empty();
    }
    let starts = flow.conversations.iter().map(|(_, start, _)| *start);
    let bodies = flow.beats.iter().flat_map(|beat| &beat.branches);
    let entered = starts.chain(bodies.map(|branch| branch.body));
    let mut kept: Vec<_> = entered.filter_map(|place| leads_to[place]).collect();
    kept.extend((0..pieces.len()).filter(|beat| !flow.beats[*beat].is_absorbed));
    let mut is_done = vec![false; pieces.len()];
    while let Some(beat) = kept.pop() {
        if !std::mem::replace(&mut is_done[beat], true) {
            flow.beats[beat].is_absorbed = false;
            let last = pieces[beat].last().unwrap_or(&beat);
            kept.extend(leads_to[flow.beats[*last].next]);
        }
    }
}
