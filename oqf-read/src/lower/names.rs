//! Looking names up.

use oqf::TimeField;
use rustc_hash::FxHashSet;

use crate::ir::{self, Variable};
use crate::model::{List, Path, Text};

/// The first item with each id.
pub(super) fn distinct<'a, T>(mut items: Vec<&'a T>, id: impl Fn(&'a T) -> &'a Text) -> Vec<&'a T> {
    if items.len() > 1 {
        let mut seen = FxHashSet::with_capacity_and_hasher(items.len(), Default::default());
        items.retain(|item| seen.insert(id(item).value.as_str()));
    }
    items
}

struct Within<'a> {
    steps: List<'a>,
    outcomes: List<'a>,
    params: List<'a>,
}

/// Every name that a condition can read.
pub struct Names<'a> {
    quests: List<'a>,
    within: Vec<Within<'a>>,
}

impl<'a> Names<'a> {
    pub fn of(pack: &ir::Pack<'a>) -> Self {
        let within = pack.quests.iter().map(|quest| Within {
            steps: List::new(quest.steps.iter().map(ir::Step::id).collect()),
            outcomes: List::new(quest.outcomes.iter().map(|outcome| outcome.name).collect()),
            params: List::new(
                quest
                    .params
                    .iter()
                    .map(|param| param.name.as_str())
                    .collect(),
            ),
        });
        Self {
            quests: List::new(pack.quests.iter().map(ir::Quest::id).collect()),
            within: within.collect(),
        }
    }

    pub fn quest(&self, id: &str) -> Option<u32> {
        self.quests.find(id)
    }

    /// `own` is the quest that a path with no quest in it refers to.
    pub fn resolve(&self, path: Path<'a>, own: Option<u32>) -> Option<Variable<'a>> {
        let step = |quest: u32, id| Some((quest, self.within[quest as usize].steps.find(id)?));
        let outcome = |quest, name| {
            let quest = self.quest(quest)?;
            Some((quest, self.within[quest as usize].outcomes.find(name)?))
        };
        Some(match path {
            Path::Step { quest, step: id } => {
                let (quest, step) = step(quest.map_or(own, |quest| self.quest(quest))?, id)?;
                Variable::Step(quest, step)
            }
            Path::Count(id) => step(own?, id).map(|(quest, step)| Variable::Count(quest, step))?,
            Path::Outcome { quest, name } => {
                outcome(quest, name?).map(|(quest, outcome)| Variable::Reached(quest, outcome))?
            }
            Path::Runs {
                quest,
                outcome: Some(name),
            } => outcome(quest, name)
                .map(|(quest, outcome)| Variable::OutcomeRuns(quest, outcome))?,
            Path::Runs {
                quest,
                outcome: None,
            } => Variable::Runs(self.quest(quest)?),
            Path::Quest(quest) => Variable::Status(self.quest(quest)?),
            Path::Streak(quest) => Variable::Streak(self.quest(quest)?),
            Path::Param(name) => {
                Variable::Param(own?, self.within[own? as usize].params.find(name)?)
            }
            Path::Time(field) => Variable::Time(TimeField::from_word(field)?),
            Path::Flag(name) => Variable::Flag(name),
            Path::Var(name) => Variable::Var(name),
        })
    }
}
