//! All the documents of a pack, and what can be asked of them together.

use oqf::placeholders;

use super::*;

/// Every document of a pack, in pack order.
#[derive(Debug, Default)]
pub struct Pack {
    pub documents: Vec<Document>,
    pub dialogues: Vec<Dialogue>,
    /// The source locale first.
    pub locales: Vec<Locale>,
}

/// The string tables of one locale.
#[derive(Debug)]
pub struct Locale {
    pub name: String,
    /// Each key with its text, sorted by key.
    pub phrases: Vec<(Text, String)>,
}

impl Pack {
    /// The words of a text in the pack's first locale, if it is a key of that; else the text.
    pub fn words<'a>(&'a self, text: &'a str) -> &'a str {
        let words = text.strip_prefix('@').and_then(|key| {
            let phrases = &self.locales.first()?.phrases;
            let at = phrases.binary_search_by_key(&key, |(key, _)| key).ok()?;
            Some(phrases[at].1.as_str())
        });
        words.unwrap_or(text)
    }

    /// The flags that the pack itself sets.
    pub fn flags_set(&self) -> impl Iterator<Item = &str> {
        self.flag_setters().map(|flag| flag.as_str())
    }

    /// Each place where the pack sets a flag.
    pub fn flag_setters(&self) -> impl Iterator<Item = &Text> {
        let rewards = self.quests().flat_map(Quest::all_rewards);
        let flags = rewards.filter(|reward| reward.kind == oqf::RewardKind::Flag);
        let effects = self.conversations().flat_map(Conversation::effects);
        let spoken = effects
            .flat_map(|effects| &effects.set)
            .map(|set| &set.flag);
        let deaths = self.actors().filter_map(|actor| actor.mortal.as_ref());
        let set = self.effects().filter_map(Effect::flag);
        flags
            .map(|reward| &reward.reference)
            .chain(spoken)
            .chain(set)
            .chain(deaths)
    }

    /// Every item of every `sets` cell.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        let of_steps = self.steps().flat_map(|step| &step.sets);
        of_steps.chain(self.game_records().flat_map(|record| &record.sets))
    }

    /// Each place where a condition reads a name in this namespace, such as `flag.`.
    pub fn reads(&self, namespace: &str) -> Vec<(&str, Span)> {
        let mut names = Vec::new();
        for condition in self.conditions() {
            condition.walk(&mut |node| {
                if let Expr::Var(path) = &node.value {
                    names.extend(path.strip_prefix(namespace).map(|name| (name, node.span)));
                }
            });
        }
        names
    }

    /// Each place where a text shows a variable, as `{var.NAME}`.
    pub fn vars_shown(&self) -> impl Iterator<Item = (&str, Span)> {
        let spoken = self.conversations().flat_map(Conversation::texts);
        self.quests()
            .flat_map(Quest::texts)
            .chain(spoken)
            .flat_map(|text| {
                let names = placeholders(self.words(text));
                names.filter_map(|name| Some((name.strip_prefix("var.")?, text.span)))
            })
    }

    /// Every condition, wherever it stands.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let spoken = self.conversations().flat_map(Conversation::conditions);
        let of_world = self.world().filter_map(WorldRecord::condition);
        self.quests()
            .flat_map(Quest::conditions)
            .chain(spoken)
            .chain(of_world)
    }

    /// The flags that conversations set.
    pub fn spoken_flags(&self) -> impl Iterator<Item = &str> {
        let effects = self.conversations().flat_map(Conversation::effects);
        effects
            .flat_map(|effects| &effects.set)
            .map(|set| set.flag.as_str())
    }

    /// Every record of the world, in pack order.
    pub fn world(&self) -> impl Iterator<Item = &WorldRecord> {
        self.documents.iter().flat_map(|document| &document.world)
    }

    /// The `flag` records, which hold the former ids of flags.
    pub fn flags(&self) -> impl Iterator<Item = &Flag> {
        self.world().filter_map(|record| match record {
            WorldRecord::Flag(flag) => Some(flag),
            _ => None,
        })
    }

    /// The `counter` records. [`Counters`] also has those that are implied.
    pub fn counters(&self) -> impl Iterator<Item = &Counter> {
        self.world().filter_map(|record| match record {
            WorldRecord::Counter(counter) => Some(counter),
            _ => None,
        })
    }

    pub fn game_records(&self) -> impl Iterator<Item = &GameRecord> {
        self.world().filter_map(|record| match record {
            WorldRecord::Game(record) => Some(record),
            _ => None,
        })
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.world().filter_map(|record| match record {
            WorldRecord::Claim(claim) => Some(claim),
            _ => None,
        })
    }

    /// The actors of every file's dictionary.
    pub fn actors(&self) -> impl Iterator<Item = &Entry> {
        self.documents
            .iter()
            .flat_map(|document| &document.dictionaries.actors)
    }

    /// The actors, locations and items of every file's dictionaries.
    pub fn things(&self) -> impl Iterator<Item = (oqf::ParamType, &Entry)> {
        let lists = self
            .documents
            .iter()
            .flat_map(|document| document.dictionaries.of_things());
        lists.flat_map(|(sort, entries)| entries.iter().map(move |entry| (sort, entry)))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.quests().flat_map(|quest| &quest.steps)
    }

    /// Every quest in pack order, repeated ids included.
    pub fn quests(&self) -> impl Iterator<Item = &Quest> {
        self.documents.iter().flat_map(|document| &document.quests)
    }

    /// Every conversation in pack order, repeated ids included.
    pub fn conversations(&self) -> impl Iterator<Item = &Conversation> {
        self.dialogues.iter().flat_map(|file| &file.conversations)
    }
}
