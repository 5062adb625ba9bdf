//! Playing a witness again, with its lines written down.

use std::rc::Rc;

use oqf::playthrough::Line;

use super::Speller;
use crate::ir::Variable;
use crate::prove::campaign::{Goal, Observer, Plan, Planner, Run, Sweep, Task};
use crate::prove::claim::{Answer, Claim};
use crate::prove::ledger::{PORTED, Witness};
use crate::prove::player::{Act, NUDGE, Player};
use crate::prove::prover::Prover;
use crate::prove::scene::{Extent, Scene};
use crate::prove::trim::trim;
use crate::prove::wider::play_scripted;
use crate::prove::world::*;

/// Testing each act of a route costs the square of their number.
const MOST_ACTS: usize = 2000;

struct Shortener<'t, 's, 'c, 'w>(Option<&'t Speller<'s, 'c, 'w>>);

impl<'w> Observer<'w> for Shortener<'_, '_, '_, 'w> {
    fn saw(&mut self, _: u32, _: Claim) {}

    fn acts(&mut self, run: &Run<'w>) -> Option<Vec<Act>> {
        self.0
            .and_then(|speller| speller.short_route(run))
            .or_else(|| run.body.acts(run.route))
    }
}

impl<'w> Speller<'_, '_, 'w> {
    /// Plays that should show the claim, the shortest first.
    pub(super) fn candidates(
        &self,
        quest: u32,
        claim: Claim,
    ) -> Box<dyn Iterator<Item = Vec<Line>> + '_> {
        let Prover { cx, ledger, .. } = self.prover;
        let route = cx
            .body(quest)
            .and_then(|body| match body.local.sheet[claim] {
                Answer::Shown(route) if body.portable || ledger.sheet(quest)[claim] == PORTED => {
                    Some(Run::once(body, route))
                }
                _ => None,
            });
        let direct = route.clone().into_iter().map(move |run| {
            self.record(true, |sweep| {
                play_planned(sweep, &self.plan_for(quest, run)?)
            })
        });
        let witnessed: Box<dyn Iterator<Item = Vec<Line>>> = match ledger.witness(quest, claim) {
            None => Box::new(std::iter::empty()),
            Some(Witness::Plain) => Box::new(std::iter::once(Vec::new())),
            Some(Witness::Like(other)) => self.candidates(quest, *other),
            Some(Witness::Ported) => Box::new(route.into_iter().flat_map(move |run| {
                // A quest that the first input shuts out can still be accepted by that input.
                let at_once = self.at_once(&run);
                self.ported(quest, run).into_iter().chain([at_once])
            })),
            Some(Witness::Scripted(plan, run)) => Box::new(std::iter::once_with(|| {
                self.record(false, |sweep| {
                    play_scripted(sweep, plan.as_deref(), run);
                    Some(())
                })
            })),
            Some(Witness::Planned(plan, branch)) => {
                Box::new([true, false].into_iter().filter_map(move |short| {
                    let plan = match (branch, short) {
                        (Some((quest, run)), true) => {
                            Rc::new(plan.leading_to(*quest, Some(run.clone()))?)
                        }
                        (Some((quest, run)), false) => return self.branched(plan, *quest, run),
                        (None, true) => Rc::new(plan.leading_to(quest, None)?),
                        (None, false) => plan.clone(),
                    };
                    Some(self.record(short, |sweep| play_planned(sweep, &plan)))
                }))
            }
        };
        Box::new(direct.chain(witnessed))
    }

    fn plan_for(&self, quest: u32, run: Run<'w>) -> Option<Plan<'w>> {
        let Prover { cx, outlook, .. } = self.prover;
        let mut planner = Planner::new(&cx.campaign, outlook, &[]);
        planner.add(Goal::Take(quest, run)).then_some(planner.plan)
    }

    fn recording(&self) -> Player {
        Player::recording(self.prover.cx.world)
    }

    pub fn record(
        &self,
        short: bool,
        play: impl FnOnce(&mut Sweep<'_, 'w>) -> Option<()>,
    ) -> Vec<Line> {
        let mut observer = Shortener(short.then_some(self));
        let mut sweep = Sweep::new(&self.prover.cx.campaign, self.recording(), &mut observer);
        play(&mut sweep);
        sweep.player.lines.unwrap_or_default()
    }

    /// The play that got the quest offered, then its route.
    fn ported(&self, quest: u32, run: Run<'w>) -> Option<Vec<Line>> {
        let (id, opens) = (
            self.prover.cx.world.quest(quest).id(),
            self.replay(quest, Claim::Opens),
        );
        let before_accepting = |mut lines: Vec<Line>| {
            lines.truncate(
                lines
                    .iter()
                    .position(|line| matches!(line, Line::Accept(it) if it == id))
                    .unwrap_or(lines.len()),
            );
            lines.push(NUDGE);
            lines.push(Line::Offer(id.to_owned()));
            opens.cut(lines)
        };
        let prefix = self
            .candidates(quest, Claim::Opens)
            .find_map(before_accepting)?;
        Some(self.record(false, |sweep| {
            prefix.iter().try_for_each(|line| sweep.line(line)).ok()?;
            sweep.play_alone(&Task::new(quest), run);
            Some(())
        }))
    }

    /// A route as the very first thing in a game.
    fn at_once(&self, run: &Run<'w>) -> Vec<Line> {
        let (mut player, acts) = (
            self.recording(),
            run.body.acts(run.route).unwrap_or_default(),
        );
        for act in acts
            .iter()
            .skip_while(|act| matches!(act, Act::Line(line) if **line == NUDGE))
        {
            let _ = player.act(self.prover.cx.world, &run.body.members, 0, act);
        }
        player.lines.unwrap_or_default()
    }

    /// The whole of a plan up to a quest's turn, then another route of that quest.
    fn branched(&self, plan: &Plan<'w>, quest: u32, run: &Run<'w>) -> Option<Vec<Line>> {
        let mut fork = Fork {
            quest,
            player: None,
        };
        play_planned(
            &mut Sweep::new(&self.prover.cx.campaign, self.recording(), &mut fork),
            plan,
        );
        let mut observer = Shortener(None);
        let mut sweep = Sweep::new(&self.prover.cx.campaign, fork.player?, &mut observer);
        sweep.play_alone(&plan.tasks[plan.task(quest)?], run.clone());
        sweep.player.lines
    }

    /// The route without the acts that other quests could not tell the lack of.
    fn short_route(&self, run: &Run<'w>) -> Option<Vec<Act>> {
        let (cx, body) = (self.prover.cx, &run.body);
        let quest = *body.members.first().filter(|_| body.portable)?;
        let key = (
            Rc::as_ptr(&body.local),
            run.route,
            (!body.names.is_empty()).then_some(std::ptr::from_ref(cx.world.quest(quest).source)),
        );
        if let Some(acts) = self.short_routes.borrow().get(&key) {
            return Some(acts.clone());
        }
        let (acts, scene) = (
            body.acts(run.route)
                .filter(|acts| acts.len() <= MOST_ACTS)?,
            Scene::new(cx.world, quest, Extent::Body, false)?,
        );
        let own = scene.world(cx.world);
        let outcomes =
            (0..own.quest(0).outcomes.len() as u32).map(|outcome| Variable::Reached(0, outcome));
        let steps = cx.campaign.watched[quest as usize]
            .iter()
            .map(|&step| Variable::Step(0, step));
        let visible: Vec<usize> = steps
            .chain(outcomes)
            .chain([Variable::Status(0)])
            .map(|it| own.mark(it))
            .collect();
        let seen = |player: &Player| {
            visible
                .iter()
                .map(|&mark| player.engine.state.marks[mark])
                .collect::<Vec<_>>()
        };
        let play = |player: &mut Player, act: &Act| {
            player.engine.notices.clear();
            player.act(&own, &[0], 0, act)
        };
        let mut end = Player::new(&own);
        acts.iter().try_for_each(|act| play(&mut end, act)).ok()?;
        // A route that leaves its quest open may be meant to leave it stuck.
        let is_over = end.mark(&own, Variable::Status(0)) == CLOSED;
        let acts = if is_over {
            trim(acts, Player::new(&own), play, |player, result| {
                result.is_ok() && seen(player) == seen(&end)
            })
        } else {
            acts
        };
        Some(
            self.short_routes
                .borrow_mut()
                .entry(key)
                .or_insert(acts)
                .clone(),
        )
    }
}

struct Fork {
    quest: u32,
    player: Option<Player>,
}

impl<'w> Observer<'w> for Fork {
    fn saw(&mut self, _: u32, _: Claim) {}

    fn ready(&mut self, player: &Player, task: &Task<'w>) {
        if task.quest == self.quest {
            self.player = Some(player.clone());
        }
    }
}

fn play_planned<'w>(sweep: &mut Sweep<'_, 'w>, plan: &Plan<'w>) -> Option<()> {
    sweep.line(&NUDGE).ok()?;
    sweep.play(plan);
    Some(())
}
