//! A document as the Open Quest Format can hold it: the rest becomes `x-oqf` data.

use std::mem::take;

use oqf_build::model::{Dialogue, Document, Ext, ExtValue, Quest, Scalar, Span, Step, Text};

use super::{Spelt, Unspellable, infix, world};

pub fn pack(document: &Document) -> Spelt<Document> {
    let mut plain = document.clone();
    plain.quests.iter_mut().try_for_each(quest)?;

    let mut lines = Vec::new();
    let lists = &mut plain.dictionaries;
    for (word, entries) in [
        ("actor", &mut lists.actors),
        ("location", &mut lists.locations),
        ("item", &mut lists.items),
    ] {
        for entry in entries
            .iter_mut()
            .filter(|entry| entry.mortal.is_some() || !entry.kinds.is_empty())
        {
            let name = entry.name.take();
            lines.push((world::entry(word, entry)?, entry.id.span));
            (entry.name, entry.mortal, entry.kinds) = (name, None, Vec::new());
        }
    }
    // A compact file puts its dictionaries in another order, which must not show here.
    lines.sort();
    for record in take(&mut plain.world) {
        lines.push((world::line(&record)?, record.name().span));
    }
    for ((line, span), number) in lines.into_iter().zip(1..) {
        let Some(quest) = plain.quests.first_mut() else {
            let what = format!("the record `{line}`, in a file with no quest to carry it,");
            return Err(Unspellable::new(span, what));
        };
        carry(
            &mut quest.ext,
            &format!("{}{number}", Ext::WORLD),
            line,
            span,
        );
    }
    Ok(plain)
}

pub fn pack_dialogue(dialogue: &Dialogue) -> Spelt<Dialogue> {
    let mut plain = dialogue.clone();
    for condition in plain
        .conversations
        .iter_mut()
        .flat_map(|it| it.conditions_mut())
    {
        condition.spell_out().map_err(too_many_ways)?;
    }
    Ok(plain)
}

fn quest(quest: &mut Quest) -> Spelt<()> {
    quest.steps.iter_mut().try_for_each(step)?;
    quest.spell_out().map_err(too_many_ways)?;
    let Quest {
        id,
        hidden,
        giver,
        rewards,
        ext,
        // The format has these.
        version: _,
        title: _,
        summary: _,
        tags: _,
        repeat: _,
        unlock: _,
        cooldown: _,
        expire: _,
        params: _,
        steps: _,
        damaged: _,
    } = quest;
    mark(ext, Ext::HIDDEN, take(hidden), id.span);
    if let Some(giver) = giver.take() {
        carry(ext, Ext::GIVER, giver.value, giver.span);
    }
    for reward in rewards {
        if let Some(name) = reward.amount_param.take() {
            carry(&mut reward.ext, Ext::AMOUNT, name.value, name.span);
        }
    }
    Ok(())
}

fn step(step: &mut Step) -> Spelt<()> {
    let Step {
        id,
        complete,
        counts_while,
        hidden,
        takes,
        sets,
        ext,
        // The format has these, or their longhand.
        title: _,
        journal: _,
        start: _,
        unlock: _,
        activate: _,
        objective: _,
        fail_objective: _,
        fail: _,
        deadline: _,
        optional: _,
        repeat: _,
        outcome: _,
        rewards: _,
        gives: _,
        dialogue: _,
        location: _,
        actors: _,
    } = step;
    mark(ext, Ext::HIDDEN, take(hidden), id.span);
    if let Some(condition) = counts_while.take() {
        carry(
            ext,
            Ext::WHILE,
            infix::condition(&condition)?,
            condition.span,
        );
    }
    if let Some((text, span)) = world::goods_cell(take(takes).iter().map(|take| &take.reward))? {
        carry(ext, Ext::TAKES, text, span);
    }
    if let Some((text, span)) = world::sets_cell(&take(sets)) {
        carry(ext, Ext::SETS, text, span);
    }
    // `3 of` three is a plain `and`, and would lose its progress in the journal.
    if let Some(complete) = complete {
        let (mut long, mut short) = ((**complete).clone(), (**complete).clone());
        long.spell_out().map_err(too_many_ways)?;
        long.shorten();
        short.shorten();
        if long != short {
            carry(
                ext,
                Ext::PROGRESS,
                infix::condition(complete)?,
                complete.span,
            );
        }
    }
    Ok(())
}

fn too_many_ways(span: Span) -> Unspellable {
    Unspellable::new(
        span,
        "this `N of`, whose ways to hold are too many to list,",
    )
}

fn mark(ext: &mut Ext, key: &str, is_set: bool, span: Span) {
    let entry = || (Text::new(key, span), ExtValue::Scalar(Scalar::Bool(true)));
    ext.0.extend(is_set.then(entry));
}

fn carry(ext: &mut Ext, key: &str, text: String, span: Span) {
    // The reader takes a bare `true` for its word, and a compact file could not quote it.
    let value = text.parse().map_or(Scalar::Text(text), Scalar::Bool);
    ext.0.push((Text::new(key, span), ExtValue::Scalar(value)));
}
