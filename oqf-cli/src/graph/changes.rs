//! Which flags and counters a step changes, as the paths that conditions read them by.

use std::collections::HashMap;

use oqf::RewardKind;
use oqf_build::model::{Counters, Pack, Reward, Step};

/// The ids of the quests that change each path.
pub type Changers<'a> = HashMap<String, Vec<&'a str>>;

pub fn by_path(pack: &Pack) -> Changers<'_> {
    let (mut changers, counters) = (Changers::new(), Counters::of(pack));
    for quest in pack.quests() {
        let granted = quest
            .rewards
            .iter()
            .chain(quest.steps.iter().flat_map(|step| &step.gives));
        let granted = granted.filter_map(|reward| path_of(reward, &counters));
        for path in granted.chain(quest.steps.iter().flat_map(paths_set)) {
            let quests = changers.entry(path).or_default();
            if quests.last() != Some(&quest.id.as_str()) {
                quests.push(&quest.id);
            }
        }
    }
    changers
}

pub fn path_of(reward: &Reward, counters: &Counters) -> Option<String> {
    if reward.kind == RewardKind::Flag {
        return Some(format!("flag.{}", *reward.reference));
    }
    let counter = reward.counter_name().filter(|name| counters.has(name))?;
    Some(format!("var.{counter}"))
}

pub fn paths_set(step: &Step) -> impl Iterator<Item = String> {
    step.sets.iter().map(|effect| match effect.flag() {
        Some(flag) => format!("flag.{}", **flag),
        None => format!("var.{}", *effect.target),
    })
}

/// What it waits for, since it has to hand that in.
pub fn paths_taken(step: &Step) -> impl Iterator<Item = String> {
    let counters = step.takes.iter().filter_map(|take| take.counter.as_ref());
    counters.map(|name| format!("var.{}", **name))
}
