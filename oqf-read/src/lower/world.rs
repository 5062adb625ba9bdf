//! Counters, kinds, `game` records and claims.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use oqf::ObjectiveKind::{Kill, Talk};
use oqf::playthrough::Line;
use rustc_hash::FxHashSet;

use super::effect::Scope;
use super::{Conditions, Names};
use crate::config::Game;
use crate::finding::Finding;
use crate::ir::{
    self, Atom, Effect, Formula, GameFlags, GameInput, GameRecord, Literal, Origin, Variable,
};
use crate::model::{self, Condition, Counters, Declaration, InputKind, Path, Span, Spanned, Text};

/// What the quests are lowered against.
pub(super) fn declarations<'a>(source: &'a model::Pack, game: &Game) -> ir::Pack<'a> {
    let Counters {
        by_name,
        open_kinds,
    } = Counters::of(source);
    let former_flags = source
        .flags()
        .flat_map(|flag| flag.former_ids().map(|id| (id, flag.name.as_str())));
    ir::Pack {
        former_flags: former_flags.collect(),
        counters: by_name.into_iter().map(counter).collect(),
        open_kinds,
        kinds: kinds(source),
        abandon: game.abandon,
        ..ir::Pack::default()
    }
}

fn counter<'a>((name, declaration): (&'a str, Declaration<'a>)) -> ir::Counter<'a> {
    let source = match declaration {
        Declaration::Record(source) => source,
        Declaration::Implied(span) => {
            return ir::Counter {
                name,
                source: None,
                span,
                start: 0,
                min: 0,
                has_min: false,
                max: None,
                game_adds: true,
                game_takes: true,
                supply: None,
            };
        }
    };
    let model::Counter {
        name: Text { span, .. },
        start,
        min,
        max,
        game_adds,
        game_takes,
        supply,
        ext: _,
    } = source;
    let [start, written_min, max, supply] =
        [start, min, max, supply].map(|cell| cell.as_deref().copied());
    let min = written_min.unwrap_or(0);
    ir::Counter {
        name,
        source: Some(source),
        span: *span,
        start: start.unwrap_or(0).max(min).min(max.unwrap_or(i64::MAX)),
        min,
        has_min: written_min.is_some(),
        max,
        game_adds: *game_adds,
        game_takes: *game_takes,
        supply,
    }
}

fn kinds(source: &model::Pack) -> Vec<ir::Kind<'_>> {
    let mut kinds: BTreeMap<_, (Span, BTreeSet<&str>)> = BTreeMap::new();
    for (of, entry) in source.things() {
        for kind in &entry.kinds {
            let (_, members) = kinds
                .entry((of, kind.as_str()))
                .or_insert((kind.span, BTreeSet::new()));
            members.insert(&entry.id);
        }
    }
    let kind = |((of, name), (span, members))| ir::Kind {
        of,
        name,
        members: Vec::from_iter(members),
        span,
    };
    kinds.into_iter().map(kind).collect()
}

/// Adds what needs the quests' names. Says whether the world means what its author wrote.
pub(super) fn records<'a>(
    pack: &mut ir::Pack<'a>,
    source: &'a model::Pack,
    game: &'a Game,
    names: &Names<'a>,
    findings: &mut Vec<Finding>,
) -> bool {
    let faults = findings
        .iter()
        .filter(|finding| finding.stops_proofs() && finding.quest.is_none());
    let mut broken: FxHashSet<Span> = faults
        .flat_map(|finding| &finding.subjects)
        .map(|name| name.span)
        .collect();
    let mut lower = |condition: &'a Condition| {
        let conditions = Conditions {
            names,
            own: &|_| None,
            unresolved: Cell::new(false),
        };
        match conditions.lower(condition) {
            Ok(formula) => (formula, !conditions.unresolved.get()),
            Err(finding) => {
                findings.push(*finding);
                (Formula::fixed(false), false)
            }
        }
    };
    for claim in source.claims() {
        let (when, is_resolved) = lower(&claim.when);
        // A broken claim costs only itself.
        let sound = !broken.remove(&claim.id.span) && is_resolved;
        pack.claims.push(ir::Claim {
            source: claim,
            sound,
            kind: claim.kind,
            when,
        });
    }

    let mut sound =
        broken.is_empty() && !source.documents.iter().any(|document| document.lost_world);
    let mut records = Vec::new();
    for model::GameRecord {
        input,
        subject,
        when,
        once,
        times,
        sets,
    } in source.game_records()
    {
        let when = when.as_ref().map(&mut lower);
        sound &= when.as_ref().is_none_or(|&(_, is_resolved)| is_resolved);
        records.push(GameRecord {
            input: match *input {
                InputKind::Happen(kind) => GameInput::Happen(kind, subject),
                InputKind::Flag => GameInput::Flag(subject),
                InputKind::Var => GameInput::Var(subject),
            },
            when: when.map(|(formula, _)| formula),
            times: if *once { Some(1) } else { *times },
            sets: Scope { pack, params: &[] }.effects(sets),
            origin: Origin::Record,
            span: subject.span,
        });
    }
    let mut seen = FxHashSet::default();
    for actor in source.actors() {
        if let Some(dead) = actor
            .mortal
            .as_ref()
            .filter(|dead| seen.insert(dead.as_str()))
        {
            records.extend(mortal(&actor.id, dead));
        }
    }
    records.extend(game.once_lines.iter().filter_map(|line| once(line, names)));
    pack.game_flags = game_flags(source, game, &records);
    pack.game = records;
    sound
}

fn mortal<'a>(actor: &'a str, dead: &'a Text) -> [GameRecord<'a>; 2] {
    let span = dead.span;
    let is_dead = Atom::OneOf(Variable::Flag(dead), vec![true.into()]);
    let talk = GameRecord {
        input: GameInput::Happen(Talk, actor),
        when: Some(Formula::Literal(Literal::new(is_dead, true, span))),
        times: None,
        sets: Vec::new(),
        origin: Origin::Mortal,
        span,
    };
    let kill = GameRecord {
        input: GameInput::Happen(Kill, actor),
        times: Some(1),
        sets: vec![Effect::SetFlag {
            flag: dead,
            value: true.into(),
            span,
        }],
        ..talk.clone()
    };
    [kill, talk]
}

/// A line's count is how often: `collect gem 3` allows three gems, and `kill rat 3` three rats.
fn once<'a>(line: &'a Spanned<Line>, names: &Names<'a>) -> Option<GameRecord<'a>> {
    let (input, times) = match &line.value {
        Line::Happen {
            kind: Talk,
            subject,
            topic: Some(topic),
            ..
        } => (GameInput::TalkAbout(subject, topic), 1),
        Line::Happen {
            kind,
            subject,
            count,
            ..
        } => (GameInput::Happen(*kind, subject), *count),
        Line::Flag(flag, _) => (GameInput::Flag(flag), 1),
        Line::Custom { quest, step } => match names.resolve(
            Path::Step {
                quest: Some(quest),
                step,
            },
            None,
        )? {
            Variable::Step(quest, step) => (GameInput::Custom(quest, step), 1),
            _ => return None,
        },
        _ => return None,
    };
    Some(GameRecord {
        input,
        when: None,
        times: Some(times),
        sets: Vec::new(),
        origin: Origin::OnceList,
        span: line.span,
    })
}

/// A flag that the pack sets is the pack's alone, unless the game is said to set it too.
fn game_flags<'a>(
    source: &'a model::Pack,
    game: &'a Game,
    records: &[GameRecord<'a>],
) -> GameFlags<'a> {
    let stated = records.iter().filter_map(|record| match record.input {
        GameInput::Flag(flag) => Some(flag),
        _ => None,
    });
    let mut stated = BTreeSet::from_iter(stated);
    if let Some(listed) = &game.flags {
        stated.extend(listed.iter().map(String::as_str));
        return GameFlags::Only(Vec::from_iter(stated));
    }
    let own = BTreeSet::from_iter(source.flags_set());
    GameFlags::AllBut(own.difference(&stated).copied().collect())
}
