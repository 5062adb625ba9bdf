//! Whether play can put a goal out of reach: a quest's end, or its success.
//!
//! A quest that waits for another cannot be proved alone. So its slice may *assume* that play can always
//! bring about what it waits for. Each such assumption is a *lemma*: a question of the same kind about
//! the other quest, which may assume more in turn. A lemma only assumes tests that come before its
//! own in the relaxation's order, so no lemma rests on itself. If one turns out false or unknown, all
//! that assumed it are asked again without it. This is assume-guarantee reasoning, and it proves a chain
//! of a thousand chapters one chapter at a time.
//!
//! When a chapter can be lost, so can every lemma after it. But a quest that only opens after that chapter
//! is never in such a play. It is asked again in a *context*: with the chapter's test taken to pass, which
//! it then does for good. So are the lemmas that it assumes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::examine::{self, Examined};
use super::judge::lemma_of;
use super::{Answer, Facts, Obstacle, Outlook, Prover, planner};
use crate::find::{self, Aim, Planner, Stage, Task, Trial};
use crate::parallel;
use crate::refute::exclusions::killers;
use crate::refute::relaxation::Relaxation;
use crate::refute::sums;
use crate::semantics::*;
use crate::settings::Method;
use crate::slice::{self, Origin, Query, Surroundings};

/// A lemma is given up once its slice has this many quests, since what assumed it may do without.
const WIDEST_LEMMA: usize = 40;
/// A play is judged several times over, so each search from it gets only a share of the budget.
const JUDGES_A_BUDGET: u64 = 8;
/// A slice of up to this many quests is searched in full before it grows any more.
const NARROW: usize = 3;
/// Any other slice stops growing after this many rounds, if it has that many quests.
const MOST_ROUNDS: u32 = 7;
/// So many lost lemmas can each become the context of others.
const MOST_CONTEXTS: usize = 32;
/// A lemma about a flag starts with this many of the quests that set it.
const FIRST_WRITERS: usize = 4;
/// A play of a large pack is trimmed as a whole if it has at most this many lines.
const SHORT_PLAY: usize = 60;

/// What can be lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stake {
    /// Any end of a quest, while it is open.
    End(u32),
    /// An outcome of a quest that is not a failure.
    Success(u32),
    Lemma(Test),
    /// A lemma that a counter can be brought to pass a test, for as long as this transition waits for that.
    Gate(Test, Id),
}

pub struct Loss {
    pub stake: Stake,
    pub query: Query,
    /// The quests of its slice.
    pub quests: Vec<u32>,
    pub answer: Answer,
    /// For one that is shown: how many lines of its play only lead up to the loss, and were not trimmed.
    pub lead_in: usize,
    /// For one that is shown: the lemma whose loss in the same play it follows from.
    pub follows: Option<usize>,
    /// A stable test that passes in every state that the question is about.
    context: Option<Test>,
    /// For one that is shown: its play after the lead-in.
    acts: Vec<Act>,
    /// The losses that assumed this one, if it is a lemma.
    dependents: Vec<usize>,
    /// For one that is shown: the work that a search may take to tell whether another play has it too.
    allowance: u64,
    round: u32,
    is_thorough: bool,
}

#[derive(Default)]
pub struct Losses {
    pub all: Vec<Loss>,
    places: FxHashMap<(Stake, Option<Test>), usize>,
    contexts: usize,
    /// Those to be examined next.
    active: Vec<usize>,
    /// What the first round left for the engine to try.
    suspects: Vec<(usize, Suspicion)>,
}

/// What one round made of a loss, in the model's terms.
enum Finding {
    Never(Method, Vec<Stake>),
    Suspected(Suspicion),
}

struct Suspicion {
    scripts: Vec<Script>,
    /// The tests outside its slice: those that no lemma covers, and the others.
    outside: [Vec<Test>; 2],
    obstacle: Option<Obstacle>,
}

/// What the slice of one loss may assume.
struct Assumptions<'a, 'p> {
    facts: &'a Facts<'p>,
    losses: &'a Losses,
    /// Only tests of a lower rank.
    before: u32,
    context: Option<Test>,
}

impl Surroundings for Assumptions<'_, '_> {
    fn constant(&self, test: Test) -> Option<bool> {
        let values = self.facts.model.system.variable(test.var).values;
        let known = self
            .context
            .filter(|it| it.var == test.var)
            .and_then(|it| it.narrow(values));
        let implied = known.and_then(|known| {
            [true, false]
                .into_iter()
                .find(|&it| !(if it { test.negated() } else { test }).meets(known))
        });
        implied.or_else(|| self.facts.constant(test))
    }

    fn can_fire(&self, id: Id) -> bool {
        self.facts.can_fire(id)
    }

    fn excludes(&self, test: Test, dead: Test) -> bool {
        self.facts.excludes(test, dead)
    }

    fn is_ensured(&self, test: Test, reader: Option<Id>) -> bool {
        let (facts, system) = (self.facts, &self.facts.model.system);
        let is_plausible = match (system.variable(test.var).kind, reader) {
            (Kind::Counter, _) if system.is_plentiful(test.var) => false,
            (Kind::Counter, Some(gate)) => {
                facts.relaxation.rank(gate) <= self.before
                    && test == Test::within(test.var, Range::from(test.range.lo))
            }
            (Kind::Counter, None) => false,
            _ => {
                facts.relaxation.test_rank(system, test) < self.before
                    && !killers(system, test).any(|id| facts.can_fire(id))
            }
        };
        facts.tuning.uses(Method::Lemmas)
            && is_plausible
            && self
                .losses
                .find(lemma(system, test, reader), self.context)
                .is_none_or(|it| it.answer == Answer::Open || it.answer.is_never())
    }
}

fn lemma(system: &Indexed, test: Test, reader: Option<Id>) -> Stake {
    reader.map_or_else(
        || Stake::Lemma(lemma_of(system, test)),
        |gate| Stake::Gate(test, gate),
    )
}

impl Stake {
    /// What a lemma says can be made to pass.
    pub fn test(self) -> Option<Test> {
        match self {
            Stake::Lemma(test) | Stake::Gate(test, _) => Some(test),
            Stake::End(_) | Stake::Success(_) => None,
        }
    }
}

impl Losses {
    /// Asks about every quest, and goes as far as it can without playing.
    pub(super) fn examine_all(facts: &Facts<'_>) -> Self {
        let (model, mut losses) = (facts.model, Self::default());
        for quest in model.quests().filter(|&it| {
            model
                .causes(Event::Offered(it))
                .iter()
                .any(|&id| facts.can_fire(id))
        }) {
            losses.ask(facts, Stake::End(quest), None);
            if model
                .quest(quest)
                .source
                .ext
                .is_true(crate::model::Ext::ESSENTIAL)
            {
                losses.ask(facts, Stake::Success(quest), None);
            }
        }
        losses.suspects = losses.suspects(facts);
        losses
    }

    pub fn get(&self, stake: Stake) -> Option<&Loss> {
        self.find(stake, None)
    }

    fn find(&self, stake: Stake, context: Option<Test>) -> Option<&Loss> {
        self.places.get(&(stake, context)).map(|&at| &self.all[at])
    }

    fn ask(&mut self, facts: &Facts<'_>, stake: Stake, context: Option<Test>) -> usize {
        if let Some(&known) = self.places.get(&(stake, context)) {
            return known;
        }
        let (mut query, quests) = question(facts, stake);
        query.scope.extend(context.map(Node::Test));
        let (answer, dependents) = (Answer::Open, Vec::new());
        self.all.push(Loss {
            stake,
            query,
            quests,
            answer,
            lead_in: 0,
            follows: None,
            context,
            acts: Vec::new(),
            dependents,
            allowance: facts.tuning.quick_search,
            round: 0,
            is_thorough: false,
        });
        self.places.insert((stake, context), self.all.len() - 1);
        self.active.push(self.all.len() - 1);
        self.all.len() - 1
    }

    fn examine(&self, facts: &Facts<'_>, loss: &Loss) -> Finding {
        let system = &facts.model.system;
        let before = match loss.stake {
            Stake::Lemma(test) if loss.query.holds.is_some() => {
                facts.relaxation.test_rank(system, test)
            }
            Stake::Lemma(_) => facts
                .relaxation
                .first(loss.query.fires.iter().copied())
                .map_or(0, |id| facts.relaxation.rank(id)),
            Stake::Gate(_, gate) => facts.relaxation.rank(gate),
            Stake::End(_) | Stake::Success(_) => u32::MAX,
        };
        let assumptions = Assumptions {
            facts,
            losses: self,
            before,
            context: loss.context,
        };
        if let Stake::Gate(test, gate) = loss.stake {
            return self.add_up(&assumptions, loss, test, gate);
        }
        let mut slice = slice::cut(facts.model, &loss.quests, &loss.query, &assumptions);
        let examined = examine::examine(facts, &mut slice, loss.is_thorough);
        let reader = |var: Var| slice.readers.iter().find(|it| it.0 == var).map(|it| it.1);
        match examined {
            Examined::Never(method, assumed) => {
                let test = |var: Var| match slice.origins[var as usize] {
                    Origin::Outside(test) => Some(lemma(system, test, reader(var))),
                    Origin::Var { .. } => None,
                };
                Finding::Never(method, assumed.into_iter().filter_map(test).collect())
            }
            Examined::Suspected {
                script,
                harms,
                obstacle,
            } => {
                let harms = harms.map(|it| {
                    examine::scripts(
                        facts,
                        it.into_iter().map(|it| slice.lift_test(it)),
                        &loss.query.scope,
                    )
                });
                let mut scripts = harms.unwrap_or_default();
                if let Some((script, is_sure)) = script {
                    scripts.insert(if is_sure { 0 } else { scripts.len() }, slice.lift(&script));
                }
                let mut outside = [Vec::new(), Vec::new()];
                for (var, origin) in (0..).zip(&slice.origins) {
                    if let Origin::Outside(test) = *origin {
                        outside[usize::from(
                            assumptions.is_ensured(test, reader(var))
                                || system.is_plentiful(test.var),
                        )]
                        .push(test);
                    }
                }
                Finding::Suspected(Suspicion {
                    scripts,
                    outside,
                    obstacle,
                })
            }
        }
    }

    /// If the sum falls short, the script takes the poorest way through every quest that adds to it.
    fn add_up(
        &self,
        assumptions: &Assumptions<'_, '_>,
        loss: &Loss,
        test: Test,
        gate: Id,
    ) -> Finding {
        let facts = assumptions.facts;
        let sum = sums::least(facts.model, &facts.relaxation, test.var, gate, |ended| {
            assumptions.is_ensured(ended, None)
        });
        if facts.tuning.uses(Method::Sums) && sum.least.is_some_and(|least| test.passes(least)) {
            return Finding::Never(
                Method::Sums,
                sum.assumed
                    .into_iter()
                    .map(|it| lemma(&facts.model.system, it, None))
                    .collect(),
            );
        }
        let mut ways = sum.poorest;
        ways.sort_by_cached_key(|it| facts.relaxation.test_rank(&facts.model.system, it.ended));
        let acts = |ways: &[sums::Way]| {
            let acts = |way: &sums::Way| match self
                .find(Stake::Lemma(way.ended), loss.context)
                .filter(|it| it.answer.is_shown())
            {
                Some(lost) => lost.acts.clone(),
                None => Vec::from_iter(way.poorest.map(|it| Act::Pursue(vec![Node::Test(it)]))),
            };
            Vec::from_iter(
                ways.iter()
                    .flat_map(acts)
                    .chain([Act::Pursue(loss.query.scope.clone())]),
            )
        };
        let mut orders = vec![acts(&ways)];
        // Or else what pays comes first, so that what costs can be afforded before its giver is gone.
        ways.sort_by_key(|it| (it.worth <= 0, it.worth == 0));
        orders.push(acts(&ways));
        orders.dedup();
        let scripts = orders
            .into_iter()
            .map(|acts| Script {
                acts,
                is_opening: false,
            })
            .collect();
        Finding::Suspected(Suspicion {
            scripts,
            outside: Default::default(),
            obstacle: Some(Obstacle::Sum(test.var)),
        })
    }

    /// Examines the active losses, and the lemmas that they assume. Gives those that may be real.
    fn suspects(&mut self, facts: &Facts<'_>) -> Vec<(usize, Suspicion)> {
        let mut suspects = Vec::new();
        while !self.active.is_empty() && !facts.cancel.is_cancelled() {
            let mut active = std::mem::take(&mut self.active);
            active.sort_unstable();
            active.dedup();
            active.retain(|&at| self.all[at].answer == Answer::Open);
            for (&at, finding) in active.iter().zip(parallel::map(&active, |&at| {
                self.examine(facts, &self.all[at])
            })) {
                match finding {
                    Finding::Never(method, assumed) => {
                        self.all[at].answer = Answer::Never(method);
                        for stake in assumed {
                            let lemma = self.ask(facts, stake, self.all[at].context);
                            self.all[lemma].dependents.push(at);
                        }
                    }
                    Finding::Suspected(suspicion) => suspects.push((at, suspicion)),
                }
            }
        }
        suspects
    }

    /// The method that shows a loss at the stage's play, given the lemmas that are `lost` there.
    fn judge<'p>(
        &self,
        facts: &Facts<'p>,
        stage: &Stage<'p>,
        at: usize,
        lost: &FxHashSet<Test>,
        allowance: u64,
    ) -> Option<Method> {
        let Loss {
            quests,
            query,
            stake,
            ..
        } = &self.all[at];
        // A gate's dependents take its test to fail throughout, and a search looks only at settled states.
        let allowance = if matches!(stake, Stake::Gate(..)) {
            0
        } else {
            allowance
        };
        let is_in_question = !stage.circles
            && stage.holds(&query.scope)
            && !query.holds.as_ref().is_some_and(|it| stage.holds(it));
        is_in_question
            .then(|| Outlook::new(facts, stage, quests, query, lost).rules_out(allowance))?
    }

    /// The lemmas that a loss follows from, nearest first.
    pub fn causes(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.all[at].follows, |&it| self.all[it].follows)
    }

    /// Whether judging a loss takes the whole of a large pack, so that its play is not worth trimming.
    pub fn is_dear(&self, facts: &Facts<'_>, loss: &Loss) -> bool {
        let root = loss.follows.map_or(loss, |first| {
            &self.all[self.causes(first).last().unwrap_or(first)]
        });
        root.quests.len() > facts.tuning.widest_slice
    }

    /// Whether the stage's play has a loss that was shown, by the argument that showed it.
    pub fn is_lost<'p>(&self, facts: &Facts<'p>, stage: &Stage<'p>, stake: Stake) -> bool {
        let (at, mut lost) = (self.places[&(stake, None)], FxHashSet::default());
        let chain = Vec::from_iter([at].into_iter().chain(self.causes(at)));
        chain.into_iter().rev().all(|at| {
            let is_lost = self
                .judge(facts, stage, at, &lost, self.all[at].allowance)
                .is_some();
            if let (true, Some(test)) = (is_lost, self.all[at].stake.test()) {
                lost.insert(test);
            }
            is_lost
        })
    }

    /// Records a loss if the stage's play has it, with as short a play as it can.
    fn confirm<'p>(
        &mut self,
        facts: &Facts<'p>,
        planner: &mut Planner<'_, 'p>,
        at: usize,
        own_start: usize,
    ) -> bool {
        let (tuning, none) = (facts.tuning, FxHashSet::default());
        if self.all[at].answer.is_shown() {
            return true;
        }
        let is_small = facts.model.pack.quests.len() <= tuning.small_pack;
        let allowance = if self.all[at].is_thorough || is_small {
            facts.budget / JUDGES_A_BUDGET
        } else {
            tuning.quick_search
        };
        let Some(method) = self.judge(facts, planner.stage, at, &none, allowance) else {
            return false;
        };
        let stage = &mut *planner.stage;
        let (untrimmed, lowest) = (stage.keep(), stage.lowest);
        let lead_in = match stage.depth() {
            depth if is_small && depth <= tuning.longest_trimmed => 0,
            depth if depth <= SHORT_PLAY => own_start.min(1),
            _ => own_start,
        };
        let allowance = if method == Method::Search {
            allowance
        } else {
            tuning.quick_search * u64::from(is_small && stage.depth() <= SHORT_PLAY)
        };
        self.all[at].allowance = allowance;
        if stage.depth() - lead_in <= tuning.longest_trimmed
            && self.all[at].quests.len() <= tuning.widest_slice
        {
            find::trim(stage, lead_in, &mut |stage| {
                self.judge(facts, stage, at, &none, allowance).is_some()
            });
        }
        (self.all[at].answer, self.all[at].lead_in) = (Answer::Shown(stage.keep()), lead_in);
        self.all[at].acts = stage
            .moves_since(lead_in.max(1).min(stage.depth()))
            .iter()
            .map(find::Move::act)
            .collect();
        self.pass_on(facts, planner, at);
        planner.stage.go_to(untrimmed);
        planner.stage.lowest = lowest;
        true
    }

    /// Looks, in the same play, for the loss of all that assumed a lemma which is lost there.
    fn pass_on<'p>(&mut self, facts: &Facts<'p>, planner: &mut Planner<'_, 'p>, first: usize) {
        let (mut pending, mut lost, depth) = (
            std::collections::VecDeque::from([first]),
            FxHashSet::default(),
            planner.stage.depth(),
        );
        let (mut spared, mut context) = (Vec::new(), None);
        while let Some(lemma) = pending.pop_front() {
            let Some(test) = self.all[lemma].stake.test() else {
                continue;
            };
            lost.insert(test);
            let is_lasting = matches!(self.all[lemma].stake, Stake::Lemma(_))
                && test.range.lo < i64::MAX
                && facts.model.system.is_stable(test);
            context = context.or(is_lasting.then_some(test));
            for at in std::mem::take(&mut self.all[lemma].dependents) {
                if self.all[at].answer.is_shown() {
                    continue;
                }
                let is_lost = !matches!(self.all[at].stake, Stake::Gate(..))
                    && planner.pursue(Aim::Holds(&self.all[at].query.scope), usize::MAX)
                    && self
                        .judge(facts, planner.stage, at, &lost, facts.tuning.quick_search)
                        .is_some();
                if is_lost {
                    let lead_in = self.all[first].lead_in;
                    let loss = &mut self.all[at];
                    (loss.answer, loss.lead_in, loss.follows) =
                        (Answer::Shown(planner.stage.keep()), lead_in, Some(lemma));
                    pending.push_back(at);
                } else {
                    spared.push(at);
                }
                planner.stage.back_to(depth);
            }
        }
        let is_wanted = spared
            .iter()
            .any(|&at| matches!(self.all[at].stake, Stake::End(_) | Stake::Gate(..)));
        let context = context.filter(|_| {
            is_wanted && self.contexts < MOST_CONTEXTS && facts.tuning.uses(Method::Relaxation)
        });
        self.contexts += usize::from(context.is_some());
        let system = &facts.model.system;
        let without = context
            .map(|test| Relaxation::of(system, &Vec::from_iter(system.achievers(test)), false));
        let comes_after = |id: Id| without.as_ref().is_some_and(|it| !it.can_fire(id));
        while let Some(at) = spared.pop() {
            match self.all[at].stake {
                _ if !self.all[at].answer.is_never() => {}
                // Whatever assumed it will ask again, in the context.
                Stake::Gate(test, gate) if comes_after(gate) => {
                    self.all[at].answer = Answer::Unknown(Obstacle::Sum(test.var));
                    spared.append(&mut self.all[at].dependents);
                }
                Stake::End(quest)
                    if facts
                        .model
                        .causes(Event::Offered(quest))
                        .iter()
                        .all(|&id| comes_after(id)) =>
                {
                    self.all[at].context = context;
                    self.reopen(at);
                }
                _ => self.reopen(at),
            }
        }
    }

    fn reopen(&mut self, at: usize) {
        if self.all[at].answer.is_never() {
            self.all[at].answer = Answer::Open;
            self.active.push(at);
        }
    }

    /// Tries harder on a loss that no script showed, or gives up on it.
    fn refine(
        &mut self,
        facts: &Facts<'_>,
        at: usize,
        Suspicion {
            outside, obstacle, ..
        }: Suspicion,
    ) {
        let loss = &mut self.all[at];
        let (is_lemma, is_gate) = (
            loss.stake.test().is_some(),
            matches!(loss.stake, Stake::Gate(..)),
        );
        let widens = |loss: &mut Loss, tests: &[Test]| {
            // A counter's writers are for its sum to deal with, unless they are few.
            let is_few = |test: &Test| {
                slice::owners(&facts.model.system, test.var)
                    .nth(WIDEST_LEMMA)
                    .is_none()
            };
            let has_room = if is_lemma {
                loss.quests.len() < WIDEST_LEMMA
            } else {
                loss.round < MOST_ROUNDS || loss.quests.len() < WIDEST_LEMMA
            };
            let is_wider = has_room
                && facts.widen(
                    &mut loss.quests,
                    tests.iter().copied().filter(is_few),
                    loss.round,
                );
            (loss.round, loss.is_thorough) = (
                loss.round + u32::from(is_wider),
                loss.is_thorough && !is_wider,
            );
            is_wider
        };
        let deepens = |loss: &mut Loss| {
            let may_help = examine::was_cut_short(obstacle) || outside.iter().all(Vec::is_empty);
            may_help && !std::mem::replace(&mut loss.is_thorough, true)
        };
        // Invariants are cheap, so a slice grows for them first.
        let goes_on = !is_gate
            && ((2..=NARROW).contains(&loss.quests.len()) && deepens(loss)
                || widens(loss, &outside[0])
                || loss.quests.len() <= NARROW && deepens(loss)
                || widens(loss, &outside[1])
                || loss.quests.len() < WIDEST_LEMMA && deepens(loss));
        if goes_on {
            return self.active.push(at);
        }
        let is_closed = outside.iter().all(Vec::is_empty);
        let obstacle = obstacle.unwrap_or(if is_closed {
            Obstacle::Unconfirmed
        } else {
            Obstacle::TooWide
        });
        let mut pending = vec![(at, obstacle)];
        while let Some((at, obstacle)) = pending.pop() {
            self.all[at].answer = Answer::Unknown(obstacle);
            let awaited = if let Obstacle::Awaits(_) | Obstacle::Sum(_) = obstacle {
                obstacle
            } else {
                Obstacle::Awaits(self.all[at].quests[0])
            };
            for dependent in std::mem::take(&mut self.all[at].dependents) {
                if self.all[dependent].answer.is_never() {
                    // A long chain would fail link by link, each at full cost.
                    let is_link = matches!(
                        self.all[dependent].stake,
                        Stake::Lemma(_) | Stake::Success(_)
                    );
                    match !is_link || facts.model.pack.quests.len() <= facts.tuning.small_pack {
                        true => self.reopen(dependent),
                        false => pending.push((dependent, awaited)),
                    }
                }
            }
        }
    }
}

fn question(facts: &Facts<'_>, stake: Stake) -> (Query, Vec<u32>) {
    let (model, system) = (facts.model, &facts.model.system);
    let outcomes = |quest: u32| (0..).zip(&model.quest(quest).outcomes);
    match stake {
        Stake::End(quest) => {
            let fires = outcomes(quest)
                .flat_map(|(at, _)| model.causes(model.ending(quest, at)))
                .copied()
                .collect();
            // An open quest has its parameters, which the invariants could not tell.
            let params = (0..model.quest(quest).params.len() as u32)
                .filter_map(|at| model.find(Meaning::Path(crate::ir::Variable::Param(quest, at))));
            let scope = [Test::is(model.status(quest), OPEN)]
                .into_iter()
                .chain(params.map(|it| Test::within(it, Range::from(1))));
            (
                Query {
                    scope: scope.map(Node::Test).collect(),
                    fires,
                    holds: None,
                },
                vec![quest],
            )
        }
        Stake::Success(quest) => {
            let wins = || outcomes(quest).filter(|it| !it.1.failed).map(|it| it.0);
            let mut holds = Vec::new();
            guard::Writer(&mut holds).conjunct(|out| {
                out.at_least(1, wins(), &mut |out, at| {
                    out.node(Node::Test(model.reached(quest, at)))
                })
            });
            let fires = wins()
                .flat_map(|at| model.causes(model.ending(quest, at)))
                .copied()
                .collect();
            (
                Query {
                    scope: Vec::new(),
                    fires,
                    holds: Some(holds),
                },
                vec![quest],
            )
        }
        Stake::Gate(test, gate) => {
            let scope = system.waiting(gate).map(Node::Test).into_iter().collect();
            (
                Query {
                    scope,
                    fires: Vec::new(),
                    holds: Some(vec![Node::Test(test)]),
                },
                model.quests().collect(),
            )
        }
        Stake::Lemma(test) => {
            let mut writers =
                Vec::from_iter(system.achievers(test).filter(|&id| facts.can_fire(id)));
            if test.range.lo == i64::MAX {
                writers = system
                    .writers
                    .of(test.var)
                    .iter()
                    .map(|write| write.by)
                    .collect();
            }
            writers.sort_by_key(|&id| facts.relaxation.rank(id));
            let owners = writers
                .iter()
                .map(|&id| system.transition(id).owner)
                .chain(slice::owners(system, test.var));
            let mut quests = Vec::new();
            for owner in owners.filter(|&it| it != WORLD) {
                if quests.len() < FIRST_WRITERS && !quests.contains(&owner) {
                    quests.push(owner);
                }
            }
            quests.sort_unstable();
            writers.retain(|&id| quests.contains(&system.transition(id).owner));
            match test.range.lo {
                i64::MAX => (
                    Query {
                        fires: writers,
                        ..Query::default()
                    },
                    quests,
                ),
                _ => (
                    Query {
                        holds: Some(vec![Node::Test(test)]),
                        ..Query::default()
                    },
                    quests,
                ),
            }
        }
    }
}

impl Prover<'_> {
    pub(super) fn decide_losses(&mut self) {
        let (facts, mut losses) = (&self.facts, std::mem::take(&mut self.losses));
        let matters = |loss: &Loss| match loss.stake {
            Stake::End(quest) => self.can_end(quest, |_| true) != Some(false),
            Stake::Success(quest) => !self.answer(Event::Offered(quest)).is_never(),
            Stake::Lemma(_) | Stake::Gate(..) => true,
        };
        let mut suspects = std::mem::take(&mut losses.suspects);
        suspects.retain(|it| matters(&losses.all[it.0]));
        loop {
            if suspects.is_empty() || facts.cancel.is_cancelled() {
                break;
            }
            suspects.iter_mut().for_each(|it| it.1.scripts.reverse());
            // Each loss's likeliest script is tried first.
            loop {
                suspects.retain(|it| losses.all[it.0].answer == Answer::Open);
                let next = suspects.iter_mut().filter_map(|(at, it)| {
                    Some((*at, Trial::from(Task::Script(it.scripts.pop()?))))
                });
                let (places, mut trials): (Vec<usize>, Vec<Trial>) = next.unzip();
                if trials.is_empty() {
                    break;
                }
                self.stage.reset();
                find::sweep(
                    &mut planner(&mut self.stage, facts),
                    &mut trials,
                    &mut |planner, trial, start| {
                        losses.confirm(facts, planner, places[trial], start)
                    },
                );
            }
            for (at, suspicion) in suspects {
                if losses.all[at].answer == Answer::Open {
                    losses.refine(facts, at, suspicion);
                }
            }
            suspects = losses.suspects(facts);
        }
        self.losses = losses;
    }
}
