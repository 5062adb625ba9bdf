//! Writing a witness out as a playthrough, with nothing needless in it.

use std::cell::RefCell;
use std::rc::Rc;

use oqf::ObjectiveKind;
use oqf::playthrough::Line;
use rustc_hash::FxHashMap;

use super::campaign::{Goal, Observer, Plan, Planner, Run, Sweep, Task};
use super::claim::{Aim, Answer, Claim};
use super::ledger::Witness;
use super::local::Local;
use super::outlook::Readers;
use super::player::{Act, Halt, NUDGE, Player};
use super::prover::{Prover, budget_of};
use super::scene::{self, Extent, Scene};
use super::search::moves_for_ever;
use super::stuck::{Judge, blank_sheets};
use super::trim::trim;
use super::wider::play_scripted;
use super::world::*;
use crate::ir::Variable;

/// Each line of a playthrough up to this size is tested for whether it is needed. A longer one is
/// built from routes that were each tested, and a plan that holds only what its goal needs.
const MOST_LINES: usize = 600;
const MOST_QUESTS: usize = 300;
/// How many of its last lines are tested even so, if what it shows is a loss.
const TAIL: usize = 48;

/// A search, a route of it, and the quest if the route names its flags or variables.
type RouteKey = (*const Local, u32, Option<u32>);

pub struct Speller<'s, 'c, 'w> {
    prover: &'s Prover<'c, 'w>,
    /// Routes without their needless acts.
    short_routes: RefCell<FxHashMap<RouteKey, Vec<Act>>>,
}

struct Shortener<'t, 's, 'c, 'w>(Option<&'t Speller<'s, 'c, 'w>>);

impl<'w> Observer<'w> for Shortener<'_, '_, '_, 'w> {
    fn saw(&mut self, _: u32, _: Claim) {}

    fn acts(&mut self, run: &Run<'w>) -> Option<Vec<Act>> {
        self.0
            .and_then(|speller| speller.short_route(run))
            .or_else(|| run.body.acts(run.route))
    }
}

/// Whether a game shows a claim about a quest of `world`.
struct Test<'t, 'w> {
    world: &'t World<'w>,
    quest: u32,
    claim: Claim,
    judge: Option<Judge<'t, 'w>>,
    budget: u64,
}

impl Test<'_, '_> {
    fn play(&self, player: &mut Player, line: &Line) -> Result<(), Halt> {
        player.engine.notices.clear();
        player.line(self.world, line)
    }

    fn is_shown(&self, player: &Player, result: Result<(), Halt>) -> bool {
        let mark = |variable| player.engine.state.marks[self.world.mark(variable)];
        match (self.claim, result, &self.judge) {
            (Claim::Loops, Err(Halt::Loops), _) => {
                moves_for_ever(self.world, player).contains(&self.quest)
            }
            (_, Err(_), _) => false,
            (Claim::Reaches(outcome), ..) => {
                mark(Variable::Reached(self.quest, outcome)) == REACHED
            }
            (Claim::Opens, ..) => mark(Variable::Status(self.quest)) == OFFERED,
            (Claim::Loses(aim), _, Some(judge)) => judge.is_lost(
                player,
                aim,
                &mut budget_of(self.world.quest(self.quest), self.budget / 8),
            ),
            _ => false,
        }
    }

    /// The lines up to the first after which the claim is shown, if it ever is.
    fn cut(&self, mut lines: Vec<Line>) -> Option<Vec<Line>> {
        let (mut player, mut length) = (Player::new(self.world), 0);
        // Telling whether a quest is stuck is dear, and a stuck quest stays stuck.
        let only_at_end = matches!(self.claim, Claim::Loses(_));
        let mut result = Ok(());
        while (only_at_end && length < lines.len()) || !self.is_shown(&player, result) {
            if length == lines.len() {
                return None;
            }
            result = self.play(&mut player, &lines[length]);
            if result == Err(Halt::Refused) {
                lines.remove(length);
                result = Ok(());
            } else {
                length += 1;
            }
        }
        lines.truncate(length);
        Some(lines)
    }

    fn trim_from(&self, mut lines: Vec<Line>, first: usize) -> Vec<Line> {
        let (tail, mut start) = (lines.split_off(first), Player::new(self.world));
        lines
            .iter()
            .for_each(|line| _ = self.play(&mut start, line));
        lines.extend(trim(
            tail,
            start,
            |player, line| self.play(player, line),
            |player, result| self.is_shown(player, result),
        ));
        lines
    }
}

impl<'s, 'c, 'w> Speller<'s, 'c, 'w> {
    pub fn new(prover: &'s Prover<'c, 'w>) -> Self {
        Self {
            prover,
            short_routes: RefCell::default(),
        }
    }

    /// A playthrough from a new game that has been replayed on the whole pack, and shows the claim.
    pub fn playthrough(&self, quest: u32, claim: Claim) -> Option<Vec<Line>> {
        let whole = self.test(quest, claim);
        let lines = self
            .candidates(quest, claim)
            .find_map(|lines| whole.cut(lines))?;
        let shortened = self
            .trim_in_cone(quest, claim, &lines)
            .unwrap_or_else(|| match claim {
                Claim::Reaches(_) => lines
                    .iter()
                    .filter(|&line| *line != NUDGE)
                    .cloned()
                    .collect(),
                _ => whole.trim_from(lines.clone(), lines.len().saturating_sub(TAIL)),
            });
        whole.cut(merged(shortened)).or(Some(lines))
    }

    /// For a quest deep in a campaign that gets stuck all by itself: the play from its offer on, in a
    /// pack of its own. That is what a designer needs, and costs nothing for the quests before it.
    pub fn own_softlock<R>(
        &self,
        quest: u32,
        tell: impl FnOnce(&Judge<'_, '_>, Vec<Line>) -> R,
    ) -> Option<R> {
        const FEW_QUESTS: usize = 4;
        let (Prover { cx, ledger, .. }, claim) = (self.prover, Claim::Loses(Aim::End));
        let body = cx
            .body(quest)
            .filter(|_| scene::members(cx.world, quest, Extent::Cone, FEW_QUESTS).is_none())?;
        let Answer::Shown(route) = body.local.sheet[claim] else {
            return None;
        };
        let scene = Scene::new(cx.world, quest, Extent::Body, false).filter(Scene::is_closed)?;
        let own = scene.world(cx.world);
        let (readers, sheets) = (Readers::of(&own), [ledger.sheet(quest).clone()]);
        let judge = Some(Judge::new(&own, &readers, &sheets, 0));
        let test = Test {
            world: &own,
            quest: 0,
            claim,
            judge,
            budget: cx.budget,
        };
        let mut player = Player {
            lines: Some(Vec::new()),
            ..Player::new(&own)
        };
        body.acts(route)?
            .iter()
            .try_for_each(|act| player.act(&own, &[0], 0, act))
            .ok()?;
        let lines = test.cut(player.lines?)?;
        let first = if lines.len() > MOST_LINES {
            lines.len() - TAIL
        } else {
            0
        };
        Some(tell(
            test.judge.as_ref()?,
            merged(test.trim_from(lines, first)),
        ))
    }

    fn test(&self, quest: u32, claim: Claim) -> Test<'s, 'w> {
        let cx = self.prover.cx;
        let judge = matches!(claim, Claim::Loses(_)).then(|| self.prover.judge(quest));
        Test {
            world: cx.world,
            quest,
            claim,
            judge,
            budget: cx.budget,
        }
    }

    /// Replays cost less in a pack of just the quests that matter.
    fn trim_in_cone(&self, quest: u32, claim: Claim, lines: &[Line]) -> Option<Vec<Line>> {
        let Prover { cx, ledger, .. } = self.prover;
        let members = scene::members(cx.world, quest, Extent::Cone, MOST_QUESTS)?;
        let scene = Scene::of_members(cx.world, quest, members, Extent::Cone, false)
            .filter(|_| lines.len() <= MOST_LINES)?
            .without_bystanders();
        let own = scene.world(cx.world);
        let (readers, mut sheets) = (Readers::of(&own), blank_sheets(&own));
        sheets[scene.focus as usize] = ledger.sheet(quest).clone();
        let judge = matches!(claim, Claim::Loses(_))
            .then(|| Judge::new(&own, &readers, &sheets, scene.focus));
        let test = Test {
            world: &own,
            quest: scene.focus,
            claim,
            judge,
            budget: cx.budget,
        };
        // A line about a quest outside the cone does nothing in it, except as the first input.
        let lines = [NUDGE]
            .iter()
            .chain(lines)
            .skip(usize::from(!self.starts_outside(&own, lines)))
            .cloned()
            .collect();
        Some(test.trim_from(test.cut(lines)?, 0))
    }

    fn starts_outside(&self, own: &World<'_>, lines: &[Line]) -> bool {
        matches!(lines.first(), Some(Line::Offer(quest) | Line::Accept(quest) | Line::Bind(quest, _)) if own.t.find_quest(quest).is_none())
    }

    /// Plays that should show the claim, the shortest first.
    fn candidates(&self, quest: u32, claim: Claim) -> Box<dyn Iterator<Item = Vec<Line>> + '_> {
        let Prover { cx, ledger, .. } = self.prover;
        let route = cx
            .body(quest)
            .and_then(|body| match body.local.sheet[claim] {
                Answer::Shown(route) if body.portable => Some(Run {
                    body: body.clone(),
                    route,
                    until: None,
                }),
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
        Player {
            lines: Some(Vec::new()),
            ..Player::new(self.prover.cx.world)
        }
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
            self.test(quest, Claim::Opens),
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
            .skip_while(|act| matches!(act, Act::Line(line) if *line == NUDGE))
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
            (!body.names.is_empty()).then_some(quest),
        );
        if let Some(acts) = self.short_routes.borrow().get(&key) {
            return Some(acts.clone());
        }
        let (acts, scene) = (
            body.acts(run.route)?,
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
        let is_over = end.engine.state.marks[own.mark(Variable::Status(0))] == CLOSED;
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

/// Writes a run of the same kill or event as one line.
fn merged(mut lines: Vec<Line>) -> Vec<Line> {
    lines.dedup_by(|next, last| match (next, last) {
        (
            Line::Happen {
                kind,
                subject,
                count,
                ..
            },
            Line::Happen {
                kind: last_kind @ (ObjectiveKind::Kill | ObjectiveKind::Event),
                subject: last_subject,
                count: total,
                ..
            },
        ) if kind == last_kind && subject == last_subject => {
            *total = total.saturating_add(*count);
            true
        }
        _ => false,
    });
    lines
}
