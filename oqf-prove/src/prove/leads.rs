//! Trying the routes of a quest's body in a game of the whole pack, and entering what they show.

use std::cell::LazyCell;
use std::rc::Rc;

use super::aside;
use super::campaign::{Observer, Plan, Run, Sweep, Task};
use super::claim::{Answer, Claim};
use super::context::Context;
use super::ledger::{Ledger, Recorder, Witness};
use super::player::Player;
use super::stuck::Judge;
use super::work::budget_of;

/// A route of a quest's body that should show a claim, and has not yet been seen to.
#[derive(Clone)]
pub struct Lead<'w> {
    pub claim: Claim,
    pub run: Run<'w>,
}

pub fn leads<'w>(cx: &Context<'_, 'w>, ledger: &Ledger<'w>, quest: u32) -> Vec<Lead<'w>> {
    if cx.body(quest).is_none_or(|body| body.portable) {
        return Vec::new();
    }
    let leads = ledger.sheet(quest).open().into_iter().filter_map(|claim| {
        let (body, local) = cx
            .body_for(quest, claim)
            .filter(|(body, _)| !body.portable)?;
        let Answer::Shown(route) = body.local.sheet[local] else {
            return None;
        };
        Some(Lead {
            claim,
            run: Run::once(body, route),
        })
    });
    // Later steps first, since the way to them passes many of the others.
    leads.rev().collect()
}

/// Enters what a sweep shows, and tries each quest's leads on a copy of the game when its turn comes.
pub struct Brancher<'b, 'w> {
    pub cx: &'b Context<'b, 'w>,
    pub main: Recorder<'b, 'w>,
    pub plan: &'b Rc<Plan<'w>>,
    /// The only quest to try, if not all.
    pub only: Option<u32>,
}

impl<'w> Observer<'w> for Brancher<'_, 'w> {
    fn saw(&mut self, quest: u32, claim: Claim) {
        self.main.saw(quest, claim);
    }

    fn ready(&mut self, player: &Player, task: &Task<'w>) {
        let (cx, quest) = (self.cx, task.quest);
        if self.only.is_some_and(|only| only != quest) {
            return;
        }
        let scene = LazyCell::new(|| aside::scene(cx.world, player, quest));
        for Lead { claim, run } in leads(cx, self.main.ledger, quest) {
            let is_met = |cue| {
                run.body
                    .awaited(cx.world, cue)
                    .holds(&mut |literal| cx.world.holds(&player.engine, literal))
            };
            if self.main.ledger.sheet(quest)[claim] == Answer::Open
                && run.body.local.routes.awaits(run.route).all(is_met)
            {
                let witness = Witness::Planned(self.plan.clone(), Some((quest, run.clone())));
                if !matches!(claim, Claim::Loses(_))
                    && let Some(scene) = &*scene
                    && let Some((seen, without_vars)) = aside::play(cx.world, scene, player, &run)
                    && seen.contains(&sighting_for(claim))
                    && (without_vars || claim == sighting_for(claim))
                {
                    let mut recorder = self.main.ledger.recorder(witness);
                    seen.into_iter().for_each(|it| recorder.saw(quest, it));
                    recorder.saw(quest, claim);
                    continue;
                }
                attempt(
                    cx,
                    self.main.ledger,
                    witness,
                    player.clone(),
                    quest,
                    claim,
                    |sweep| sweep.play_alone(task, run),
                );
            }
        }
    }
}

/// What a play must be seen to do, for it to show the claim.
fn sighting_for(claim: Claim) -> Claim {
    match claim {
        Claim::ReachesWithoutVars(outcome) => Claim::Reaches(outcome),
        claim => claim,
    }
}

/// Passes on what it is told, and notes whether an outcome came.
struct Attempt<'a, 'w> {
    recorder: Recorder<'a, 'w>,
    awaited: (u32, Claim),
    came: bool,
}

impl<'w> Observer<'w> for Attempt<'_, 'w> {
    fn saw(&mut self, quest: u32, claim: Claim) {
        self.came |= (quest, claim) == self.awaited;
        self.recorder.saw(quest, claim);
    }
}

/// Plays for one claim, and enters all that the play shows.
pub fn attempt<'w>(
    cx: &Context<'_, 'w>,
    ledger: &mut Ledger<'w>,
    witness: Witness<'w>,
    player: Player,
    quest: u32,
    claim: Claim,
    play: impl FnOnce(&mut Sweep<'_, 'w>),
) {
    let mut observer = Attempt {
        recorder: ledger.recorder(witness),
        awaited: (quest, sighting_for(claim)),
        came: false,
    };
    let mut sweep = Sweep::new(&cx.campaign, player, &mut observer);
    play(&mut sweep);
    let (is_broken, without_vars, player) = (sweep.is_broken(), sweep.without_vars, sweep.player);
    let (answer, came) = (observer.recorder.answer, observer.came);
    let shown = match claim {
        Claim::ReachesWithoutVars(_) => came && without_vars,
        Claim::Loses(aim) if !is_broken => {
            let work = &mut budget_of(cx.world.quest(quest), cx.budget / 4);
            Judge::new(cx.world, &cx.readers, &ledger.sheets, quest).is_lost(&player, aim, work)
        }
        _ => false,
    };
    if shown {
        ledger.decide(quest, claim, answer);
    }
}
