//! The player's deeds go in as inputs, and what they cause comes out as events.

use std::error::Error;
use std::fmt::Display;

use oqf::{ActorId, Event, LocaleId, RewardKind, Runtime, Translator};

use crate::quests::{CustomReward, PACK, Vars, location, outcome, quest};
use crate::screen;
use crate::world::{PLACES, Place, pick};

/// The game keeps its own calendar: a day passes when the player sleeps.
const DAY: i64 = 24 * 60 * 60 * 1000;

pub type Deed = Result<(), Box<dyn Error>>;

pub struct Game {
    pub quests: Runtime,
    pub place: &'static Place,
    pub coins: f64,
    pub words: Translator,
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
            words: Translator::new(&PACK),
        })
    }

    /// One of the game's own phrases, with a value for each `{}`.
    pub fn phrase(&self, key: &str, values: &[&dyn Display]) -> String {
        let mut values = values.iter().map(ToString::to_string);
        let pieces = self.words.lookup(key).split("{}");
        String::from_iter(pieces.map(|piece| piece.to_owned() + &values.next().unwrap_or_default()))
    }

    pub fn say(&self, key: &str, values: &[&dyn Display]) {
        screen::show(self.phrase(key, values));
    }

    pub fn pick<I: Copy + ToString>(&self, present: &[I], name: &str) -> Result<I, String> {
        pick(present, name).ok_or_else(|| self.phrase("@ui.absent", &[&name]))
    }

    pub fn name_of(&self, actor: ActorId) -> &str {
        self.words
            .lookup(PACK.label(actor).unwrap_or(actor.as_str()))
    }

    pub fn find_place(&self, name: &str) -> Result<&'static Place, String> {
        let found = PLACES.iter().find(|place| place.id.as_str() == name);
        found.ok_or_else(|| self.phrase("@ui.no_place", &[&name]))
    }

    pub fn set_language(&mut self, name: &str) -> Deed {
        match PACK.find(name) {
            Some(locale) => {
                self.words.set_locale(locale)?;
                screen::look(self);
            }
            None => screen::list(
                self,
                "@ui.can_read",
                &Vec::from_iter(PACK.all::<LocaleId>()),
            ),
        }
        Ok(())
    }

    pub fn day(&self) -> i64 {
        self.quests.now() / DAY + 1
    }

    pub fn go(&mut self, name: &str) -> Deed {
        let place = self.find_place(name)?;
        let bridge_is_open = matches!(
            self.quests.last_outcome(quest::BROKEN_BRIDGE),
            Some(outcome::broken_bridge::PAID | outcome::broken_bridge::FOUGHT)
        );
        if place.id == location::SUMMIT && !bridge_is_open {
            return Err(self.phrase("@ui.across", &[]).into());
        }
        self.place = place;
        self.quests.leave_conversation();
        screen::look(self);
        Ok(self.quests.reach(place.id)?)
    }

    pub fn take(&mut self, name: &str) -> Deed {
        let item = self.pick(self.place.items, name)?;
        self.say("@ui.take", &[&item]);
        Ok(self.quests.collect(item, 1)?)
    }

    pub fn fight(&mut self, name: &str) -> Deed {
        let actor = self.pick(self.place.actors, name)?;
        self.say("@ui.fight", &[&self.name_of(actor)]);
        self.quests.leave_conversation();
        Ok(self.quests.kill(actor)?)
    }

    pub fn operate(&mut self, name: &str) -> Deed {
        let object = self.pick(self.place.objects, name)?;
        self.say("@ui.use", &[&object]);
        Ok(self.quests.interact(object)?)
    }

    pub fn accept(&mut self, name: &str) -> Deed {
        let offers = Vec::from_iter(self.quests.offered_quests());
        let quest = pick(&offers, name).ok_or_else(|| self.phrase("@ui.not_offered", &[]))?;
        self.quests.accept(quest)?;
        Ok(())
    }

    pub fn sleep(&mut self) -> Deed {
        self.quests.set_time(self.quests.now() + DAY)?;
        self.say("@ui.dawn", &[&self.day()]);
        self.quests.offer(quest::FIREWOOD)?;
        Ok(())
    }

    /// Acts on every event. Paying a reward can move a quest, whose events the same loop reads.
    pub fn react(&mut self) -> Result<(), oqf::Error> {
        loop {
            self.quests.set_vars(Vars {
                currency_coins: self.coins,
            })?;
            let Some(event) = self.quests.next_event() else {
                return Ok(());
            };
            screen::announce(self, &event);
            if let Event::Reward {
                kind: RewardKind::Currency,
                amount,
                ..
            } = event
            {
                self.coins += amount;
                self.say("@ui.coins", &[&format!("{amount:+}")]);
            }
            // A new custom reward in a quest file stops this from compiling.
            if let Some(reward) = CustomReward::of(&event) {
                match reward {
                    CustomReward::Feast => self.say("@ui.feast", &[]),
                }
            }
        }
    }
}
