//! Verdicts for people.

use std::io::{self, Write};

use oqf::playthrough::Line;
use oqf_build::prove::{Loss, OutcomeProof, QuestProof, StepProof};
use oqf_build::report::printable;

use super::Reliance;

/// How many of the things that the game must do are listed on one line.
const MOST_LISTED: usize = 12;

pub fn write(out: &mut dyn Write, proof: &QuestProof, is_first: bool) -> io::Result<()> {
    let mut page = Page(Vec::from_iter((!is_first).then(String::new)));
    page.quest(proof);
    page.0
        .iter()
        .try_for_each(|line| writeln!(out, "{}", printable(line)))
}

struct Page(Vec<String>);

impl Page {
    fn say(&mut self, depth: usize, text: impl std::fmt::Display) {
        self.0
            .push(format!("{:indent$}{text}", "", indent = 2 * depth));
    }

    fn quest(&mut self, proof: &QuestProof) {
        self.say(0, format_args!("quest {}", proof.id));
        match (proof.never_settles, proof.offered) {
            (Some(true), _) => return self.say(1, "never settles; `oqf validate` shows how"),
            (_, Some(false)) => return self.say(1, "is never offered; `oqf validate` tells why"),
            (_, None) => return self.say(1, "is not proved; `oqf validate` tells why"),
            (_, Some(true)) => {}
        }
        proof
            .outcomes
            .iter()
            .for_each(|outcome| self.outcome(outcome));
        proof.steps.iter().for_each(|step| self.step(step));
        let can_be = |failed: bool| {
            proof
                .outcomes
                .iter()
                .any(|it| it.failed == failed && it.reachable != Some(false))
        };
        match (can_be(false), can_be(true), proof.softlock.verdict) {
            (false, false, _) => self.say(1, "can never be finished; `oqf validate` tells why"),
            (false, true, Some(false)) => self.say(1, "cannot be won: it always ends in a failure"),
            _ => self.loss(&proof.softlock, "get stuck"),
        }
        if let Some(missable) = &proof.missable {
            self.loss(missable, "be missed");
        }
    }

    fn outcome(&mut self, outcome: &OutcomeProof) {
        let verdict = match (outcome.reachable, outcome.needs_var) {
            (Some(true), Some(true)) => "is reached, with the help of a game variable, by",
            (Some(true), _) => "is reached by",
            (Some(false), _) => "cannot be reached",
            (None, _) => "may or may not be reachable",
        };
        self.say(
            1,
            format_args!(
                "{} {} {verdict}",
                if outcome.failed { "failure" } else { "ending" },
                outcome.name
            ),
        );
        if let Some(lines) = &outcome.playthrough {
            self.play(lines);
            let Reliance {
                events,
                flags,
                vars,
            } = Reliance::of(lines);
            for (what, names) in [
                ("send", events),
                ("set the flags", flags),
                ("supply the variables", vars),
            ] {
                let more = names
                    .len()
                    .checked_sub(MOST_LISTED + 1)
                    .map_or(String::new(), |more| format!(", and {} more", more + 1));
                if !names.is_empty() {
                    self.say(
                        2,
                        format_args!(
                            "# counts on the game to {what}: {}{more}",
                            names[..names.len().min(MOST_LISTED)].join(", ")
                        ),
                    );
                }
            }
        }
    }

    fn step(&mut self, step: &StepProof) {
        let verdict = match (step.unlocks, step.completes) {
            (_, Some(true)) => return,
            (Some(false), _) => "never unlocks",
            (None, _) => "may or may not unlock",
            (_, Some(false)) => "is never finished",
            (_, None) => "may or may not be finished",
        };
        self.say(1, format_args!("step {} {verdict}", step.id));
    }

    fn loss(&mut self, loss: &Loss, fate: &str) {
        match loss.verdict {
            Some(false) => self.say(1, format_args!("cannot {fate}")),
            None => self.say(1, format_args!("may or may not {fate}")),
            Some(true) => {
                self.say(
                    1,
                    format_args!("can {fate}: {}", loss.reason.as_deref().unwrap_or_default()),
                );
                self.play(loss.playthrough.as_deref().unwrap_or_default());
            }
        }
    }

    fn play(&mut self, lines: &[Line]) {
        lines.iter().for_each(|line| self.say(2, line));
    }
}
