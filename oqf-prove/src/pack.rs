//! Proving a whole pack.

use std::borrow::Cow;
use std::panic::{self, AssertUnwindSafe};

use oqf::table::Table;

use crate::config::Config;
use crate::decide::Prover;
use crate::explain::{self, QuestProof};
use crate::finding::Finding;
use crate::ir;
use crate::settings::{Tuning, Wanted};
use crate::unproved::without_unproved;
use crate::work::Cancel;
use crate::{model, semantics};

/// A pack to prove.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub pack: &'a ir::Pack<'a>,
    pub source: &'a model::Pack,
    pub config: &'a Config,
    /// Its table, if that has been written.
    pub table: Option<&'a [u8]>,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub wanted: Wanted,
    /// The id of the one quest whose proof is wanted.
    pub only: Option<String>,
    pub tuning: Tuning,
    pub cancel: Cancel,
}

#[derive(Clone, Debug, Default)]
pub struct Proofs {
    pub findings: Vec<Finding>,
    /// How many quests were not proved, since they or quests that they read have errors.
    pub unproved: usize,
    /// In the pack's order, if more than findings is wanted.
    pub claims: Vec<explain::ClaimProof>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// Proves a pack. `each` is given the quests' proofs in pack order, as far as they are wanted.
pub fn prove(
    subject: Subject<'_>,
    request: &Request,
    each: &mut dyn FnMut(QuestProof),
) -> Result<Proofs, Cancelled> {
    let mut handed = 0;
    let counted = &mut |proof| {
        handed += 1;
        each(proof);
    };
    // A fault of the prover's must not take someone's build or editor down with it.
    panic::catch_unwind(AssertUnwindSafe(|| attempt(subject, request, counted))).unwrap_or_else(
        |panic| {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            wanted_quests(subject.pack, request)
                .skip(handed)
                .for_each(|it| each(explain::unproved(it.1)));
            Ok(Proofs {
                findings: vec![explain::contradiction(message.unwrap_or("it panicked"))],
                ..Proofs::default()
            })
        },
    )
}

fn wanted_quests<'a>(
    pack: &'a ir::Pack<'a>,
    request: &Request,
) -> impl Iterator<Item = (u32, &'a ir::Quest<'a>)> {
    let is_wanted = |id| {
        request.wanted != Wanted::Findings && request.only.as_deref().is_none_or(|only| only == id)
    };
    (0..)
        .zip(&pack.quests)
        .filter(move |it| is_wanted(it.1.id()))
}

fn attempt(
    subject: Subject<'_>,
    request: &Request,
    each: &mut dyn FnMut(QuestProof),
) -> Result<Proofs, Cancelled> {
    let Subject { source, config, .. } = subject;
    let spoken = Vec::from_iter(source.spoken_flags());
    let mut proved = Vec::from_iter(subject.pack.quests.iter().map(|quest| quest.sound));
    let (mut findings, mut circling) = (Vec::new(), Vec::new());
    // A quest that never settles spoils any play that sets it off, so the rest is proved again without it.
    loop {
        let rest = proved
            .contains(&false)
            .then(|| without_unproved(subject.pack, &mut proved));
        let pack = rest.as_ref().unwrap_or(subject.pack);
        let write = || {
            subject
                .table
                .filter(|_| rest.is_none())
                .map_or_else(|| Cow::Owned(oqf_table::write_bare(pack)), Cow::Borrowed)
        };
        let (model, table) = crate::parallel::join(
            pack.quests.len() > request.tuning.small_pack,
            || semantics::lower(pack, &config.game, &spoken),
            write,
        );
        let table = Table::read(&table).expect("a table that was just written");
        let mut prover = Prover::new(
            &model,
            table,
            config.budget,
            &request.tuning,
            &request.cancel,
        );
        prover.run();
        if request.cancel.is_cancelled() {
            return Err(Cancelled);
        }
        let before = circling.len();
        for quest in model.quests() {
            if let Some(finding) = explain::never_settles(&mut prover, quest) {
                findings.push(finding);
                circling.push(quest);
                proved[quest as usize] = false;
            }
        }
        if circling.len() > before {
            continue;
        }
        let unproved = proved.iter().filter(|&&it| !it).count();
        for quest in model
            .quests()
            .filter(|&it| prover.contradictions(it).next().is_some())
        {
            let what = format!(
                "it ruled out something in \"{}\" that it has also played",
                model.quest(quest).id()
            );
            findings.push(explain::contradiction(&what).quest(model.quest(quest).source));
            proved[quest as usize] = false;
        }
        findings.extend(explain::findings(&mut prover, &proved, config.strict));
        for (index, quest) in wanted_quests(subject.pack, request) {
            let proof = match proved[index as usize] {
                true => {
                    explain::quest_proof(&mut prover, index, request.wanted == Wanted::Playthroughs)
                }
                false => QuestProof {
                    never_settles: circling.contains(&index).then_some(true),
                    ..explain::unproved(quest)
                },
            };
            if request.cancel.is_cancelled() {
                return Err(Cancelled);
            }
            each(proof);
        }
        let claims = explain::claims(&mut prover, request.wanted);
        return Ok(Proofs {
            findings,
            unproved,
            claims,
        });
    }
}
