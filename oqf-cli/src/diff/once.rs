//! The `once` choices that pay, and that a save which has taken them can take again.
//!
//! A save knows a spent choice by its node, so a patch that moves one can revive it. Each that may have
//! moved is taken on the real runtime, saved, loaded into the new pack and looked for there.

use std::collections::{HashMap, HashSet, VecDeque};

use oqf::playthrough::Line;
use oqf::{Pack, Runtime};
use oqf_build::model::{Choice, Conversation, Effects, Node};
use oqf_build::pipeline::Compilation;

use super::parts::Kind;
use super::{SaveEffect, Side};

/// A walk through a conversation gives up after this many lines.
const MOST_LINES: usize = 20_000;

#[derive(Clone, Copy)]
struct Place<'a> {
    conversation: &'a Conversation,
    node: &'a Node,
    index: usize,
}

/// How far a walk toward a choice got.
enum Walk {
    /// The game after taking it, and the lines that do.
    Taken(Box<Runtime>, Vec<String>),
    /// Its node was reached, and did not offer it.
    Withheld,
    Lost,
}

impl<'a> Place<'a> {
    fn choice(&self) -> &'a Choice {
        &self.node.choices[self.index]
    }

    fn ids(&self) -> (&'a str, &'a str) {
        (&self.conversation.id, &self.node.id)
    }

    /// What taking it does, up to the next line with choices.
    fn effects(&self) -> Vec<&'a Effects> {
        let (mut all, mut next) = (vec![&self.choice().effects], &self.choice().next);
        let mut seen = HashSet::new();
        while let Some(node) = self
            .conversation
            .nodes
            .iter()
            .find(|it| next.as_ref().is_some_and(|id| **id == *it.id))
        {
            if !node.choices.is_empty() || !seen.insert(node.id.as_str()) {
                break;
            }
            all.push(&node.effects);
            next = &node.next;
        }
        all
    }

    /// The events that it sends the game, with their payloads.
    fn payment(&self) -> Vec<String> {
        let events = self.effects().into_iter().flat_map(|it| &it.emit);
        events
            .map(|it| format!("{} {:?}", *it.event, it.payload))
            .collect()
    }

    /// The runtime keeps a choice spent if its node has as many `once` choices just like it as it had.
    fn likeness(&self) -> Option<impl PartialEq + use<'a>> {
        let marks = |it: &'a Choice| (it.once, it.text.as_str(), it.next.as_deref());
        let own = marks(self.choice());
        let alike = self
            .node
            .choices
            .iter()
            .filter(|&it| marks(it) == own)
            .count();
        own.0.then_some((self.ids(), own, alike))
    }
}

fn choices(pack: &Compilation) -> Vec<Place<'_>> {
    let mut places = Vec::new();
    for conversation in pack.pack.conversations() {
        for node in &conversation.nodes {
            places.extend((0..node.choices.len()).map(|index| Place {
                conversation,
                node,
                index,
            }));
        }
    }
    places
}

/// Gives the harms, and the conversations with a choice that could not be judged.
pub fn revived(old: &Compilation, new: &Compilation) -> (Vec<SaveEffect>, Vec<String>) {
    let (before, after) = (choices(old), choices(new));
    let known: HashSet<_> = before
        .iter()
        .map(|it| (it.ids(), it.choice().text.as_str()))
        .collect();
    let paying = before
        .iter()
        .filter(|it| it.choice().once && !it.payment().is_empty());
    let (mut harms, mut unsearched, mut packs) = (Vec::new(), Vec::new(), None);
    let mut by_event = None;
    for spent in paying {
        let by_event = by_event.get_or_insert_with(|| by_first_event(&after));
        let payment = spent.payment();
        // What was there before under its own id is another choice, however like this one it is.
        let is_successor = |it: &&Place<'_>| {
            let is_worded_alike = it.choice().text == spent.choice().text;
            let is_new = !known.contains(&(it.ids(), it.choice().text.as_str()));
            is_worded_alike && it.ids() == spent.ids()
                || is_new && (is_worded_alike || it.payment() == payment)
        };
        let successors = by_event
            .get(first_event(spent))
            .into_iter()
            .flatten()
            .filter(is_successor);
        for again in successors.filter(|it| it.likeness() != spent.likeness()) {
            let packs = packs.get_or_insert_with(|| {
                [old, new].map(|it| {
                    Pack::load(it.table.clone())
                        .ok()
                        .filter(|_| !it.has_errors())
                })
            });
            match packs[0]
                .zip(packs[1])
                .and_then(|(old, new)| retake(old, new, spent, again))
            {
                Some(Some(playthrough)) => harms.push(harm(spent, again, playthrough)),
                Some(None) => {}
                None => unsearched.push(again.conversation.id.to_string()),
            }
        }
    }
    unsearched.sort_unstable();
    unsearched.dedup();
    (harms, unsearched)
}

fn first_event<'a>(place: &Place<'a>) -> &'a str {
    let first = place.effects().into_iter().find_map(|it| it.emit.first());
    first.map_or("", |it| &it.event)
}

fn by_first_event<'a>(places: &[Place<'a>]) -> HashMap<&'a str, Vec<Place<'a>>> {
    let mut all = HashMap::<_, Vec<_>>::new();
    places
        .iter()
        .for_each(|it| all.entry(first_event(it)).or_default().push(*it));
    all
}

/// The play whose save can take the choice again, if it can. `None` if no play was found to tell.
fn retake(
    old: &'static Pack,
    new: &'static Pack,
    spent: &Place<'_>,
    again: &Place<'_>,
) -> Option<Option<Vec<String>>> {
    let Walk::Taken(game, playthrough) = walk(Runtime::at_epoch(old), spent) else {
        return None;
    };
    let mut loaded = Runtime::at_epoch(new);
    loaded.load(&game.save()).ok()?;
    match walk(loaded, again) {
        Walk::Taken(..) => Some(Some(playthrough)),
        Walk::Withheld if again.choice().condition.is_none() => Some(None),
        Walk::Withheld | Walk::Lost => None,
    }
}

/// Breadth first, and through each line once for each set of choices that it offers.
fn walk(game: Runtime, goal: &Place<'_>) -> Walk {
    let mut pending = VecDeque::from([(
        game,
        Vec::new(),
        format!("converse {}", *goal.conversation.id),
    )]);
    let (mut seen, mut walk) = (HashSet::new(), Walk::Lost);
    let play = |game: &mut Runtime, text: &str| {
        Line::parse(text)
            .ok()
            .flatten()
            .is_some_and(|line| game.play(&line).is_ok())
    };
    while let Some((mut game, mut lines, line)) =
        pending.pop_front().filter(|_| seen.len() < MOST_LINES)
    {
        let Some(speech) = play(&mut game, &line).then(|| game.speech()).flatten() else {
            continue;
        };
        lines.push(line);
        let open = Vec::from_iter(
            speech
                .choices
                .iter()
                .filter(|it| it.enabled)
                .map(|it| it.index),
        );
        if speech.node.as_str() == goal.node.id.as_str() {
            let line = format!("choose {}", goal.index);
            if open.contains(&goal.index) && play(&mut game, &line) {
                lines.push(line);
                return Walk::Taken(Box::new(game), lines);
            }
            walk = Walk::Withheld;
        }
        if seen.insert((speech.node, open.clone())) {
            let moves = open.iter().map(|index| format!("choose {index}"));
            let moves = moves.chain(open.is_empty().then(|| "advance".to_owned()));
            pending.extend(moves.map(|line| (game.clone(), lines.clone(), line)));
        }
    }
    walk
}

fn harm(spent: &Place<'_>, again: &Place<'_>, playthrough: Vec<String>) -> SaveEffect {
    let ((conversation, node), text) = (again.ids(), &again.choice().text);
    let help = match again.choice().once {
        true => format!(
            "keep the choice in node {} of conversation {}",
            spent.ids().1,
            spent.ids().0
        ),
        false => "keep the choice marked `once`".to_owned(),
    };
    SaveEffect {
        kind: "repaid",
        is_worse: true,
        message: format!(
            "some saves can take the `once` choice {:?} of conversation {conversation} again, and so send `{}` again",
            text.as_str(),
            first_event(again)
        ),
        help: Some(help),
        ids: vec![
            (Kind::Conversation, conversation.to_owned()),
            (Kind::Node, node.to_owned()),
            (Kind::Choice, again.index.to_string()),
        ],
        place: (Side::New, text.span),
        playthrough,
    }
}
