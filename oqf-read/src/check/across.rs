//! Checks that compare quests with each other.

use oqf::RewardKind;
use rustc_hash::FxHashMap;

use super::Checker;
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Ext, Quest, Reward, Text};
use crate::wording::named;

impl<'a> Checker<'a, '_> {
    pub(super) fn event_collisions(&mut self) {
        let mut senders: FxHashMap<&str, Vec<(&Quest, &Reward)>> = FxHashMap::default();
        for declared in self.index.quests.iter().filter(|it| !it.quest.damaged) {
            for reward in declared.quest.all_rewards() {
                if reward.kind == RewardKind::Event && !reward.reference.starts_with('$') {
                    senders
                        .entry(&reward.reference)
                        .or_default()
                        .push((declared.quest, reward));
                }
            }
        }
        for (event, senders) in senders {
            let (quest, reward) = senders[0];
            if let Some((rival, again)) = senders.iter().find(|(other, _)| other.id != quest.id)
                && !senders
                    .iter()
                    .any(|(_, reward)| reward.ext.is_true(Ext::SHARED))
            {
                let (event, first, second) = (named(event), named(&quest.id), named(&rival.id));
                let message = format!("the event {event} is sent by both {first} and {second}");
                let finding = Finding::new(Code::CustomEventCollision, message)
                    .label(reward.reference.span, "sent here")
                    .label(again.reference.span, "and here")
                    .help(
                        "rename one, or mark a reward `shared` (ext `x-oqf.shared`) if that is \
                         meant",
                    );
                self.report(quest, finding.about(&reward.id).about(&again.id));
            }
        }
    }

    pub(super) fn text_keys(&mut self) {
        if !self.config.reports(Code::MixedTextKeys) {
            return;
        }
        let quests = self.index.quests.iter().filter(|it| !it.quest.damaged);
        let texts = quests
            .flat_map(|it| it.quest.texts())
            .filter(|text| !text.is_empty());
        let first = |is_key: bool| {
            texts
                .clone()
                .find(|text: &&Text| text.starts_with('@') == is_key)
        };
        if let Some(key) = first(true)
            && let Some(literal) = first(false)
        {
            let message = "some of the pack's texts are `@` keys and some are not";
            let finding = Finding::new(Code::MixedTextKeys, message)
                .label(literal.span, "this text cannot be translated")
                .label(key.span, "this one is a key")
                .help("`oqf extract --write` turns the rest into keys");
            self.findings.push(finding);
        }
    }
}
