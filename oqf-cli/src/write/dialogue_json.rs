//! Dialogue documents as JSON.

use oqf_build::model::{Choice, Conversation, Dialogue, Effects, Node};

use super::json::{Json, Object};

pub fn document(dialogue: &Dialogue) -> String {
    let conversations = dialogue.conversations.iter().map(conversation);
    let root = Object::new()
        .set("oqd", 1.0)
        .set("speakers", Json::list(&dialogue.speakers))
        .set("conversations", Json::list(conversations));
    Json::from(root).pretty()
}

fn conversation(conversation: &Conversation) -> Object {
    Object::new()
        .set("id", &conversation.id)
        .maybe("actor", conversation.actor.as_ref())
        .maybe("title", conversation.title.as_ref())
        .set("start", &conversation.start)
        .set("nodes", Json::list(conversation.nodes.iter().map(node)))
        .ext(&conversation.ext)
}

fn node(node: &Node) -> Object {
    let head = Object::new()
        .set("id", &node.id)
        .maybe("speaker", node.speaker.as_ref())
        .set("text", &node.text)
        .maybe("next", node.next.as_ref())
        .list("choices", node.choices.iter().map(choice));
    with_effects(head, &node.effects)
        .mark("lore", node.lore)
        .ext(&node.ext)
}

fn choice(choice: &Choice) -> Object {
    let head = Object::new()
        .set("text", &choice.text)
        .maybe("next", choice.next.as_ref())
        .maybe("condition", choice.condition.as_ref())
        .maybe("show", choice.show_disabled.then_some("disabled"));
    with_effects(head, &choice.effects)
        .mark("once", choice.once)
        .ext(&choice.ext)
}

fn with_effects(object: Object, effects: &Effects) -> Object {
    let set = effects.set.iter().map(|set| {
        let item = Object::new().set("flag", &set.flag);
        item.maybe("value", set.value.as_ref())
    });
    let emit = effects.emit.iter().map(|emit| {
        let item = Object::new().set("event", &emit.event);
        item.map("payload", &emit.payload)
    });
    object.list("set", set).list("emit", emit)
}
