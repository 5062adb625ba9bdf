//! `N of` and `gives` as the Open Quest Format says them, and back.
//!
//! Only what is exactly a longhand is shortened, so a file that is read and written stays as it was.

use rustc_hash::FxHashMap;

use super::{Condition, Expr, Ext, Quest, Reward, Scalar, Span, Step, gives};
use crate::limits::COMPARISONS;

impl Condition {
    /// Spells each `N of` with `and` and `or`. Fails with the place of one that has too many ways to hold.
    pub fn spell_out(&mut self) -> Result<(), Span> {
        self.children_mut()
            .iter_mut()
            .try_for_each(Self::spell_out)?;
        let (Expr::AtLeast(least, parts), span) = (&self.value, self.span) else {
            return Ok(());
        };
        let join =
            |mut parts: Vec<Condition>, operator: fn(Vec<Condition>) -> Expr| match parts.len() {
                1 => parts.remove(0),
                _ => Condition::new(operator(parts), span),
            };
        *self = match *least as usize {
            least if least == 0 || least > parts.len() => {
                Condition::new(Expr::Literal(Scalar::Bool(least == 0)), span)
            }
            least => {
                let sizes = Vec::from_iter(parts.iter().map(Self::comparisons));
                let (mut ways, mut size) = (Vec::new(), 0);
                for way in combinations(parts.len(), least) {
                    size += way.iter().map(|&at| sizes[at]).sum::<usize>();
                    if size > COMPARISONS {
                        return Err(span);
                    }
                    ways.push(join(
                        way.iter().map(|&at| parts[at].clone()).collect(),
                        Expr::And,
                    ));
                }
                join(ways, Expr::Or)
            }
        };
        Ok(())
    }

    fn comparisons(&self) -> usize {
        match &self.value {
            Expr::List(members) => members.len().max(1),
            Expr::Compare(_, sides) => sides[0].comparisons().max(sides[1].comparisons()),
            _ => self
                .children()
                .iter()
                .map(Self::comparisons)
                .sum::<usize>()
                .max(1),
        }
    }

    /// Undoes [`Condition::spell_out`], where that left more than a plain `and` or `or`.
    pub fn shorten(&mut self) {
        if let Expr::Or(ways) = &self.value
            && let Some(short) = at_least(ways)
        {
            self.value = short;
        }
        self.children_mut().iter_mut().for_each(Self::shorten);
    }
}

fn at_least(ways: &[Condition]) -> Option<Expr> {
    let (Expr::And(first), 3..) = (&ways.first()?.value, ways.len()) else {
        return None;
    };
    let (least, stem) = (first.len(), first.split_last()?.1);
    // The first ways differ only in their last part, which goes through all the others.
    let lasts = ways.iter().map_while(|way| {
        let (last, rest) = way.children().split_last()?;
        (rest == stem).then_some(last)
    });
    let parts = Vec::from_iter(stem.iter().chain(lasts));
    let mut expected = combinations(parts.len(), least);
    let is_expected = |way: &Condition| match (&way.value, expected.next()) {
        (Expr::And(own), Some(way)) => own.iter().eq(way.iter().map(|&at| parts[at])),
        _ => false,
    };
    let is_exact = least > 1 && ways.iter().all(is_expected) && expected.next().is_none();
    is_exact.then(|| Expr::AtLeast(least as u32, parts.into_iter().cloned().collect()))
}

/// Each way to choose that many of `0..from`, in dictionary order.
fn combinations(from: usize, chosen: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some(Vec::from_iter(0..chosen)), move |last: &Vec<usize>| {
        let rises = (0..chosen).rfind(|&at| last[at] < from - chosen + at)?;
        Some(
            last[..rises]
                .iter()
                .copied()
                .chain(last[rises] + 1..)
                .take(chosen)
                .collect(),
        )
    })
}

impl Quest {
    /// Its `unlock`, and those conditions of its steps that the format has a place for.
    pub fn plain_conditions_mut(&mut self) -> impl Iterator<Item = &mut Condition> {
        let cells = self.steps.iter_mut().flat_map(|step| {
            let [unlock, activate, complete, fail, _] = step.conditions_mut();
            [unlock, activate, complete, fail]
        });
        self.unlock.iter_mut().chain(cells.flatten())
    }

    /// Makes each `gives` a record at the end of the catalogue, and spells out each `N of`.
    pub fn spell_out(&mut self) -> Result<(), Span> {
        for step in &mut self.steps {
            step.rewards
                .extend(step.gives.iter().map(|reward| reward.id.clone()));
            self.rewards.append(&mut step.gives);
        }
        self.plain_conditions_mut()
            .try_for_each(Condition::spell_out)
    }

    /// Undoes [`Quest::spell_out`].
    pub fn shorten(&mut self) {
        self.plain_conditions_mut().for_each(Condition::shorten);
        if !self
            .rewards
            .last()
            .is_some_and(|last| last.id.contains('.'))
        {
            return;
        }
        let mut mentions: FxHashMap<String, u32> = FxHashMap::default();
        for id in self.steps.iter().flat_map(|step| &step.rewards) {
            *mentions.entry(id.value.clone()).or_default() += 1;
        }
        for step in self.steps.iter_mut().rev() {
            let pairs = step.rewards.iter().rev().zip(self.rewards.iter().rev());
            let own = pairs.take_while(|(id, reward)| {
                let is_named_after_it = id
                    .strip_prefix(step.id.as_str())
                    .is_some_and(|rest| rest.starts_with('.'));
                is_named_after_it && **id == reward.id && mentions[id.as_str()] == 1
            });
            let count = own.count();
            let first = self.rewards.len() - count;
            if are_gives(step, &self.rewards[first..]) {
                step.gives = self.rewards.split_off(first);
                step.rewards.truncate(step.rewards.len() - count);
            }
        }
    }
}

/// Whether a `gives` cell of the step would stand for just these records.
fn are_gives(step: &Step, records: &[Reward]) -> bool {
    let bare = |record: &Reward| Reward {
        outcome: None,
        payload: Vec::new(),
        ..record.clone()
    };
    let mut given = Vec::from_iter(records.iter().map(bare));
    gives::name(
        given.iter_mut(),
        &step.id,
        &Vec::from_iter(step.ext.words(Ext::WAS)),
        "",
    );
    given == records
}
