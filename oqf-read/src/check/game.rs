//! Names that a quest waits for, against the lists of what its game can really do.

use oqf::engine::{DIALOGUE_CHOICE, DIALOGUE_STARTED, FLAG_SET, wire_name};
use oqf::playthrough::Line;
use oqf::{ObjectiveKind, ParamType, RewardKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::index::Known;
use crate::code::{Code, Level};
use crate::config::{Game, Setting};
use crate::finding::Finding;
use crate::model::{Conversation, Counters, Pack, Quest, Span, Text, split_counter};
use crate::wording::{named, quote};

/// Each list that the game gives, with what the pack itself adds to it.
pub struct Vocabulary<'a> {
    actors: GameList<'a>,
    items: GameList<'a>,
    locations: GameList<'a>,
    objects: GameList<'a>,
    events: GameList<'a>,
    currencies: GameList<'a>,
    factions: GameList<'a>,
    flags: GameList<'a>,
    vars: GameList<'a>,
    /// The events that rewards send.
    rewarded: FxHashSet<&'a str>,
}

/// What a list holds, such as "actor", and its names if it is given.
type GameList<'a> = (&'static str, Option<Known<'a>>);

impl<'a> Vocabulary<'a> {
    pub fn new(
        pack: &'a Pack,
        game: &'a Game,
        counters: &Counters<'a>,
        kinds: &FxHashMap<(ParamType, &'a str), Span>,
    ) -> Self {
        fn list<'a>(
            what: &'static str,
            given: &'a Option<Vec<String>>,
            more: impl IntoIterator<Item = &'a str>,
        ) -> GameList<'a> {
            let all =
                |names: &'a Vec<String>| names.iter().map(String::as_str).chain(more).collect();
            (what, given.as_ref().map(all))
        }
        let built_in = ObjectiveKind::ALL
            .iter()
            .filter_map(|&kind| -> Option<&'a str> { wire_name(kind) });
        let effects = pack.conversations().flat_map(Conversation::effects);
        let emitted = effects
            .flat_map(|effects| &effects.emit)
            .map(|emit| emit.event.as_str());
        let by_conversations = [DIALOGUE_STARTED, DIALOGUE_CHOICE];
        let rewards = pack.quests().flat_map(Quest::all_rewards);
        let rewarded = rewards.filter(|reward| reward.kind == RewardKind::Event);
        let kinds = |sort| {
            kinds
                .keys()
                .filter(move |(of, _)| *of == sort)
                .map(|&(_, name)| name)
        };
        Self {
            rewarded: rewarded.map(|reward| reward.reference.as_str()).collect(),
            actors: list("actor", &game.actors, kinds(ParamType::Actor)),
            items: list("item", &game.items, kinds(ParamType::Item)),
            locations: list("location", &game.locations, kinds(ParamType::Location)),
            objects: list("object", &game.objects, []),
            events: list(
                "event",
                &game.events,
                built_in
                    .chain([FLAG_SET])
                    .chain(by_conversations)
                    .chain(emitted),
            ),
            currencies: list("currency", &game.currencies, []),
            factions: list("faction", &game.factions, []),
            flags: list("flag", &game.flags, pack.flags_set()),
            vars: list("var", &game.vars, counters.by_name.keys().copied()),
        }
    }

    fn subjects(&self, kind: ObjectiveKind) -> Option<&GameList<'a>> {
        match kind {
            ObjectiveKind::Kill | ObjectiveKind::Talk => Some(&self.actors),
            ObjectiveKind::Collect => Some(&self.items),
            ObjectiveKind::Reach => Some(&self.locations),
            ObjectiveKind::Interact => Some(&self.objects),
            ObjectiveKind::Event => Some(&self.events),
            ObjectiveKind::Custom => None,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn game_names(&mut self, quest: &'a Quest) {
        let game = &self.index.game;
        for step in &quest.steps {
            let actors = step.actors.iter().map(|actor| (&game.actors, actor));
            for (list, marker) in actors.chain(
                step.location
                    .as_deref()
                    .map(|place| (&game.locations, place)),
            ) {
                if let Some(finding) = self.unlisted(list, (marker, marker.span)) {
                    self.report((quest, step), finding);
                }
            }
            for objective in [step.objective.as_ref(), step.fail_objective.as_deref()] {
                let Some(objective) = objective else { continue };
                let (kind, name) = (objective.kind.value, &objective.subject);
                if let Some(list) = game.subjects(kind)
                    && !name.starts_with('$')
                    && let Some(mut finding) = self.unlisted(list, (name, name.span))
                {
                    if kind == ObjectiveKind::Event && game.rewarded.contains(name.as_str()) {
                        finding = finding.note(
                            "a reward sends it to the game, but it counts only if the game sends \
                             it back; a `flag` reward needs no such help",
                        );
                    }
                    self.report((quest, step), finding);
                }
            }
        }
    }

    /// A misspelt `once` line would limit nothing, and so hide the softlocks that it is there to find.
    pub(super) fn once_names(&mut self) {
        let game = &self.index.game;
        for line in &self.config.game.once_lines {
            let (list, name) = match &line.value {
                Line::Happen { kind, subject, .. } => (game.subjects(*kind), subject),
                Line::Flag(flag, _) => (Some(&game.flags), flag),
                _ => continue,
            };
            if let Some(mut finding) = list.and_then(|it| self.unlisted(it, (name, line.span))) {
                finding.labels.retain(|label| label.span != Span::default());
                let note = format!("the `once` line {} names it", quote(&line.to_string()));
                self.findings.push(finding.note(note));
            }
        }
    }

    pub(super) fn unlisted_subject(&mut self, kind: ObjectiveKind, name: &Text) -> Option<Finding> {
        self.unlisted(self.index.game.subjects(kind)?, (name, name.span))
    }

    /// For what a reward gives or a step takes.
    pub(super) fn unlisted_ref(&mut self, kind: RewardKind, name: (&str, Span)) -> Option<Finding> {
        let game = &self.index.game;
        match kind {
            _ if name.0.starts_with('$') => None,
            RewardKind::Item => self.unlisted(&game.items, name),
            RewardKind::Currency => self.unlisted(&game.currencies, name),
            RewardKind::Reputation => self.unlisted(&game.factions, name),
            _ => None,
        }
    }

    pub(super) fn unlisted_counter(&mut self, name: &Text) -> Option<Finding> {
        let (kind, reference) = split_counter(name)?;
        self.unlisted_ref(kind, super::paths::name_in(name, name.span, reference))
    }

    pub(super) fn unlisted_flag(&mut self, name: (&str, Span)) -> Option<Finding> {
        let finding = self.unlisted(&self.index.game.flags, name)?;
        Some(finding.note("nothing in the pack sets it either"))
    }

    pub(super) fn unknown_var(&mut self, name: (&str, Span)) -> Option<Finding> {
        self.unlisted(&self.index.game.vars, name)
    }

    fn unlisted(
        &mut self,
        (what, known): &GameList,
        (name, span): (&str, Span),
    ) -> Option<Finding> {
        let known = known.as_ref().filter(|known| !known.has(name))?;
        let list = what
            .strip_suffix('y')
            .map_or(format!("{what}s"), |stem| format!("{stem}ies"));
        let otherwise = match known.has(&format!("{what}.{name}")) {
            true => format!("`oqf.toml` lists it with `{what}.` before it: remove that"),
            false => format!(
                "add {} to `{list}` under `[game]` in `oqf.toml`",
                quote(name)
            ),
        };
        let message = format!("the game has no {what} {}", named(name));
        let mut finding = Finding::new(Code::UnknownGameName, message)
            .label(span, format!("not among the game's `{list}`"))
            .help(self.speller.help(name, known.names(), &otherwise));
        // An error keeps its quest from being proved, which a lowered one must not.
        if matches!(
            self.config.setting(finding.code),
            Some(Setting::Allow | Setting::Warn)
        ) {
            finding.level = Level::Warning;
        }
        Some(finding)
    }
}
