//! An engine that has taken inputs back, against a copy that never had them.

use fastrand::Rng;
use oqf::engine::{Cell, Engine, Rewind, State};
use oqf::playthrough::Line;
use oqf::table::Table;

use crate::arbitrary::{Dice, Sample};
use crate::exhaustive::Oracle;
use crate::seeds::{Context, compiled, seeds};

const TURNS: usize = 150;

/// A cell's string is left behind when the cell changes, and means nothing then.
fn state(engine: &Engine) -> State {
    let mut state = engine.state.clone();
    state.unlisted.retain(|&cell, _| engine.state.cells[cell as usize] == Cell::UNLISTED);
    state
}

/// Says whether the line settled.
fn play_both(t: &Table<'_>, rewind: &mut Rewind, copy: &mut Engine, line: &Line) -> bool {
    copy.notices.clear();
    let expected = copy.play(t, line).map(drop);
    let now = rewind.engine().state.now.at;
    let result = line.resolve(t, now, |input, times| rewind.input(t, input, times));
    assert_eq!(result, expected, "{line}");
    assert!(expected.is_err() || rewind.engine().notices == copy.notices, "the events of `{line}` differ");
    expected.is_ok()
}

/// Returns how often it went back over something.
fn wander(seed: u64, sample: &Sample) -> usize {
    let mut context = Context::of(seed, sample);
    let Some(compilation) = compiled(sample) else {
        return 0;
    };
    let (oracle, mut rng) = (Oracle::new(sample, &compilation.table), Rng::with_seed(seed));
    let (t, mut copy) = (&oracle.t, oracle.new_game().engine);
    let mut rewind = Rewind::new(copy.clone());
    let (mut places, mut returns): (Vec<(usize, Engine)>, _) = (Vec::new(), 0);
    for _ in 0..TURNS {
        let mut line = rng.choice(&oracle.inputs).unwrap().clone();
        if let Line::Happen { count, .. } = &mut line && rng.u8(..6) == 0 {
            *count += 2;
        }
        context.0 += &format!("{}: {line}\n", places.len());
        let has_settled = play_both(t, &mut rewind, &mut copy, &line);
        if !has_settled && places.is_empty() {
            break;
        }
        if has_settled {
            assert_eq!(state(rewind.engine()), state(&copy), "after `{line}`");
            places.push((rewind.place(), copy.clone()));
        }
        if !has_settled || rng.u8(..8) == 0 {
            places.truncate(places.len() - rng.usize(..places.len().min(12)));
            let (place, earlier) = places.last().unwrap();
            returns += usize::from(earlier.state != copy.state);
            rewind.back_to(t, *place);
            copy = earlier.clone();
            assert_eq!(state(rewind.engine()), state(&copy), "back at {}", places.len());
        }
    }
    returns
}

#[test]
fn after_going_back_an_engine_plays_as_a_copy_from_that_time_does() {
    for roll in [Dice::roll, Dice::roll_world] {
        let returns: usize = seeds(200).map(|seed| wander(seed, &roll(seed))).sum();
        assert!(returns > seeds(200).count(), "only {returns} returns undid anything");
    }
}
