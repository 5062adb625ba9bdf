//! Campaigns shaped like a large online game's, whose defects are known by construction.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use oqf::Pack;
use oqf_build::prove::Loss;

use crate::{check_endings, compile, proof_findings, proofs};

const DEPTH: usize = 80;
const CIRCLES: usize = 4;

/// A quest that is finished in every complete game, or a group of rivals of which one is.
struct Link {
    /// What later quests ask of it.
    done: String,
    blocked: bool,
}

struct Campaign {
    rng: Rng,
    source: String,
    size: usize,
    /// The quests that are never offered.
    blocked: BTreeSet<String>,
}

impl Campaign {
    fn new(size: usize, seed: u64) -> Self {
        let mut campaign = Self {
            rng: Rng::with_seed(seed),
            source: String::new(),
            size,
            blocked: BTreeSet::new(),
        };
        let mut tiers: Vec<Vec<Link>> = Vec::new();
        let mut made = 0;
        for depth in 0..DEPTH {
            let mut tier = Vec::new();
            let circles = (1..=CIRCLES).filter(|nth| depth == DEPTH - 5 * nth);
            tier.extend(circles.map(|nth| campaign.circle(&mut made, nth + 1, &tiers)));
            while made < size * (depth + 1) / DEPTH || tier.len() < 2 {
                tier.push(campaign.link(&mut made, &tiers));
            }
            tiers.push(tier);
        }
        campaign
    }

    /// A prerequisite from the last tier, and sometimes others from further back.
    fn needs(&mut self, tiers: &[Vec<Link>]) -> Link {
        let Some(last) = tiers.last() else {
            return Link {
                done: String::new(),
                blocked: false,
            };
        };
        let mut links = vec![&last[self.rng.usize(..last.len())]];
        for _ in 0..*self.rng.choice(&[0, 0, 0, 1, 1, 2]).unwrap() {
            let tier = &tiers[self.rng.usize(tiers.len().saturating_sub(6)..tiers.len())];
            links.push(&tier[self.rng.usize(..tier.len())]);
        }
        let any_of = self.rng.u8(..3) == 0;
        let parts: Vec<_> = links.iter().map(|link| link.done.as_str()).collect();
        Link {
            done: format!("({})", parts.join(if any_of { " or " } else { " and " })),
            blocked: if any_of {
                links.iter().all(|it| it.blocked)
            } else {
                links.iter().any(|it| it.blocked)
            },
        }
    }

    fn link(&mut self, made: &mut usize, tiers: &[Vec<Link>]) -> Link {
        let needs = self.needs(tiers);
        let count = if self.rng.u8(..12) == 0 {
            self.rng.usize(2..=4)
        } else {
            1
        };
        let ids: Vec<_> = (*made..*made + count)
            .map(|nth| format!("q{nth}"))
            .collect();
        let withdraw = count > 1 && self.rng.bool();
        *made += count;
        for id in &ids {
            let rivals = ids
                .iter()
                .filter(|&it| it != id)
                .map(|it| format!("not outcome.{it}.done"));
            let parts: Vec<_> = [needs.done.clone()]
                .into_iter()
                .filter(|it| !it.is_empty())
                .chain(rivals)
                .collect();
            self.quest(id, &parts.join(" and "), withdraw, needs.blocked);
        }
        // Most later quests take any of the rivals, and some ask for one in particular.
        let asked = if self.rng.u8(..3) == 0 {
            &ids[count - 1..]
        } else {
            &ids
        };
        let done: Vec<_> = asked
            .iter()
            .map(|id| format!("outcome.{id}.done"))
            .collect();
        Link {
            done: format!("({})", done.join(" or ")),
            blocked: needs.blocked,
        }
    }

    fn circle(&mut self, made: &mut usize, length: usize, tiers: &[Vec<Link>]) -> Link {
        let (first, needs) = (*made, self.needs(tiers));
        *made += length;
        for nth in 0..length {
            let unlock = format!(
                "{} and outcome.q{}.done",
                needs.done,
                first + (nth + 1) % length
            );
            self.quest(&format!("q{}", first + nth), &unlock, false, true);
        }
        Link {
            done: format!("outcome.q{first}.done"),
            blocked: true,
        }
    }

    fn objective(&mut self) -> String {
        let (name, count) = (self.rng.usize(..self.size / 20), self.rng.u32(1..=12));
        match self.rng.u8(..4) {
            0 => format!("kill beast{name} {count}"),
            1 => format!("collect item{name} {count}"),
            2 => format!("reach place{name}"),
            _ => format!("talk person{name}"),
        }
    }

    fn quest(&mut self, id: &str, unlock: &str, withdraw: bool, blocked: bool) {
        self.blocked
            .extend(blocked.then(|| format!("quest-never-offered {id}")));
        let unlock = if unlock.is_empty() {
            String::new()
        } else {
            format!("  unlock: {unlock}")
        };
        writeln!(
            self.source,
            "quest {id}{}{unlock}",
            if withdraw { "  withdraw" } else { "" }
        )
        .unwrap();
        let tasks: Vec<_> = (0..self.rng.usize(1..=4))
            .map(|nth| format!("step.t{nth}"))
            .collect();
        for nth in 0..tasks.len() {
            let objective = self.objective();
            writeln!(self.source, "t{nth}  complete: {objective}").unwrap();
        }
        let giver = self.rng.usize(..self.size / 20);
        writeln!(
            self.source,
            "hand_in  unlock: {}  complete: talk person{giver}  outcome: done",
            tasks.join(" and ")
        )
        .unwrap();
    }
}

fn check(size: usize, seed: u64) {
    let campaign = Campaign::new(size, seed);
    let found: BTreeSet<String> = proof_findings(&compile(&campaign.source, ""))
        .into_iter()
        .collect();
    let wrong: Vec<_> = found.symmetric_difference(&campaign.blocked).collect();
    assert!(
        wrong.is_empty(),
        "seed {seed}, {} wrong: {:?}",
        wrong.len(),
        &wrong[..wrong.len().min(20)]
    );
    assert!(
        campaign.blocked.len() > (2..=CIRCLES + 1).sum(),
        "the circles block other quests"
    );
}

#[test]
fn planted_circles_are_found_with_all_that_they_block() {
    (0..3).for_each(|seed| check(600, seed));
}

#[test]
fn twenty_thousand_quests_leave_nothing_unknown() {
    check(20_000, 7);
}

#[test]
fn quests_that_must_each_be_offered_before_the_other_are_never_both_finished() {
    let quest = |id: &str, unlock: &str| {
        format!("quest {id}  unlock: {unlock}\ngo  complete: reach {id}  outcome: done\n")
    };
    // Too many quests for a search of them all.
    let road = (1..100).map(|nth| {
        quest(
            &format!("road{nth}"),
            &format!("outcome.road{}.done", nth - 1),
        )
    });
    let mut source = quest("road0", "flag.begun") + &road.collect::<String>();
    for (id, unlock) in [
        ("north", "outcome.road99.done"),
        ("south", "outcome.road99.done"),
        ("ice", "outcome.north.done and not outcome.south.done"),
        ("fire", "outcome.south.done and not outcome.north.done"),
        ("either", "outcome.ice.done and outcome.south.done"),
        ("both", "outcome.ice.done and outcome.fire.done"),
    ] {
        source += &quest(id, unlock);
    }
    assert_eq!(
        proof_findings(&compile(&source, "")),
        ["quest-never-offered both"]
    );
}

#[test]
fn plays_spelt_among_a_few_quests_hold_in_the_whole_pack() {
    let mut source = "quest intro\nwake  complete: talk guide  outcome: done\n".to_owned();
    for nth in 0..200 {
        write!(
            source,
            "quest errand{nth}  essential  unlock: outcome.intro.done
fetch  complete: collect herb {}  fail: event frost
sell  unlock: step.fetch  complete: talk guide  outcome: done
quest sequel{nth}
hear  complete: talk gossip
tell  unlock: step.hear and outcome.errand{nth}.done  complete: reach inn  outcome: done\n",
            nth % 5 + 1
        )
        .unwrap();
    }
    let compilation = compile(&source, "");
    let pack = Pack::load(compilation.table.clone()).unwrap();
    for proof in proofs(&compilation, true) {
        assert_eq!(proof.outcomes[0].reachable, Some(true));
        check_endings(pack, &proof).unwrap();
        let Some(missable) = proof.missable else {
            continue;
        };
        let accept = format!("accept {}", proof.id);
        for loss in [missable, proof.softlock] {
            let lines = loss.playthrough.unwrap();
            assert_eq!(
                Vec::from_iter(lines.iter().map(ToString::to_string)),
                ["accept intro", "talk guide", &accept, "event frost"]
            );
            let reason = "`sell` is left waiting, since `fetch` has failed";
            assert_eq!(loss.reason.unwrap(), reason);
        }
    }
}

#[test]
fn losses_that_another_quest_causes_are_spelt_among_a_few_quests() {
    let mut source = String::new();
    for nth in 0..150 {
        write!(
            source,
            "quest plea{nth}
grant  complete: talk judge{nth}  outcome: granted
refuse  complete: kill judge{nth}  outcome: refused
quest pardon{nth}  essential
walk  unlock: outcome.plea{nth}.granted  complete: reach gate  outcome: free\n"
        )
        .unwrap();
    }
    for (nth, pair) in proofs(&compile(&source, ""), true).chunks(2).enumerate() {
        let spelt = |loss: &Loss| {
            let lines = loss.playthrough.iter().flatten();
            BTreeSet::from_iter(lines.map(ToString::to_string))
        };
        let mut lines = BTreeSet::from([format!("accept plea{nth}"), format!("kill judge{nth}")]);
        assert_eq!(spelt(pair[1].missable.as_ref().unwrap()), lines);
        lines.insert(format!("accept pardon{nth}"));
        assert_eq!(spelt(&pair[1].softlock), lines);
    }
}

#[test]
fn a_route_is_not_tried_alone_while_a_quest_that_it_reads_is_open() {
    // The one input that would let `sneak` on also ends the watch that it needs.
    let source = "quest watch
guard  complete: reach wall  outcome: over
quest heist  unlock: quest.watch == \"open\"
climb  complete: reach wall
sneak  unlock: step.climb and quest.watch == \"open\"  complete: reach vault  outcome: rich
leave  complete: reach home  outcome: poor";
    let heist = &proofs(&compile(source, ""), false)[1];
    let verdicts = Vec::from_iter(heist.outcomes.iter().map(|it| it.reachable));
    assert_eq!(verdicts, [Some(false), Some(true)]);
}
