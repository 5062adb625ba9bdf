//! Quest documents as JSON.

use oqf::ObjectiveKind;
use oqf_build::model::{Detail, Document, Objective, Param, Quest, Reward, Step, Text};

use super::json::{Json, Object};

pub fn document(document: &Document) -> String {
    let lists = &document.dictionaries;
    let dictionaries = Object::new()
        .set("actors", Json::list(&lists.actors))
        .set("locations", Json::list(&lists.locations))
        .set("items", Json::list(&lists.items))
        .set("tags", Json::list(&lists.tags));
    let root = Object::new()
        .set("oqf", 1.0)
        .set("dictionaries", dictionaries)
        .set("quests", Json::list(document.quests.iter().map(quest)));
    Json::from(root).pretty()
}

fn quest(quest: &Quest) -> Object {
    Object::new()
        .set("id", &quest.id)
        .set("version", Json::Leaf(quest.version.to_string()))
        .set("title", &quest.title)
        .maybe("summary", quest.summary.as_ref())
        .list("tags", &quest.tags)
        .mark("repeat", quest.repeat)
        .maybe("unlock", quest.unlock.as_ref())
        .maybe("cooldown", duration(quest.cooldown.as_ref()))
        .maybe("expire", duration(quest.expire.as_ref()))
        .list("params", quest.params.iter().map(param))
        .set("steps", Json::list(quest.steps.iter().map(step)))
        .list("rewards", quest.rewards.iter().map(reward))
        .ext(&quest.ext)
}

fn param(param: &Param) -> Object {
    Object::new()
        .set("name", &param.name)
        .set("type", param.kind.as_str())
        .maybe("constraint", param.constraint.as_ref())
        .ext(&param.ext)
}

fn step(step: &Step) -> Object {
    let outcome = step.outcome.as_ref().map(|outcome| {
        Object::new()
            .set("name", &outcome.name)
            .mark("failed", outcome.failed)
            .maybe("title", outcome.title.as_ref())
    });
    let dialogue = step.dialogue.as_ref().map(|dialogue| {
        Object::new()
            .set("provider", dialogue.provider.as_str())
            .set("ref", &dialogue.reference)
    });
    let fail_objective = step.fail_objective.as_deref().map(objective);
    Object::new()
        .set("id", &step.id)
        .set("title", &step.title)
        .maybe("journal", step.journal.as_ref())
        .mark("start", step.start)
        .maybe("unlock", step.unlock.as_ref())
        .maybe("activate", step.activate.as_deref())
        .maybe("objective", step.objective.as_ref().map(objective))
        .maybe("complete", step.complete.as_deref())
        .maybe("failObjective", fail_objective)
        .maybe("fail", step.fail.as_deref())
        .maybe("deadline", duration(step.deadline.as_deref()))
        .mark("optional", step.optional)
        .mark("repeat", step.repeat)
        .maybe("outcome", outcome)
        .list("rewards", &step.rewards)
        .maybe("dialogue", dialogue)
        .maybe("location", step.location.as_deref())
        .list("actors", &step.actors)
        .ext(&step.ext)
}

fn objective(objective: &Objective) -> Object {
    let kind = objective.kind.value;
    let object = Object::new()
        .set("kind", kind.as_str())
        .set(subject_key(kind), &objective.subject);
    match &objective.detail {
        Detail::None => object,
        Detail::Count(count) => object.set("count", f64::from(count.value)),
        Detail::CountParam(name) => object.set("count", name),
        Detail::Dialogue(reference) => object.set("dialogue", reference),
        Detail::Args(words) => object.set("args", Json::list(words)),
    }
}

pub fn subject_key(kind: ObjectiveKind) -> &'static str {
    match kind {
        ObjectiveKind::Kill | ObjectiveKind::Talk => "actor",
        ObjectiveKind::Collect => "item",
        ObjectiveKind::Reach => "location",
        ObjectiveKind::Interact => "object",
        ObjectiveKind::Event => "event",
        ObjectiveKind::Custom => "custom",
    }
}

fn reward(reward: &Reward) -> Object {
    Object::new()
        .set("id", &reward.id)
        .set("kind", reward.kind.as_str())
        .set("ref", &reward.reference)
        .maybe("amount", reward.amount)
        .maybe("outcome", reward.outcome.as_ref())
        .map("payload", &reward.payload)
        .ext(&reward.ext)
}

fn duration(text: Option<&Text>) -> Option<Json> {
    text.map(|text| super::duration(text).as_str().into())
}
