//! A space trader: sectors with a story arc each, whose turns fail the missions around it.

use super::author::{Author, closed, failed};

const MISSIONS_PER_SECTOR: usize = 20;
const CARGOES: [&str; 4] = ["ore", "grain", "medicine", "arms"];

struct Sector<'a> {
    author: &'a mut Author,
    id: String,
    number: usize,
}

pub fn write(author: &mut Author) {
    author.list("vars", &["ship.cloaked", "ship.hold", "combat.rating"]);
    author.world("counter currency.credits  start: 1000  game: adds, takes");
    author.world("counter notoriety  min: 0  max: 10");
    for cargo in CARGOES {
        author.world(format!("item {cargo}  is: freight"));
    }
    for ship in ["skiff", "cutter", "galleon"] {
        author.world(format!("actor {ship}  is: raider"));
    }
    for number in 0..author.size.div_ceil(MISSIONS_PER_SECTOR) {
        let known = match number {
            0 => "var.ship.hold >= 10".to_owned(),
            _ => format!(
                "flag.s{}_charted",
                author.between(number.saturating_sub(6), number - 1)
            ),
        };
        let id = format!("s{number}");
        let mut sector = Sector { author, id, number };
        sector.places(&known);
        sector.arc(&known);
        sector.rivals(&known);
        sector.job_board(&known);
        (0..7).for_each(|mission| sector.favour(mission, &known));
        sector.heist();
        sector.bounty(&known);
    }
}

impl Sector<'_> {
    fn places(&mut self, known: &str) {
        let s = &self.id;
        for port in ["hub", "mine", "rim"] {
            self.author
                .world(format!("location {s}_{port}  is: {s}_port"));
        }
        self.author.world(format!("actor {s}_fixer  mortal"));
        self.author.world(format!(
            "game kill {s}_corsair  once  sets: flag.{s}_corsair_down"
        ));
        if self.number > 0 {
            self.author
                .world(format!("game reach {s}_rim  when: {known}"));
        }
    }

    /// Five missions. The third starts a war, and the last settles it one way or the other.
    fn arc(&mut self, known: &str) {
        let s = self.id.clone();
        let mut unlock = known.to_owned();
        for part in 0..5 {
            self.author
                .quest(format!("{s}_arc{part}  essential  unlock: {unlock}"));
            let after = self.author.tasks(2, 6);
            let endings: &[(&str, &str)] = match part {
                1 => &[("done", "charted")],
                2 => &[("done", "war")],
                4 => &[("treaty", "peace"), ("conquest", "razed")],
                _ => &[("done", "")],
            };
            for (ending, flag) in endings {
                let sets = match *flag {
                    "" => String::new(),
                    flag => format!("sets: flag.{s}_{flag}"),
                };
                self.author.line(format!(
                    "{ending}  {after}  complete: interact {s}_{ending}{part}  {sets}  \
                     gives: currency credits 5000  outcome: {ending}"
                ));
            }
            unlock = closed(&format!("{s}_arc{part}"));
        }
    }

    /// Two employers want the same prototype. Delivering it to one fails the other's mission.
    fn rivals(&mut self, known: &str) {
        let s = self.id.clone();
        for (own, other) in [("navy", "cartel"), ("cartel", "navy")] {
            let beaten = format!("outcome.{s}_{other}.delivered");
            self.author.quest(format!(
                "{s}_{own}  withdraw  unlock: {known} and not {beaten}"
            ));
            self.author.line(format!(
                "beaten  complete: {beaten}  outcome: beaten failed"
            ));
            let after = self.author.tasks(1, 4);
            let change = if own == "navy" { "-=" } else { "+=" };
            self.author.line(format!(
                "deliver  {after}  complete: talk {s}_{own}_agent  sets: var.notoriety {change} 1  \
                 gives: currency credits 8000  outcome: delivered"
            ));
        }
        self.author.world(format!(
            "never {s}_sold_twice  when: outcome.{s}_navy.delivered and outcome.{s}_cartel.delivered"
        ));
    }

    /// Templates, which the game fills in each time.
    fn job_board(&mut self, known: &str) {
        let s = self.id.clone();
        let open = format!("repeat  withdraw  unlock: {known} and not flag.{s}_razed");
        for number in 0..2 {
            let days = self.author.between(2, 9);
            self.author.quest(format!(
                "{s}_haul{number}  cooldown: PT6H  expire: P{days}D  {open}"
            ));
            self.author
                .line("param cargo  type: item  constraint: freight");
            self.author
                .line("param tons  type: number  constraint: 5..40");
            self.author
                .line(format!("param port  type: location  constraint: {s}_port"));
            self.author.line("load  complete: collect $cargo $tons");
            self.author.line(
                "land  unlock: step.load  complete: reach $port  gives: currency credits 900  outcome: paid",
            );
        }
        self.author
            .quest(format!("{s}_ferry  cooldown: day  {open}"));
        self.author
            .line(format!("param port  type: location  constraint: {s}_port"));
        self.author.line(format!(
            "fly  complete: reach $port  fail: flag.{s}_razed  deadline: P2D"
        ));
        self.author
            .line("land  unlock: step.fly  gives: currency credits 400  outcome: paid");
        self.author.line(format!(
            "strand  unlock: {}  outcome: stranded failed",
            failed("fly")
        ));

        self.author
            .quest(format!("{s}_patrol  cooldown: day  {open}"));
        self.author.line("param quarry  type: actor  constraint: raider");
        self.author
            .line("param ships  type: number  constraint: 1..4");
        self.author.line(
            "hunt  complete: kill $quarry $ships  gives: currency credits 700  outcome: paid",
        );
    }

    /// A one-off mission, which time or the story here or nearby can spoil.
    fn favour(&mut self, mission: usize, known: &str) {
        let s = self.id.clone();
        let nearby = self
            .author
            .between(self.number.saturating_sub(3), self.number);
        let unlock = match self.author.below(5) {
            0 if mission > 0 => format!("outcome.{s}_favour{}.paid", self.author.below(mission)),
            1 => format!(
                "{known} and var.combat.rating >= {}",
                self.author.between(1, 9) * 100
            ),
            2 => format!("{known} and var.notoriety <= {}", self.author.between(2, 6)),
            _ => known.to_owned(),
        };
        let risk = match self.author.below(4) {
            0 => format!("deadline: P{}D", self.author.between(1, 14)),
            1 => format!("fail: flag.s{nearby}_razed"),
            2 => format!("fail: flag.{s}_war and not flag.{s}_peace"),
            _ => format!("fail: event {s}_convoy.lost"),
        };
        self.author.quest(format!(
            "{s}_favour{mission}  giver: {s}_fixer  unlock: {unlock}"
        ));
        let (after, goal) = (self.author.tasks(1, 4), self.author.objective());
        self.author
            .line(format!("run  {after}  complete: {goal}  {risk}"));
        let cargo = self.author.one_of(&CARGOES);
        self.author.line(format!(
            "settle  unlock: step.run  complete: talk {s}_fixer  takes: item {cargo} 5  \
             gives: currency credits 2500  outcome: paid"
        ));
        self.author.line(format!(
            "spoil  unlock: {} or flag.{s}_fixer.dead  outcome: spoilt failed",
            failed("run")
        ));
    }

    /// Three ways in, of which the quiet one can be lost.
    fn heist(&mut self) {
        let s = &self.id;
        self.author
            .quest(format!("{s}_heist  unlock: outcome.{s}_cartel.delivered"));
        for line in [
            format!(
                "sneak  complete: reach {s}_vault  while: var.ship.cloaked  fail: event {s}_alarm"
            ),
            format!("bribe  complete: talk {s}_warden  takes: currency credits 3000"),
            format!("storm  complete: kill {s}_sentry 6  sets: var.notoriety += 2"),
            format!(
                "crack  unlock: step.sneak or step.bribe or step.storm  complete: interact {s}_safe"
            ),
            format!(
                "flee  unlock: step.crack  complete: reach {s}_rim  deadline: PT5M  clock: play"
            ),
            "clear  unlock: step.flee  gives: currency credits 20000  outcome: rich".to_owned(),
            format!("caught  unlock: {}  outcome: caught failed", failed("flee")),
        ] {
            self.author.line(line);
        }
    }

    fn bounty(&mut self, known: &str) {
        let s = &self.id;
        self.author.quest(format!("{s}_bounty  unlock: {known}"));
        let after = self.author.tasks(1, 3);
        self.author
            .line(format!("down  {after}  complete: flag.{s}_corsair_down"));
        self.author.line(format!(
            "claim  unlock: step.down  complete: reach {s}_hub  gives: currency credits 15000  outcome: paid"
        ));
    }
}
