//! The prover against exhaustive search, on seeded random packs.
//!
//! For a long run: `OQF_SEEDS=1000000..1100000 OQF_STATES=20000 cargo test --release`.

use std::env;

use oqf::QuestStatus;
use oqf::playthrough::Line;
use oqf_build::Code;
use oqf_build::pipeline::{Options, compile_files};
use oqf_build::prove::{Loss, Method, QuestProof, Tuning, Verdict};

use crate::arbitrary::{Dice, Sample};
use crate::exhaustive::{Game, Oracle, Sight, Survey};
use crate::{compile, proofs, tuned_proofs};

/// So small that most searches stop short, and the other methods have to answer.
const SMALL_BUDGETS: [u64; 2] = [1500, 12_000];

#[derive(Debug, Default)]
struct Tally {
    packs: usize,
    /// Those that the oracle covered to the last state.
    covered: usize,
    verdicts: usize,
    unknown: usize,
    softlocks: usize,
    missable: usize,
    unreachable: usize,
    loops: usize,
}

struct Audit<'a> {
    sample: &'a Sample,
    oracle: Oracle<'a>,
    survey: Survey,
    most_states: usize,
    /// By quest: all play of the pack in which its steps read no variable, if they read any.
    without_vars: Vec<Option<Survey>>,
    faults: Vec<String>,
    unknown: Vec<String>,
    verdicts: usize,
}

impl<'a> Audit<'a> {
    fn new(sample: &'a Sample, table: &'a [u8], most_states: usize) -> Self {
        let oracle = Oracle::new(sample, table);
        let without_vars = |quest| {
            let source =
                Some(sample.source_without_vars(quest)).filter(|it| *it != sample.source())?;
            let options = Options {
                skip_proofs: true,
                ..Options::default()
            };
            let table = compile_files(&[("pack.oqf", source)], &options).table;
            let oracle = Oracle::new(sample, &table);
            Some(oracle.survey(oracle.new_game(), most_states))
        };
        Self {
            survey: oracle.survey(oracle.new_game(), most_states),
            without_vars: (0..sample.quests.len()).map(without_vars).collect(),
            sample,
            oracle,
            most_states,
            faults: Vec::new(),
            unknown: Vec::new(),
            verdicts: 0,
        }
    }

    fn covers(&self, survey: &Survey) -> bool {
        survey.complete && !self.sample.partial && !survey.loops
    }

    /// What was seen is true, and what was not is false if all play was covered.
    fn truth(&self, survey: &Survey, sight: Sight) -> Verdict {
        let seen = survey.sights.contains(&sight);
        (seen || self.covers(survey)).then_some(seen)
    }

    fn compare(&mut self, what: String, verdict: Verdict, truth: Verdict) {
        self.verdicts += 1;
        match (verdict, truth) {
            (None, _) => self.unknown.push(what),
            (Some(verdict), Some(truth)) if verdict != truth => {
                self.faults
                    .push(format!("{what} is {truth}, and was proved {verdict}"));
            }
            _ => {}
        }
    }

    fn replay(&mut self, what: &str, lines: Option<&Vec<Line>>) -> Option<Game> {
        let mut game = self.oracle.new_game();
        let plays = |line| {
            self.oracle
                .play(&mut game, line)
                .is_some_and(|it| it.is_ok())
        };
        let played = lines.is_some_and(|lines| lines.iter().all(plays));
        self.faults
            .extend((!played).then(|| format!("{what} has no playthrough that plays")));
        played.then_some(game)
    }

    fn quest(&mut self, quest: u32, proof: &QuestProof) {
        let (t, id) = (self.oracle.t.clone(), &proof.id);
        self.compare(
            format!("{id} offered"),
            proof.offered,
            self.truth(&self.survey, Sight::Offered(quest)),
        );

        for (row, step) in t.quests.steps.range(quest).zip(&proof.steps) {
            let finished = t
                .steps
                .outcome
                .link(row)
                .map_or(Sight::Done(row), Sight::Reached);
            self.compare(
                format!("{id}#{} unlocks", step.id),
                step.unlocks,
                self.truth(&self.survey, Sight::Unlocked(row)),
            );
            self.compare(
                format!("{id}#{} completes", step.id),
                step.completes,
                self.truth(&self.survey, finished),
            );
        }
        for (row, outcome) in t.quests.outcomes.range(quest).zip(&proof.outcomes) {
            let (what, reached) = (
                format!("{id}.{}", outcome.name),
                self.truth(&self.survey, Sight::Reached(row)),
            );
            self.compare(format!("{what} reachable"), outcome.reachable, reached);
            let needs_var = match (&self.without_vars[quest as usize], reached) {
                (None, _) | (_, Some(false)) => Some(false),
                (Some(bare), _) => reached
                    .and(self.truth(bare, Sight::Reached(row)))
                    .map(|it| !it),
            };
            self.compare(format!("{what} needs_var"), outcome.needs_var, needs_var);
            if outcome.reachable == Some(true)
                && let Some(game) = self.replay(&what, outcome.playthrough.as_ref())
                && !game.engine.state.reached(&t, row)
            {
                self.faults
                    .push(format!("the playthrough of {what} does not reach it"));
            }
        }
        let covered = self.covers(&self.survey);
        let sticks = covered.then(|| self.survey.ends(quest) && self.survey.sticks(&t, quest));
        self.loss(
            format!("{id} softlock"),
            &proof.softlock,
            sticks,
            |game, after| {
                game.engine.state.status(&t, quest) != QuestStatus::Open || after.ends(quest)
            },
        );
        if let Some(missable) = &proof.missable {
            let outcomes = t.quests.outcomes.range(quest).zip(&proof.outcomes);
            let wins: Vec<u32> = outcomes
                .filter(|(_, it)| !it.failed)
                .map(|(row, _)| row)
                .collect();
            let misses = covered.then(|| self.survey.can_have(&t, &wins).contains(&false));
            self.loss(format!("{id} missable"), missable, misses, |_, after| {
                after.can_have(&t, &wins)[0]
            });
        }
    }

    fn loss(
        &mut self,
        what: String,
        loss: &Loss,
        truth: Verdict,
        recovers: impl Fn(&Game, &Survey) -> bool,
    ) {
        if loss.verdict == Some(true)
            && let Some(game) = self.replay(&what, loss.playthrough.as_ref())
            && recovers(
                &game,
                &self.oracle.survey(game.clone(), self.most_states / 4),
            )
        {
            self.faults
                .push(format!("play can recover from the playthrough of {what}"));
        }
        // A playthrough may need a finer time than the oracle's ticks.
        let truth = truth.filter(|&lost| lost || !self.sample.timed || loss.verdict != Some(true));
        self.compare(what, loss.verdict, truth);
    }

    fn pack(&mut self, proofs: &[QuestProof]) {
        let loops = proofs.iter().map(|it| it.never_settles).max().flatten();
        let loops =
            loops.filter(|&loops| loops || proofs.iter().all(|it| it.never_settles.is_some()));
        let truth = (self.survey.loops || self.covers(&self.survey)).then_some(self.survey.loops);
        self.compare("never_settles".to_owned(), loops, truth);
        if loops != Some(true) && !self.survey.loops {
            (0..)
                .zip(proofs)
                .for_each(|(quest, proof)| self.quest(quest, proof));
        }
    }
}

/// Each method off in turn, and then thresholds so low that a small pack takes the paths of a large one.
fn tunings() -> impl Iterator<Item = Tuning> {
    let without = |method| Tuning { off: vec![method], ..Tuning::default() };
    let as_if_large = Tuning { quick_search: 40, horizon: 1, backjump: 1, longest_trimmed: 2, small_pack: 0, ..Tuning::default() };
    let cramped = Tuning { memory: 6000, widest_slice: 2, ..as_if_large.clone() };
    Method::ALL.map(without).into_iter().chain([as_if_large, cramped])
}

/// Shows the pack if the prover panics.
struct Context(String);

impl Drop for Context {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

fn audit(seed: u64, most_states: usize, tally: &mut Tally) -> Vec<String> {
    let sample = Dice::roll(seed);
    let (source, settings) = (sample.source(), &sample.settings);
    let _context = Context(format!("seed {seed}: FAULT\n{settings}{source}"));
    let compilation = compile(&source, settings);
    if compilation
        .findings
        .iter()
        .any(|it| it.code.is_fatal() || it.code == Code::UnknownGameName)
    {
        return Vec::new();
    }
    let mut audit = Audit::new(&sample, &compilation.table, most_states);
    let proved = proofs(&compilation, true);
    audit.pack(&proved);
    let unknown = std::mem::take(&mut audit.unknown);
    tally.packs += 1;
    tally.covered += usize::from(audit.covers(&audit.survey));
    tally.verdicts += audit.verdicts;
    tally.unknown += unknown.len();
    tally.loops += usize::from(audit.survey.loops);
    for proof in &proved {
        tally.softlocks += usize::from(proof.softlock.verdict == Some(true));
        tally.missable += proof
            .missable
            .iter()
            .filter(|it| it.verdict == Some(true))
            .count();
        tally.unreachable += proof
            .steps
            .iter()
            .filter(|it| it.unlocks == Some(false))
            .count();
    }
    if !unknown.is_empty() {
        println!(
            "seed {seed}: unknown {unknown:?}{}\n{settings}{source}",
            if sample.partial { " (partial)" } else { "" }
        );
    }
    for budget in SMALL_BUDGETS {
        let before = audit.faults.len();
        audit.pack(&proofs(
            &compile(&source, &format!("budget = {budget}\n{settings}")),
            true,
        ));
        audit.faults[before..]
            .iter_mut()
            .for_each(|it| *it += &format!(" (budget {budget})"));
    }
    for tuning in tunings() {
        let before = audit.faults.len();
        audit.pack(&tuned_proofs(&compilation, true, tuning.clone()));
        audit.faults[before..].iter_mut().for_each(|it| *it += &format!(" ({tuning:?})"));
    }
    let faults = Some(audit.faults).filter(|it| !it.is_empty());
    Vec::from_iter(
        faults.map(|faults| format!("seed {seed}: FAULT {faults:#?}\n{settings}{source}")),
    )
}

#[test]
fn no_verdict_differs_from_exhaustive_search() {
    let seeds = env::var("OQF_SEEDS").ok().and_then(|range| {
        let (first, end) = range.split_once("..")?;
        Some(first.parse().ok()?..end.parse().ok()?)
    });
    let most_states = env::var("OQF_STATES").map_or(400, |it| it.parse().unwrap());
    let (mut tally, mut faults) = (Tally::default(), 0);
    for fault in seeds
        .unwrap_or(0..200)
        .flat_map(|seed| audit(seed, most_states, &mut tally))
    {
        println!("{fault}");
        faults += 1;
    }
    println!("{tally:?}");
    assert_eq!(faults, 0);
    assert!(tally.unknown * 100 < tally.verdicts, "{tally:?}");
    assert!(tally.covered * 3 > tally.packs, "{tally:?}");
    assert!(
        [tally.softlocks, tally.missable, tally.unreachable]
            .iter()
            .all(|&it| it > 0),
        "{tally:?}"
    );
}
