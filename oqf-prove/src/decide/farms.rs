//! Looking for play that pays again and again, and costs nothing.
//!
//! The planner is asked to finish a paying step over and over, with only the inputs that cost nothing.
//! A round is a farm if it leaves the game as it was, but for numbers that have risen past every test of
//! them, and has gained something. Then the same round can follow for ever. This only finds farms: that
//! it finds none is not a proof.

use oqf::engine::Notice;
use oqf::{ObjectiveKind, RewardKind};
use rustc_hash::FxHashMap;

use super::{Answer, Prover, planner};
use crate::find::{Aim, Move, Planner, Play, Stage};
use crate::semantics::*;

/// A loop that tests and ceilings stop before this many rounds is no farm.
const MOST_ROUNDS: usize = 300;

pub struct Farm {
    /// The step that pays, or the input whose `game` record does.
    pub source: Result<(u32, u32), Id>,
    /// A play that ends with one round, and how many lines that is.
    pub play: Play,
    pub round: usize,
    /// What a round gains, by the name that its counter has or would have.
    pub gain: (String, f64),
}

fn is_free(sending: Sending<'_>) -> bool {
    use ObjectiveKind::*;
    matches!(
        sending,
        Sending::Accept(_)
            | Sending::Abandon(_)
            | Sending::Happen(Talk | Reach | Interact, ..)
            | Sending::Supply(_)
    )
}

fn is_wealth(kind: RewardKind) -> bool {
    matches!(
        kind,
        RewardKind::Item | RewardKind::Currency | RewardKind::Xp | RewardKind::Reputation
    )
}

impl Prover<'_> {
    pub(super) fn find_farms(&mut self) {
        let model = self.facts.model;
        let mut sources = Vec::new();
        for (index, quest) in (0..).zip(&model.pack.quests) {
            let pays = |reward: &crate::ir::Reward<'_>| is_wealth(reward.kind) && !reward.is_taken;
            for (at, step) in (0..)
                .zip(&quest.steps)
                .filter(|it| it.1.repeat || quest.repeat && quest.cooldown.is_none())
            {
                let keyed = quest
                    .rewards
                    .iter()
                    .filter(|it| it.outcome.is_some() && it.outcome == step.outcome);
                let mut rewards = step
                    .grants
                    .iter()
                    .map(|&it| &quest.rewards[it as usize])
                    .chain(keyed);
                let is_costless = step
                    .objective
                    .is_none_or(|it| is_free(Sending::Happen(it.kind, "", None)));
                sources.extend(
                    (is_costless && (rewards.any(pays) || !step.sets.is_empty()))
                        .then_some(Ok((index, at))),
                );
            }
        }
        let adds = |&id: &Id| {
            model.system.transition(id).owner == WORLD
                && model
                    .system
                    .effects(id)
                    .iter()
                    .any(|it| matches!(it.op, Op::Add(1..)))
        };
        let inputs = model
            .sendings
            .iter()
            .filter(|it| matches!(it.1, Sending::Happen(..)) && is_free(*it.1))
            .map(|it| *it.0);
        let mut inputs = Vec::from_iter(
            inputs
                .filter(|_| !model.pack.game.is_empty())
                .filter(|&it| model.system.children.of(it).iter().any(adds)),
        );
        inputs.sort_unstable();
        let witness = |source: Result<(u32, u32), Id>| match source
            .map(|(quest, step)| self.answer(Event::Finishes(quest, step)))
        {
            Ok(Answer::Shown(play)) => Some((Some(play), source)),
            Ok(_) => None,
            Err(_) => Some((None, source)),
        };
        let mut sources = Vec::from_iter(
            sources
                .into_iter()
                .chain(inputs.into_iter().map(Err))
                .filter_map(witness),
        );
        sources.sort_unstable();
        for (play, source) in sources {
            let is_known = |farm: &Farm| {
                farm.source
                    .ok()
                    .zip(source.ok())
                    .is_some_and(|(known, own)| known.0 == own.0)
            };
            if self.farms.iter().rev().take(16).any(is_known) {
                continue;
            }
            match play {
                Some(play) => self.stage.go_to(play),
                None => self.stage.reset(),
            }
            let farm = farm(&mut planner(&mut self.stage, &self.facts), source);
            self.farms.extend(farm);
        }
    }
}

fn farm(planner: &mut Planner<'_, '_>, source: Result<(u32, u32), Id>) -> Option<Farm> {
    let system = &planner.stage.model.system;
    let go_round = |planner: &mut Planner<'_, '_>| match source {
        Ok((quest, step)) => planner.pursue(Aim::Event(Event::Finishes(quest, step)), usize::MAX),
        Err(input) => {
            planner.pursue(Aim::Holds(system.guard(input)), usize::MAX)
                && planner.stage.play(&Move::Send {
                    input,
                    count: 1,
                    values: Vec::new(),
                })
        }
    };
    // The way into the loop may cost anything.
    if source.is_err() && !go_round(planner) {
        return None;
    }
    planner.may_send = Some(is_free);
    for round in 0..MOST_ROUNDS {
        let start = planner.stage.depth();
        if !go_round(planner) {
            // The second pass may be the one that needs a costly input, and leave the way open behind it.
            planner.stage.back_to(start);
            planner.may_send = None;
            if round > 0 || !go_round(planner) {
                return None;
            }
            planner.may_send = Some(is_free);
            continue;
        }
        let moves = planner.stage.moves_since(start);
        match judge(planner.stage, start, &moves) {
            Round::Gains(gain) => {
                return Some(Farm {
                    source,
                    play: planner.stage.keep(),
                    round: moves.len(),
                    gain,
                });
            }
            Round::Idle => return None,
            Round::Unsettled => {}
        }
    }
    None
}

enum Round {
    Gains((String, f64)),
    Idle,
    /// The next round may go otherwise.
    Unsettled,
}

/// Plays a round again, and keeps accounts.
fn judge(stage: &mut Stage<'_>, start: usize, moves: &[Move]) -> Round {
    let (model, system) = (stage.model, &stage.model.system);
    let mut changed = Vec::from_iter(stage.changed_since(start).chain(counters(model)));
    let runs = |&var: &Var| {
        model.find(Meaning::Path(crate::ir::Variable::Runs(
            system.variable(var).owner,
        )))
    };
    let ended = Vec::from_iter(changed.iter().filter_map(runs));
    changed.extend(ended.into_iter().flat_map(|runs| {
        runs - model.quest(system.variable(runs).owner).outcomes.len() as Var..=runs
    }));
    changed.sort_unstable();
    changed.dedup();
    let after = Vec::from_iter(changed.iter().map(|&var| stage.value(var)));
    stage.back_to(start);
    let before = Vec::from_iter(changed.iter().map(|&var| stage.value(var)));
    let mut gains = FxHashMap::<String, f64>::default();
    for next in moves {
        if matches!(*next, Move::Send { input, .. } if system.transition(input).role == Role::Supplies && system.effects(input)[0].op.raises())
        {
            return Round::Idle;
        }
        stage.play(next);
        for notice in &stage.engine().notices {
            if let Notice::Granted { reward, amount, .. } = *notice
                && is_wealth(stage.t.reward_kind(reward))
            {
                let name = format!(
                    "{}.{}",
                    stage.t.reward_kind(reward),
                    stage.t.word(stage.t.rewards.reference.at(reward))
                );
                *gains.entry(name).or_default() += amount;
            }
        }
    }
    let owners = Vec::from_iter(changed.iter().map(|&var| system.variable(var).owner));
    let is_involved = |owner: u32| owner == WORLD || owners.contains(&owner);
    let mut is_settled = true;
    for ((&var, before), after) in changed.iter().zip(before).zip(after) {
        let variable = system.variable(var);
        if variable.kind == Kind::Counter {
            if after < before {
                return Round::Idle;
            }
            // What a counter holds is what was really gained.
            let name = model.full_name(var);
            let kind = name
                .split_once('.')
                .and_then(|it| RewardKind::from_word(it.0));
            gains.extend(
                kind.is_some_and(is_wealth)
                    .then_some((name, (after - before) as f64)),
            );
        }
        // Only the quests and inputs of the round can keep it from coming again.
        let reads = system
            .readers
            .of(var)
            .iter()
            .filter(|&&id| is_involved(system.transition(id).owner))
            .flat_map(|&id| guard::tests(system.guard(id)));
        let is_past = matches!(variable.kind, Kind::Whole | Kind::Counter)
            && variable.values.hi >= u32::MAX.into()
            && reads
                .filter(|it| it.var == var)
                .all(|it| it.edges().all(|edge| edge <= before));
        is_settled &= before == after || is_past;
    }
    let best = gains
        .into_iter()
        .filter(|it| it.1 > 0.0)
        .min_by(|left, right| left.0.cmp(&right.0));
    match best {
        _ if !is_settled => Round::Unsettled,
        Some(gain) => Round::Gains(gain),
        None => Round::Idle,
    }
}

fn counters<'m>(model: &'m Model<'_>) -> impl Iterator<Item = Var> + 'm {
    model
        .pack
        .counters
        .iter()
        .filter_map(|it| model.find(Meaning::Path(crate::ir::Variable::Var(it.name))))
}
