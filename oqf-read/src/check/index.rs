//! What a pack declares, ready for look-ups. Of repeated names, the first is found.

use std::cell::OnceCell;

use oqf::ParamType;
use oqf::playthrough::Line;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Config;
use crate::model::{
    Counters, Declaration, Entry, Homes, InputKind, List, Outcome, Pack, Param, Quest, Span, Step,
    Text,
};

pub struct Index<'a> {
    pub quests: Vec<Declared<'a>>,
    ids: List<'a>,
    pub dictionaries: Vec<Dictionaries<'a>>,
    /// The flags that the pack sets, or says that the game does.
    pub flags: Known<'a>,
    pub game: super::game::Vocabulary<'a>,
    pub homes: Homes<'a>,
    pub counters: Counters<'a>,
    /// The first mention of each kind.
    pub kinds: FxHashMap<(ParamType, &'a str), Span>,
    /// The first quest with each step id.
    holders: OnceCell<FxHashMap<&'a str, &'a str>>,
    unread: &'a [&'a str],
    unread_words: OnceCell<FxHashSet<&'a str>>,
}

/// One quest's own names.
pub struct Declared<'a> {
    pub quest: &'a Quest,
    /// Its file's position in [`Index::dictionaries`].
    pub document: usize,
    pub steps: List<'a>,
    pub rewards: List<'a>,
    pub params: List<'a>,
    /// The steps that have an outcome, and the names of those.
    pub endings: Vec<(&'a Step, &'a Outcome)>,
    pub outcomes: List<'a>,
}

pub struct Dictionaries<'a> {
    pub actors: Known<'a>,
    pub locations: Known<'a>,
    pub tags: Known<'a>,
}

/// A set of names.
#[derive(Default)]
pub struct Known<'a>(FxHashSet<&'a str>);

impl<'a> Known<'a> {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied()
    }
}

impl<'a> FromIterator<&'a str> for Known<'a> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        Self(FxHashSet::from_iter(names))
    }
}

impl<'a> Index<'a> {
    pub fn new(pack: &'a Pack, config: &'a Config, unread: &'a [&'a str]) -> Self {
        let known = |entries: &'a [Entry]| entries.iter().map(|entry| entry.id.as_str()).collect();
        let (mut quests, mut dictionaries) = (Vec::new(), Vec::new());
        for (position, document) in pack.documents.iter().enumerate() {
            quests.extend(
                document
                    .quests
                    .iter()
                    .map(|quest| Declared::new(quest, position)),
            );
            dictionaries.push(Dictionaries {
                actors: known(&document.dictionaries.actors),
                locations: known(&document.dictionaries.locations),
                tags: known(&document.dictionaries.tags),
            });
        }
        let stated = pack
            .game_records()
            .filter(|record| record.input == InputKind::Flag);
        let once = config
            .game
            .once_lines
            .iter()
            .filter_map(|line| match &line.value {
                Line::Flag(flag, _) => Some(flag.as_str()),
                _ => None,
            });
        let mut kinds = FxHashMap::default();
        for (sort, entry) in pack.things() {
            for kind in &entry.kinds {
                kinds.entry((sort, kind.as_str())).or_insert(kind.span);
            }
        }
        let counters = Counters::of(pack);
        Self {
            ids: list(&quests, |declared| &declared.quest.id),
            quests,
            dictionaries,
            flags: pack
                .flags_set()
                .chain(stated.map(|record| record.subject.as_str()))
                .chain(once)
                .collect(),
            game: super::game::Vocabulary::new(pack, &config.game, &counters, &kinds),
            counters,
            kinds,
            homes: Homes::of(pack),
            holders: OnceCell::new(),
            unread,
            unread_words: OnceCell::new(),
        }
    }

    /// Whether it is a counter that the game does not move.
    pub fn is_own_counter(&self, name: &str) -> bool {
        matches!(self.counters.by_name.get(name), Some(Declaration::Record(it)) if !it.game_adds && !it.game_takes)
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        Some(self.ids.find(id)? as usize)
    }

    pub fn quest(&self, id: &str) -> Option<&Declared<'a>> {
        Some(&self.quests[self.position(id)?])
    }

    /// The quest and step that `name` may mean, as `STEP` or as `QUEST.STEP`.
    pub fn step_elsewhere<'n>(&self, name: &'n str) -> Option<(&'a str, &'n str)> {
        let dotted = name.split_once('.').and_then(|(quest, step)| {
            let quest = self
                .quest(quest)
                .filter(|quest| quest.steps.find(step).is_some())?;
            Some((quest.quest.id.as_str(), step))
        });
        let holders = || {
            let quests = self.quests.iter().rev().map(|declared| declared.quest);
            let pairs = quests.flat_map(|quest| {
                quest
                    .steps
                    .iter()
                    .map(|step| (step.id.as_str(), quest.id.as_str()))
            });
            pairs.collect()
        };
        dotted.or_else(|| Some((*self.holders.get_or_init(holders).get(name)?, name)))
    }

    /// Whether a parse error may have cost the declaration of `id`.
    pub fn may_be_lost(&self, id: &str) -> bool {
        let is_gap = |letter: char| !letter.is_alphanumeric() && !"_.#-".contains(letter);
        let words = || {
            self.unread
                .iter()
                .flat_map(|text| text.split(is_gap))
                .collect()
        };
        self.unread_words.get_or_init(words).contains(id)
    }
}

impl<'a> Declared<'a> {
    fn new(quest: &'a Quest, document: usize) -> Self {
        let mut endings = Vec::new();
        for step in &quest.steps {
            if let Some(outcome) = &step.outcome {
                endings.push((step, &**outcome));
            }
        }
        Self {
            quest,
            document,
            steps: list(&quest.steps, |step| &step.id),
            rewards: list(&quest.rewards, |reward| &reward.id),
            params: list(&quest.params, |param| &param.name),
            outcomes: list(&endings, |(_, outcome)| &outcome.name),
            endings,
        }
    }

    pub fn param(&self, name: &str) -> Option<&'a Param> {
        Some(&self.quest.params[self.params.find(name)? as usize])
    }

    pub fn has_number_param(&self, name: &str) -> bool {
        let param = self.param(name);
        param.is_some_and(|param| param.kind == oqf::ParamType::Number)
    }

    /// `expired` is an outcome of each quest that can expire.
    pub fn has_outcome(&self, name: &str) -> bool {
        self.outcomes.find(name).is_some()
            || name == oqf::table::EXPIRED && self.quest.expire.is_some()
    }

    pub fn outcome_names(&self) -> impl Iterator<Item = &'a str> {
        self.endings
            .iter()
            .map(|(_, outcome)| outcome.name.as_str())
    }
}

fn list<'s, 'a, T>(items: &'s [T], name: impl Fn(&'s T) -> &'a Text) -> List<'a> {
    List::new(items.iter().map(|item| name(item).as_str()).collect())
}
