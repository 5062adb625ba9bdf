//! `oqf diff` against exhaustive play, on seeded random packs under random patches.
//!
//! Every save of the old pack is loaded by the real loader, and all play from it is tried in both
//! versions. For a long run: `OQF_SEEDS=1000..20000 OQF_STATES=3000 cargo test --release patches`.

mod edits;
mod plays;
mod tales;

use std::collections::{HashSet, VecDeque};
use std::env;

use oqf::QuestStatus;
use oqf::playthrough::Line;
use oqf::save::Change;
use oqf::table::{Table, traits};
use oqf_build::Code;
use oqf_build::pipeline::{Compilation, Options, compile_files};
use oqf_build::prove::{Effort, Harm, Stranding, Strandings};

use crate::arbitrary::Sample;
use crate::exhaustive::{Game, Oracle, Sight};
use edits::Patch;
use plays::{Plays, after};

#[derive(Debug, Default)]
struct Tally {
    /// The patches that the oracle covered to the last state, and those of them that harm a save.
    covered: usize,
    harmful: usize,
    claims: usize,
    /// The patches with anything unsearched, and those that were cleared with no search.
    unsearched: usize,
    cleared: usize,
}

/// A play of the old pack, and the same play in the new one.
#[derive(Clone)]
struct Twins {
    old: Game,
    new: Game,
    lines: Vec<Line>,
}

/// A save, as states of the two graphs.
struct Save {
    old: usize,
    loaded: usize,
    same_play: usize,
    /// What came about as it loaded.
    at_once: Vec<Sight>,
    /// By new quest: whether it is open in the save, and after the same play.
    open: Vec<bool>,
    lines: Vec<Line>,
}

/// Something that a save can lose.
struct Stake {
    quest: String,
    /// How a report names it, besides by its quest.
    name: Option<String>,
    /// Whether losing it must be reported, and not only may be.
    is_required: bool,
    /// By save.
    is_lost: Vec<bool>,
}

struct Audit<'a> {
    patch: &'a Patch,
    old: Plays<'a>,
    new: Plays<'a>,
    saves: Vec<Save>,
}

fn compile(sample: &Sample) -> Option<Compilation> {
    let files = [
        ("pack.oqf", sample.source()),
        ("oqf.toml", sample.settings.clone()),
    ];
    let compilation = compile_files(
        &files,
        &Options {
            skip_proofs: true,
            ..Options::default()
        },
    );
    let is_broken = compilation
        .findings
        .iter()
        .any(|it| it.code.is_fatal() || it.code == Code::UnknownGameName);
    (!is_broken && !sample.partial).then_some(compilation)
}

impl<'a> Audit<'a> {
    fn start(&self) -> Twins {
        Twins {
            old: self.old.oracle.new_game(),
            new: self.new.oracle.new_game(),
            lines: Vec::new(),
        }
    }

    /// The outer `None` is a broken promise, and the inner one a game that never settles.
    fn play(&self, twins: &Twins, line: &Line) -> Option<Option<Twins>> {
        let Ok((old, had_effect)) = after(self.old.oracle, &twins.old, line)? else {
            return Some(None);
        };
        // A game does not send what the old pack would refuse.
        (had_effect || !matches!(line, Line::Offer(_) | Line::Accept(_) | Line::Abandon(_)))
            .then_some(())?;
        let renamed = Line::parse(&self.patch.renamed(&line.to_string()))
            .unwrap()
            .unwrap();
        let new = after(self.new.oracle, &twins.new, &renamed)?.ok();
        Some(new.map(|(new, _)| Twins {
            old,
            new,
            lines: [&twins.lines[..], std::slice::from_ref(line)].concat(),
        }))
    }

    fn load(&self, twins: &Twins) -> Option<Game> {
        let (engine, changes) =
            oqf::save::carry(&self.old.oracle.t, &twins.old.engine, &self.new.oracle.t);
        let mut loaded = twins.new.clone();
        loaded.engine = engine;
        (!changes.iter().any(|it| matches!(it, Change::Unsettled(_)))).then_some(loaded)
    }

    fn add(&mut self, twins: &Twins, loaded: &Game) {
        let (old, new) = (&self.old.oracle.t, &self.new.oracle.t);
        let is_open = |quest: u32| {
            self.former(quest)
                .is_some_and(|it| twins.old.engine.state.status(old, it) == QuestStatus::Open)
                && twins.new.engine.state.status(new, quest) == QuestStatus::Open
        };
        let save = Save {
            open: (0..new.quests.len()).map(is_open).collect(),
            old: self.old.add(&twins.old),
            loaded: self.new.add(loaded),
            same_play: self.new.add(&twins.new),
            at_once: plays::sights(&loaded.engine).collect(),
            lines: twins.lines.clone(),
        };
        self.saves.push(save);
    }

    fn add_every_save(&mut self, most_states: usize) -> Option<()> {
        let (mut pending, mut seen) = (VecDeque::from([self.start()]), HashSet::new());
        while let Some(twins) = pending.pop_front() {
            (seen.len() <= most_states).then_some(())?;
            for line in self.old.oracle.lines(&twins.old) {
                let Some(next) = self.play(&twins, &line) else {
                    continue;
                };
                let next = next?;
                let loaded = self.load(&next)?;
                if seen.insert([
                    self.old.oracle.key(&next.old),
                    self.new.oracle.key(&next.new),
                    self.new.oracle.key(&loaded),
                ]) {
                    self.add(&next, &loaded);
                    pending.push_back(next);
                }
            }
        }
        Some(())
    }

    /// Adds the save of a reported play, and gives its number.
    fn add_claim(&mut self, claim: &Stranding) -> Option<usize> {
        let play = |twins: Twins, line| self.play(&twins, line)?;
        let twins = claim.playthrough.iter().try_fold(self.start(), play)?;
        self.add(&twins, &self.load(&twins)?);
        Some(self.saves.len() - 1)
    }

    fn former(&self, quest: u32) -> Option<u32> {
        let (old, new) = (&self.old.oracle.t, &self.new.oracle.t);
        (0..old.quests.len()).find(|&it| {
            self.patch.renamed(old.word(old.quests.name.at(it)))
                == new.word(new.quests.name.at(quest))
        })
    }

    fn stakes(&self, quest: u32) -> Vec<Stake> {
        let (old, new, former) = (&self.old.oracle.t, &self.new.oracle.t, self.former(quest));
        let id = new.word(new.quests.name.at(quest));
        let wins = |t: &Table<'_>, quest| {
            Vec::from_iter(
                t.quests
                    .outcomes
                    .range(quest)
                    .filter(|&it| t.outcomes.failed.at(it) == 0)
                    .map(Sight::Reached),
            )
        };
        let repeats = |t: &Table<'_>, quest| t.quests.traits.has(quest, traits::REPEAT);
        let stake = |name: Option<&str>,
                     is_required,
                     before: Option<&[Sight]>,
                     after: &[Sight],
                     again,
                     is_content: bool| {
            let (could, can) = (
                before.map(|it| self.old.can_get(it, again)),
                self.new.can_get(after, again),
            );
            // A win stands even if the patch has taken its ending away.
            let is_gone = |it: &&Sight| matches!(**it, Sight::Reached(row) if new.quests.outcomes.range(quest).all(|own| new.word(new.outcomes.name.at(own)) != self.patch.renamed(old.word(old.outcomes.name.at(row)))));
            let gone = Vec::from_iter(
                before
                    .into_iter()
                    .flatten()
                    .filter(|_| name.is_none() && !again)
                    .filter(is_gone)
                    .copied(),
            );
            let is_lost = |save: &Save| {
                !can[save.loaded]
                    && !self.old.has(save.old, &gone)
                    && !after.iter().any(|it| save.at_once.contains(it))
                    && could
                        .as_ref()
                        .map_or(can[save.same_play], |it| it[save.old])
                    && (!is_content || save.open[quest as usize] && can[save.same_play])
            };
            Stake {
                quest: id.to_owned(),
                name: name.map(str::to_owned),
                is_required,
                is_lost: self.saves.iter().map(is_lost).collect(),
            }
        };
        let again = repeats(new, quest) && former.is_some_and(|it| repeats(old, it));
        let mut stakes = vec![stake(
            None,
            true,
            former.map(|it| wins(old, it)).as_deref(),
            &wins(new, quest),
            again,
            false,
        )];
        let Some(former) = former else { return stakes };
        for row in new.quests.outcomes.range(quest) {
            let name = new.word(new.outcomes.name.at(row));
            let was = old
                .quests
                .outcomes
                .range(former)
                .find(|&it| self.patch.renamed(old.word(old.outcomes.name.at(it))) == name);
            let waits = |text: &&String| {
                !text.starts_with(&format!("quest {id}"))
                    && text.contains(&format!("unlock: outcome.{id}.{name}\n"))
            };
            let is_required = if was.is_some() {
                self.patch.new.quests.iter().any(|it| waits(&it))
            } else {
                new.outcomes.failed.at(row) == 0
            };
            let before = was.map(|it| [Sight::Reached(it)]);
            stakes.push(stake(
                Some(name),
                is_required,
                before.as_ref().map(|it| &it[..]),
                &[Sight::Reached(row)],
                false,
                was.is_none(),
            ));
        }
        for row in new
            .quests
            .steps
            .range(quest)
            .filter(|&it| new.steps.outcome.link(it).is_none())
        {
            let name = new.word(new.steps.name.at(row));
            let was = old
                .quests
                .steps
                .range(former)
                .find(|&it| self.patch.renamed(old.word(old.steps.name.at(it))) == name);
            let before = was.map(|it| [Sight::Done(it)]);
            stakes.push(stake(
                Some(name),
                name == "extra",
                before.as_ref().map(|it| &it[..]),
                &[Sight::Done(row)],
                false,
                true,
            ));
        }
        stakes
    }

    /// `claims` has the number of each reported save.
    fn faults(
        &self,
        stakes: &[Stake],
        report: &Strandings,
        claims: &[Option<usize>],
    ) -> Vec<String> {
        let mut faults = Vec::new();
        for (claim, &save) in report
            .found
            .iter()
            .zip(claims)
            .filter(|it| it.0.harm != Harm::Repaid)
        {
            let what = claim.message.split(':').next().unwrap();
            let is_lost = |stake: &Stake| save.is_some_and(|it| stake.is_lost[it]);
            let is_meant = |stake: &&Stake| {
                stake.quest == claim.quest && stake.name.as_deref() == what.split('`').nth(1)
            };
            let is_also =
                |quest: &String| stakes.iter().any(|it| it.quest == *quest && is_lost(it));
            if !stakes.iter().find(is_meant).is_some_and(is_lost) || !claim.also.iter().all(is_also)
            {
                faults.push(format!(
                    "false claim: {}; {}",
                    claim.message,
                    shown(&claim.playthrough)
                ));
            }
        }
        for stake in stakes
            .iter()
            .filter(|it| it.is_required && !report.unsearched.contains(&it.quest))
        {
            let names_it = |it: &Stranding| {
                it.quest == stake.quest
                    || it.also.contains(&stake.quest)
                    || it.message.contains(&format!("of quest {:?}", stake.quest))
            };
            if let Some(save) = stake
                .is_lost
                .iter()
                .position(|&it| it)
                .filter(|_| !report.found.iter().any(names_it))
            {
                faults.push(format!(
                    "silent miss: {} {:?}; {}",
                    stake.quest,
                    stake.name,
                    shown(&self.saves[save].lines)
                ));
            }
        }
        faults
    }
}

fn shown(lines: &[Line]) -> String {
    Vec::from_iter(lines.iter().map(Line::to_string)).join("; ")
}

fn audit(seed: u64, most_states: usize, tally: &mut Tally) -> Option<Vec<String>> {
    let patch = Patch::roll(seed);
    let (old, new) = (compile(&patch.old)?, compile(&patch.new)?);
    let oracles = [
        Oracle::new(&patch.old, &old.table),
        Oracle::new(&patch.new, &new.table),
    ];
    let mut audit = Audit {
        patch: &patch,
        old: Plays::new(&oracles[0]),
        new: Plays::new(&oracles[1]),
        saves: Vec::new(),
    };
    audit.add_every_save(most_states)?;
    audit.new.explore(2 * most_states)?;
    let reports = [Effort::Least, Effort::SearchAll, Effort::SearchNothing]
        .map(|it| (it, new.stranded_saves_by(&old, it)));
    let claims = reports
        .each_ref()
        .map(|it| Vec::from_iter(it.1.found.iter().map(|it| audit.add_claim(it))));
    audit.old.explore(4 * most_states)?;
    audit.new.explore(4 * most_states)?;
    let stakes = Vec::from_iter((0..oracles[1].t.quests.len()).flat_map(|it| audit.stakes(it)));
    let is_harmful = stakes
        .iter()
        .any(|it| it.is_required && it.is_lost.contains(&true));
    tally.covered += 1;
    tally.harmful += usize::from(is_harmful);
    tally.claims += claims[0].len();
    tally.unsearched += usize::from(!reports[0].1.unsearched.is_empty());
    tally.cleared += usize::from(reports[2].1.unsearched.is_empty());
    let mut faults = Vec::new();
    for ((effort, report), claims) in reports.iter().zip(&claims) {
        faults.extend(
            audit
                .faults(&stakes, report, claims)
                .into_iter()
                .map(|it| format!("{it} ({effort:?})")),
        );
    }
    let Patch { old, new, .. } = &patch;
    let versions = || {
        format!(
            "{}{}-- becomes --\n{}{}",
            old.settings,
            old.source(),
            new.settings,
            new.source()
        )
    };
    if !faults.is_empty() {
        println!("seed {seed}: FAULT {faults:#?}\n{}", versions());
    } else if !reports[0].1.unsearched.is_empty() {
        println!(
            "seed {seed}: unsearched {:?}, harmful: {is_harmful}\n{}",
            reports[0].1.unsearched,
            versions()
        );
    }
    Some(faults)
}

#[test]
fn no_harm_is_missed_and_none_is_made_up() {
    let seeds = env::var("OQF_SEEDS").ok().and_then(|range| {
        let (first, end) = range.split_once("..")?;
        Some(first.parse().ok()?..end.parse().ok()?)
    });
    let most_states = env::var("OQF_STATES").map_or(150, |it| it.parse().unwrap());
    let mut tally = Tally::default();
    let faults = seeds
        .unwrap_or(0..250)
        .filter_map(|seed| audit(seed, most_states, &mut tally))
        .flatten()
        .count();
    println!("{tally:?}");
    assert_eq!(faults, 0);
    assert!(tally.unsearched * 15 < tally.covered, "{tally:?}");
    assert!(
        tally.harmful * 20 > tally.covered && tally.cleared * 10 > tally.covered,
        "{tally:?}"
    );
}
