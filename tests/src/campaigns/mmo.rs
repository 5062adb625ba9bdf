//! An online world of zones, each leading to later ones. It is meant to have no fault.

use super::author::{Author, closed, failed};

const QUESTS_PER_ZONE: usize = 25;
const SIDES: [&str; 2] = ["rebels", "legion"];

struct Zone<'a> {
    author: &'a mut Author,
    id: String,
}

pub fn write(author: &mut Author) {
    let zones = author.size.div_ceil(QUESTS_PER_ZONE);
    author.list("vars", &["level", "party.size"]);
    author.world("counter xp.main");
    author.world("counter currency.silver  game: adds, takes");
    for number in 0..zones {
        let level = 1 + number * 59 / zones;
        let mut ready = format!("var.level >= {level}");
        if number > 0 {
            let from = author.between(number.saturating_sub(4), number - 1);
            ready += &format!(" and outcome.z{from}_finale.done");
        }
        let id = format!("z{number}");
        let mut zone = Zone { author, id };
        zone.inhabitants();
        let hub = zone.arrival(&ready);
        let settled = zone.war(&hub);
        zone.siege(&settled);
        zone.odd_jobs(&hub);
        zone.endgame();
    }
}

impl Zone<'_> {
    fn inhabitants(&mut self) {
        let z = &self.id;
        self.author
            .world(format!("counter reputation.{z}  max: 3000"));
        for beast in ["cub", "stalker", "alpha"] {
            self.author
                .world(format!("actor {z}_{beast}  is: {z}_beast"));
        }
        self.author
            .world(format!("game reach {z}_keep  when: outcome.{z}_siege.done"));
        self.author.world(format!(
            "never {z}_both_sides  when: outcome.{z}_rebels2.done and outcome.{z}_legion2.done"
        ));
    }

    /// A few tasks and a report, as most quests are. Returns the condition that it is done.
    fn errand(&mut self, name: &str, giver: &str, unlock: &str) -> String {
        let z = &self.id;
        self.author
            .quest(format!("{z}_{name}  giver: {z}_{giver}  unlock: {unlock}"));
        let after = self.author.tasks(1, 3);
        self.report(&after, giver, "");
        format!("outcome.{}_{name}.done", self.id)
    }

    fn report(&mut self, after: &str, giver: &str, cells: &str) {
        let (z, xp) = (&self.id, self.author.between(2, 20) * 50);
        self.author.line(format!(
            "report  {after}  complete: talk {z}_{giver}  {cells}  \
             gives: xp main {xp}, currency silver 12, reputation {z} 25  outcome: done"
        ));
    }

    /// A breadcrumb that leads to the hub, unless the player finds it first, and the hub's chain.
    fn arrival(&mut self, ready: &str) -> String {
        let z = &self.id;
        self.author.quest(format!(
            "{z}_breadcrumb  withdraw  unlock: {ready} and quest.{z}_hub0 in [\"unseen\", \"offered\"]"
        ));
        self.author
            .line(format!("travel  complete: reach {z}_camp"));
        self.report("unlock: step.travel", "marshal", "");
        (0..4).fold(ready.to_owned(), |unlock, link| {
            self.errand(&format!("hub{link}"), "marshal", &unlock)
        })
    }

    /// Two branches of three quests, of which a player sees one. Returns the condition that it is over.
    fn war(&mut self, hub: &str) -> String {
        let z = self.id.clone();
        self.author.quest(format!("{z}_oath  unlock: {hub}"));
        let after = self.author.tasks(1, 2);
        for side in SIDES {
            self.author.line(format!(
                "{side}  {after}  complete: talk {z}_{side}  outcome: {side}"
            ));
        }
        let ends = SIDES.map(|side| {
            (0..3).fold(format!("outcome.{z}_oath.{side}"), |unlock, link| {
                self.errand(&format!("{side}{link}"), side, &unlock)
            })
        });
        ends.join(" or ")
    }

    /// The branches rejoin in a quest whose steps wait for three others, and the finale follows.
    fn siege(&mut self, settled: &str) {
        let z = self.id.clone();
        let fronts = ["walls", "wells", "scouts"];
        self.author
            .quest(format!("{z}_siege  giver: {z}_marshal  unlock: {settled}"));
        self.author
            .line(format!("brief  complete: talk {z}_marshal"));
        for front in fronts {
            let done = closed(&format!("{z}_{front}"));
            self.author
                .line(format!("{front}  unlock: step.brief  complete: {done}"));
        }
        let enough = self.author.one_of(&[
            "unlock: step.walls and step.wells and step.scouts",
            "unlock: 2 of (step.walls, step.wells, step.scouts)",
        ]);
        self.report(enough, "marshal", "");
        for front in fronts {
            self.errand(front, "engineer", &format!("step.{z}_siege#brief"));
        }
        self.author.quest(format!(
            "{z}_finale  essential  unlock: outcome.{z}_siege.done"
        ));
        self.author.line(format!("enter  complete: reach {z}_keep"));
        self.author.line(format!(
            "slay  unlock: step.enter  complete: kill {z}_warlord"
        ));
        self.report("unlock: step.slay", "marshal", "");
    }

    fn odd_jobs(&mut self, hub: &str) {
        let (z, hides) = (self.id.clone(), self.author.between(4, 12));
        self.author
            .quest(format!("{z}_hides  giver: {z}_tanner  unlock: {hub}"));
        self.author
            .line(format!("hunt  complete: kill {z}_beast {hides}"));
        self.report(
            "unlock: step.hunt",
            "tanner",
            &format!("takes: item {z}_hide {hides}"),
        );

        // A failed escort is offered again, until it has once gone well.
        self.author.quest(format!(
            "{z}_escort  repeat  unlock: {hub} and not outcome.{z}_escort.done"
        ));
        self.author.line(format!(
            "walk  complete: reach {z}_ford  fail: event {z}_pilgrim.fell  deadline: PT15M  clock: play"
        ));
        self.report("unlock: step.walk", "pilgrim", "");
        self.author.line(format!(
            "lose  unlock: {}  outcome: lost failed",
            failed("walk")
        ));

        self.author.quest(format!("{z}_elite  unlock: {hub}"));
        self.author.line(format!(
            "slay  complete: kill {z}_alpha  while: var.party.size >= 3"
        ));
        self.report("unlock: step.slay", "tanner", "");
    }

    /// Dailies, and a mount for those who keep at them.
    fn endgame(&mut self) {
        let z = self.id.clone();
        for number in 0..4 {
            self.author.quest(format!(
                "{z}_daily{number}  repeat  cooldown: day  giver: {z}_steward  unlock: outcome.{z}_finale.done"
            ));
            let after = self.author.tasks(1, 2);
            self.report(&after, "steward", "");
        }
        let standing = self.author.one_of(&[600, 1000, 1500]);
        self.author.quest(format!(
            "{z}_mount  unlock: var.reputation.{z} >= {standing}"
        ));
        self.author.line(format!(
            "buy  complete: talk {z}_stabler  takes: currency silver 500  gives: item {z}_mount  outcome: done"
        ));
    }
}
