//! Whether a choice's condition holds it back until a step counts.
//!
//! A yes is certain. The reasoning is by the form of the conditions, so a no is not.

use oqf::{QuestStatus, StepState};

use crate::ir::{Atom, Formula, Literal, Step, Variable, count_ranges};

/// A step that waits, and its position: quest, then step.
#[derive(Clone, Copy)]
pub struct Waiter<'w, 'a> {
    pub step: &'w Step<'a>,
    pub at: (u32, u32),
}

/// Nested conditions can be compared in many ways. Past this many tries, the answer is no.
const TRIES: u32 = 10_000;

impl Waiter<'_, '_> {
    /// Whether `guard` can hold only once the step has become active. `work` grows by its cost.
    pub fn is_protected_by(self, guard: &Formula, work: &mut usize) -> bool {
        let (step, mut tries) = (self.step, Tries(TRIES));
        let unlock = step.unlock.as_ref().filter(|_| !step.start);
        let mut gates = [unlock, step.activate.as_deref()].into_iter().flatten();
        let protected = tries.ensures(guard, &|literal| self.shows_it_active(literal))
            || tries.ensures(guard, &|literal| self.shows_its_quest_open(literal))
                && gates.all(|gate| tries.implies(guard, gate));
        *work += (TRIES - tries.0) as usize;
        protected
    }

    fn shows_it_active(self, literal: &Literal) -> bool {
        let early = 1 << StepState::Locked as u8 | 1 << StepState::Available as u8;
        match literal.atom {
            Atom::Mark(Variable::Step(quest, step), mask) => {
                (quest, step) == self.at && mask & early == 0
            }
            _ => counted(literal) == Some(self.at),
        }
    }

    fn shows_its_quest_open(self, literal: &Literal) -> bool {
        let (quest, mask, early) = match literal.atom {
            Atom::Mark(Variable::Step(quest, _), mask) => {
                (quest, mask, 1 << StepState::Locked as u8)
            }
            Atom::Mark(Variable::Status(quest), mask) => {
                let early = 1 << QuestStatus::Unseen as u8 | 1 << QuestStatus::Offered as u8;
                (quest, mask, early)
            }
            _ => return counted(literal).is_some_and(|(quest, _)| quest == self.at.0),
        };
        quest == self.at.0 && mask & early == 0
    }
}

/// The step that must have counted something for the comparison to hold.
fn counted(literal: &Literal) -> Option<(u32, u32)> {
    let &[Variable::Count(quest, step)] = literal.atom.variables() else {
        return None;
    };
    let at_zero = count_ranges(&literal.atom).iter().any(|it| it.start == 0);
    (at_zero == literal.negated).then_some((quest, step))
}

struct Tries(u32);

impl Tries {
    fn spend(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 > 0
    }

    /// Whether every way for `given` to hold has a comparison that `shows` accepts.
    fn ensures(&mut self, given: &Formula, shows: &dyn Fn(&Literal) -> bool) -> bool {
        self.spend()
            && match given {
                Formula::Literal(literal) => shows(literal),
                Formula::All(parts) => parts.iter().any(|part| self.ensures(part, shows)),
                Formula::Any(parts) => parts.iter().all(|part| self.ensures(part, shows)),
                Formula::AtLeast(least, parts) => {
                    let silent = parts.iter().filter(|part| !self.ensures(part, shows));
                    silent.count() < *least as usize
                }
            }
    }

    fn implies(&mut self, given: &Formula, wanted: &Formula) -> bool {
        self.spend()
            && match (given, wanted) {
                (_, Formula::Literal(wanted)) => self.ensures(given, &|it| entails(it, wanted)),
                (_, Formula::All(parts)) => parts.iter().all(|part| self.implies(given, part)),
                (Formula::Any(cases), _) => cases.iter().all(|case| self.implies(case, wanted)),
                (_, Formula::Any(parts)) if parts.iter().any(|it| self.implies(given, it)) => true,
                (Formula::All(facts), _) => facts.iter().any(|fact| self.implies(fact, wanted)),
                (Formula::AtLeast(..), _) if given.is_like(wanted) => true,
                (_, Formula::AtLeast(least, parts)) => {
                    parts
                        .iter()
                        .filter(|part| self.implies(given, part))
                        .count()
                        >= *least as usize
                }
                (Formula::AtLeast(least, cases), _) => {
                    cases
                        .iter()
                        .filter(|case| !self.implies(case, wanted))
                        .count()
                        < *least as usize
                }
                (Formula::Literal(_), _) => false,
            }
    }
}

fn entails(given: &Literal, wanted: &Literal) -> bool {
    match (&given.atom, &wanted.atom) {
        (Atom::Mark(one, narrow), Atom::Mark(other, wide)) => one == other && narrow & !wide == 0,
        (one, other) => one == other && given.negated == wanted.negated,
    }
}
