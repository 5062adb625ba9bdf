//! Writing a witness out as a playthrough, with nothing needless in it.

mod candidates;
mod narrow;
mod replay;

use self::replay::Replay;
use std::cell::RefCell;
use std::rc::Rc;

use oqf::ObjectiveKind;
use oqf::playthrough::Line;
use rustc_hash::FxHashMap;

use super::claim::{Aim, Answer, Claim};
use super::ledger::Witness;
use super::local::Local;
use super::player::{Act, NUDGE, Player};
use super::prover::Prover;
use super::readers::Readers;
use super::scene::{self, Extent, Scene};
use super::stuck::{Judge, blank_sheets};
use super::world::*;

/// Each line of a playthrough up to this size is tested for whether it is needed. A longer one is
/// built from routes that were each tested, and a plan that holds only what its goal needs.
const MOST_LINES: usize = 600;
const MOST_QUESTS: usize = 300;
/// How many of its last lines are tested even so, if what it shows is a loss.
const TAIL: usize = 48;

/// A search, a route of it, and the quest if the route names its flags or variables.
type RouteKey = (*const Local, u32, Option<*const crate::model::Quest>);

pub struct Speller<'s, 'c, 'w> {
    pub prover: &'s Prover<'c, 'w>,
    /// Routes without their needless acts.
    short_routes: Rc<RefCell<FxHashMap<RouteKey, Vec<Act>>>>,
    /// It is proved that no quest moves for ever.
    all_settle: bool,
}

impl<'s, 'c, 'w> Speller<'s, 'c, 'w> {
    pub fn new(prover: &'s Prover<'c, 'w>) -> Self {
        Self {
            prover,
            short_routes: Rc::default(),
            all_settle: prover
                .ledger
                .sheets
                .iter()
                .all(|it| it.is_never(Claim::Loops)),
        }
    }

    /// A playthrough from a new game that has been replayed, and shows the claim.
    pub fn playthrough(&self, quest: u32, claim: Claim) -> Option<Vec<Line>> {
        let whole = self.replay(quest, claim);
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

    /// For a quest deep in a campaign that is lost all by itself: the play from its offer on, in a
    /// pack of its own. That is what a designer needs, and costs nothing for the quests before it.
    pub fn own_loss<R>(
        &self,
        quest: u32,
        aim: Aim,
        tell: impl FnOnce(&Judge<'_, '_>, Vec<Line>) -> R,
    ) -> Option<R> {
        const FEW_QUESTS: usize = 4;
        let (Prover { cx, ledger, .. }, claim) = (self.prover, Claim::Loses(aim));
        let doom = match (aim, ledger.witness(quest, claim)) {
            (Aim::End, _) => claim,
            (_, Some(&Witness::Like(doom))) if !cx.world.quest(quest).repeat => doom,
            _ => return None,
        };
        let body = cx
            .body(quest)
            .filter(|_| scene::members(cx.world, quest, Extent::Cone, FEW_QUESTS).is_none())?;
        let Answer::Shown(route) = body.local.sheet[doom] else {
            return None;
        };
        let scene = Scene::new(cx.world, quest, Extent::Body, false).filter(Scene::is_closed)?;
        let own = scene.world(cx.world);
        let (readers, sheets) = (Readers::of(&own), [ledger.sheet(quest).clone()]);
        let judge = Some(Judge::new(&own, &readers, &sheets, 0));
        let replay = Replay {
            world: &own,
            quest: 0,
            claim,
            judge,
            budget: cx.budget,
        };
        let mut player = Player::recording(&own);
        body.acts(route)?
            .iter()
            .try_for_each(|act| player.act(&own, &[0], 0, act))
            .ok()?;
        let lines = replay.cut(player.lines?)?;
        let first = if lines.len() > MOST_LINES {
            lines.len() - TAIL
        } else {
            0
        };
        Some(tell(
            replay.judge.as_ref()?,
            merged(replay.trim_from(lines, first)),
        ))
    }

    fn replay(&self, quest: u32, claim: Claim) -> Replay<'s, 'w> {
        let cx = self.prover.cx;
        let judge = matches!(claim, Claim::Loses(_)).then(|| self.prover.judge(quest));
        Replay {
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
        if lines.len() > MOST_LINES {
            return None;
        }
        let members = scene::members(cx.world, quest, Extent::Cone, MOST_QUESTS)?;
        if members.len() == cx.quests.len() {
            return Some(self.replay(quest, claim).trim_from(lines.to_vec(), 0));
        }
        let scene =
            Scene::of_members(cx.world, quest, members, Extent::Cone, false)?.without_bystanders();
        let own = scene.world(cx.world);
        let (readers, mut sheets) = (Readers::of(&own), blank_sheets(&own));
        sheets[scene.focus as usize] = ledger.sheet(quest).clone();
        let judge = matches!(claim, Claim::Loses(_))
            .then(|| Judge::new(&own, &readers, &sheets, scene.focus));
        let replay = Replay {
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
        Some(replay.trim_from(replay.cut(lines)?, 0))
    }

    fn starts_outside(&self, own: &World<'_>, lines: &[Line]) -> bool {
        match lines.first() {
            Some(Line::Offer(quest) | Line::Accept(quest) | Line::Bind(quest, _)) => {
                own.t.find_quest(quest).is_none()
            }
            _ => false,
        }
    }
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
