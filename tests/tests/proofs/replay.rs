//! The playthroughs of any pack's proofs, played under the game's promises.

use oqf::QuestStatus;
use oqf::engine::Engine;
use oqf::playthrough::Line;
use oqf::table::Table;
use oqf_build::pipeline::Compilation;
use oqf_build::prove::QuestProof;

use crate::exhaustive::Referee;

/// The game after a playthrough, or the line that it may not send.
pub fn play(compilation: &Compilation, lines: Option<&Vec<Line>>) -> Result<Engine, String> {
    let (t, game) = (Table::read(&compilation.table).unwrap(), &compilation.config.game);
    let referee = Referee::new(t.clone(), game.flags.clone(), game.abandon);
    let (mut engine, mut spent) = (Engine::at_epoch(&t), referee.nothing_spent());
    for line in lines.ok_or("a playthrough is missing")? {
        if !matches!(referee.play(&mut engine, &mut spent, line), Some(Ok(_))) {
            let all = Vec::from_iter(lines.into_iter().flatten().map(Line::to_string));
            return Err(format!("the game may not send `{line}` in {all:?}"));
        }
    }
    Ok(engine)
}

/// Each ending's playthrough reaches it, and a softlock's leaves the quest open.
pub fn check(compilation: &Compilation, proof: &QuestProof) -> Result<(), String> {
    let t = Table::read(&compilation.table).unwrap();
    let (id, quest) = (&proof.id, t.find_quest(&proof.id).unwrap());
    for (row, outcome) in t.quests.outcomes.range(quest).zip(&proof.outcomes) {
        if outcome.reachable == Some(true) && !play(compilation, outcome.playthrough.as_ref())?.state.reached(&t, row) {
            return Err(format!("the playthrough of {id}.{} does not reach it", outcome.name));
        }
    }
    if proof.softlock.verdict == Some(true)
        && play(compilation, proof.softlock.playthrough.as_ref())?.state.status(&t, quest) != QuestStatus::Open
    {
        return Err(format!("the softlock of {id} does not leave it open"));
    }
    match &proof.missable {
        Some(loss) if loss.verdict == Some(true) => play(compilation, loss.playthrough.as_ref()).map(drop),
        _ => Ok(()),
    }
}
