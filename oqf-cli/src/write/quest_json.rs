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
    let Quest {
        id,
        version,
        title,
        summary,
        tags,
        repeat,
        unlock,
        cooldown,
        expire,
        params,
        steps,
        rewards,
        ext,
        damaged: _,
        // `carried` has moved these.
        hidden: _,
        giver: _,
    } = quest;
    Object::new()
        .set("id", id)
        .set("version", Json::Leaf(version.to_string()))
        .set("title", title)
        .maybe("summary", summary.as_ref())
        .list("tags", tags)
        .mark("repeat", *repeat)
        .maybe("unlock", unlock.as_ref())
        .maybe("cooldown", duration(cooldown.as_ref()))
        .maybe("expire", duration(expire.as_ref()))
        .list("params", params.iter().map(param))
        .set("steps", Json::list(steps.iter().map(step)))
        .list("rewards", rewards.iter().map(reward))
        .ext(ext)
}

fn param(param: &Param) -> Object {
    Object::new()
        .set("name", &param.name)
        .set("type", param.kind.as_str())
        .maybe("constraint", param.constraint.as_ref())
        .ext(&param.ext)
}

fn step(step: &Step) -> Object {
    let Step {
        id,
        title,
        journal,
        start,
        unlock,
        activate,
        objective,
        complete,
        fail_objective,
        fail,
        deadline,
        optional,
        repeat,
        outcome,
        rewards,
        dialogue,
        location,
        actors,
        ext,
        // `carried` has moved these.
        counts_while: _,
        hidden: _,
        takes: _,
        gives: _,
        sets: _,
    } = step;
    let outcome = outcome.as_ref().map(|outcome| {
        Object::new()
            .set("name", &outcome.name)
            .mark("failed", outcome.failed)
            .maybe("title", outcome.title.as_ref())
    });
    let dialogue = dialogue.as_ref().map(|dialogue| {
        Object::new()
            .set("provider", dialogue.provider.as_str())
            .set("ref", &dialogue.reference)
    });
    let fail_objective = fail_objective.as_deref().map(goal);
    Object::new()
        .set("id", id)
        .set("title", title)
        .maybe("journal", journal.as_ref())
        .mark("start", *start)
        .maybe("unlock", unlock.as_ref())
        .maybe("activate", activate.as_deref())
        .maybe("objective", objective.as_ref().map(goal))
        .maybe("complete", complete.as_deref())
        .maybe("failObjective", fail_objective)
        .maybe("fail", fail.as_deref())
        .maybe("deadline", duration(deadline.as_deref()))
        .mark("optional", *optional)
        .mark("repeat", *repeat)
        .maybe("outcome", outcome)
        .list("rewards", rewards)
        .maybe("dialogue", dialogue)
        .maybe("location", location.as_deref())
        .list("actors", actors)
        .ext(ext)
}

fn goal(objective: &Objective) -> Object {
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
