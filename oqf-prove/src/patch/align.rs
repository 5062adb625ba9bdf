//! Makes the two versions' models able to hold each other's saves.
//!
//! A model has only what its own pack can tell apart, but a save holds more: a flag that nothing read,
//! an alarm of 7 where only 10 mattered, a troll killed before any step asked for it. So each pack gets
//! some content that never plays, and that makes the lowering keep those things.

use oqf::{ObjectiveKind, ParamType, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Names, Parts, each_literal, flags_set};
use crate::ir::{self, Atom, Formula, GameFlags, GameInput, Literal, Slot, Variable as Path};
use crate::model;

/// The sources of what is added. Their ids are empty, as no author's can be.
#[derive(Default)]
pub struct Blanks {
    quest: model::Quest,
    step: model::Step,
}

/// By path, the comparisons of it with constants.
pub type Comparisons<'a> = FxHashMap<Path<'a>, Vec<Atom<'a>>>;

impl Blanks {
    fn step(&self) -> ir::Step<'_> {
        ir::Step {
            source: &self.step,
            start: false,
            repeat: false,
            unlock: Some(Formula::fixed(false)),
            activate: None,
            complete: None,
            fail: None,
            objective: None,
            fail_objective: None,
            deadline: None,
            outcome: None,
            grants: Vec::new(),
            counts_while: None,
            takes: Vec::new(),
            sets: Vec::new(),
        }
    }

    /// A quest that is never offered, and whose steps make these comparisons and hear these inputs.
    fn observer<'a>(
        &'a self,
        atoms: Vec<Atom<'a>>,
        heard: Vec<ir::Objective<'a>>,
    ) -> ir::Quest<'a> {
        let comparing = atoms.into_iter().map(|atom| {
            let literal = Literal::new(atom, false, model::Span::default());
            ir::Step {
                complete: Some(Box::new(Formula::Literal(literal))),
                ..self.step()
            }
        });
        let hearing = heard.into_iter().map(|it| ir::Step {
            objective: Some(it),
            ..self.step()
        });
        ir::Quest {
            source: &self.quest,
            sound: true,
            repeat: false,
            withdraw: false,
            giver: None,
            unlock: Some(Formula::fixed(false)),
            cooldown: None,
            expire: None,
            params: Vec::new(),
            steps: comparing.chain(hearing).collect(),
            outcomes: Vec::new(),
            rewards: Vec::new(),
        }
    }
}

/// Adds to both packs, and keeps `names` true of them. Gives the comparisons that the new pack then has.
pub fn align<'a>(
    old: &mut ir::Pack<'a>,
    new: &mut ir::Pack<'a>,
    names: &mut Names<'a>,
    blanks: &'a Blanks,
) -> Comparisons<'a> {
    for at in 0..new.quests.len() as u32 {
        if let Some(former) = names.quests.before(at) {
            let (old, new) = (
                &mut old.quests[former as usize],
                &mut new.quests[at as usize],
            );
            keep_grants(old, new, names.parts(at), blanks);
            keep_outcomes(old, new, names.parts(at));
        }
    }
    let (mut before, mut after) = (comparisons(old), comparisons(new));
    let is_alike = |from: Path<'a>, to: Path<'a>| match (from, to) {
        (Path::Param(former, was), Path::Param(quest, at)) => {
            old.quests[former as usize].params[was as usize].kind
                == new.quests[quest as usize].params[at as usize].kind
        }
        _ => true,
    };
    let for_old = lacking(&after, &mut before, |path| {
        names.before(path).filter(|&it| is_alike(it, path))
    });
    let for_new = lacking(&before, &mut after, |path| {
        names.after(path).filter(|&it| is_alike(path, it))
    });
    keep_flags_unset(old, new, names, &for_old);
    let (heard_before, heard_after) = (heard(old), heard(new));
    let unheard = |all: &[ir::Objective<'a>], own: &[ir::Objective<'a>]| {
        let mut known = FxHashSet::from_iter(own.iter().copied());
        Vec::from_iter(all.iter().copied().filter(|&it| known.insert(it)))
    };
    old.quests
        .push(blanks.observer(for_old, unheard(&heard_after, &heard_before)));
    new.quests
        .push(blanks.observer(for_new, unheard(&heard_before, &heard_after)));
    names.pair_quests(old, new);
    after
}

/// A save may have ended in an outcome that is gone. It stays last, since `expired` must.
fn keep_outcomes<'a>(old: &ir::Quest<'a>, new: &mut ir::Quest<'a>, parts: &Parts) {
    if new.expire.is_none() && parts.outcomes.merged.is_empty() {
        let gone = (0..)
            .zip(&old.outcomes)
            .filter(|it| parts.outcomes.after(it.0).is_none());
        new.outcomes.extend(gone.map(|(_, &outcome)| ir::Outcome {
            step: None,
            ..outcome
        }));
    }
}

/// A model notes that a reward was granted only if two things grant it. One that has moved needs that too.
fn keep_grants<'a>(
    old: &mut ir::Quest<'a>,
    new: &mut ir::Quest<'a>,
    parts: &Parts,
    blanks: &'a Blanks,
) {
    let granters = |quest: &ir::Quest<'a>, reward: u32| {
        let steps = (0..)
            .zip(&quest.steps)
            .filter(|it| it.1.grants.contains(&reward));
        Vec::from_iter(steps.map(|it| it.0))
    };
    let mut moved = [Vec::new(), Vec::new()];
    for (at, reward) in (0..).zip(&new.rewards).filter(|it| it.1.effect.is_some()) {
        let Some(was) = parts.rewards.before(at) else {
            continue;
        };
        let outcome = old.rewards[was as usize]
            .outcome
            .map(|it| parts.outcomes.after(it));
        let steps = granters(old, was)
            .into_iter()
            .map(|it| parts.steps.after(it));
        if outcome != reward.outcome.map(Some) || !steps.eq(granters(new, at).into_iter().map(Some))
        {
            moved[0].extend([was; 2]);
            moved[1].extend([at; 2]);
        }
    }
    for (quest, grants) in [old, new]
        .into_iter()
        .zip(moved)
        .filter(|it| !it.1.is_empty())
    {
        quest.steps.push(ir::Step {
            grants,
            ..blanks.step()
        });
    }
}

/// Of what a model holds only if it is read, and only as finely as it is read or written.
fn comparisons<'a>(pack: &ir::Pack<'a>) -> Comparisons<'a> {
    let mut all = Comparisons::default();
    let mut add = |path: Path<'a>, atom: Atom<'a>| {
        let known = all.entry(path).or_default();
        if !known.contains(&atom) {
            known.push(atom);
        }
    };
    let mut read = FxHashSet::default();
    each_literal(pack, |literal| {
        for &path in literal.atom.variables() {
            if matches!(
                path,
                Path::Flag(_) | Path::Var(_) | Path::Param(..) | Path::Time(_) | Path::Streak(_)
            ) {
                read.insert(path);
                let is_pair = matches!(literal.atom, Atom::Pair(..));
                add(
                    path,
                    if is_pair {
                        Atom::OneOf(path, vec![Value::Number(1.0)])
                    } else {
                        literal.atom.clone()
                    },
                );
            }
        }
    });
    for (flag, value) in flags_set(pack) {
        if read.contains(&Path::Flag(flag)) || *value != Value::Bool(true) {
            add(
                Path::Flag(flag),
                Atom::OneOf(Path::Flag(flag), vec![value.clone()]),
            );
        }
    }
    for record in &pack.game {
        match record.input {
            GameInput::Flag(flag) => add(
                Path::Flag(flag),
                Atom::OneOf(Path::Flag(flag), vec![true.into()]),
            ),
            GameInput::Var(var) => add(
                Path::Var(var),
                Atom::OneOf(Path::Var(var), vec![true.into()]),
            ),
            _ => {}
        }
    }
    all
}

/// The comparisons of `all` that `own` lacks, under its names. It is given them too.
fn lacking<'a>(
    all: &Comparisons<'a>,
    own: &mut Comparisons<'a>,
    rename: impl Fn(Path<'a>) -> Option<Path<'a>>,
) -> Vec<Atom<'a>> {
    let mut paths = Vec::from_iter(all.keys().copied());
    paths.sort_unstable();
    let mut added = Vec::new();
    for (path, renamed) in paths.into_iter().filter_map(|it| Some((it, rename(it)?))) {
        let known = own.entry(renamed).or_default();
        for mut atom in all[&path].iter().cloned() {
            atom.variables_mut().fill(renamed);
            if !known.contains(&atom) {
                known.push(atom.clone());
                added.push(atom);
            }
        }
    }
    added
}

/// The lines that a pack spells out, each as an objective. The game never sends a kind, only its members.
fn heard<'a>(pack: &ir::Pack<'a>) -> Vec<ir::Objective<'a>> {
    let objectives = pack
        .quests
        .iter()
        .flat_map(|quest| &quest.steps)
        .flat_map(ir::Step::objectives)
        .flatten();
    let spelled = objectives.filter_map(|it| {
        Some((
            it.kind,
            it.subject.given()?,
            it.topic.map_or(Some(None), |it| it.given().map(Some))?,
        ))
    });
    let promised = pack.game.iter().filter_map(|record| match record.input {
        GameInput::Happen(kind, subject) => Some((kind, subject, None)),
        GameInput::TalkAbout(actor, topic) => Some((ObjectiveKind::Talk, actor, Some(topic))),
        _ => None,
    });
    let mut heard = Vec::new();
    for (kind, subject, topic) in spelled
        .chain(promised)
        .filter(|it| it.0 != ObjectiveKind::Custom)
    {
        let of = match kind {
            ObjectiveKind::Kill | ObjectiveKind::Talk => Some(ParamType::Actor),
            ObjectiveKind::Collect => Some(ParamType::Item),
            ObjectiveKind::Reach => Some(ParamType::Location),
            _ => None,
        };
        let members = of
            .and_then(|of| pack.kind(of, subject))
            .map_or(std::slice::from_ref(&subject), |it| &it.members);
        let line = |&subject| ir::Objective {
            kind,
            subject: Slot::Given(subject),
            topic: topic.map(Slot::Given),
            target: Slot::Given(1),
        };
        heard.extend(members.iter().map(line));
    }
    heard
}

/// A flag that the old pack never read, and that the new game does not set, was not set by the old one.
fn keep_flags_unset<'a>(
    old: &mut ir::Pack<'a>,
    new: &ir::Pack<'a>,
    names: &Names<'a>,
    unread: &[Atom<'a>],
) {
    let mut read = FxHashSet::<Path<'a>>::default();
    each_literal(old, |it| read.extend(it.atom.variables()));
    let is_unset = |path: &Path<'a>| {
        !read.contains(path)
            && matches!(names.after(*path), Some(Path::Flag(flag)) if !new.game_flags.contains(flag))
    };
    let unset = Vec::from_iter(
        unread
            .iter()
            .flat_map(Atom::variables)
            .copied()
            .filter(is_unset),
    );
    if let GameFlags::AllBut(flags) = &mut old.game_flags {
        flags.extend(unset.into_iter().filter_map(|it| {
            if let Path::Flag(flag) = it {
                Some(flag)
            } else {
                None
            }
        }));
        flags.sort_unstable();
    }
}
