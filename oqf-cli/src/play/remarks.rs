//! Why a line came to nothing. That is never an error, but it is often a slip.

use std::collections::HashSet;

use oqf::playthrough::{DialogueMove, Line};
use oqf::{
    ActorId, ConversationId, EventId, FlagId, GlobalId, Id, ItemId, LocationId, ObjectId,
    ObjectiveKind, Pack, QuestId, QuestStatus, Runtime, VarId,
};
use oqf_build::nearest::Speller;
use oqf_build::wording::quote;

#[derive(Default)]
pub struct Remarks {
    speller: Speller,
    /// Names that need no more words: those remarked on, and those given to a parameter.
    excused: HashSet<String>,
}

impl Remarks {
    /// Comes after the line was played.
    pub fn on(&mut self, game: &Runtime, line: &Line, took_effect: bool) -> Option<String> {
        let pack = game.pack();
        match line {
            Line::Offer(name)
            | Line::Accept(name)
            | Line::Decline(name)
            | Line::Abandon(name)
            | Line::Bind(name, _) => {
                if let Line::Bind(_, values) = line {
                    let texts = values.iter().filter_map(|(_, value)| value.as_str());
                    self.excused.extend(texts.map(str::to_owned));
                }
                match pack.find(name) {
                    Some(quest) => (!took_effect).then(|| refusal(game, quest, line)),
                    None => self.unknown::<QuestId>(pack, "quest", name),
                }
            }
            Line::Force { quest, step, .. } | Line::Custom { quest, step } => {
                match pack.find(quest) {
                    None => self.unknown::<QuestId>(pack, "quest", quest),
                    Some(quest) if pack.find_step(quest, step).is_none() => {
                        let steps = pack.quest(quest).steps.map(|step| step.as_str());
                        let help = self.speller.help(step, steps, "the line does nothing");
                        Some(format!("{quest} has no step {}; {help}", quote(step)))
                    }
                    Some(quest) => (!took_effect && game.status(quest) != QuestStatus::Open)
                        .then(|| refusal(game, quest, line)),
                }
            }
            Line::Happen { kind, subject, .. } => match kind {
                ObjectiveKind::Collect => self.unknown::<ItemId>(pack, "item", subject),
                ObjectiveKind::Reach => self.unknown::<LocationId>(pack, "location", subject),
                ObjectiveKind::Interact => self.unknown::<ObjectId>(pack, "object", subject),
                ObjectiveKind::Event => self.unknown::<EventId>(pack, "event", subject),
                _ => self.unknown::<ActorId>(pack, "actor", subject),
            },
            Line::Flag(name, _) => self.unknown::<FlagId>(pack, "flag", name),
            Line::Vars(values) => values
                .iter()
                .filter(|(name, _)| !pack.table().is_open_counter(name))
                .find_map(|(name, _)| self.unknown::<VarId>(pack, "variable", name)),
            Line::Dialogue(DialogueMove::Converse(name)) => {
                self.unknown::<ConversationId>(pack, "conversation", name)
            }
            Line::Dialogue(_) if !took_effect => Some(match game.speech() {
                Some(speech) => format!("{} waits for a choice", speech.conversation),
                None => oqf::Error::NoConversation.to_string(),
            }),
            _ => None,
        }
    }

    fn unknown<I: GlobalId>(&mut self, pack: &Pack, kind: &str, name: &str) -> Option<String> {
        if pack.find::<I>(name).is_some() || !self.excused.insert(name.to_owned()) {
            return None;
        }
        let names = pack.all::<I>().map(Id::as_str);
        let help = self.speller.help(name, names, "that is harmless");
        Some(format!("the pack names no {kind} {}; {help}", quote(name)))
    }
}

fn refusal(game: &Runtime, quest: QuestId, line: &Line) -> String {
    let reason = match (line, game.status(quest)) {
        (Line::Bind(..), _) => {
            "has a parameter that is missing, mistyped, empty, out of range or not of its kind"
        }
        (Line::Offer(_) | Line::Accept(_), QuestStatus::Unseen) => {
            match (
                game.cooldown_left(quest),
                game.pack().params(quest).len(),
                line,
            ) {
                (Some(_), ..) => "is cooling down",
                (_, 0, _) => "waits for its `unlock`; `offer` passes over that",
                (_, _, Line::Offer(_)) => "waits for `bind`",
                _ => "waits for `bind`, or for its `unlock`",
            }
        }
        (_, status) => &format!("is {status}, so the line does nothing"),
    };
    format!("{quest} {reason}")
}
