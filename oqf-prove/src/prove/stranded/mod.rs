//! Saves of one version of a pack that the next version would strand.
//!
//! Most changes are shown to take nothing from any save (`renamed`, `orderly`). Around each of the
//! others, the old quests are searched for the states that they can be saved in. Each state is
//! played on the old pack, loaded into the new one as a game would load it, and judged there
//! (`case`). Both packs are first cut down to the quests that can matter (`narrow`).

mod case;
mod changes;
mod counts;
mod keeps;
mod narrow;
mod onward;
mod orderly;
mod renamed;
mod sameness;
mod saves;
mod trial;

use std::collections::BTreeSet;

use oqf::playthrough::Line;

use super::world::World;
use super::{Proofs, Subject};
use crate::ir::{self, Variable};
use crate::model::Span;
use case::{Case, Unsearched};
use changes::Changes;
use orderly::Bystanders;

#[derive(Debug, Default)]
pub struct Strandings {
    /// At most one for a quest.
    pub found: Vec<Stranding>,
    /// The quests whose saves were not all covered within the budget.
    pub unsearched: Vec<String>,
}

#[derive(Debug)]
pub struct Stranding {
    pub quest: String,
    /// The step that is lost, if the quest itself is not.
    pub step: Option<String>,
    pub message: String,
    /// In the new pack.
    pub span: Span,
    /// The play of the old pack that makes such a save.
    pub playthrough: Vec<Line>,
    /// The flags that the quest reads, and that were taken to be set by rewards alone.
    pub unless_game_sets: Vec<String>,
}

pub fn stranded_saves(old: Subject<'_>, new: Subject<'_>) -> Strandings {
    let (mut old_config, mut new_config) = (old.config.clone(), new.config.clone());
    let mut presumed = BTreeSet::new();
    // In the widest world the game can hand out any flag, and no flag could ever be missed.
    let (old_reads, old_sets) = (flags_read(old.pack), flags_set(old.pack));
    let mut of_old_game = &old_reads - &old_sets;
    match &new.config.game.flags {
        Some(declared) => of_old_game.extend(declared.iter().map(String::as_str)),
        None => {
            presumed = &flags_set(new.pack) - &of_old_game;
            new_config.game.flags = listed(&flags_read(new.pack) - &presumed);
        }
    }
    old_config.game.flags = old_config.game.flags.or(listed(of_old_game));
    let old = Subject {
        config: &old_config,
        ..old
    };
    let new = Subject {
        config: &new_config,
        ..new
    };
    let mut strandings = Strandings::default();
    with_changes(old, new, |changes| {
        let mut quests = changes.affected();
        renamed::clear(changes, &mut quests);
        let bystanders = orderly::clear(changes, &mut quests, new.config.budget);
        narrow::in_batches(old, new, changes, &quests, &mut |old, new, quests| {
            with_proofs(old, new, |pair| {
                for &quest in quests {
                    pair.try_quest(quest, &bystanders, &presumed, &mut strandings);
                }
            })
        });
    });
    strandings
}

fn with_changes(old: Subject<'_>, new: Subject<'_>, read: impl FnOnce(&Changes<'_, '_>)) {
    let ((old_rules, old_table), (new_rules, new_table)) =
        (old.rules_and_table(), new.rules_and_table());
    let before = World::new(old.pack, &old_table, &old_rules);
    let after = World::new(new.pack, &new_table, &new_rules);
    read(&Changes::between(&before, &after))
}

fn with_proofs(old: Subject<'_>, new: Subject<'_>, read: impl FnOnce(&Pair<'_, '_>)) {
    with_changes(old, new, |changes| {
        super::pack(old, &mut |_| {}, |old| {
            super::pack(new, &mut |_| {}, |new| read(&Pair { old, new, changes }))
        })
    })
}

fn listed(flags: BTreeSet<&str>) -> Option<Vec<String>> {
    Some(flags.into_iter().map(str::to_owned).collect())
}

fn flags_read<'a>(pack: &ir::Pack<'a>) -> BTreeSet<&'a str> {
    pack.quests.iter().flat_map(flags_read_by).collect()
}

fn flags_read_by<'a>(quest: &ir::Quest<'a>) -> BTreeSet<&'a str> {
    let mut flags = BTreeSet::new();
    quest.each_literal(&mut |literal| {
        for variable in literal.atom.variables() {
            if let Variable::Flag(flag) = variable {
                flags.insert(*flag);
            }
        }
    });
    flags
}

fn flags_set<'a>(pack: &ir::Pack<'a>) -> BTreeSet<&'a str> {
    let rewards = pack.quests.iter().flat_map(|quest| &quest.rewards);
    rewards
        .filter_map(|reward| Some(reward.sets()?.0))
        .collect()
}

/// Both packs, proved.
struct Pair<'a, 'w> {
    old: &'a Proofs<'a, 'a, 'w>,
    new: &'a Proofs<'a, 'a, 'w>,
    changes: &'a Changes<'a, 'w>,
}

impl Pair<'_, '_> {
    fn try_quest(
        &self,
        quest: u32,
        bystanders: &Bystanders,
        presumed: &BTreeSet<&str>,
        strandings: &mut Strandings,
    ) {
        let Self { old, new, changes } = *self;
        let are_proved = |&former: &u32| new.proved[quest as usize] && old.proved[former as usize];
        let Some(former) = changes.former[quest as usize].filter(are_proved) else {
            return;
        };
        let source = changes.new.quest(quest);
        let case = Case {
            old,
            new,
            changes,
            quest,
            former,
        };
        // Stand-ins for the bystanders are mostly cheaper than they are, but not always.
        let quickly = bystanders
            .get(source.id())
            .and_then(|it| case.try_saves(it).ok());
        match quickly.map_or_else(|| case.try_saves(&[]), Ok) {
            Ok(Some(mut stranding)) => {
                let flags = &flags_read_by(source) & presumed;
                stranding.unless_game_sets = flags.into_iter().map(str::to_owned).collect();
                strandings.found.push(stranding);
            }
            Ok(None) => {}
            Err(Unsearched) => strandings.unsearched.push(source.id().to_owned()),
        }
    }
}
