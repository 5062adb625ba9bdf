//! Saves of one version of a pack that the next version would strand.
//!
//! The old quests around each change are searched for the states that they can be saved in. Each
//! state is played on the whole old pack, loaded into the new one as a game would load it, and
//! judged there.

mod changes;
mod saves;
mod trial;

use std::collections::BTreeSet;

use oqf::playthrough::Line;

use super::claim::{Aim, Claim};
use super::player::{Player, replay};
use super::readers::Readers;
use super::scene::{Extent, Scene};
use super::stuck::{Judge, blank_sheets};
use super::work::Work;
use super::world::{OPEN, World};
use super::{Proofs, Subject, report, trim::trim};
use crate::ir::{self, Variable};
use crate::model::Span;
use changes::Changes;
use trial::{Harm, Trial};

/// How many of a play's last lines are tested for whether they are needed.
const MOST_TRIMMED: usize = 64;

#[derive(Debug, Default)]
pub struct Strandings {
    /// At most one for a quest.
    pub found: Vec<Stranding>,
    /// The quests whose saves were not all covered within the budget.
    pub unsearched: Vec<String>,
}

#[derive(Debug)]
pub struct Stranding {
    pub quest: String,
    /// The step that is lost, if the quest itself is not.
    pub step: Option<String>,
    pub message: String,
    /// In the new pack.
    pub span: Span,
    /// The play of the old pack that makes such a save.
    pub playthrough: Vec<Line>,
    /// The flags that the quest reads, and that were taken to be set by rewards alone.
    pub unless_game_sets: Vec<String>,
}

pub fn stranded_saves(old: Subject<'_>, new: Subject<'_>) -> Strandings {
    let (mut old_config, mut new_config) = (old.config.clone(), new.config.clone());
    let mut presumed = BTreeSet::new();
    // In the widest world the game can hand out any flag, and no flag could ever be missed.
    let (old_reads, old_sets) = (flags_read(old.pack), flags_set(old.pack));
    let mut of_old_game = &old_reads - &old_sets;
    match &new.config.game.flags {
        Some(declared) => of_old_game.extend(declared.iter().map(String::as_str)),
        None => {
            presumed = &flags_set(new.pack) - &of_old_game;
            new_config.game.flags = listed(&flags_read(new.pack) - &presumed);
        }
    }
    old_config.game.flags = old_config.game.flags.or(listed(of_old_game));
    let old = Subject {
        config: &old_config,
        ..old
    };
    let new = Subject {
        config: &new_config,
        ..new
    };
    let ((old_rules, old_table), (new_rules, new_table)) =
        (old.rules_and_table(), new.rules_and_table());
    let before = World::new(old.pack, &old_table, &old_rules);
    let after = World::new(new.pack, &new_table, &new_rules);
    let changes = Changes::between(&before, &after);
    if changes.affected().is_empty() {
        return Strandings::default();
    }
    super::pack(old, &mut |_| {}, |old| {
        super::pack(new, &mut |_| {}, |new| {
            compare(old, new, &changes, &presumed)
        })
    })
}

fn listed(flags: BTreeSet<&str>) -> Option<Vec<String>> {
    Some(flags.into_iter().map(str::to_owned).collect())
}

fn flags_read<'a>(pack: &ir::Pack<'a>) -> BTreeSet<&'a str> {
    pack.quests.iter().flat_map(flags_read_by).collect()
}

fn flags_read_by<'a>(quest: &ir::Quest<'a>) -> BTreeSet<&'a str> {
    let mut flags = BTreeSet::new();
    quest.each_literal(&mut |literal| {
        for variable in literal.atom.variables() {
            if let Variable::Flag(flag) = variable {
                flags.insert(*flag);
            }
        }
    });
    flags
}

fn flags_set<'a>(pack: &ir::Pack<'a>) -> BTreeSet<&'a str> {
    let rewards = pack.quests.iter().flat_map(|quest| &quest.rewards);
    rewards
        .filter_map(|reward| Some(reward.sets.as_ref()?.0))
        .collect()
}

fn compare(
    old: &Proofs<'_, '_, '_>,
    new: &Proofs<'_, '_, '_>,
    changes: &Changes<'_, '_>,
    presumed: &BTreeSet<&str>,
) -> Strandings {
    let after = new.prover.cx;
    let mut strandings = Strandings::default();
    for (quest, former) in changes.affected() {
        if !(new.proved[quest as usize] && old.proved[former as usize]) {
            continue;
        }
        let source = after.world.quest(quest);
        match (Case {
            old,
            new,
            changes,
            quest,
            former,
        })
        .try_saves()
        {
            Ok(Some(mut stranding)) => {
                let flags = &flags_read_by(source) & presumed;
                stranding.unless_game_sets = flags.into_iter().map(str::to_owned).collect();
                strandings.found.push(stranding);
            }
            Ok(None) => {}
            Err(Unsearched) => strandings.unsearched.push(source.id().to_owned()),
        }
    }
    strandings
}

struct Unsearched;

/// One quest that a change may bear on.
struct Case<'a, 'w> {
    old: &'a Proofs<'a, 'a, 'w>,
    new: &'a Proofs<'a, 'a, 'w>,
    changes: &'a Changes<'a, 'w>,
    quest: u32,
    former: u32,
}

impl Case<'_, '_> {
    /// What a new game of the new pack can have, and an old save might not.
    fn harms(&self) -> Vec<Harm> {
        let (prover, quest) = (self.new.prover, self.quest);
        let ends = prover.can_end(quest, |_| true) == Some(true);
        let succeeds = prover.can_end(quest, |it| !it.failed) == Some(true);
        let steps = self
            .changes
            .steps(quest)
            .into_iter()
            .filter_map(|(step, was)| {
                let finishes = prover.verdict(quest, Claim::Completes(step)) == Some(true);
                Some(Harm::Skips(step, was?)).filter(|_| finishes)
            });
        let aims = [(ends, Aim::End), (succeeds, Aim::Success)].into_iter();
        aims.filter(|it| it.0)
            .map(|it| Harm::Loses(it.1))
            .chain(steps)
            .collect()
    }

    fn try_saves(&self) -> Result<Option<Stranding>, Unsearched> {
        let (before, after) = (self.old.prover, self.new.prover);
        let (harms, budget) = (self.harms(), after.cx.budget);
        let mut saves = self.suspect_saves(&harms).ok_or(Unsearched)?;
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
        for run in &saves.runs {
            let Some(lines) = saves::spell(self.old, run) else {
                continue;
            };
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
    fn suspect_saves(&self, harms: &[Harm]) -> Option<saves::Saves<'_>> {
        let (before, after) = (self.old.prover.cx, self.new.prover.cx);
        let (members, pinned) = self.changes.around(self.quest);
        let stands_alone = members.len() == 1
            && self.changes.keeps_its_unlock(self.quest, self.former)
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
                && trial
                    .load(own, save, &[])
                    .is_some_and(|game| trial.suffered(&game).next().is_some())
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
