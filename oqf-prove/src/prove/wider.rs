//! The last resort: searching a quest together with those around it.

use std::rc::Rc;

use super::body::Body;
use super::campaign::{Goal, Plan, Planner, Run, Sweep};
use super::claim::{Aim, Answer, Claim, sightings};
use super::leads::attempt;
use super::ledger::{PLAIN, Witness};
use super::local::analyse;
use super::loops::Suspicion;
use super::player::{NUDGE, Player};
use super::prover::Prover;
use super::scene::{Extent, Scene};
use super::world::World;

/// Plays a route of several quests, after a plan for what it awaits if it awaits anything.
pub fn play_scripted<'w>(sweep: &mut Sweep<'_, 'w>, plan: Option<&Plan<'w>>, run: &Run<'w>) {
    if let Some(plan) = plan {
        let _ = sweep.line(&NUDGE);
        sweep.play(plan);
    }
    if !sweep.is_broken() {
        let _ = sweep.play_script(run, plan.map_or(&[], |plan| &plan.loose));
    }
}

impl<'w> Prover<'_, 'w> {
    pub fn search_wider(&mut self, quest: u32) {
        for without_vars in [false, true] {
            let mut searched = 0;
            for extent in [Extent::Circle, Extent::Cone] {
                let wanted = self.wanted(quest, without_vars);
                if wanted.is_empty() || self.works[quest as usize].is_spent() {
                    break;
                }
                let Some(mut scene) = Scene::new(self.cx.world, quest, extent, without_vars) else {
                    break;
                };
                if std::mem::replace(&mut searched, scene.members.len()) != scene.members.len() {
                    scene.restrict(&self.outlook, self.cx.world);
                    self.search_scene(quest, &scene, &wanted, without_vars);
                }
            }
        }
    }

    /// Each claim to ask of a scene, and the claim about the quest that it stands for.
    fn wanted(&self, quest: u32, without_vars: bool) -> Vec<(Claim, Claim)> {
        let ported_later = self.awaits_only_its_offer(quest);
        let wanted = self
            .pending(quest)
            .into_iter()
            .filter_map(|claim| match claim {
                Claim::Offered | Claim::Opens | Claim::Loses(Aim::Success) | Claim::Loops => {
                    (!without_vars).then_some((claim, claim))
                }
                _ if ported_later => None,
                Claim::ReachesWithoutVars(outcome) => {
                    without_vars.then_some((Claim::Reaches(outcome), claim))
                }
                _ => (!without_vars).then_some((claim, claim)),
            });
        wanted.collect()
    }

    fn search_scene(
        &mut self,
        quest: u32,
        scene: &Scene<'w>,
        wanted: &[(Claim, Claim)],
        without_vars: bool,
    ) {
        let (cx, work) = (self.cx, &mut self.works[quest as usize]);
        let share = if scene.is_closed() && !without_vars {
            work.left()
        } else {
            work.left() / 3
        };
        let is_wanted = |claim| wanted.iter().any(|(asked, _)| *asked == claim);
        let local = work.within(share, |work| {
            analyse(cx.world, scene, &[], &is_wanted, false, work)
        });
        let body = Rc::new(Body::of_scene(scene, local));
        for &(asked, claim) in wanted.iter().rev() {
            let outside_may_loop = claim == Claim::Loops
                && scene.restless
                && cx.suspects[quest as usize] == Suspicion::Across;
            match body.local.sheet[asked] {
                _ if self.ledger.sheet(quest)[claim] != Answer::Open => {}
                Answer::Never if !outside_may_loop => {
                    self.ledger.decide(quest, claim, Answer::Never)
                }
                Answer::Shown(route) if without_vars => {
                    let own = scene.world(cx.world);
                    if scene.is_closed() && bears_out(&own, &body, route, scene.focus, asked) {
                        self.ledger.decide(quest, claim, PLAIN);
                    }
                }
                Answer::Shown(route) => self.attempt_script(quest, claim, Run::once(&body, route)),
                _ => {}
            }
        }
        self.port_bodies();
        self.after_refuting(quest);
        for aim in [Aim::End, Aim::Success] {
            if !without_vars
                && self.ledger.sheet(quest)[Claim::Loses(aim)] == Answer::Open
                && body.local.doubts[aim as usize].is_some()
            {
                self.weigh_doubts(quest, aim, Some(&body), &mut None);
            }
        }
    }

    pub fn attempt_script(&mut self, quest: u32, claim: Claim, run: Run<'w>) {
        self.attempt_script_after(quest, claim, run, Vec::new());
    }

    /// `goals` are played first, with all that the route awaits.
    pub fn attempt_script_after(
        &mut self,
        quest: u32,
        claim: Claim,
        run: Run<'w>,
        mut goals: Vec<Goal<'w>>,
    ) {
        let cx = self.cx;
        goals.extend(
            run.body
                .local
                .routes
                .awaits(run.route)
                .map(|cue| Goal::Holds(run.body.awaited(cx.world, cue))),
        );
        let needs_plan = !goals.is_empty();
        let mut planner = Planner::new(&cx.campaign, &self.outlook, &[]);
        if goals.into_iter().all(|goal| planner.add(goal)) {
            let plan = needs_plan.then(|| Rc::new(planner.plan));
            let witness = Witness::Scripted(plan.clone(), run.clone());
            attempt(
                cx,
                &mut self.ledger,
                witness,
                Player::new(cx.world),
                quest,
                claim,
                |sweep| play_scripted(sweep, plan.as_deref(), &run),
            );
        }
    }
}

/// Replays a route in the scene that it was found in.
fn bears_out(own: &World<'_>, body: &Body<'_>, route: u32, quest: u32, claim: Claim) -> bool {
    let (mut player, members) = (Player::new(own), own.quests().collect::<Vec<_>>());
    let played = body.acts(route).is_some_and(|acts| {
        acts.iter()
            .all(|act| player.act(own, &members, 0, act).is_ok())
    });
    let mut seen = false;
    sightings(own, player.notices(), &mut |of, it| {
        seen |= (of, it) == (quest, claim)
    });
    played && seen
}
