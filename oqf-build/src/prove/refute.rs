//! The two cheap ways to rule a claim out.

use super::claim::{Answer, Claim, Sheet};
use super::logic::{Satisfied, satisfy};
use super::outlook::Outlook;
use super::theory::brink_condition;
use super::work::Work;
use super::world::World;

/// Rules out what the outlook leaves out, and says whether that was anything.
pub fn refute_by_outlook(outlook: &Outlook<'_, '_>, quest: u32, sheet: &mut Sheet) -> bool {
    let mut refuted = false;
    for claim in sheet.open() {
        refuted |= !outlook.allows(quest, claim) && sheet.decide(claim, Answer::Never);
    }
    refuted
}

/// Rules out what needs a condition that no values meet, and says whether that was anything.
pub fn refute_by_types(world: &World<'_>, quest: u32, sheet: &mut Sheet, work: &mut Work) -> bool {
    let mut refuted = false;
    for claim in sheet.open() {
        let conditions = match claim {
            Claim::Offered => vec![world.quest(quest).unlock.clone()],
            Claim::Unlocks(step) => vec![brink_condition(world.step(quest, step), false)],
            Claim::Completes(step) => {
                let step = world.step(quest, step);
                vec![
                    step.activate.as_deref().cloned(),
                    brink_condition(step, true),
                ]
            }
            _ => continue,
        };
        let mut is_false =
            |condition| matches!(satisfy(world.pack, condition, work), Satisfied::Never);
        refuted |=
            conditions.iter().flatten().any(&mut is_false) && sheet.decide(claim, Answer::Never);
    }
    refuted
}
