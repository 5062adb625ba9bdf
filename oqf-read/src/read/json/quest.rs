//! Quest documents in JSON. A bad value costs only itself.

use oqf::{ObjectiveKind, ParamType, RewardKind};

use super::{Field, Node};
use crate::finding::Finding;
use crate::limits;
use crate::model::{
    Detail, DialogueRef, Dictionaries, Document, Objective, Outcome, Param, Quest, Reward, Spanned,
    Step, Text,
};
use crate::parse_error::{OrReport, Parsed};
use crate::read::{infix, words};

pub fn read(root: Node, findings: &mut Vec<Finding>) -> Document {
    let keys = ["oqf", "dictionaries", "quests", "$schema"];
    let Some([oqf, lists, quests, schema]) = root.fields(keys, findings) else {
        return Document::default();
    };
    oqf.required(findings, Node::format_version);
    schema.optional(findings, Node::string);
    let dictionaries = lists.node.and_then(|node| dictionaries(node, findings));
    let lost_dictionaries = !findings.is_empty();
    let mut document = Document {
        dictionaries: dictionaries.unwrap_or_default(),
        world: Vec::new(),
        lost_world: false,
        quests: quests.present(findings).list(findings, quest),
    };
    if lost_dictionaries {
        document.mark_damaged();
    }
    document
}

fn dictionaries(node: Node, findings: &mut Vec<Finding>) -> Option<Dictionaries> {
    let lists = node.fields(["actors", "locations", "items", "tags"], findings)?;
    let [actors, locations, items, tags] = lists.map(|list| list.list(findings, Node::entry));
    Some(Dictionaries {
        actors,
        locations,
        items,
        tags,
    })
}

#[rustfmt::skip]
const QUEST_KEYS: [&str; 13] = [
    "id", "version", "title", "summary", "tags", "repeat", "unlock", "cooldown", "expire",
    "params", "steps", "rewards", "ext",
];

fn quest(node: Node, findings: &mut Vec<Finding>) -> Option<Quest> {
    let before = findings.len();
    #[rustfmt::skip]
    let [
        id, version, title, summary, tags, repeat, unlock, cooldown, expire,
        params, steps, rewards, ext,
    ] = node.fields(QUEST_KEYS, findings)?;
    let id = id.required(findings, Node::id);
    let whole = |node: Node| node.number().and(words::version(node.raw(), node.span()));
    let mut count = 0;
    let step_within_limit = |node, findings: &mut Vec<Finding>| {
        count += 1;
        (count <= limits::STEPS + 1).then(|| step(node, findings))?
    };
    Some(Quest {
        version: version.required(findings, whole).unwrap_or(1),
        title: title.required(findings, Node::text).unwrap_or_default(),
        summary: summary.optional(findings, Node::text),
        tags: ids(tags, findings),
        repeat: repeat.mark(findings),
        unlock: unlock.optional(findings, Node::condition),
        cooldown: cooldown.optional(findings, Node::text),
        expire: expire.optional(findings, Node::text),
        params: params.list(findings, param),
        steps: steps.present(findings).list(findings, step_within_limit),
        rewards: rewards.list(findings, reward),
        ext: ext.optional(findings, Node::ext).unwrap_or_default(),
        damaged: findings.len() > before,
        id: id?,
        // The format has no place for these: see `carried`.
        hidden: false,
        giver: None,
    })
}

fn ids(field: Field, findings: &mut Vec<Finding>) -> Vec<Text> {
    field.list(findings, |node, findings| node.id().or_report(findings))
}

fn param(node: Node, findings: &mut Vec<Finding>) -> Option<Param> {
    let keys = ["name", "type", "constraint", "ext"];
    let [name, kind, constraint, ext] = node.fields(keys, findings)?;
    let kind = kind.required(findings, |node| {
        words::param_type(&node.string()?, node.span())
    });
    Some(Param {
        kind: kind.unwrap_or(ParamType::String),
        constraint: constraint.optional(findings, Node::text),
        ext: ext.optional(findings, Node::ext).unwrap_or_default(),
        name: name.required(findings, Node::id)?,
    })
}

fn reward(node: Node, findings: &mut Vec<Finding>) -> Option<Reward> {
    let keys = ["id", "kind", "ref", "amount", "outcome", "payload", "ext"];
    let [id, kind, reference, amount, outcome, payload, ext] = node.fields(keys, findings)?;
    let kind = kind.required(findings, |node| {
        words::reward_kind(&node.string()?, node.span())
    });
    Some(Reward {
        kind: kind.unwrap_or(RewardKind::Item),
        reference: reference.required(findings, Node::id).unwrap_or_default(),
        amount: amount.optional(findings, Node::number),
        amount_param: None,
        outcome: outcome.optional(findings, Node::id),
        payload: payload.optional(findings, Node::map).unwrap_or_default(),
        ext: ext.optional(findings, Node::ext).unwrap_or_default(),
        id: id.required(findings, Node::id)?,
    })
}

#[rustfmt::skip]
const STEP_KEYS: [&str; 19] = [
    "id", "title", "journal", "start", "unlock", "activate", "objective", "complete",
    "failObjective", "fail", "deadline", "optional", "repeat", "outcome", "rewards", "dialogue",
    "location", "actors", "ext",
];

fn step(node: Node, findings: &mut Vec<Finding>) -> Option<Step> {
    #[rustfmt::skip]
    let [
        id, title, journal, start, unlock, activate, goal, complete,
        fail_goal, fail, deadline, optional, repeat, ending, rewards, binding,
        location, actors, ext,
    ] = node.fields(STEP_KEYS, findings)?;
    Some(Step {
        title: title.required(findings, Node::text).unwrap_or_default(),
        journal: journal.optional(findings, Node::text),
        start: start.mark(findings),
        unlock: unlock.optional(findings, Node::condition),
        activate: activate.optional(findings, Node::condition).map(Box::new),
        objective: objective(goal, findings),
        complete: complete.optional(findings, Node::condition).map(Box::new),
        fail_objective: objective(fail_goal, findings).map(Box::new),
        fail: fail.optional(findings, Node::condition).map(Box::new),
        deadline: deadline.optional(findings, Node::text).map(Box::new),
        optional: optional.mark(findings),
        repeat: repeat.mark(findings),
        outcome: outcome(ending, findings),
        rewards: ids(rewards, findings),
        dialogue: dialogue(binding, findings),
        location: location.optional(findings, Node::id).map(Box::new),
        actors: ids(actors, findings),
        ext: ext.optional(findings, Node::ext).unwrap_or_default(),
        id: id.required(findings, Node::id)?,
        // The format has no place for these: see `carried`.
        counts_while: None,
        hidden: false,
        takes: Vec::new(),
        gives: Vec::new(),
        sets: Vec::new(),
    })
}

fn outcome(field: Field, findings: &mut Vec<Finding>) -> Option<Box<Outcome>> {
    let [name, failed, title] = field.node?.fields(["name", "failed", "title"], findings)?;
    Some(Box::new(Outcome {
        failed: failed.mark(findings),
        title: title.optional(findings, Node::text),
        name: name.required(findings, Node::id)?,
    }))
}

fn dialogue(field: Field, findings: &mut Vec<Finding>) -> Option<Box<DialogueRef>> {
    let [provider, reference] = field.node?.fields(["provider", "ref"], findings)?;
    let provider = provider.required(findings, Node::id);
    Some(Box::new(DialogueRef {
        reference: reference.required(findings, Node::id)?,
        provider: provider?.value,
    }))
}

fn objective(field: Field, findings: &mut Vec<Finding>) -> Option<Objective> {
    let node = field.node?;
    node.pairs().or_report(findings)?;
    let kind = node.field("kind").required(findings, |kind| {
        let (word, span) = (kind.string()?, kind.span());
        let known = ObjectiveKind::from_word(&word);
        Ok(Spanned::new(
            known.ok_or_else(|| infix::unknown_kind(&word, span))?,
            span,
        ))
    })?;
    let (subject, detail) = match kind.value {
        ObjectiveKind::Kill => counted(node, "actor", findings)?,
        ObjectiveKind::Collect => counted(node, "item", findings)?,
        ObjectiveKind::Event => counted(node, "event", findings)?,
        ObjectiveKind::Reach => (node.fields(["kind", "location"], findings)?[1], None),
        ObjectiveKind::Interact => (node.fields(["kind", "object"], findings)?[1], None),
        ObjectiveKind::Talk => {
            let [_, actor, dialogue] = node.fields(["kind", "actor", "dialogue"], findings)?;
            (
                actor,
                dialogue.optional(findings, Node::id).map(Detail::Dialogue),
            )
        }
        ObjectiveKind::Custom => {
            let [_, custom, args] = node.fields(["kind", "custom", "args"], findings)?;
            let word = |node: Node, findings: &mut Vec<Finding>| node.text().or_report(findings);
            (
                custom,
                Some(Detail::Args(args.present(findings).list(findings, word))),
            )
        }
    };
    Some(Objective {
        kind,
        subject: subject.required(findings, Node::id)?,
        detail: detail.unwrap_or(Detail::None),
    })
}

fn counted<'a>(
    node: Node<'a>,
    subject: &'static str,
    findings: &mut Vec<Finding>,
) -> Option<(Field<'a>, Option<Detail>)> {
    let [_, subject, amount] = node.fields(["kind", subject, "count"], findings)?;
    Some((subject, amount.optional(findings, count)))
}

fn count(node: Node) -> Parsed<Detail> {
    if node.first_byte() != b'"' {
        let count = words::count(node.number()?, node.span())?;
        return Ok(Detail::Count(Spanned::new(count, node.span())));
    }
    match node.text()? {
        text if text.len() > 1 && text.starts_with('$') => Ok(Detail::CountParam(text)),
        _ => Err(node.mistyped("a number or a `$name`")),
    }
}
