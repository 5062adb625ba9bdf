//! How a search got somewhere, as acts that a game can play.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::moves::{Move, Stage};
use super::time::{Timing, schedule};
use crate::prove::player::{Act, Cue};

/// The route of no moves, in a [`Trail`] and in [`Routes`].
pub const START: u32 = 0;

/// The moves that a search has kept, each after the one before it.
#[derive(Default)]
pub struct Trail<'s>(Vec<(u32, Move<'s>, Option<Timing>)>);

impl<'s> Trail<'s> {
    pub(super) fn push(&mut self, parent: u32, next: &Move<'s>, timing: Option<Timing>) -> u32 {
        // A wait is all in its timing, and its zones are large.
        let kept = if matches!(next, Move::Wait(_)) {
            Move::Settle
        } else {
            next.clone()
        };
        self.0.push((parent, kept, timing));
        self.0.len() as u32
    }

    pub fn length(&self, entry: u32) -> usize {
        let mut length = 0;
        for (_, next, _) in self.earlier(entry) {
            length += if let Move::Stride(acts) = next {
                acts.len()
            } else {
                1
            };
        }
        length
    }

    /// The entries of a route, last first.
    fn earlier(&self, entry: u32) -> impl Iterator<Item = &(u32, Move<'s>, Option<Timing>)> {
        let link = |entry: u32| self.0.get((entry as usize).checked_sub(1)?);
        std::iter::successors(link(entry), move |(parent, ..)| link(*parent))
    }

    /// Whether real times exist for the route to `entry`, and then one more move.
    pub(super) fn can_schedule(&self, entry: u32, next: Option<&Timing>) -> bool {
        let earlier = self.earlier(entry);
        let mut timings: Vec<&Timing> = next
            .into_iter()
            .chain(earlier.filter_map(|(.., timing)| timing.as_ref()))
            .collect();
        timings.reverse();
        schedule(&timings).is_some()
    }
}

struct Link {
    parent: u32,
    /// Its part of the routes' acts.
    acts: Range<u32>,
    timing: Option<Box<Timing>>,
}

/// The routes that outlive their search. They share their beginnings.
#[derive(Default)]
pub struct Routes {
    links: Vec<Link>,
    acts: Vec<Act>,
    on_play_clock: bool,
}

impl Routes {
    pub const EMPTY: u32 = START;

    /// One more act, at whatever time the route has got to.
    pub fn extend(&mut self, parent: u32, act: Act) -> u32 {
        self.acts.push(act);
        self.link(parent, None)
    }

    /// Makes a link of the acts added since the last.
    fn link(&mut self, parent: u32, timing: Option<Box<Timing>>) -> u32 {
        let acts = self.links.last().map_or(0, |last| last.acts.end)..self.acts.len() as u32;
        self.links.push(Link {
            parent,
            acts,
            timing,
        });
        self.links.len() as u32
    }

    fn acts_of(&self, link: &Link) -> &[Act] {
        &self.acts[link.acts.start as usize..link.acts.end as usize]
    }

    pub fn fit(&mut self) {
        self.links.shrink_to_fit();
        self.acts.shrink_to_fit();
    }

    /// Copies a route of the trail. `copied` remembers what has been, for one trail.
    pub fn keep(
        &mut self,
        stage: &Stage<'_, '_>,
        trail: &Trail<'_>,
        entry: u32,
        copied: &mut FxHashMap<u32, u32>,
    ) -> u32 {
        self.on_play_clock = stage
            .clocks
            .as_ref()
            .is_some_and(|clocks| clocks.has_play_clock());
        let (mut missing, mut at) = (Vec::new(), entry);
        while at != START && !copied.contains_key(&at) {
            missing.push(at);
            at = trail.0[at as usize - 1].0;
        }
        let mut route = copied.get(&at).copied().unwrap_or(START);
        for entry in missing.into_iter().rev() {
            let (_, next, timing) = &trail.0[entry as usize - 1];
            self.acts.append(&mut acts(stage, next));
            route = self.link(route, timing.clone().map(Box::new));
            copied.insert(entry, route);
        }
        route
    }

    fn links(&self, route: u32) -> impl Iterator<Item = &Link> {
        let link = |route: u32| self.links.get((route as usize).checked_sub(1)?);
        std::iter::successors(link(route), move |last| link(last.parent))
    }

    /// What the route needs quests outside its scene to do, last first.
    pub fn awaits(&self, route: u32) -> impl Iterator<Item = &Cue> {
        self.links(route)
            .filter_map(|link| match self.acts_of(link) {
                [Act::Await(cue)] => Some(&**cue),
                _ => None,
            })
    }

    /// The route's acts with real times, unless its timers contradict each other.
    pub fn acts(&self, route: u32) -> Option<Vec<Act>> {
        let mut links: Vec<&Link> = self.links(route).collect();
        links.reverse();
        let timings: Vec<&Timing> = links
            .iter()
            .filter_map(|link| link.timing.as_deref())
            .collect();
        let times = if timings.is_empty() {
            Vec::new()
        } else {
            schedule(&timings)?
        };
        let (mut acts, mut last) = (Vec::with_capacity(links.len()), [0, 0]);
        for (at, link) in links.into_iter().enumerate() {
            if let Some(&time) = times.get(at).filter(|&&time| time != last) {
                acts.push(Act::Time {
                    at: time[0],
                    played: self.on_play_clock.then_some(time[1] - last[1]),
                });
                last = time;
            }
            acts.extend_from_slice(self.acts_of(link));
        }
        Some(acts)
    }
}

fn acts(stage: &Stage<'_, '_>, next: &Move<'_>) -> Vec<Act> {
    match next {
        Move::Act(act) => vec![act.clone()],
        Move::Several(lines) => lines.iter().cloned().map(Act::line).collect(),
        Move::Stride(acts) => acts.to_vec(),
        Move::Outside(cell, value) => {
            let t = &stage.world.t;
            let name = t.word(t.symbols.name.at(*cell));
            vec![Act::Await(Box::new(
                match stage.scene.stand_ins.iter().position(|it| it.name == name) {
                    Some(nth) => Cue::StandIn(nth, *value == true.into()),
                    None => Cue::Flag(name.to_owned(), value.clone().into_owned()),
                },
            ))]
        }
        Move::Wait(_) | Move::Pass | Move::Settle => Vec::new(),
    }
}
