//! The findings that only play can show.

use oqf::playthrough::Line;
use oqf_build::Code;
use oqf_build::finding::Finding;
use oqf_build::prove::{Proofs, Verdict};

use super::Audit;
use crate::exhaustive::{Defect, Sight, Turn};

/// The play in a finding's notes, if they hold all of it.
fn shown_play(finding: &Finding) -> Option<Vec<Line>> {
    let lines = finding.notes.iter().flat_map(|note| note.lines().skip(1));
    let lines = Vec::from_iter(lines.filter_map(|line| line.strip_prefix("    ")));
    let is_whole = !lines.is_empty() && !lines.iter().any(|it| it.contains("earlier line"));
    is_whole.then(|| lines.into_iter().filter_map(|it| Line::parse(it).unwrap()).collect())
}

impl Audit<'_> {
    pub(super) fn findings(&mut self, proofs: &Proofs, is_small: bool) {
        let t = self.oracle.t.clone();
        let of = |code| proofs.findings.iter().filter(move |it| it.code == code);
        let quest_of = |it: &Finding| t.find_quest(it.quest.as_ref()?);
        let step_of = |it: &Finding| t.find_step(quest_of(it)?, it.step.as_ref()?);
        // Silence is an answer, unless the prover says that it has not finished with that quest.
        let verdict = |quest: Option<u32>, is_found: bool| {
            let is_open = |it| quest.zip(quest_of(it)).is_none_or(|(own, named)| own == named);
            (is_found || !of(Code::ProofIncomplete).any(is_open)).then_some(is_found)
        };

        let broken = proofs.claims.iter().filter(|it| it.is_broken == Some(true)).count();
        if of(Code::ClaimBroken).count() != broken {
            self.faults.push(format!("{broken} claims are broken, and the findings differ"));
        }
        if t.counters.len() > 0 {
            let overdraws = Vec::from_iter((0..t.counters.len()).map(Defect::Overdraw));
            let found = verdict(None, of(Code::Overdraw).next().is_some());
            self.compare("overdraw".to_owned(), found, self.has_any(&overdraws));
            of(Code::Overdraw).filter(|_| is_small).for_each(|it| self.shows(it, &overdraws));
        }
        for step in (0..t.steps.len()).filter(|&it| t.steps.complete.link(it).is_some()) {
            let defect = [Defect::Remembered(step)];
            let found = of(Code::RememberedObjective).find(|it| step_of(it) == Some(step));
            let what = format!("remembered-objective q{}#{}", t.steps.quest.at(step), t.word(t.steps.name.at(step)));
            self.compare(what, verdict(Some(t.steps.quest.at(step)), found.is_some()), self.has_any(&defect));
            found.filter(|_| is_small).inspect(|it| self.shows(it, &defect));
        }
        for quest in (0..t.quests.len()).filter(|&it| t.quests.outcomes.range(it).len() > 1) {
            let ties = [Defect::Tie(quest), Defect::ArguableTie(quest)];
            let found = of(Code::EndingTie).find(|it| quest_of(it) == Some(quest));
            let truth = self.has_any(&ties).filter(|&any| !any || self.has_any(&ties[..1]) == Some(true));
            self.compare(format!("ending-tie q{quest}"), verdict(Some(quest), found.is_some()), truth);
            found.filter(|_| is_small).inspect(|it| self.shows(it, &ties));
        }
        let farm = self.survey.has_farm().filter(|&it| it || self.covers(&self.survey));
        self.compare("reward-farm".to_owned(), verdict(None, of(Code::RewardFarm).next().is_some()), farm);
        for finding in of(Code::RewardFarm).chain(of(Code::ClaimBroken)).chain(of(Code::Softlock)).chain(of(Code::MissableQuest)).filter(|_| is_small) {
            shown_play(finding).inspect(|lines| _ = self.replay(finding.code.as_str(), Some(lines)));
        }
    }

    fn has_any(&self, defects: &[Defect]) -> Verdict {
        let is_seen = defects.iter().any(|&it| self.survey.sights.contains(&Sight::Defect(it)));
        (is_seen || self.covers(&self.survey)).then_some(is_seen)
    }

    /// The last line of the finding's play has one of the defects.
    fn shows(&mut self, finding: &Finding, defects: &[Defect]) {
        let (code, Some(mut lines)) = (finding.code.as_str(), shown_play(finding)) else {
            return;
        };
        let Some(mut after) = self.replay(code, Some(&lines)) else {
            return;
        };
        let last = lines.pop().unwrap();
        let mut before = self.replay(code, Some(&lines)).unwrap();
        let (inputs, line) = crate::exhaustive::inputs_of(&last);
        let is_shown = (0..inputs).any(|_| {
            after = before.clone();
            after.engine.notices.clear();
            self.oracle.play(&mut after, &line);
            let turn = Turn { t: &self.oracle.t, before: &before.engine, line: &line, after: &after.engine };
            let is_shown = turn.defects(self.sample).iter().any(|it| defects.contains(it));
            before = after.clone();
            is_shown
        });
        if !is_shown {
            self.faults.push(format!("the play of {code} does not show it: {:?}", finding.notes));
        }
    }
}
