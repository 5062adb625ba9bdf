//! Playing a quest straight through, which shows most of what it can do at a fraction of a search's cost.

use std::collections::VecDeque;

use oqf::engine::Notice;
use oqf::playthrough::Line;
use oqf::{Period, StepState};

use super::claim::{Answer, Claim, sightings};
use super::local::{Local, Stop};
use super::player::{Act, Player};
use super::scene::Scene;
use super::search::{Routes, aims};
use super::work::Work;
use super::world::*;

/// What an input costs, in the units of a search.
const INPUT: usize = 4;

/// Whether the scene is one quest that can be accepted at will, and plays alike whenever it is.
pub fn suits(scene: &Scene<'_>) -> bool {
    let [quest] = &scene.pack.quests[..] else {
        return false;
    };
    let mut reads_time = false;
    quest.each_step_literal(&mut |literal| reads_time |= literal.reads_time());
    let mut timers = quest
        .steps
        .iter()
        .filter_map(|step| step.deadline)
        .chain(quest.expire);
    scene.is_closed()
        && !(reads_time || quest.repeat || quest.unlock.is_some())
        && quest.params.is_empty()
        && timers.all(|timer| matches!(timer.period, Period::Fixed(_)))
}

#[derive(Clone)]
struct Game {
    player: Player,
    route: u32,
}

struct Walk<'a, 'w> {
    world: &'a World<'w>,
    local: &'a mut Local,
    work: &'a mut Work,
    /// The steps that have become active, and are not endings.
    errands: VecDeque<u32>,
    endings: Vec<u32>,
}

/// Plays the quest by its objectives, again by its fail objectives, and lets it expire.
pub fn walk(world: &World<'_>, local: &mut Local, work: &mut Work) {
    let quest = world.quest(0);
    let mut walk = Walk {
        world,
        local,
        work,
        errands: VecDeque::new(),
        endings: Vec::new(),
    };
    let mut start = Game {
        player: Player::new(world),
        route: Routes::EMPTY,
    };
    if walk.act(&mut start, Act::Accept(0)).is_none() {
        return;
    }
    let at_start = (walk.errands.clone(), walk.endings.clone());
    walk.play_through(start.clone(), false);
    if quest.steps.iter().any(|step| step.fail_objective.is_some()) {
        (walk.errands, walk.endings) = at_start;
        walk.play_through(start.clone(), true);
    }
    if let Some(Period::Fixed(span)) = quest.expire.map(|timer| timer.period) {
        walk.act(&mut start, Act::line(Line::Wait(span)));
    }
}

impl Walk<'_, '_> {
    fn play_through(&mut self, mut game: Game, by_failing: bool) -> Option<()> {
        let (world, mut aims) = (self.world, aims::of_world(self.world));
        let mut is_played = vec![false; world.quest(0).steps.len()];
        let is_active =
            |game: &Game, step: u32| game.player.engine.state.marks[step as usize] == ACTIVE;
        let count = |step, fails| Act::Count {
            quest: 0,
            step,
            fails,
            amount: None,
        };
        loop {
            while let Some(step) = self.errands.pop_front() {
                let [objective, fail] = world.step(0, step).objectives();
                let fails = by_failing && fail.is_some();
                if (fails || objective.is_some())
                    && is_active(&game, step)
                    && !std::mem::replace(&mut is_played[step as usize], true)
                {
                    self.act(&mut game, count(step, fails))?;
                }
            }
            let waiting = aims.len();
            for mut aim in std::mem::take(&mut aims) {
                if !aim.is_ripe(world, &game.player.engine) {
                    aims.push(aim);
                    continue;
                }
                for line in aim.lines(world, self.work).iter() {
                    self.act(&mut game, Act::line(line.clone()))?;
                }
            }
            if aims.len() == waiting || !self.work.spend(waiting / 8) {
                break;
            }
        }
        for step in std::mem::take(&mut self.endings) {
            if is_active(&game, step) && self.local.sheet[Claim::Completes(step)] == Answer::Open {
                self.act(&mut game.clone(), count(step, false));
            }
        }
        Some(())
    }

    /// Writes down what an act shows, unless it cannot be played.
    fn act(&mut self, game: &mut Game, act: Act) -> Option<()> {
        game.player.engine.notices.clear();
        self.work.spend(INPUT).then_some(())?;
        game.player.act(self.world, &[0], 0, &act).ok()?;
        let is_first = game.route == Routes::EMPTY;
        game.route = self.local.routes.extend(game.route, act);
        let (route, mut reached) = (game.route, Vec::new());
        sightings(self.world, game.player.notices(), &mut |_, claim| {
            if let (true, Claim::Reaches(outcome)) =
                (self.local.sheet.decide(claim, Answer::Shown(route)), claim)
            {
                reached.push(outcome);
            }
        });
        if is_first || !reached.is_empty() {
            let status = if reached.is_empty() { OPEN } else { CLOSED };
            self.local.stops.push(Stop {
                route,
                status,
                reached,
                watched: Vec::new(),
            });
        }
        for notice in game.player.notices() {
            if let Notice::Step {
                step,
                to: StepState::Active,
                ..
            } = *notice
            {
                match self.world.step(0, step).outcome {
                    Some(_) => self.endings.push(step),
                    None => self.errands.push_back(step),
                }
            }
        }
        Some(())
    }
}
