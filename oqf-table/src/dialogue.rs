//! Conversations, their nodes and their choices.

use oqf::Value;
use oqf::table::{
    ChoiceRow, ConversationRow, EffectRow, NodeRow, ScriptRow, SymbolKind, link, traits,
};
use oqf_model::ir;
use oqf_model::model::{Effects, List, Scalar, Text};

use crate::Writer;
use crate::quests::by_name;

impl<'a> Writer<'_, 'a> {
    pub(crate) fn write_conversations(&mut self) {
        let all = &self.pack.conversations;
        let ids: Vec<&str> = all.iter().map(|it| it.source.id.as_str()).collect();
        for (conversation, by_name) in all.iter().zip(by_name(&ids)) {
            let source = conversation.source;
            let row = ConversationRow {
                start: self.write_nodes(conversation),
                nodes: self.rows.nodes.len() as u32,
                name: self.word(&source.id),
                by_name,
                actor: self.speaker(&source.actor),
                title: self.text_link(&source.title),
                quest: link(conversation.quest),
                ext: self.ext_link(&source.ext),
            };
            self.rows.conversations.push(row);
        }
    }

    /// Links the node that the conversation starts at.
    fn write_nodes(&mut self, conversation: &ir::Conversation<'a>) -> u32 {
        let source = conversation.source;
        let ids: Vec<&str> = source.nodes.iter().map(|node| node.id.as_str()).collect();
        let (order, ids, first) = (by_name(&ids), List::new(ids), self.rows.nodes.len() as u32);
        let target = |id: Option<&Text>| link(id.and_then(|id| Some(first + ids.find(id)?)));
        for (position, node) in source.nodes.iter().enumerate() {
            for (choice, guard) in node.choices.iter().zip(&conversation.guards[position]) {
                let row = ChoiceRow {
                    text: self.text(&choice.text),
                    next: target(choice.next.as_ref()),
                    condition: self.condition(guard.as_ref(), None),
                    traits: (u32::from(choice.once) * traits::ONCE)
                        | (u32::from(choice.show_disabled) * traits::SHOW_DISABLED),
                    script: self.script(&choice.effects),
                    ext: self.ext_link(&choice.ext),
                };
                self.rows.choices.push(row);
            }
            let row = NodeRow {
                conversation: self.rows.conversations.len() as u32,
                name: self.word(&node.id),
                by_name: order[position],
                speaker: self.speaker(&node.speaker),
                text: self.text(&node.text),
                next: target(node.next.as_ref().filter(|_| node.choices.is_empty())),
                choices: self.rows.choices.len() as u32,
                lore: node.lore.into(),
                script: self.script(&node.effects),
                ext: self.ext_link(&node.ext),
            };
            self.rows.nodes.push(row);
        }
        target(Some(&source.start))
    }

    fn speaker(&self, id: &Option<Text>) -> u32 {
        link(
            id.as_ref()
                .map(|id| self.symbols.row(SymbolKind::Actor, id)),
        )
    }

    fn script(&mut self, effects: &'a Effects) -> u32 {
        if effects.set.is_empty() && effects.emit.is_empty() {
            return 0;
        }
        for set in &effects.set {
            let value = set
                .value
                .as_ref()
                .map_or(Value::Bool(true), Scalar::to_value);
            let row = EffectRow {
                symbol: self.symbols.row(SymbolKind::Flag, &set.flag),
                value: link(Some(self.constant(&value))),
                payload: 0,
            };
            self.rows.effects.push(row);
        }
        for emit in &effects.emit {
            let row = EffectRow {
                symbol: self.symbols.row(SymbolKind::Event, &emit.event),
                value: 0,
                payload: self.payload_link(&emit.payload),
            };
            self.rows.effects.push(row);
        }
        let effects = self.rows.effects.len() as u32;
        self.rows.scripts.push(ScriptRow { effects });
        self.rows.scripts.len() as u32
    }
}
