//! The structural findings: small named checks that push into one collector.

mod across;
mod declarations;
mod dialogue;
mod ext;
mod flow;
mod former;
mod game;
mod index;
mod objectives;
mod paths;
mod placeholders;
mod reads;
mod rewards;
mod slips;
mod spaces;
mod time;
mod world;

use crate::code::Code;
use crate::config::Config;
use crate::finding::Finding;
use crate::model::{Pack, Quest, Span, Step};
use crate::nearest::Speller;
use crate::wording::{named, quote};

use index::{Declared, Index};
use reads::{Local, Reads};

/// A help line lists the names to choose from if there are no more than this.
const LISTED: usize = 6;

/// Checks `pack`. `unread` is the text of the files with parse errors, which may declare quests
/// that the pack lacks.
pub fn pack(pack: &Pack, config: &Config, unread: &[&str], findings: &mut Vec<Finding>) {
    let index = Index::new(pack, config, unread);
    let mut checker = Checker {
        index: &index,
        config,
        findings,
        speller: Speller::default(),
    };
    let mut reads = Reads::default();
    let mut graphs = Vec::with_capacity(index.quests.len());
    for (position, own) in index.quests.iter().enumerate() {
        let mut local = Local::new(own);
        checker.conditions(own, &mut local, &mut reads);
        checker.declarations(position, own);
        checker.objectives(own, &mut local);
        checker.rewards(own, &mut local);
        checker.unused_params(own, &local);
        checker.constraints(own.quest);
        checker.durations(own.quest);
        checker.cycles(own, &local.edges);
        checker.extensions(own.quest);
        checker.game_names(own.quest);
        graphs.push(local.readers);
    }
    checker.world(pack, &mut reads);
    reads.add_spoken(pack);
    for (own, readers) in index.quests.iter().zip(graphs) {
        checker.ends(own, &readers, &reads);
    }
    checker.once_names();
    checker.event_collisions();
    checker.text_keys();
    checker.slips(pack);
    checker.placeholders(pack);
    checker.stray_spaces(pack);
    checker.former_ids(pack);
    checker.dialogue(pack);
}

struct Checker<'a, 'c> {
    index: &'c Index<'a>,
    config: &'c Config,
    findings: &'c mut Vec<Finding>,
    speller: Speller,
}

/// The quest, and perhaps the step, that a finding names.
#[derive(Clone, Copy)]
struct Owner<'a> {
    quest: &'a Quest,
    step: Option<&'a Step>,
}

impl Owner<'_> {
    fn span(self) -> Span {
        self.step.map_or(self.quest.id.span, |step| step.id.span)
    }
}

impl<'a> From<&'a Quest> for Owner<'a> {
    fn from(quest: &'a Quest) -> Self {
        Self { quest, step: None }
    }
}

impl<'a> From<(&'a Quest, &'a Step)> for Owner<'a> {
    fn from((quest, step): (&'a Quest, &'a Step)) -> Self {
        let step = Some(step);
        Self { quest, step }
    }
}

impl<'a> Checker<'a, '_> {
    /// A quest that lost a line gets only its parse errors.
    fn report(&mut self, owner: impl Into<Owner<'a>>, finding: Finding) {
        let Owner { quest, step } = owner.into();
        if !quest.damaged {
            self.findings.push(match step {
                Some(step) => finding.step(quest, step),
                None => finding.quest(quest),
            });
        }
    }

    /// The finding for a `name` that is not among the `known` ones. `what` is its kind, and
    /// `holder` is what should have declared it.
    fn unknown<'n>(
        &mut self,
        code: Code,
        (name, span): (&str, Span),
        (holder, what): (&str, &str),
        known: impl IntoIterator<Item = &'n str>,
    ) -> Finding {
        let mut known = known.into_iter();
        let mut few = Vec::from_iter(known.by_ref().take(LISTED + 1));
        few.sort_unstable();
        let otherwise = match few.len() {
            1..=LISTED => {
                let names = Vec::from_iter(few.iter().map(|name| quote(name)));
                format!("declare it, or use one that is there: {}", names.join(", "))
            }
            _ => format!("declare the {what} {}, or correct the name", quote(name)),
        };
        let known = few.into_iter().chain(known);
        Finding::new(code, format!("{holder} has no {what} {}", named(name)))
            .label(span, format!("unknown {what}"))
            .help(self.speller.help(name, known, &otherwise))
    }
}

fn the_quest(declared: &Declared) -> String {
    format!("quest {}", named(&declared.quest.id))
}
