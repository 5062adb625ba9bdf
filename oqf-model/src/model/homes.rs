//! Which quest a conversation means by `step.S`, `count.S` or `$name`.
//!
//! It is the one that declares the name, among the quests that bind or `talk` to the conversation.
//! A conversation that no quest names looks among all of them.

use oqf::table::PROVIDER;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Conversation, Detail, Expr, Pack, Path, Quest, Step, Text};

/// A name that only a quest can declare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OwnName<'a> {
    Step(&'a str),
    Param(&'a str),
}

impl<'a> OwnName<'a> {
    pub fn of(path: Path<'a>) -> Option<Self> {
        match path {
            Path::Step { quest: None, step } | Path::Count(step) => Some(Self::Step(step)),
            Path::Param(name) => Some(Self::Param(name)),
            _ => None,
        }
    }
}

/// Quests are numbered in pack order, without repeated ids. Every list of them is sorted.
#[derive(Default)]
pub struct Homes<'a> {
    pub quests: Vec<&'a Quest>,
    users: FxHashMap<&'a str, Vec<u32>>,
    /// For each conversation and name that it reads, the first two quests that it could mean.
    meant: FxHashMap<(&'a str, OwnName<'a>), Vec<u32>>,
    read: FxHashSet<(&'a str, OwnName<'a>)>,
}

impl<'a> Homes<'a> {
    pub fn of(pack: &'a Pack) -> Self {
        let mut homes = Self::default();
        if pack.dialogues.is_empty() {
            return homes;
        }
        let mut seen = FxHashSet::default();
        let distinct = pack.quests().filter(|quest| seen.insert(quest.id.as_str()));
        homes.quests = distinct.collect();
        for (number, quest) in homes.quests.iter().enumerate() {
            for step in &quest.steps {
                let [talk, fail] = step.topics();
                for reference in [step.binding(), talk, fail].into_iter().flatten() {
                    let users = homes.users.entry(split_topic(reference).0).or_default();
                    push_once(users, number);
                }
            }
        }
        homes.resolve(pack.conversations().flat_map(own_names).collect());
        homes
    }

    fn resolve(&mut self, wanted: FxHashSet<(&'a str, OwnName<'a>)>) {
        if wanted.is_empty() {
            return;
        }
        let mut declarers: FxHashMap<_, _> = wanted.iter().map(|it| (it.1, Vec::new())).collect();
        for (number, quest) in self.quests.iter().enumerate() {
            let steps = quest.steps.iter().map(|step| OwnName::Step(&step.id));
            for name in steps.chain(quest.params.iter().map(|it| OwnName::Param(&it.name))) {
                if let Some(quests) = declarers.get_mut(&name) {
                    push_once(quests, number);
                }
            }
        }
        for (conversation, name) in wanted {
            let declarers = &declarers[&name];
            let mut lists = [declarers, self.users.get(conversation).unwrap_or(declarers)];
            lists.sort_by_key(|list| list.len());
            let in_both = |quest: &&u32| lists[1].binary_search(quest).is_ok();
            let meant: Vec<u32> = lists[0].iter().filter(in_both).take(2).copied().collect();
            for &quest in &meant {
                self.read.insert((&self.quests[quest as usize].id, name));
            }
            self.meant.insert((conversation, name), meant);
        }
    }

    /// The quests that bind or `talk` to the conversation.
    pub fn users(&self, conversation: &str) -> &[u32] {
        self.users.get(conversation).map_or(&[], Vec::as_slice)
    }

    /// The quest that the conversation means by `name`, or two if that is ambiguous.
    pub fn meant(&self, conversation: &'a str, name: OwnName<'a>) -> &[u32] {
        let quests = self.meant.get(&(conversation, name));
        quests.map_or(&[], Vec::as_slice)
    }

    /// Whether some choice reads this name of the quest.
    pub fn is_read(&self, quest: &'a str, name: OwnName<'a>) -> bool {
        self.read.contains(&(quest, name))
    }
}

fn push_once(quests: &mut Vec<u32>, number: usize) {
    if quests.last() != Some(&(number as u32)) {
        quests.push(number as u32);
    }
}

fn own_names(conversation: &Conversation) -> Vec<(&str, OwnName<'_>)> {
    let mut names = Vec::new();
    for condition in conversation.conditions() {
        condition.walk(&mut |node| {
            if let Expr::Var(path) = &node.value
                && let Some(name) = Path::parse(path).ok().and_then(OwnName::of)
            {
                names.push((conversation.id.as_str(), name));
            }
        });
    }
    names
}

/// The conversation and the node of `conversation#node`.
pub fn split_topic(topic: &str) -> (&str, Option<&str>) {
    match topic.split_once('#') {
        Some((conversation, node)) => (conversation, Some(node)),
        None => (topic, None),
    }
}

impl Step {
    /// The ref of its dialogue binding, if that is to one of the pack's own conversations.
    pub fn binding(&self) -> Option<&Text> {
        let binding = self.dialogue.as_ref()?;
        (binding.provider == PROVIDER).then_some(&binding.reference)
    }

    /// What its objective and its fail objective `talk` about, unless a parameter gives it or the
    /// step binds it to another provider.
    pub fn topics(&self) -> [Option<&Text>; 2] {
        let binding = self.dialogue.as_deref();
        let foreign = binding.filter(|it| it.provider != PROVIDER);
        [self.objective.as_ref(), self.fail_objective.as_deref()].map(|objective| {
            let Detail::Dialogue(topic) = &objective?.detail else {
                return None;
            };
            let is_foreign = foreign.is_some_and(|it| it.reference == *topic);
            (!is_foreign && !topic.starts_with('$')).then_some(topic)
        })
    }
}
