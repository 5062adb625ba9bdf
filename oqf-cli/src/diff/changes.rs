//! What was added, removed, renamed, reordered or changed between two trees of parts.

use std::collections::{HashMap, HashSet, VecDeque};

use oqf_build::model::Ext;

use super::parts::{Kind, Part};

pub struct Change<'a> {
    /// The parts that hold this one, outermost first, under their new ids.
    pub within: Vec<&'a Part>,
    /// From the new pack, unless it was removed.
    pub part: &'a Part,
    pub action: Action<'a>,
}

pub enum Action<'a> {
    Added,
    /// `twin` is an added part that looks like this one under another id.
    Removed {
        twin: Option<&'a Part>,
    },
    Renamed {
        from: &'a str,
    },
    Changed {
        field: &'a str,
        old: Option<&'a str>,
        new: Option<&'a str>,
    },
    /// Its children of one kind, whose order shows in play.
    Reordered {
        kind: Kind,
        old: Vec<&'a str>,
        new: Vec<&'a str>,
    },
}

impl Change<'_> {
    /// Its own id and those of the parts that hold it, outermost first.
    pub fn ids(&self) -> Vec<(Kind, String)> {
        let parts = self.within.iter().chain([&self.part]);
        parts.map(|part| (part.kind, part.id.to_string())).collect()
    }

    /// Such as `quest lamp_duty, step keep_watch`.
    pub fn subject(&self) -> String {
        let names = self
            .ids()
            .into_iter()
            .map(|(kind, id)| format!("{} {id}", kind.as_str()));
        names.collect::<Vec<_>>().join(", ")
    }
}

pub fn between<'a>(old: &'a [Part], new: &'a [Part]) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    siblings(&mut changes, &[], old, new);
    changes
}

fn siblings<'a>(out: &mut Vec<Change<'a>>, within: &[&'a Part], old: &'a [Part], new: &'a [Part]) {
    let origins = origins(old, new);
    let change = |part, action| Change {
        within: within.to_vec(),
        part,
        action,
    };
    if let Some((&parent, outer)) = within.split_last() {
        for kind in [Kind::Reward, Kind::Step] {
            out.extend(reordering(kind, &origins, new).map(|action| Change {
                within: outer.to_vec(),
                part: parent,
                action,
            }));
        }
    }
    let mut added = HashMap::new();
    for (part, origin) in new.iter().zip(&origins) {
        let Some(before) = origin.map(|at| &old[at]) else {
            out.push(change(part, Action::Added));
            for likeness in likenesses(part) {
                added.entry(likeness).or_insert(part);
            }
            continue;
        };
        let is_renamed = before.id != part.id;
        if is_renamed {
            out.push(change(part, Action::Renamed { from: &before.id }));
        }
        if !(before.damaged || part.damaged) {
            out.extend(fields(before, part, is_renamed).map(|action| change(part, action)));
            let within = [within, &[part]].concat();
            siblings(out, &within, &before.children, &part.children);
        }
    }
    let kept: HashSet<_> = origins.into_iter().flatten().collect();
    for (_, part) in old.iter().enumerate().filter(|(at, _)| !kept.contains(at)) {
        let twin = likenesses(part).find_map(|likeness| added.get(&likeness).copied());
        out.push(change(part, Action::Removed { twin }));
    }
}

/// For each new part, the position of the old one that it continues: by key, or else by `was`.
fn origins(old: &[Part], new: &[Part]) -> Vec<Option<usize>> {
    let mut by_key: HashMap<(Kind, &str), VecDeque<usize>> = HashMap::new();
    for (at, part) in old.iter().enumerate() {
        by_key
            .entry((part.kind, part.key()))
            .or_default()
            .push_back(at);
    }
    let mut origins: Vec<_> = (new.iter())
        .map(|part| by_key.get_mut(&(part.kind, part.key()))?.pop_front())
        .collect();
    let left = by_key.values().flat_map(|left| left.iter().rev());
    let mut by_id: HashMap<_, _> = left
        .map(|&at| ((old[at].kind, old[at].id.as_str()), at))
        .collect();
    for (part, origin) in new.iter().zip(&mut origins).filter(|(_, o)| o.is_none()) {
        *origin = part
            .was
            .iter()
            .find_map(|id| by_id.remove(&(part.kind, id.as_str())));
    }
    origins
}

fn fields<'a>(old: &'a Part, new: &'a Part, is_renamed: bool) -> impl Iterator<Item = Action<'a>> {
    let pairs = |part: &'a Part| part.facts.0.iter().map(|(k, v)| (k.as_str(), v.as_str()));
    let (before, after): (HashMap<_, _>, HashMap<_, _>) =
        (pairs(old).collect(), pairs(new).collect());
    let mut seen = HashSet::new();
    let names = pairs(new).chain(pairs(old)).map(|(field, _)| field);
    names
        .filter(move |&field| seen.insert(field) && !(is_renamed && field == Ext::WAS))
        .filter_map(move |field| {
            let (old, new) = (before.get(field).copied(), after.get(field).copied());
            (old != new).then_some(Action::Changed { field, old, new })
        })
}

fn reordering<'a>(kind: Kind, origins: &[Option<usize>], new: &'a [Part]) -> Option<Action<'a>> {
    let mut kept: Vec<_> = (origins.iter().zip(new))
        .filter(|(_, part)| part.kind == kind)
        .filter_map(|(&origin, part)| Some((origin?, part.id.as_str())))
        .collect();
    let new: Vec<_> = kept.iter().map(|&(_, id)| id).collect();
    kept.sort_unstable();
    let old: Vec<_> = kept.iter().map(|&(_, id)| id).collect();
    // Only the stretch that differs is worth showing.
    let differs = |at: &usize| old[*at] != new[*at];
    let stretch = (0..old.len()).find(differs)?..=(0..old.len()).rfind(differs)?;
    Some(Action::Reordered {
        kind,
        old: old[stretch.clone()].to_vec(),
        new: new[stretch].to_vec(),
    })
}

/// What two parts would share if one were the other renamed: all else, or a title of its own.
fn likenesses(part: &Part) -> impl Iterator<Item = (Kind, Vec<&str>)> {
    let facts = part.facts.0.iter();
    let (titles, rest): (Vec<_>, Vec<_>) = facts.partition(|(field, _)| field == "title");
    let rest = rest.iter().flat_map(|(field, value)| [field, value]);
    let children = part.children.iter().map(|child| &child.id.value);
    let everything = rest.chain(children).map(String::as_str).collect();
    let titles = titles.into_iter().map(|(_, title)| vec![title.as_str()]);
    std::iter::once(everything)
        .chain(titles)
        .map(|words| (part.kind, words))
}
