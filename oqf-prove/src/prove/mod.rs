//! Proofs about play. `docs/proofs.md` gives the method; in short:
//!
//! - what *can* happen is shown by playing it on the real engine (`search`, `campaign`);
//! - what *cannot* is ruled out by something that covers every play (`search` to its end,
//!   `outlook`, `theory`);
//! - anything else is unknown.
//!
//! `context` searches each quest alone, `prover` tries the methods in turn, and `verdict`, `report`
//! and `spell` put the answers into words. These terms recur:
//!
//! | Term | Is |
//! |---|---|
//! | world | A pack, its table, and the rules of the game around it |
//! | mark | A step's state, a quest's status, or whether an outcome is reached |
//! | claim, sheet | One question about a quest; a quest's answers so far |
//! | ledger, witness | Every quest's sheet; the play that shows a claim |
//! | scene, focus | A few quests as a pack of their own; the one that the question is about |
//! | stand-in | A variable of a scene, in place of something outside it |
//! | body | What a quest's steps can do on their own. A *portable* one's plays work in the whole pack |
//! | route | How a search got somewhere, as acts that a game can play |
//! | stride | Many steps of one quest, played as they come |
//! | outlook | The values that each mark may still take, each on its own |
//! | theory | Clauses that every moment of every play obeys |
//! | plan, sweep | Which quests to play by which routes; playing that on the real engine |
//! | work | What is left of a budget |

mod aside;
mod blockers;
mod bodies;
mod body;
mod campaign;
mod claim;
mod context;
mod explore;
mod glance;
mod leads;
mod ledger;
mod local;
mod logic;
mod loops;
mod losses;
mod outlook;
mod player;
mod prover;
mod readers;
mod refute;
mod report;
mod rules;
mod scene;
mod search;
mod shape;
mod spell;
#[cfg(feature = "diff")]
mod stranded;
mod stride;
mod stuck;
mod theory;
mod triggers;
mod trim;
mod verdict;
mod walk;
mod wider;
mod work;
mod world;

use std::borrow::Cow;
use std::rc::Rc;

#[cfg(feature = "diff")]
pub use stranded::{Stranding, Strandings, stranded_saves};
pub use verdict::{Loss, OutcomeProof, QuestProof, StepProof, Verdict};

use crate::config::Config;
use crate::finding::Finding;
use crate::ir::{self, Formula};
use crate::{model, table};
use claim::Claim;
use prover::Prover;
use readers::Readers;
use rules::Rules;
use spell::Speller;
use world::World;

/// A pack to prove.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub pack: &'a ir::Pack<'a>,
    pub source: &'a model::Pack,
    pub config: &'a Config,
    /// Its table, if that has been written.
    pub table: Option<&'a [u8]>,
}

impl<'a> Subject<'a> {
    fn rules_and_table(&self) -> (Rules<'a>, Cow<'a, [u8]>) {
        let spoken: Vec<_> = self.source.spoken_flags().collect();
        let write = || Cow::Owned(table::write_bare(self.pack));
        (
            Rules::new(self.pack, &self.config.game, &spoken),
            self.table.map_or_else(write, Cow::Borrowed),
        )
    }
}

/// The proofs of a pack, from which findings and verdicts are read.
pub struct Proofs<'p, 'c, 'w> {
    prover: &'p Prover<'c, 'w>,
    speller: Speller<'p, 'c, 'w>,
    proved: &'p [bool],
    /// The quests that never settle.
    loops: &'p [(u32, Finding)],
    strict: bool,
}

impl Proofs<'_, '_, '_> {
    pub fn findings(&self) -> Vec<Finding> {
        let loops = self.loops.iter().map(|(_, finding)| finding.clone());
        loops
            .chain(report::findings(
                self.prover,
                &self.speller,
                self.proved,
                self.strict,
            ))
            .collect()
    }

    /// The quests' ids, in pack order and each once.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.prover.cx.world.pack.quests.iter().map(ir::Quest::id)
    }

    /// The verdicts on the nth of [`Proofs::ids`]. All are unknown if it, or a quest that it
    /// reads, has a structural error or never settles.
    pub fn quest(&self, index: usize, playthroughs: bool) -> QuestProof {
        let mut proof = self.prover.proof(
            index as u32,
            Some(&self.speller).filter(|_| playthroughs && self.proved[index]),
        );
        if !self.proved[index] {
            proof.forget(self.loops.iter().any(|(quest, _)| *quest as usize == index));
        }
        proof
    }
}

/// Proves a pack, and hands the proofs to `read`. `progress` is told how many quests have been searched.
pub fn pack<R>(
    subject: Subject<'_>,
    progress: &mut dyn FnMut(usize),
    read: impl FnOnce(&Proofs<'_, '_, '_>) -> R,
) -> R {
    let Subject { pack, config, .. } = subject;
    let (rules, whole_table) = subject.rules_and_table();
    let whole = World::new(pack, &whole_table, &rules);
    let mut proved: Vec<bool> = pack.quests.iter().map(|quest| quest.sound).collect();
    let mut loops = Vec::new();
    // A quest that never settles spoils any play that sets it off, so the rest is proved again without it.
    loop {
        let rest = proved
            .contains(&false)
            .then(|| without_unproved(&whole, &mut proved));
        let rest = rest.map(|pack| (table::write_bare(&pack), pack));
        let partial = rest
            .as_ref()
            .map(|(table, pack)| World::new(pack, table, &rules));
        let (mut cx, ledger, works) =
            context::prepare(partial.as_ref().unwrap_or(&whole), config.budget, progress);
        let outlook = Rc::new(cx.outlook(&ledger.sheets));
        cx.campaign.ranks.clone_from(&outlook.ranks);
        let mut prover = Prover {
            cx: &cx,
            ledger,
            works,
            outlook,
            first_game: None,
        };
        prover.run();
        let speller = Speller::new(&prover);
        if !prover.ledger.has_loops {
            return read(&Proofs {
                prover: &prover,
                speller,
                proved: &proved,
                loops: &loops,
                strict: config.strict,
            });
        }
        for quest in cx
            .world
            .quests()
            .filter(|&quest| prover.verdict(quest, Claim::Loops) == Some(true))
        {
            loops.push((quest, report::never_settles(&prover, &speller, quest)));
            proved[quest as usize] = false;
        }
    }
}

/// Marks the readers of unproved quests as unproved too, and makes a pack in which none of them plays.
fn without_unproved<'w>(whole: &World<'w>, proved: &mut [bool]) -> ir::Pack<'w> {
    let readers = Readers::of(whole);
    let mut pending: Vec<u32> = whole
        .quests()
        .filter(|&quest| !proved[quest as usize])
        .collect();
    while let Some(quest) = pending.pop() {
        pending.extend(
            readers
                .of_quest(quest)
                .iter()
                .filter(|&&reader| std::mem::take(&mut proved[reader as usize])),
        );
    }
    let mut pack = whole.pack.clone();
    for (quest, _) in pack
        .quests
        .iter_mut()
        .zip(proved)
        .filter(|(_, proved)| !**proved)
    {
        quest.unlock = Some(Formula::fixed(false));
        quest.steps.iter_mut().for_each(ir::Step::silence);
        quest
            .rewards
            .iter_mut()
            .for_each(|reward| reward.effect = None);
    }
    pack
}
