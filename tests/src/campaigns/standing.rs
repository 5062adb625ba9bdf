//! An essential story in acts, each ending at a gate that asks for a reputation and a toll.
//!
//! It is sound by bookkeeping. No gate asks for more than the poorest route holds once it has done
//! all that it still can. Reputation is lost only as an act opens, so none peaks before a gate.

use super::author::{Author, closed};

const QUESTS_PER_ACT: usize = 20;
const COMMISSIONS: usize = 6;
const FACTIONS: [&str; 3] = ["crown", "guild", "veil"];
const SLIGHT: i64 = 5;

/// How the gate that [`slipped_gate`] names asks for one point too many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    /// Its reputation, so that it is never offered.
    AboveEveryRoute,
    /// Its reputation, so that it can be missed.
    AbovePoorestRoute,
    /// Its toll, so that the poorest route sticks there.
    TollTooDear,
}

/// The id of the quest that has the slip, in a campaign of this size.
pub fn slipped_gate(size: usize) -> String {
    format!("act{}_gate", slipped_act(size))
}

fn acts(size: usize) -> usize {
    size.div_ceil(QUESTS_PER_ACT).max(2)
}

fn slipped_act(size: usize) -> usize {
    acts(size) * 3 / 5
}

struct Story<'a> {
    author: &'a mut Author,
    /// For each faction, the least and the most that a player can have who has done everything.
    poorest: [i64; 3],
    richest: [i64; 3],
    least_gold: i64,
}

pub fn write(author: &mut Author, slip: Option<Slip>) {
    let (acts, slipped) = (acts(author.size), slipped_act(author.size));
    for faction in FACTIONS {
        let floor = -SLIGHT * acts as i64;
        author.world(format!("counter reputation.{faction}  min: {floor}"));
    }
    author.world("counter currency.gold  start: 20");
    let mut story = Story {
        author,
        poorest: [0; 3],
        richest: [0; 3],
        least_gold: 20,
    };
    for act in 0..acts {
        story.council(act);
        (0..COMMISSIONS).for_each(|number| story.commission(act, number));
        (0..QUESTS_PER_ACT - COMMISSIONS - 2).for_each(|number| story.plea(act, number));
        story.gate(act, act == slipped, slip.filter(|_| act == slipped));
    }
}

impl Story<'_> {
    fn fives(&mut self, least: usize, most: usize) -> i64 {
        5 * self.author.between(least / 5, most / 5) as i64
    }

    /// Opens the act. Siding with one faction slights the next.
    fn council(&mut self, act: usize) {
        let unlock = match act.checked_sub(1) {
            Some(last) => format!("unlock: outcome.act{last}_gate.passed"),
            None => String::new(),
        };
        let witness = format!("act{act}_witness");
        self.author.world(format!("actor {witness}  mortal"));
        self.author.world(format!("counter item.seal{act}"));
        self.author.quest(format!(
            "act{act}_council  essential  giver: herald  {unlock}"
        ));
        let after = self.author.tasks(2, 6);
        self.author
            .line(format!("ask  {after}  complete: talk {witness}"));
        self.author.line(format!(
            "search  {after}  complete: interact {witness}_desk  while: flag.{witness}.dead"
        ));
        self.author.line(format!(
            "learn  unlock: step.ask or step.search  gives: item seal{act}"
        ));
        for (index, faction) in FACTIONS.into_iter().enumerate() {
            let (slighted, favour) = (FACTIONS[(index + 1) % 3], self.fives(10, 25));
            self.author.line(format!(
                "{faction}  unlock: step.learn  complete: talk {faction}_envoy  \
                 gives: reputation {faction} {favour}, reputation {slighted} -{SLIGHT}  outcome: {faction}"
            ));
            self.poorest[index] -= SLIGHT;
            self.richest[index] += favour;
        }
    }

    /// Work that cannot be lost, and that pays in standing or in gold as the player likes.
    fn commission(&mut self, act: usize, number: usize) {
        let (index, faction) = (number % 3, FACTIONS[number % 3]);
        let begun = closed(&format!("act{act}_council"));
        self.author.quest(format!(
            "act{act}_work{number}  giver: {faction}_clerk  unlock: {begun}"
        ));
        let (after, goods) = (self.author.tasks(1, 4), self.goods());
        self.author.line(format!(
            "deliver  {after}  complete: talk {faction}_clerk  takes: {goods}"
        ));
        let (standing, gold) = (self.fives(5, 15), self.fives(20, 50));
        let (thanks, fee) = (standing + self.fives(5, 10), gold + self.fives(10, 40));
        for (ending, standing, gold) in [("waive", thanks, gold), ("charge", standing, fee)] {
            self.author.line(format!(
                "{ending}  unlock: step.deliver  complete: interact act{act}_{ending}{number}  \
                 gives: reputation {faction} {standing}, currency gold {gold}  outcome: {ending}d"
            ));
        }
        self.poorest[index] += standing;
        self.richest[index] += thanks;
        self.least_gold += gold;
    }

    /// A side quest from someone who can die, so the poorest route gains nothing by it.
    fn plea(&mut self, act: usize, number: usize) {
        let giver = format!("act{act}_villager{}", number / 3);
        if number.is_multiple_of(3) {
            self.author.world(format!("actor {giver}  mortal"));
        }
        let index = self.author.below(3);
        let faction = FACTIONS[index];
        let mut unlock = closed(&format!("act{act}_council"));
        // One that costs gold follows no other, whose pay would lift the poorest route.
        let is_costly = self.author.chance(20);
        match self.author.below(4) {
            0 if number > 0 && !is_costly => {
                unlock = format!("outcome.act{act}_plea{}.helped", number - 1)
            }
            1 => unlock += &format!(" and var.reputation.{faction} >= {}", self.poorest[index]),
            _ => {}
        }
        self.author.quest(format!(
            "act{act}_plea{number}  giver: {giver}  unlock: {unlock}"
        ));
        self.author.line(format!(
            "mourn  complete: flag.{giver}.dead  outcome: too_late failed"
        ));
        let after = self.author.tasks(1, 4);
        let (standing, alms) = (self.fives(5, 15), self.fives(10, 30));
        let cells = if is_costly && self.least_gold >= alms + 20 {
            self.least_gold -= alms;
            self.author.line(format!(
                "refuse  {after}  complete: reach {giver}_lane  outcome: refused"
            ));
            format!("takes: currency gold {alms}  gives: reputation {faction} {standing}")
        } else {
            let goods = self.goods();
            format!("takes: {goods}  gives: reputation {faction} {standing}, currency gold {alms}")
        };
        self.author.line(format!(
            "help  {after}  complete: talk {giver}  {cells}  outcome: helped"
        ));
        self.richest[index] += standing;
    }

    fn goods(&mut self) -> String {
        let kind = self.author.below(self.author.size / 10);
        format!("item ware{kind} {}", self.author.between(1, 6))
    }

    /// A tight gate asks for just what the poorest route has.
    fn gate(&mut self, act: usize, is_tight: bool, slip: Option<Slip>) {
        let (index, faction) = (act % 3, FACTIONS[act % 3]);
        let (slack, change) = (self.fives(0, 5), self.fives(0, 15));
        let (slack, change) = if is_tight { (0, 0) } else { (slack, change) };
        let (mut needed, mut toll) = (self.poorest[index] - slack, self.least_gold - change);
        match slip {
            Some(Slip::AboveEveryRoute) => needed = self.richest[index] + 1,
            Some(Slip::AbovePoorestRoute) => needed += 1,
            Some(Slip::TollTooDear) => toll += 1,
            None => {}
        }
        self.least_gold = change;
        let begun = closed(&format!("act{act}_council"));
        self.author.quest(format!(
            "act{act}_gate  essential  unlock: {begun} and var.reputation.{faction} >= {needed}"
        ));
        self.author.line(format!(
            "pay  complete: talk act{act}_ferryman  takes: currency gold {toll}"
        ));
        self.author.line(format!(
            "pass  unlock: step.pay  complete: interact act{act}_door  takes: item seal{act}  outcome: passed"
        ));
    }
}
