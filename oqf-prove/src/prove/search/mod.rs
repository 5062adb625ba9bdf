//! Exhaustive search of a scene, on the real engine.
//!
//! Positions that do something new are taken first and depth first, so most of what can happen is
//! found within a few plays, long before the search has covered everything.

pub mod aims;
mod counters;
mod eager;
mod frontier;
mod graph;
mod haste;
mod key;
mod moves;
mod novelty;
mod route;
mod time;
mod timeline;
mod values;
mod zone;

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

pub use graph::Graph;
pub use haste::Haste;
pub use moves::Stage;
pub use route::Routes;
pub use timeline::{Origin, Timeline, holds_at, may_come};

use super::claim::{Claim, sightings};
use super::player::{Act, Halt, Player, moves_for_ever};
use super::work::Work;
use super::world::*;
use crate::ir::Variable;
use frontier::{Frontier, Priority, Turn};
use graph::Node;
use moves::Move;
use novelty::News;
use route::Trail;
use time::Zones;

/// What a move costs, besides the size of the scene.
const MOVE: usize = 12;
/// Past this many bytes of keys, a search gives up whatever its budget.
const MOST_REMEMBERED: usize = 96 << 20;

#[derive(Clone)]
pub struct Position {
    pub player: Player,
    zones: Option<Zones>,
    /// Between two passes of one input, where only the outside can act.
    midway: bool,
}

pub struct Search<'s, 'w> {
    pub stage: Stage<'s, 'w>,
    pub graph: Graph,
    pub trail: Trail<'s>,
    /// What the focus was seen to do, and by which entry of the trail if a game can play that.
    pub found: FxHashMap<Claim, Option<u32>>,
    /// The marks, and the values to steer them toward.
    course: Vec<(Variable<'s>, u8)>,
    index: FxHashMap<Box<[u8]>, u32>,
    frontier: Frontier<'s>,
    /// Set, the nearest positions come first, whatever they do.
    pub breadth_first: bool,
    novelties: FxHashSet<(News, u32, u64)>,
    key: Vec<u8>,
}

/// Is told of each new position that a game can play to, with its node and whether it is novel.
pub type Visit<'v> = &'v mut dyn FnMut(&Position, u32, bool);

impl<'s, 'w: 's> Search<'s, 'w> {
    pub fn new(stage: Stage<'s, 'w>, mut player: Player, course: Vec<(Variable<'s>, u8)>) -> Self {
        let zones = stage
            .clocks
            .as_ref()
            .map(|clocks| clocks.start(&stage.world.t, &mut player.engine));
        let mut search = Self {
            frontier: Frontier::new(&stage),
            stage,
            graph: Graph::default(),
            trail: Trail::default(),
            found: FxHashMap::default(),
            course,
            index: FxHashMap::default(),
            breadth_first: false,
            novelties: FxHashSet::default(),
            key: Vec::new(),
        };
        let root = Priority {
            playable: true,
            on_course: true,
            novel: true,
            favours: Reverse(0),
            progress: 0,
            order: 0,
        };
        let position = Position {
            player,
            zones,
            midway: false,
        };
        search.write_key(&position);
        search.add(position, Some(route::START), root);
        search
    }

    /// Whether it has tried everything that it is going to.
    pub fn is_done(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Whether it has covered all play.
    pub fn is_complete(&self) -> bool {
        self.is_done() && self.stage.exact
    }

    pub fn cost_of_move(world: &World<'_>) -> usize {
        MOVE + world.t.marks.len() as usize / 16
    }

    pub fn run(&mut self, work: &mut Work, visit: Visit<'_>) {
        while self.step(work, visit) {}
    }

    /// Tries the next move, unless it is done or out of work.
    pub fn step(&mut self, work: &mut Work, visit: Visit<'_>) -> bool {
        if self.is_done() || !work.spend(Self::cost_of_move(self.stage.world)) {
            return false;
        }
        let Some(turn) = self.frontier.next(&mut self.stage, work) else {
            return true;
        };
        let Turn {
            node,
            priority,
            position,
            next,
            is_last,
        } = turn;
        self.graph.nodes[node as usize].expanded = is_last;
        if let Some((next, cut)) = next {
            work.spend(position.zones.as_ref().map_or(0, Zones::weight) / 2);
            self.try_move(node, priority, position, next, cut, visit);
        }
        let mut gives_up = self.index.len() * (self.key.len() + 200) > MOST_REMEMBERED;
        if let Some(haste) = &mut self.stage.haste {
            haste.moves_left -= 1;
            gives_up |= haste.moves_left == 0;
        }
        if gives_up {
            self.frontier.keep_best(0);
            self.stage.exact = false;
        }
        true
    }

    fn try_move(
        &mut self,
        from: u32,
        priority: Priority,
        mut position: Position,
        next: Move<'s>,
        cut: bool,
        visit: Visit<'_>,
    ) {
        let (world, focus, was_midway) =
            (self.stage.world, self.stage.scene.focus, position.midway);
        let wait = if let Move::Wait(wait) = &next {
            Some(&**wait)
        } else {
            None
        };
        let (now, spent) = (
            position.player.engine.state.now.at,
            position.player.spent.clone(),
        );
        let clocks = self.stage.clocks.as_ref();
        let mut timing = clocks
            .zip(position.zones.as_ref())
            .map(|(clocks, zones)| clocks.timing(now, zones, wait));
        if let (Some(timing), false, None) = (&mut timing, position.player.engine.indexed, wait) {
            timing.stretch.1 = now + 1;
        }
        let result = self.apply(&mut position, &next, cut);
        if let (Some(clocks), Some(zones), Some(timing), Ok(())) =
            (&self.stage.clocks, &position.zones, &mut timing, result)
        {
            position.zones =
                Some(clocks.after_input(&world.t, &mut position.player.engine, zones, timing));
        }
        position.midway = position.player.engine.is_unsettled() && result.is_ok();
        let fits = |&entry: &u32| {
            wait.is_none_or(|wait| wait.certain) || self.trail.can_schedule(entry, timing.as_ref())
        };
        let parent = self.graph.nodes[from as usize]
            .trail
            .filter(|_| !cut && !was_midway)
            .filter(fits);
        let mut entry = None;
        let mut trail_entry = |trail: &mut Trail<'s>| {
            Some(
                *entry.get_or_insert_with(|| trail.push(parent.unwrap_or(0), &next, timing.take())),
            )
            .filter(|_| parent.is_some())
        };
        let mut claims = Vec::new();
        sightings(world, position.player.notices(), &mut |quest, claim| {
            claims.extend((quest == focus).then_some(claim))
        });
        match result {
            Ok(()) => {}
            Err(Halt::Refused) => return,
            Err(Halt::Loops) if moves_for_ever(world, &position.player).contains(&focus) => {
                // What came before the loop is not ruled out, but no play can show it.
                claims
                    .drain(..)
                    .for_each(|claim| _ = self.found.entry(claim).or_default());
                claims.push(Claim::Loops)
            }
            Err(Halt::Loops | Halt::TooSlow) => {
                claims.clear();
                self.stage.exact = false
            }
        }
        let ends = claims
            .iter()
            .any(|claim| matches!(claim, Claim::Reaches(_)));
        for claim in claims {
            let known = self.found.entry(claim).or_default();
            if known.is_none() && parent.is_some() {
                *known = trail_entry(&mut self.trail);
            }
        }
        let certain = !cut
            && !was_midway
            && wait.is_none_or(|wait| wait.certain)
            && !matches!(next, Move::Outside(..));
        if result.is_err() {
            // Nothing is known of what follows a loop, so no verdict may rest on it.
            self.graph.nodes[from as usize].leads_to_error = true;
            return;
        }
        self.write_key(&position);
        let to = match self.index.get(self.key.as_slice()) {
            Some(&known) => {
                let lacks_a_route = self.graph.nodes[known as usize].trail.is_none();
                if parent.is_some() && lacks_a_route && self.frontier.is_untried(known) {
                    self.graph.nodes[known as usize].trail = trail_entry(&mut self.trail);
                    visit(&position, known, false);
                    self.enqueue(
                        known,
                        position,
                        Priority {
                            novel: false,
                            ..priority
                        },
                    );
                }
                known
            }
            None => {
                let favour = matches!(next, Move::Outside(..)) || position.player.spent != spent;
                let novel = self.is_novel(&mut position, &next) || matches!(next, Move::Stride(_));
                let trail = if parent.is_some() {
                    trail_entry(&mut self.trail)
                } else {
                    None
                };
                let favours = Reverse(priority.favours.0 + u32::from(favour));
                if trail.is_some() {
                    visit(&position, self.graph.nodes.len() as u32, novel);
                }
                self.add(
                    position,
                    trail,
                    Priority {
                        novel,
                        favours,
                        ..priority
                    },
                )
            }
        };
        self.graph.connect(from, to, certain, ends);
    }

    fn apply(&self, position: &mut Position, next: &Move<'s>, cut: bool) -> Result<(), Halt> {
        let (world, player) = (self.stage.world, &mut position.player);
        player.engine.notices.clear();
        player.settles = !cut;
        let mut play = |acts: &[Act]| {
            let members: Vec<_> = world.quests().collect();
            acts.iter()
                .try_for_each(|act| player.act(world, &members, 0, act))
        };
        match next {
            Move::Act(act) => return play(std::slice::from_ref(act)),
            Move::Stride(acts) => return play(acts),
            Move::Several(lines) => {
                return lines.iter().try_for_each(|line| player.line(world, line));
            }
            Move::Wait(wait) => {
                let clocks = self
                    .stage
                    .clocks
                    .as_ref()
                    .expect("only a timed scene has waits");
                let (input, zones) = clocks.prepare(&world.t, &mut player.engine, wait);
                position.zones = Some(zones);
                player.engine.apply(&world.t, input)?;
            }
            Move::Outside(cell, value) => {
                player.engine.apply(
                    &world.t,
                    oqf::engine::Input::Vars(&[(*cell, value.borrowed())]),
                )?;
            }
            Move::Pass => _ = player.engine.pass(&world.t),
            Move::Settle => return Ok(player.engine.settle(&world.t)?),
        }
        if cut || position.midway {
            Ok(())
        } else {
            Ok(player.engine.settle(&world.t)?)
        }
    }

    fn write_key(&mut self, position: &Position) {
        let (stage, engine) = (&mut self.stage, &position.player.engine);
        self.key.clear();
        stage.keys.refresh(engine);
        stage.keys.write(stage.world, engine, &mut self.key);
        if let (Some(clocks), Some(zones)) = (&stage.clocks, &position.zones) {
            clocks.write_key(&stage.world.t, engine, zones, &mut self.key);
        }
        let spent = position.player.spent.iter();
        self.key.extend(
            spent
                .flat_map(|(entry, uses)| [entry, uses])
                .flat_map(|it| it.to_le_bytes()),
        );
        self.key.push(position.midway.into());
    }

    /// Needs the position's key to have been written.
    fn add(&mut self, position: Position, trail: Option<u32>, priority: Priority) -> u32 {
        let (world, scene, node) = (
            self.stage.world,
            self.stage.scene,
            self.graph.nodes.len() as u32,
        );
        let (marks, focus) = (position.player.engine.state.marks.as_slice(), scene.focus);
        let status = marks[world.mark(Variable::Status(focus))];
        let mut outcomes = (0..).zip(&world.quest(focus).outcomes);
        let succeeded = outcomes.any(|(at, outcome)| {
            !outcome.failed && marks[world.mark(Variable::Reached(focus, at))] == REACHED
        });
        let stand_ins = scene.stand_ins.iter().map(|stand_in| {
            let cell = world
                .cell(Variable::Var(stand_in.name))
                .filter(|&cell| self.stage.keys.cell_is_live(cell))?;
            position.player.engine.state.value(&world.t, cell).as_bool()
        });
        let (midway, stand_ins) = (position.midway, stand_ins.collect());
        let is_over = status == CLOSED && !midway;
        self.graph.nodes.push(Node {
            trail,
            open: status == OPEN,
            succeeded,
            midway,
            expanded: is_over,
            leads_to_error: false,
            stand_ins,
        });
        self.index.insert(self.key.as_slice().into(), node);

        self.enqueue(node, position, priority);
        node
    }

    fn enqueue(&mut self, node: u32, position: Position, priority: Priority) {
        let Node {
            trail, expanded, ..
        } = self.graph.nodes[node as usize];
        if expanded {
            return;
        }
        let (world, focus) = (self.stage.world, self.stage.scene.focus);
        let marks = position.player.engine.state.marks.as_slice();
        let (mut progress, mut row) = (0, 0);
        while row < marks.len() {
            progress += match marks[row] {
                LOCKED => 0,
                DONE => 3,
                _ => 1,
            };
            row += 1;
        }
        let reachable = |&(variable, goal): &(Variable<'_>, u8)| {
            world.later(variable, marks[world.mark(variable)], Some(focus)) & goal != 0
        };
        let priority = Priority {
            playable: trail.is_some(),
            on_course: self.course.iter().all(reachable),
            progress: if self.breadth_first { 0 } else { progress },
            order: if priority.novel && !self.breadth_first {
                node.into()
            } else {
                -i64::from(node)
            },
            ..priority
        };
        self.frontier.push(node, position, priority);
    }
}
