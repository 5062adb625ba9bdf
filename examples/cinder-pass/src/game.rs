//! The player's deeds go in as inputs, and what they cause comes out as events.

use std::error::Error;

use oqf::{Event, RewardKind, Runtime};

use crate::quests::{CustomReward, PACK, Vars, location, outcome, quest};
use crate::screen;
use crate::world::{self, PLACES, Place, pick};

/// The game keeps its own calendar: a day passes when the player sleeps.
const DAY: i64 = 24 * 60 * 60 * 1000;

type Deed = Result<(), Box<dyn Error>>;

pub struct Game {
    pub quests: Runtime,
    pub place: &'static Place,
    pub coins: f64,
}

impl Game {
    pub fn new() -> Result<Self, oqf::Error> {
        let mut quests = Runtime::new(&PACK);
        quests.set_time(0)?;
        quests.offer(quest::BROKEN_BRIDGE)?;
        quests.offer(quest::FIREWOOD)?;
        Ok(Self {
            quests,
            place: &PLACES[0],
            coins: 0.0,
        })
    }

    pub fn day(&self) -> i64 {
        self.quests.now() / DAY + 1
    }

    pub fn go(&mut self, name: &str) -> Deed {
        let place = world::place(name)?;
        let bridge_is_open = matches!(
            self.quests.last_outcome(quest::BROKEN_BRIDGE),
            Some(outcome::broken_bridge::PAID | outcome::broken_bridge::FOUGHT)
        );
        if place.id == location::SUMMIT && !bridge_is_open {
            return Err("The summit is across the river.".into());
        }
        self.place = place;
        screen::look(self);
        Ok(self.quests.reach(place.id)?)
    }

    pub fn take(&mut self, name: &str) -> Deed {
        let item = pick(self.place.items, name)?;
        println!("You take one {item}.");
        Ok(self.quests.collect(item, 1)?)
    }

    pub fn talk(&mut self, name: &str) -> Deed {
        let actor = pick(self.place.actors, name)?;
        println!("You talk to {}.", PACK.label(actor).unwrap_or(name));
        Ok(self.quests.talk(actor)?)
    }

    pub fn fight(&mut self, name: &str) -> Deed {
        let actor = pick(self.place.actors, name)?;
        println!("You drive {} back.", PACK.label(actor).unwrap_or(name));
        Ok(self.quests.kill(actor)?)
    }

    pub fn operate(&mut self, name: &str) -> Deed {
        let object = pick(self.place.objects, name)?;
        println!("You try the {object}.");
        Ok(self.quests.interact(object)?)
    }

    pub fn accept(&mut self, name: &str) -> Deed {
        let offers = Vec::from_iter(self.quests.offered_quests());
        let quest = pick(&offers, name).map_err(|_| "That quest is not on offer.")?;
        self.quests.accept(quest)?;
        Ok(())
    }

    pub fn sleep(&mut self) -> Deed {
        self.quests.set_time(self.quests.now() + DAY)?;
        println!("Day {} dawns.", self.day());
        self.quests.offer(quest::FIREWOOD)?;
        Ok(())
    }

    /// Acts on every event. Paying a reward can move a quest, whose events the same loop reads.
    pub fn react(&mut self) -> Result<(), oqf::Error> {
        loop {
            self.quests.set_vars(Vars { coins: self.coins })?;
            let Some(event) = self.quests.next_event() else {
                return Ok(());
            };
            screen::announce(&self.quests, &event);
            if let Event::Reward {
                kind: RewardKind::Currency,
                amount,
                ..
            } = event
            {
                self.coins += amount;
                println!("  {amount:+} coins");
            }
            // A new custom reward in a quest file stops this from compiling.
            if let Some(reward) = CustomReward::of(&event) {
                match reward {
                    CustomReward::Feast => println!("  The village holds a feast for you."),
                }
            }
        }
    }
}
