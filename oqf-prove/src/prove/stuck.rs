//! Whether one particular game can still attain a quest's aim.

use std::cell::OnceCell;

use super::claim::{Aim, Answer, Claim, Sheet, sightings};
use super::outlook::Outlook;
use super::player::{Halt, Player};
use super::readers::Readers;
use super::scene::{self, Extent, Scene};
use super::search::{Haste, Search, Stage};
use super::stride::Strider;
use super::work::{MANY_STEPS, Work};
use super::world::*;
use crate::ir::Variable;

pub struct Judge<'j, 'w> {
    pub world: &'j World<'w>,
    readers: &'j Readers,
    sheets: &'j [Sheet],
    pub quest: u32,
    cone: OnceCell<Vec<u32>>,
    /// The quest's steps as a pack of their own, if they need nothing else.
    body: OnceCell<Option<Scene<'w>>>,
}

pub fn blank_sheets(world: &World<'_>) -> Vec<Sheet> {
    world
        .pack
        .quests
        .iter()
        .map(|quest| Sheet::filled(quest, Answer::Open))
        .collect()
}

impl<'j, 'w> Judge<'j, 'w> {
    /// `sheets` say what is known never to happen in any game.
    pub fn new(
        world: &'j World<'w>,
        readers: &'j Readers,
        sheets: &'j [Sheet],
        quest: u32,
    ) -> Self {
        Self {
            world,
            readers,
            sheets,
            quest,
            cone: OnceCell::new(),
            body: OnceCell::new(),
        }
    }

    fn cone(&self) -> &[u32] {
        self.cone.get_or_init(|| {
            scene::members(self.world, self.quest, Extent::Cone, usize::MAX).unwrap_or_default()
        })
    }

    pub fn outlook(&self, game: &Player) -> Outlook<'j, 'w> {
        Outlook::new(self.world, self.readers, game, self.cone(), self.sheets)
    }

    /// True only if it is proved that no further play attains the aim.
    pub fn is_lost(&self, game: &Player, aim: Aim, work: &mut Work) -> bool {
        self.verdict(game, aim, work) == Some(true)
    }

    /// True only if some further play bears the claim out.
    #[cfg(feature = "diff")]
    pub fn can_show(&self, game: &Player, claim: Claim, work: &mut Work) -> bool {
        let Some(scene) = Scene::new(self.world, self.quest, Extent::Circle, false) else {
            return false;
        };
        let own = scene.world(self.world);
        let stage = Stage::new(&scene, &own, Vec::new(), false);
        let mut search = Search::new(stage, scene.resume(&own, self.world, game), Vec::new());
        search.run(work, &mut |_, _, _| {});
        matches!(search.found.get(&claim), Some(Some(_)))
    }

    /// Whether playing the open quest's steps as they come attains the aim, as it mostly does.
    fn attains_at_once(&self, game: &Player, aim: Aim, work: &mut Work) -> bool {
        let (world, quest) = (self.world, self.quest);
        let (mut strider, mut game) = (Strider::new(world, quest, &[]), game.clone());
        let (outcomes, mut attained) = (&world.quest(quest).outcomes, false);
        let counts = |outcome: u32| aim == Aim::End || !outcomes[outcome as usize].failed;
        let look = &mut |game: &mut Player, _, result: Result<(), Halt>| {
            if result.is_ok() {
                sightings(world, game.notices(), &mut |of, claim| {
                    attained |= of == quest && matches!(claim, Claim::Reaches(it) if counts(it));
                });
            }
            result.is_ok() && !attained
        };
        game.settles = true;
        let mut goes_on = strider.stride(&mut game, work, look);
        for (at, outcome) in (0..).zip(outcomes) {
            if let (Some(()), Some(step), true) = (goes_on, outcome.step, counts(at)) {
                goes_on = strider.push(step, false, &mut game, work, look);
            }
        }
        attained
    }

    /// Whether the aim is lost, if that can be told.
    pub fn verdict(&self, game: &Player, aim: Aim, work: &mut Work) -> Option<bool> {
        let (world, quest) = (self.world, self.quest);
        let is_open = game.mark(world, Variable::Status(quest)) == OPEN;
        if aim == Aim::End && !is_open {
            return Some(false);
        }
        let body = || Scene::new(world, quest, Extent::Body, false).filter(Scene::is_closed);
        if aim == Aim::End
            && world.quests().len() > 1
            && let Some(scene) = self.body.get_or_init(body)
        {
            let (own, sheets) = (scene.world(world), &self.sheets[quest as usize..][..1]);
            let game = scene.resume(&own, world, game);
            return Judge::new(&own, &Readers::of(&own), sheets, 0).verdict(&game, aim, work);
        }
        if is_open && self.attains_at_once(game, aim, work) {
            return Some(false);
        }
        let outlook = self.outlook(game);
        work.spend(self.cone().len());
        if !outlook.may_attain(quest, aim) {
            return Some(true);
        }
        let mut searched = 0;
        for extent in [Extent::Body, Extent::Circle, Extent::Cone]
            .into_iter()
            .skip(usize::from(aim == Aim::Success))
        {
            let Some(mut scene) = Scene::new(world, quest, extent, false) else {
                continue;
            };
            if std::mem::replace(&mut searched, scene.members.len()) == scene.members.len() {
                continue;
            }
            scene.restrict(&outlook, world);
            let own = scene.world(world);
            for is_hasty in [true, false] {
                if is_hasty && own.t.steps.len() <= MANY_STEPS {
                    continue;
                }
                let mut stage = Stage::new(&scene, &own, Vec::new(), false);
                stage.haste = is_hasty.then(|| Haste::new(&own, &[], &[]));
                let mut search = Search::new(stage, scene.resume(&own, world, game), Vec::new());
                if let Some(is_lost) = search_for(aim, &mut search, work) {
                    return Some(is_lost);
                }
                if search.graph.attains(aim) {
                    break;
                }
            }
        }
        None
    }
}

/// Searches until it can tell whether the aim is lost where the search began, or never will.
fn search_for<'s, 'w: 's>(aim: Aim, search: &mut Search<'s, 'w>, work: &mut Work) -> Option<bool> {
    let mut allowance = 64 * Search::cost_of_move(search.stage.world) as u64;
    let is_short = |nodes: &mut dyn Iterator<Item = u32>| nodes.next() == Some(0);
    loop {
        work.within(allowance, |work| search.run(work, &mut |_, _, _| {}));
        if search.stage.scene.is_closed()
            && !is_short(&mut search.graph.in_doubt(aim).map(|(node, _)| node))
        {
            return Some(false);
        }
        if search.is_complete() && is_short(&mut search.graph.lost(aim).map(|(node, _)| node)) {
            return Some(true);
        }
        if search.is_done() || work.is_spent() || search.graph.attains(aim) {
            return None;
        }
        allowance = allowance.saturating_mul(2);
    }
}
