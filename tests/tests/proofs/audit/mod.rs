//! Holds one pack's proofs against all its play.

mod findings;

use oqf::QuestStatus;
use oqf::playthrough::Line;
use oqf_build::prove::{Loss, Proofs, QuestProof, Verdict};

use crate::arbitrary::Sample;
use crate::exhaustive::{Game, Oracle, Sight, Survey, holds};
use crate::unproved;

pub struct Audit<'a> {
    pub sample: &'a Sample,
    oracle: Oracle<'a>,
    pub survey: Survey,
    most_states: usize,
    /// By quest: all play of the pack in which its steps read no variable, if they read any.
    without_vars: Vec<Option<Survey>>,
    pub faults: Vec<String>,
    pub unknown: Vec<String>,
    pub verdicts: usize,
}

impl<'a> Audit<'a> {
    pub fn new(sample: &'a Sample, table: &'a [u8], most_states: usize) -> Self {
        let oracle = Oracle::new(sample, table);
        let without_vars = |quest| {
            let source =
                Some(sample.source_without_vars(quest)).filter(|it| *it != sample.source())?;
            let table = unproved(&source, &sample.settings).table;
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

    pub fn covers(&self, survey: &Survey) -> bool {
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
            .extend((!played).then(|| format!("{what} has no playthrough that keeps the game's promises: {:?}", Vec::from_iter(lines.into_iter().flatten().map(Line::to_string)))));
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

    fn claims(&mut self, proofs: &Proofs) {
        let t = self.oracle.t.clone();
        for row in 0..t.claims.len() {
            let (id, is_never) = (t.word(t.claims.name.at(row)), t.claims.never.has(row, 1));
            let Some(claim) = proofs.claims.iter().find(|it| it.id == id) else {
                self.faults.push(format!("claim {id} has no proof"));
                continue;
            };
            let (what, can_hold) = (format!("claim {id}"), claim.is_broken.map(|it| it == is_never));
            self.compare(format!("{what} can hold"), can_hold, self.truth(&self.survey, Sight::Claimed(row)));
            if can_hold == Some(true)
                && (is_never || claim.playthrough.is_some())
                && let Some(game) = self.replay(&what, claim.playthrough.as_ref())
                && !holds(&t, &game.engine, t.claims.when.at(row))
            {
                self.faults.push(format!("the playthrough of {what} does not make it hold"));
            }
        }
    }

    /// In a large pack, the play that a finding shows may leave out its start.
    pub fn pack(&mut self, proofs: &[QuestProof], whole: &Proofs, is_small: bool) {
        let loops = proofs.iter().map(|it| it.never_settles).max().flatten();
        let loops =
            loops.filter(|&loops| loops || proofs.iter().all(|it| it.never_settles.is_some()));
        let truth = (self.survey.loops || self.covers(&self.survey)).then_some(self.survey.loops);
        self.compare("never_settles".to_owned(), loops, truth);
        if loops != Some(true) && !self.survey.loops {
            (0..)
                .zip(proofs)
                .for_each(|(quest, proof)| self.quest(quest, proof));
            self.claims(whole);
            self.findings(whole, is_small);
        }
    }
}

