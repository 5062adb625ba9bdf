//! Quest documents.

use oqf::{ObjectiveKind, ParamType, RewardKind};

use super::{Condition, Effect, Ext, Map, Spanned, Take, Text, WorldRecord};

/// One quest file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub dictionaries: Dictionaries,
    pub world: Vec<WorldRecord>,
    pub quests: Vec<Quest>,
    /// A parse error may have cost it a record of the world.
    pub lost_world: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dictionaries {
    pub actors: Vec<Entry>,
    pub locations: Vec<Entry>,
    pub items: Vec<Entry>,
    pub tags: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub id: Text,
    pub name: Option<String>,
    /// For a `mortal` actor, the flag that its death sets.
    pub mortal: Option<Text>,
    /// What an actor, item or location also counts as.
    pub kinds: Vec<Text>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quest {
    pub id: Text,
    pub version: i64,
    pub title: Text,
    pub summary: Option<Text>,
    pub tags: Vec<Text>,
    pub repeat: bool,
    pub hidden: bool,
    pub giver: Option<Text>,
    pub unlock: Option<Condition>,
    /// Durations stay text, since an invalid one parses. [`oqf::Period::parse`] reads them.
    pub cooldown: Option<Text>,
    pub expire: Option<Text>,
    pub params: Vec<Param>,
    pub steps: Vec<Step>,
    pub rewards: Vec<Reward>,
    pub ext: Ext,
    /// A parse error cost it something. What could be read is kept, so that its ids still exist.
    pub damaged: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: Text,
    pub kind: ParamType,
    pub constraint: Option<Text>,
    pub ext: Ext,
}

/// What most steps lack is boxed, since steps take most of a large pack's memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub id: Text,
    pub title: Text,
    pub journal: Option<Text>,
    pub start: bool,
    pub unlock: Option<Condition>,
    pub activate: Option<Box<Condition>>,
    pub objective: Option<Objective>,
    pub complete: Option<Box<Condition>>,
    /// The `while` cell.
    pub counts_while: Option<Box<Condition>>,
    pub fail_objective: Option<Box<Objective>>,
    pub fail: Option<Box<Condition>>,
    pub deadline: Option<Box<Text>>,
    pub optional: bool,
    pub repeat: bool,
    pub hidden: bool,
    pub outcome: Option<Box<Outcome>>,
    pub takes: Vec<Take>,
    pub rewards: Vec<Text>,
    pub gives: Vec<Reward>,
    pub sets: Vec<Effect>,
    pub dialogue: Option<Box<DialogueRef>>,
    pub location: Option<Box<Text>>,
    pub actors: Vec<Text>,
    pub ext: Ext,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Objective {
    pub kind: Spanned<ObjectiveKind>,
    /// The actor, item, location, object, event or custom kind. `$name` is a parameter.
    pub subject: Text,
    pub detail: Detail,
}

/// What follows an objective's subject.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    /// Nothing. A `custom` objective always has [`Detail::Args`].
    None,
    Count(Spanned<u32>),
    /// A count given as `$name`, with its `$`.
    CountParam(Text),
    /// `conversation`, `conversation#node` or `$name`.
    Dialogue(Text),
    Args(Vec<Text>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub name: Text,
    pub failed: bool,
    pub title: Option<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DialogueRef {
    pub provider: String,
    pub reference: Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reward {
    pub id: Text,
    pub kind: RewardKind,
    /// `$name` is a parameter.
    pub reference: Text,
    pub amount: Option<f64>,
    /// An amount given as `$name`, with its `$`.
    pub amount_param: Option<Box<Text>>,
    pub outcome: Option<Text>,
    pub payload: Map,
    pub ext: Ext,
}

impl Document {
    /// For an error that puts the whole file in doubt.
    pub fn mark_damaged(&mut self) {
        self.lost_world = true;
        for quest in &mut self.quests {
            quest.damaged = true;
        }
    }
}

impl Dictionaries {
    /// The lists whose entries can be of a kind.
    pub fn of_things(&self) -> [(ParamType, &Vec<Entry>); 3] {
        [
            (ParamType::Actor, &self.actors),
            (ParamType::Location, &self.locations),
            (ParamType::Item, &self.items),
        ]
    }
}

impl Entry {
    /// Adds what another entry with its id says.
    pub fn absorb(
        &mut self,
        Entry {
            id: _,
            name,
            mortal,
            kinds,
        }: Entry,
    ) {
        self.name = self.name.take().or(name);
        self.mortal = self.mortal.take().or(mortal);
        self.kinds.extend(kinds);
    }

    pub fn new(id: Text, name: Option<String>) -> Self {
        Self {
            id,
            name,
            ..Self::default()
        }
    }
}

impl Quest {
    /// Its catalogue, and then the rewards in its steps' own cells.
    pub fn all_rewards(&self) -> impl Iterator<Item = &Reward> + Clone {
        self.rewards
            .iter()
            .chain(self.steps.iter().flat_map(Step::own_rewards))
    }

    pub fn former_ids(&self) -> impl Iterator<Item = &str> {
        self.ext.words(Ext::WAS)
    }

    /// Its `unlock`, and the conditions of its steps.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let cells = self.steps.iter().flat_map(Step::conditions);
        self.unlock.iter().chain(cells.filter_map(|(_, cell)| cell))
    }

    /// What players read: its title and summary, and each step's title, journal and outcome title.
    pub fn texts(&self) -> impl Iterator<Item = &Text> + Clone {
        let of_steps = self.steps.iter().flat_map(|step| {
            let ending = step
                .outcome
                .as_ref()
                .and_then(|outcome| outcome.title.as_ref());
            [Some(&step.title), step.journal.as_ref(), ending]
        });
        [Some(&self.title), self.summary.as_ref()]
            .into_iter()
            .chain(of_steps)
            .flatten()
    }

    /// Calls `change` on the extension data of the quest and of each of its parts.
    pub fn for_each_ext(&mut self, change: fn(&mut Ext)) {
        change(&mut self.ext);
        for param in &mut self.params {
            change(&mut param.ext);
        }
        for reward in &mut self.rewards {
            change(&mut reward.ext);
        }
        for step in &mut self.steps {
            change(&mut step.ext);
        }
    }
}

impl Reward {
    /// One with no id yet, and an amount of one.
    pub fn new(kind: RewardKind, reference: Text) -> Self {
        Self {
            id: Text::default(),
            kind,
            reference,
            amount: None,
            amount_param: None,
            outcome: None,
            payload: Map::new(),
            ext: Ext::default(),
        }
    }

    /// The counter that it moves if there is one, unless a parameter gives its ref.
    pub fn counter_name(&self) -> Option<String> {
        let is_given = !self.reference.starts_with('$');
        is_given.then(|| format!("{}.{}", self.kind, *self.reference))
    }

    pub fn former_ids(&self) -> impl Iterator<Item = &str> {
        self.ext.words(Ext::WAS)
    }
}

impl Step {
    pub fn former_ids(&self) -> impl Iterator<Item = &str> {
        self.ext.words(Ext::WAS)
    }

    /// The former names of its outcome.
    pub fn former_outcomes(&self) -> impl Iterator<Item = &str> {
        self.ext.words(Ext::OUTCOME_WAS)
    }

    /// The step's conditions, under their cell names.
    pub fn conditions(&self) -> [(&'static str, Option<&Condition>); 5] {
        [
            ("unlock", self.unlock.as_ref()),
            ("activate", self.activate.as_deref()),
            ("complete", self.complete.as_deref()),
            ("fail", self.fail.as_deref()),
            ("while", self.counts_while.as_deref()),
        ]
    }

    pub fn conditions_mut(&mut self) -> [Option<&mut Condition>; 5] {
        [
            self.unlock.as_mut(),
            self.activate.as_deref_mut(),
            self.complete.as_deref_mut(),
            self.fail.as_deref_mut(),
            self.counts_while.as_deref_mut(),
        ]
    }
}

impl Param {
    /// The inclusive bounds of a `min..max` constraint; an absent one is infinite.
    pub fn bounds(&self) -> (f64, f64) {
        let range = self
            .constraint
            .as_ref()
            .and_then(|text| text.split_once(".."));
        let (min, max) = range.unwrap_or(("", ""));
        let bound = |text: &str| text.trim().parse().ok().filter(|n: &f64| n.is_finite());
        (
            bound(min).unwrap_or(f64::NEG_INFINITY),
            bound(max).unwrap_or(f64::INFINITY),
        )
    }
}
