//! Leaving out the quests that have errors, and all that they can affect.

use rustc_hash::FxHashMap;

use crate::ir::{self, CounterRef, Effect, Formula, GameInput, Variable};

/// Something that a quest writes, or that the game sends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'a> {
    Quest(u32),
    Flag(&'a str),
    Var(&'a str),
    Subject(&'a str),
}

#[derive(Clone, Copy)]
enum Reader {
    Quest(usize),
    Record(usize),
    Claim(usize),
}

fn read<'a>(condition: &Formula<'a>) -> Vec<Source<'a>> {
    let source = |&path: &Variable<'a>| match path {
        Variable::Flag(name) => Some(Source::Flag(name)),
        Variable::Var(name) => Some(Source::Var(name)),
        _ => path.quest().map(Source::Quest),
    };
    condition
        .literals()
        .into_iter()
        .flat_map(|it| it.atom.variables())
        .filter_map(source)
        .collect()
}

fn written<'a>(pack: &ir::Pack<'a>, effect: &Effect<'a>) -> Vec<Source<'a>> {
    let counter = |counter: &ir::Counter<'a>| Source::Var(counter.name);
    match *effect {
        Effect::SetFlag { flag, .. } => vec![Source::Flag(flag)],
        Effect::Set { counter: at, .. }
        | Effect::Add {
            counter: CounterRef::Listed(at),
            ..
        } => vec![counter(&pack.counters[at as usize])],
        Effect::Add { .. } => pack.counters.iter().map(counter).collect(),
    }
}

fn readers<'a>(pack: &ir::Pack<'a>) -> FxHashMap<Source<'a>, Vec<Reader>> {
    let mut readers = FxHashMap::<_, Vec<_>>::default();
    let mut add = |sources: Vec<Source<'a>>, reader| {
        sources
            .into_iter()
            .for_each(|it| readers.entry(it).or_default().push(reader))
    };
    for (at, quest) in pack.quests.iter().enumerate() {
        let conditions = quest
            .steps
            .iter()
            .flat_map(ir::Step::conditions)
            .chain([quest.unlock.as_ref()]);
        add(
            conditions.flatten().flat_map(read).collect(),
            Reader::Quest(at),
        );
        let subjects = quest
            .steps
            .iter()
            .flat_map(ir::Step::objectives)
            .flatten()
            .filter_map(|it| it.subject.given());
        add(
            subjects
                .chain(quest.giver.as_ref().map(|it| it.value))
                .map(Source::Subject)
                .collect(),
            Reader::Quest(at),
        );
        let taken = quest
            .rewards
            .iter()
            .filter(|it| it.is_taken)
            .filter_map(|it| it.effect.as_ref());
        add(
            taken.flat_map(|it| written(pack, it)).collect(),
            Reader::Quest(at),
        );
    }
    pack.game
        .iter()
        .enumerate()
        .for_each(|(at, it)| add(it.when.iter().flat_map(read).collect(), Reader::Record(at)));
    pack.claims
        .iter()
        .enumerate()
        .for_each(|(at, it)| add(read(&it.when), Reader::Claim(at)));
    readers
}

/// Marks the readers of unproved quests as unproved too, and makes a pack in which none of them plays.
pub fn without_unproved<'a>(whole: &ir::Pack<'a>, proved: &mut [bool]) -> ir::Pack<'a> {
    let (mut readers, mut pack) = (readers(whole), whole.clone());
    let mut pending = Vec::from_iter(
        (0..proved.len())
            .filter(|&quest| !proved[quest])
            .map(Reader::Quest),
    );
    while let Some(reader) = pending.pop() {
        let mut sources = Vec::new();
        match reader {
            Reader::Quest(at) => {
                let quest = &mut pack.quests[at];
                let effects = Vec::from_iter(
                    quest
                        .rewards
                        .iter_mut()
                        .filter_map(|reward| reward.effect.take()),
                );
                let sets = quest
                    .steps
                    .iter_mut()
                    .flat_map(|step| std::mem::take(&mut step.sets));
                sources.extend(
                    effects
                        .into_iter()
                        .chain(sets)
                        .flat_map(|it| written(whole, &it))
                        .chain([Source::Quest(at as u32)]),
                );
                (proved[at], quest.unlock) = (false, Some(Formula::fixed(false)));
                quest.steps.iter_mut().for_each(ir::Step::silence);
            }
            Reader::Record(at) => {
                sources.extend(whole.game[at].sets.iter().flat_map(|it| written(whole, it)));
                sources.extend(match whole.game[at].input {
                    GameInput::Happen(_, name) | GameInput::TalkAbout(name, _) => {
                        let kinds = whole
                            .kinds
                            .iter()
                            .filter(|kind| kind.members.contains(&name));
                        kinds
                            .map(|kind| kind.name)
                            .chain([name])
                            .map(Source::Subject)
                            .collect()
                    }
                    GameInput::Flag(name) => vec![Source::Flag(name)],
                    GameInput::Var(name) => vec![Source::Var(name)],
                    GameInput::Custom(..) => Vec::new(),
                });
            }
            Reader::Claim(at) => pack.claims[at].sound = false,
        }
        pending.extend(
            sources
                .into_iter()
                .filter_map(|source| readers.remove(&source))
                .flatten(),
        );
    }
    pack
}
