//! All that can be found out about one scene.
//!
//! A walk or a short search settles most scenes. Where it does not, the outlook and the theory rule out what
//! they can, the theory's solutions steer further searches, and the first search gets what is left.
//! A long scene is first put through all of that in haste.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Aim, Answer, Claim, Sheet};
use super::glance::always_ends;
use super::outlook::Outlook;
use super::player::Player;
use super::readers::Readers;
use super::refute::{refute_by_outlook, refute_by_types};
use super::scene::Scene;
use super::search::{Haste, Origin, Position, Routes, Search, Stage};
use super::theory::{Habits, Theory};
use super::walk;
use super::work::{MANY_STEPS, Work};
use super::world::*;
use crate::ir::{Quest, Variable};

/// How many of the theory's stuck states are tried before it is taken to be too coarse.
const MOST_HUNCHES: usize = 4;
/// How many different ways of waiting on the outside are kept.
const MOST_DOUBTS: usize = 32;
/// Among how many lost positions the one with the shortest route is sought.
const MOST_COMPARED: usize = 512;

/// Somewhere that a route leaves the quest, as other quests see it.
pub struct Stop {
    pub route: u32,
    pub status: u8,
    pub reached: Vec<u32>,
    /// The state of each watched step.
    pub watched: Vec<u8>,
}

/// Somewhere that the quest may be stuck, depending on the outside.
pub struct Doubt {
    pub route: Option<u32>,
    pub stand_ins: Box<[Option<bool>]>,
}

pub struct Local {
    /// What is shown is shown by a route.
    pub sheet: Sheet,
    pub routes: Routes,
    pub stops: Vec<Stop>,
    /// By aim: every way in which the game alone might not attain it, if those are known.
    pub doubts: [Option<Vec<Doubt>>; 2],
    /// The search for those doubts is a long one, and was put off until they are needed.
    pub is_unweighed: bool,
    pub origin: Origin,
    pub reads_calendar: bool,
}

impl Local {
    /// With nothing found out yet.
    pub fn blank(quest: &Quest<'_>) -> Self {
        Self {
            sheet: Sheet::filled(quest, Answer::Open),
            routes: Routes::default(),
            stops: Vec::new(),
            doubts: [None, None],
            is_unweighed: false,
            origin: Origin::Every(1),
            reads_calendar: false,
        }
    }

    pub fn note_calendar(&mut self, stage: &Stage<'_, '_>) {
        if let Some(clocks) = &stage.clocks {
            self.origin = clocks.timeline.origin();
            self.reads_calendar = !clocks.timeline.is_blank();
        }
    }
}

struct Analysis<'a, 's, 'w> {
    scene: &'s Scene<'w>,
    world: &'s World<'s>,
    watched: &'a [u32],
    wanted: &'a dyn Fn(Claim) -> bool,
    local: Local,
    stops: FxHashSet<Vec<u8>>,
    is_hasty: bool,
}

/// A search, and which of its routes have been kept.
struct Pursuit<'s, 'w> {
    search: Search<'s, 'w>,
    copied: FxHashMap<u32, u32>,
}

/// `watched` are the focus's steps that the rest of the pack reads. `may_defer` allows
/// [`Local::is_unweighed`].
pub fn analyse<'w>(
    whole: &World<'w>,
    scene: &Scene<'w>,
    watched: &[u32],
    wanted: &dyn Fn(Claim) -> bool,
    may_defer: bool,
    work: &mut Work,
) -> Local {
    let world = scene.world(whole);
    let mut local = Local::blank(world.quest(scene.focus));
    if always_ends(&world, scene.focus) {
        local.sheet[Claim::Loses(Aim::End)] = Answer::Never;
    }
    let is_walked = watched.is_empty() && walk::suits(scene);
    if is_walked {
        work.within(work.left() / 4, |work| walk::walk(&world, &mut local, work));
    }
    let mut analysis = Analysis {
        scene,
        world: &world,
        watched,
        wanted,
        local,
        stops: FxHashSet::default(),
        is_hasty: false,
    };
    if is_walked && !analysis.has_pending() {
        return analysis.local;
    }
    if world.t.steps.len() > MANY_STEPS {
        analysis.is_hasty = true;
        work.within(work.left() / 4, |work| analysis.search(work));
        analysis.is_hasty = false;
        let pending = analysis.pending();
        analysis.local.is_unweighed =
            may_defer && !scene.is_closed() && pending == [Claim::Loses(Aim::End)];
        if (pending.is_empty() || analysis.local.is_unweighed) && !analysis.local.stops.is_empty() {
            return analysis.local;
        }
        analysis.local.is_unweighed = false;
    }
    analysis.search(work);
    analysis.local
}

impl<'s, 'w: 's> Analysis<'_, 's, 'w> {
    fn search(&mut self, work: &mut Work) {
        let mut pursuit = self.start(Vec::new());
        self.local.note_calendar(&pursuit.search.stage);
        let mut allowance = self.few_plays().min(work.left() / 2 + 1);
        work.within(allowance, |work| self.explore(&mut pursuit, work));
        let stuck = Claim::Loses(Aim::End);
        if !pursuit.search.is_complete()
            && (self.wanted)(stuck)
            && !self.local.sheet.is_never(stuck)
        {
            self.show_nearby_softlock(work);
            if self.is_hasty && self.local.sheet[stuck] == Answer::Open {
                let pursuit = self.start(unheeded_failures(self.world, self.scene.focus));
                self.show_stuck(pursuit, self.few_plays(), &self.sheets(), work);
            }
        }
        if !pursuit.search.is_complete() && self.has_pending() {
            work.within(work.left() / 2, |work| self.reason(work));
        }
        while self.has_pending() && !pursuit.search.is_done() && !work.is_spent() {
            work.within(allowance, |work| self.advance(&mut pursuit, work));
            allowance = allowance.saturating_mul(2);
        }
    }

    fn few_plays(&self) -> u64 {
        let steps = u64::from(self.world.t.steps.len());
        Search::cost_of_move(self.world) as u64 * (300 + 6 * steps)
    }

    fn pending(&self) -> Vec<Claim> {
        self.local
            .sheet
            .open()
            .into_iter()
            .filter(|&claim| (self.wanted)(claim))
            .collect()
    }

    /// Searches one play's worth at a time, until there is no more to gain from it.
    fn explore(&mut self, pursuit: &mut Pursuit<'s, 'w>, work: &mut Work) {
        let one_play = Search::cost_of_move(self.world) as u64
            * (4 + 3 * u64::from(self.world.t.steps.len()) / 2);
        // The theory settles a softlock at less cost than a timed or a long search does.
        let is_dear =
            pursuit.search.stage.clocks.is_some() || self.world.t.steps.len() > MANY_STEPS;
        let is_left_to_theory = is_dear && self.scene.is_closed();
        let is_sought = |claim: &Claim| !(is_left_to_theory && *claim == Claim::Loses(Aim::End));
        // Other quests may want any state of a watched step.
        let wants_more = |it: &Self| {
            !it.watched.is_empty()
                || it.local.stops.is_empty()
                || it.pending().iter().any(is_sought)
        };
        let mut allowance = one_play;
        while wants_more(self) && !pursuit.search.is_done() && !work.is_spent() {
            work.within(allowance, |work| self.advance(pursuit, work));
            allowance += one_play / 4;
        }
    }

    fn has_pending(&self) -> bool {
        !self.pending().is_empty()
    }

    fn start(&self, course: Vec<(Variable<'s>, u8)>) -> Pursuit<'s, 'w> {
        let (scene, world) = (self.scene, self.world);
        let pinned = self
            .watched
            .iter()
            .map(|&step| Variable::Step(scene.focus, step));
        let pinned: Vec<_> = pinned.collect();
        let haste = self.is_hasty.then(|| Haste::new(world, &pinned, &course));
        let mut stage = Stage::new(scene, world, pinned, false);
        stage.haste = haste;
        Pursuit {
            search: Search::new(stage, scene.start(world), course),
            copied: FxHashMap::default(),
        }
    }

    fn keep(&mut self, pursuit: &mut Pursuit<'s, 'w>, entry: u32) -> u32 {
        self.local.routes.keep(
            &pursuit.search.stage,
            &pursuit.search.trail,
            entry,
            &mut pursuit.copied,
        )
    }

    fn show(&mut self, pursuit: &mut Pursuit<'s, 'w>, claim: Claim, entry: u32) {
        if self.local.sheet[claim] == Answer::Open {
            self.local.sheet[claim] = Answer::Shown(self.keep(pursuit, entry));
        }
    }

    /// Searches on, and writes down what that has shown.
    fn advance(&mut self, pursuit: &mut Pursuit<'s, 'w>, work: &mut Work) {
        let mut stops = Vec::new();
        pursuit.search.run(work, &mut |position, node, _| {
            stops.extend(self.new_stop(position).map(|stop| (node, stop)))
        });
        for (node, stop) in stops {
            let route = self.keep(
                pursuit,
                pursuit.search.graph.nodes[node as usize]
                    .trail
                    .unwrap_or(Routes::EMPTY),
            );
            self.local.stops.push(Stop { route, ..stop });
        }
        for (claim, _) in self
            .local
            .sheet
            .clone()
            .entries()
            .filter(|(_, answer)| *answer == Answer::Open)
        {
            match pursuit.search.found.get(&claim) {
                Some(&Some(entry)) => self.show(pursuit, claim, entry),
                None if pursuit.search.is_complete()
                    && !matches!(claim, Claim::Loses(_) | Claim::ReachesWithoutVars(_)) =>
                {
                    self.local.sheet[claim] = Answer::Never;
                }
                _ => {}
            }
        }
        for aim in [Aim::End, Aim::Success] {
            if (self.wanted)(Claim::Loses(aim))
                && self.local.sheet[Claim::Loses(aim)] == Answer::Open
                && pursuit.search.stage.exact
            {
                self.weigh_losses(pursuit, aim);
            }
        }
    }

    fn new_stop(&mut self, position: &Position) -> Option<Stop> {
        let (world, focus) = (self.world, self.scene.focus);
        let mark = |variable| position.player.mark(world, variable);
        let status = mark(Variable::Status(focus));
        let outcomes = 0..world.quest(focus).outcomes.len() as u32;
        let reached: Vec<u32> = outcomes
            .filter(|&it| mark(Variable::Reached(focus, it)) == REACHED)
            .collect();
        let watched: Vec<u8> = self
            .watched
            .iter()
            .map(|&step| mark(Variable::Step(focus, step)))
            .collect();
        let outlook = reached
            .iter()
            .flat_map(|it| it.to_le_bytes())
            .chain([status])
            .chain(watched.iter().copied());
        let is_under_way = status == OPEN || !reached.is_empty();
        (is_under_way && self.stops.insert(outlook.collect())).then_some(Stop {
            route: Routes::EMPTY,
            status,
            reached,
            watched,
        })
    }

    fn weigh_losses(&mut self, pursuit: &mut Pursuit<'s, 'w>, aim: Aim) {
        let lost = pursuit
            .search
            .graph
            .lost(aim)
            .filter_map(|(_, node)| node.trail);
        let lost = lost
            .take(MOST_COMPARED)
            .min_by_key(|&entry| pursuit.search.trail.length(entry));
        if let Some(entry) = lost {
            self.show(pursuit, Claim::Loses(aim), entry);
        }
        if !pursuit.search.is_complete() || self.scene.restless {
            return;
        }
        let mut seen = FxHashSet::default();
        let doubted = pursuit
            .search
            .graph
            .in_doubt(aim)
            .filter(|(_, node)| seen.insert(node.stand_ins.clone()));
        let doubted: Vec<_> = doubted
            .map(|(_, node)| (node.trail, node.stand_ins.clone()))
            .take(MOST_DOUBTS + 1)
            .collect();
        if doubted.is_empty() {
            self.local.sheet[Claim::Loses(aim)] = Answer::Never;
        } else if doubted.len() <= MOST_DOUBTS {
            let doubts = doubted.into_iter().map(|(entry, stand_ins)| Doubt {
                route: entry.map(|it| self.keep(pursuit, it)),
                stand_ins,
            });
            self.local.doubts[aim as usize] = Some(doubts.collect());
        }
    }

    fn sheets(&self) -> Vec<Sheet> {
        let sheet = |quest| {
            if quest == self.scene.focus {
                self.local.sheet.clone()
            } else {
                Sheet::filled(self.world.quest(quest), Answer::Open)
            }
        };
        self.world.quests().map(sheet).collect()
    }

    fn reason(&mut self, work: &mut Work) {
        let (world, focus) = (self.world, self.scene.focus);
        let (readers, quests) = (Readers::of(world), world.quests().collect::<Vec<_>>());
        let new_game = Player::new(world);
        refute_by_types(world, focus, &mut self.local.sheet, work);
        let outlook = Outlook::new(world, &readers, &new_game, &quests, &self.sheets());
        refute_by_outlook(&outlook, focus, &mut self.local.sheet);

        let mut theory = Theory::new(world, &outlook);
        // The last steps first, since the way to them passes many of the others.
        let (mut claims, mut refuted, mut from_first) = (self.pending().into_iter(), 0_u32, false);
        while let Some(claim) = if from_first {
            claims.next()
        } else {
            claims.next_back()
        } {
            let brink = theory
                .brink_of(focus, claim)
                .filter(|_| self.local.sheet[claim] == Answer::Open);
            match brink.and_then(|brink| theory.allows(&brink, work)) {
                Some(false) => {
                    self.local.sheet[claim] = Answer::Never;
                    // What rules out a late step is likely to rule out an early one, and all after it.
                    refuted += u32::from(from_first);
                    if from_first && refuted.is_power_of_two() {
                        let outlook =
                            Outlook::new(world, &readers, &new_game, &quests, &self.sheets());
                        refute_by_outlook(&outlook, focus, &mut self.local.sheet);
                    }
                    from_first = self.is_hasty;
                }
                Some(true) => {
                    let mut pursuit = self.start(self.course(&theory, DONE | FAILED));
                    work.within(self.few_plays(), |work| self.advance(&mut pursuit, work));
                    if self.is_hasty && self.local.sheet[claim] == Answer::Open {
                        break;
                    }
                    from_first = false;
                }
                None => {}
            }
        }

        let stuck = Claim::Loses(Aim::End);
        if self.local.sheet[stuck] != Answer::Open || !(self.wanted)(stuck) {
            return;
        }
        let sheets = self.sheets();
        let outlook = Outlook::new(world, &readers, &new_game, &quests, &sheets);
        let habits = vec![Habits::default(); quests.len()];
        let mut theory = Theory::of_final_states(world, &outlook, &habits, Some(focus));
        for hunch in 0..MOST_HUNCHES {
            match theory.allows(&[], work) {
                Some(true) => {}
                // Later rounds leave out the states already tried, which were not disproved.
                Some(false) if hunch == 0 => {
                    self.local.sheet[stuck] = Answer::Never;
                    return;
                }
                _ => return,
            }
            let course = self.course(&theory, LOCKED | AVAILABLE | ACTIVE | DONE | FAILED);
            if self.show_stuck(self.start(course.clone()), self.few_plays(), &sheets, work) {
                return;
            }
            let solution: Vec<_> = course
                .into_iter()
                .map(|(variable, state)| theory.is(variable, state))
                .collect();
            theory.rule_out(&solution);
        }
    }

    /// Searches for a position in which the outlook has no end for the quest.
    fn show_stuck(
        &mut self,
        mut pursuit: Pursuit<'s, 'w>,
        allowance: u64,
        sheets: &[Sheet],
        work: &mut Work,
    ) -> bool {
        let (world, focus, mut lost) = (self.world, self.scene.focus, None);
        let (readers, quests) = (Readers::of(world), world.quests().collect::<Vec<_>>());
        let visit = |position: &Position, node, novel| {
            let status = position.player.mark(world, Variable::Status(focus));
            let outlook = || Outlook::new(world, &readers, &position.player, &quests, sheets);
            (novel && status == OPEN && !outlook().may_attain(focus, Aim::End)).then_some(node)
        };
        work.within(allowance, |work| {
            let search = &mut pursuit.search;
            while lost.is_none()
                && search.step(work, &mut |position, node, novel| {
                    lost = visit(position, node, novel)
                })
            {}
        });
        let entry = lost.and_then(|node| pursuit.search.graph.nodes[node as usize].trail);
        entry
            .map(|entry| self.show(&mut pursuit, Claim::Loses(Aim::End), entry))
            .is_some()
    }

    /// Most softlocks lie a few inputs from the start, and those make the clearest reports.
    fn show_nearby_softlock(&mut self, work: &mut Work) {
        let mut pursuit = self.start(Vec::new());
        (pursuit.search.breadth_first, pursuit.search.stage.haste) = (true, None);
        let steps = u64::from(self.world.t.steps.len());
        let allowance = 64 * Search::cost_of_move(self.world) as u64 + steps;
        let known = std::mem::replace(&mut self.local.sheet[Claim::Loses(Aim::End)], Answer::Open);
        if !self.show_stuck(pursuit, allowance, &self.sheets(), work) {
            self.local.sheet[Claim::Loses(Aim::End)] = known;
        }
    }

    /// The steps that the theory's latest solution has in one of these states.
    fn course(&self, theory: &Theory<'_, 's>, states: u8) -> Vec<(Variable<'s>, u8)> {
        let steps = (0..self.world.t.steps.len()).map(|row| self.world.step_at(row));
        let solved = steps
            .map(|(quest, step)| Variable::Step(quest, step))
            .filter_map(|it| Some((it, theory.solved(it)?)));
        solved.filter(|(_, state)| state & states != 0).collect()
    }
}

/// The course that fails each step whose failure nothing waits for, and finishes the others.
fn unheeded_failures<'s>(world: &World<'_>, quest: u32) -> Vec<(Variable<'s>, u8)> {
    let mut course = Vec::new();
    for step in 0..world.quest(quest).steps.len() as u32 {
        let is_heeded = world
            .t
            .steps
            .wakes_on
            .has(world.step_row(quest, step), FAILED.into());
        let fails = world.step(quest, step).can_fail() && !is_heeded;
        course.push((
            Variable::Step(quest, step),
            if fails { FAILED } else { DONE },
        ));
    }
    course
}
