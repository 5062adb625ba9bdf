//! Trying the saves that bear on one quest, and telling of the worst.

use oqf::playthrough::Line;

use super::changes::Changes;
use super::counts;
use super::trial::{Harm, Trial};
use super::{Stranding, saves};
use crate::ir::Variable;
use crate::prove::claim::{Aim, Claim};
use crate::prove::player::{Player, replay};
use crate::prove::readers::Readers;
use crate::prove::scene::{Extent, Scene};
use crate::prove::stuck::{Judge, blank_sheets};
use crate::prove::work::Work;
use crate::prove::world::{OPEN, World};
use crate::prove::{Proofs, report, trim::trim};

/// How many of a play's last lines are tested for whether they are needed.
const MOST_TRIMMED: usize = 64;

pub struct Unsearched;

/// One quest that a change may bear on.
pub struct Case<'a, 'w> {
    pub old: &'a Proofs<'a, 'a, 'w>,
    pub new: &'a Proofs<'a, 'a, 'w>,
    pub changes: &'a Changes<'a, 'w>,
    pub quest: u32,
    pub former: u32,
}

impl Case<'_, '_> {
    /// What a new game of the new pack can have, and an old save might not.
    fn harms(&self) -> Vec<Harm> {
        let (prover, quest) = (self.new.prover, self.quest);
        let ends = prover.can_end(quest, |_| true) == Some(true);
        let succeeds = prover.can_end(quest, |it| !it.failed) == Some(true);
        let steps = self.changes.steps(quest).iter().filter_map(|&(step, was)| {
            let finishes = prover.verdict(quest, Claim::Completes(step)) == Some(true);
            Some(Harm::Skips(step, was?)).filter(|_| finishes)
        });
        let aims = [(ends, Aim::End), (succeeds, Aim::Success)].into_iter();
        aims.filter(|it| it.0)
            .map(|it| Harm::Loses(it.1))
            .chain(steps)
            .collect()
    }

    /// `bystanders` are the ids of the quests around it whose own states need not be searched.
    pub fn try_saves(&self, bystanders: &[String]) -> Result<Option<Stranding>, Unsearched> {
        let (before, after) = (self.old.prover, self.new.prover);
        let (harms, budget) = (self.harms(), after.cx.budget);
        let lowered = counts::lowered(self.changes, self.quest, self.former);
        let mut saves = self
            .suspect_saves(&harms, &lowered, bystanders)
            .ok_or(Unsearched)?;
        if saves.runs.is_empty() && saves.complete {
            return Ok(None);
        }
        let (world, work) = (before.cx.world, &mut Work::new(4 * budget));
        let old = before.judge(self.former);
        // A loaded save may be in a state that no play of the new pack reaches, so no proof about those applies.
        let sheets = blank_sheets(after.cx.world);
        let new = Judge::new(after.cx.world, &after.cx.readers, &sheets, self.quest);
        let trial = Trial::new(new, &harms, budget);
        let mut worst: Option<(usize, Vec<Line>)> = None;
        let plays = saves
            .runs
            .iter()
            .filter_map(|run| saves::spell(self.old, run));
        for lines in plays.flat_map(|it| counts::with_targets_met(world, self.former, &lowered, it))
        {
            if trial.is_spent()
                || !work.spend(1000 + 4 * lines.len() + world.t.marks.len() as usize / 16)
            {
                saves.complete = false;
                break;
            }
            let save = replay(self.old.prover.cx.world, &lines);
            let Some(game) = trial.load(world, &save, &lines) else {
                continue;
            };
            let rank = |harm| harms.iter().position(|it| *it == harm).unwrap_or(0);
            let is_worse =
                |&harm: &Harm| worst.as_ref().is_none_or(|(known, _)| rank(harm) < *known);
            let harm = trial
                .suffered(&game)
                .take_while(is_worse)
                .find(|&it| trial.was_spared(&old, &save, it));
            if let Some(harm) = harm {
                worst = Some((rank(harm), lines));
                if rank(harm) == 0 {
                    break;
                }
            }
        }
        match worst {
            Some((rank, lines)) => {
                let trial = Trial::new(trial.new, &harms[rank..=rank], budget);
                Ok(self.describe(&trial, self.shortened(&trial, &old, lines)))
            }
            None if saves.complete && !trial.gave_up() => Ok(None),
            None => Err(Unsearched),
        }
    }

    /// A quest that reads no other is first tried on its own, which costs far less than the pack.
    fn suspect_saves(
        &self,
        harms: &[Harm],
        lowered: &[counts::Counter],
        bystanders: &[String],
    ) -> Option<saves::Saves<'_>> {
        let (before, after) = (self.old.prover.cx, self.new.prover.cx);
        let (members, pinned) = self.changes.around(self.quest, bystanders);
        let stands_alone = members.len() == 1
            && self.changes.keeps_its_unlock(self.quest)
            && after.world.rules.once.is_empty();
        let scene = Scene::of_members(before.world, self.former, members, Extent::Circle, false)?;
        let work = &mut Work::new(after.budget / 4);
        let body = Scene::new(after.world, self.quest, Extent::Body, false);
        let Some(body) = body.filter(|body| stands_alone && body.is_closed()) else {
            return Some(saves::search(before.world, &scene, pinned, work, |_, _| {
                true
            }));
        };
        let world = body.world(after.world);
        let (readers, sheets) = (Readers::of(&world), blank_sheets(&world));
        let trial = Trial::new(
            Judge::new(&world, &readers, &sheets, 0),
            harms,
            after.budget,
        );
        let is_suspect = |own: &World<'_>, save: &Player| {
            save.mark(own, Variable::Status(0)) == OPEN
                && !trial.is_spent()
                && (lowered
                    .iter()
                    .any(|it| counts::is_counting(own, save, 0, it))
                    || trial
                        .load(own, save, &[])
                        .is_some_and(|game| trial.suffered(&game).next().is_some()))
        };
        let mut saves = saves::search(before.world, &scene, pinned, work, is_suspect);
        saves.complete &= !(trial.is_spent() || trial.gave_up());
        Some(saves)
    }

    fn shortened(
        &self,
        trial: &Trial<'_, '_>,
        old: &Judge<'_, '_>,
        mut lines: Vec<Line>,
    ) -> Vec<Line> {
        let tail = lines.split_off(lines.len().saturating_sub(MOST_TRIMMED));
        let mut start = replay(self.old.prover.cx.world, &lines);
        start.lines = Some(lines.clone());
        let play = |save: &mut Player, line: &Line| save.line(old.world, line);
        lines.extend(trim(tail, start, play, |save, result| {
            let game = trial.load(old.world, save, save.lines.as_deref().unwrap_or_default());
            result.is_ok()
                && game.is_some_and(|game| {
                    trial
                        .suffered(&game)
                        .any(|it| trial.was_spared(old, save, it))
                })
        }));
        lines
    }

    fn describe(&self, trial: &Trial<'_, '_>, playthrough: Vec<Line>) -> Option<Stranding> {
        let (world, save) = (
            self.new.prover.cx.world,
            replay(self.old.prover.cx.world, &playthrough),
        );
        let game = trial.load(self.old.prover.cx.world, &save, &playthrough)?;
        let quest = world.quest(self.quest).id().to_owned();
        let (fate, wait, step) = match trial.harms[0] {
            Harm::Loses(aim) => {
                let fate = if aim == Aim::End { "end" } else { "succeed in" };
                let wait =
                    report::why_lost(self.new.prover.ledger.sheet(self.quest), &trial.new, &game);
                (format!("{fate} quest \"{quest}\""), wait, None)
            }
            Harm::Skips(at, _) => {
                let wait =
                    report::left_waiting(world, &trial.new.outlook(&game), &game, self.quest, at);
                let step = world.step(self.quest, at).id().to_owned();
                (
                    format!("finish step \"{step}\" of quest \"{quest}\""),
                    wait,
                    Some(step),
                )
            }
        };
        Some(Stranding {
            message: format!("some saves can no longer {fate}: {}", wait.text),
            span: wait.labels.first()?.0,
            quest,
            step,
            playthrough,
            unless_game_sets: Vec::new(),
        })
    }
}
