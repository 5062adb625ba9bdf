//! Finding a query's cone of influence, and writing it out as a system.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Gap, Origin, Query, Slice, Surroundings, compress, owners};
use crate::semantics::guard::Writer;
use crate::semantics::*;

const FEW_GATES: usize = 16;

struct Cutter<'c, 'a> {
    model: &'c Model<'a>,
    quests: &'c [u32],
    around: &'c dyn Surroundings,
    slice: Slice<'a>,
    /// `None` for one that is outside.
    vars: FxHashMap<Var, Option<Var>>,
    outside: FxHashMap<(Test, Option<Test>), Var>,
    taken: FxHashSet<Id>,
    pending: Vec<Id>,
}

/// `quests` is sorted. Those of the query's transitions that cannot fire are left out of the slice's.
pub fn cut<'a>(
    model: &Model<'a>,
    quests: &[u32],
    query: &Query,
    around: &dyn Surroundings,
) -> Slice<'a> {
    let mut cutter = Cutter {
        model,
        quests,
        around,
        slice: Slice {
            system: System::default(),
            scalars: Scalars::default(),
            query: Query::default(),
            origins: Vec::new(),
            sources: Vec::new(),
            ids: Vec::new(),
            gap: None,
            unbounded: None,
            readers: Vec::new(),
        },
        vars: FxHashMap::with_capacity_and_hasher(64, Default::default()),
        outside: FxHashMap::default(),
        taken: FxHashSet::with_capacity_and_hasher(128, Default::default()),
        pending: Vec::new(),
    };
    cutter.take(model.time);
    query.fires.iter().for_each(|&id| cutter.take(id));
    let mut translated = |guard: &Guard| {
        let mut nodes = Vec::new();
        cutter.translate(guard, None, &mut nodes);
        nodes
    };
    let (scope, holds) = (
        translated(&query.scope),
        query.holds.as_deref().map(translated),
    );
    let (mut nodes, mut guards) = (Vec::with_capacity(128), Vec::with_capacity(64));
    while let Some(id) = cutter.pending.pop() {
        let start = nodes.len();
        cutter.translate(model.system.guard(id), Some(id), &mut nodes);
        guards.push((id, start..nodes.len()));
        cutter.take_causes(id);
    }
    // The game's inputs come last, as they were met, so that their order does not depend on the rest of the pack.
    let is_shared = |id| {
        model.system.transition(id).trigger == Trigger::Input
            && model.system.transition(id).owner == WORLD
    };
    guards.sort_by_cached_key(|it| if is_shared(it.0) { Id::MAX } else { it.0 });
    cutter.slice.sources = guards.iter().map(|it| it.0).collect();
    cutter.slice.ids = cutter.slice.sources.iter().copied().zip(0..).collect();
    cutter.slice.ids.sort_unstable();
    cutter.slice.system.reserve(guards.len());
    let is_accept = |id| {
        model.system.transition(id).trigger == Trigger::Input
            && model.system.transition(id).owner != WORLD
    };
    let accepts = guards
        .iter()
        .filter(|it| is_accept(it.0))
        .flat_map(|it| guard::tests(&nodes[it.1.clone()]));
    let gates = Vec::from_iter(
        accepts
            .map(|test| test.var)
            .filter(|&var| cutter.slice.system.variable(var).kind.is_outside()),
    );
    let implied = cutter.implications(&nodes, &gates);
    for (id, range) in guards {
        cutter.write(id, &nodes[range], &implied);
    }
    cutter.link();
    let mut slice = cutter.slice;
    let fires = query
        .fires
        .iter()
        .filter_map(|&id| slice.id_of(id))
        .collect();
    slice.query = Query {
        scope,
        fires,
        holds,
    };
    compress::compress(model, &mut slice, quests.len() > 1);
    slice
}

impl Cutter<'_, '_> {
    fn take(&mut self, id: Id) {
        if self.around.can_fire(id) && self.taken.insert(id) {
            self.pending.push(id);
        }
    }

    fn is_own(&self, owner: u32) -> bool {
        owner == WORLD || self.quests.binary_search(&owner).is_ok()
    }

    /// Takes a transition's parents, and the variables that it copies or moves as its unit.
    fn take_causes(&mut self, id: Id) {
        let system = &self.model.system;
        system
            .parents
            .of(id)
            .iter()
            .for_each(|&parent| self.take(parent));
        for effect in system.effects(id) {
            if let Op::Copy(source) = effect.op {
                self.var(source);
            }
        }
    }

    /// The slice's variable for one of the model's, unless that is outside.
    fn var(&mut self, source: Var) -> Option<Var> {
        if let Some(&known) = self.vars.get(&source) {
            return known;
        }
        let system = &self.model.system;
        let variable = system.variable(source);
        let is_inside = owners(system, source).all(|owner| self.is_own(owner));
        let var = is_inside.then(|| {
            let initial = self.around.value(source).unwrap_or(variable.initial);
            let (owner, cuts) = (self.part(variable.owner), None);
            self.slice.origins.push(Origin::Var { var: source, cuts });
            self.slice
                .system
                .add_variable(variable.kind, owner, initial, variable.values)
        });
        self.vars.insert(source, var);
        if is_inside {
            system
                .writers
                .of(source)
                .iter()
                .for_each(|write| self.take(write.by));
        }
        var
    }

    /// Owners are renumbered too, so that slices of the same shape are equal.
    fn part(&self, owner: u32) -> u32 {
        self.quests
            .binary_search(&owner)
            .map_or(WORLD, |at| at as u32)
    }

    fn translate(&mut self, guard: &Guard, of: Option<Id>, nodes: &mut Vec<Node>) {
        let (model, is_blind) = (self.model, of.is_some_and(|id| self.around.is_blind(id)));
        let is_null = |var| is_blind && model.is_game_var(var);
        Writer(nodes).guard(guard, &mut |out, node| match *node {
            Node::Test(test) if is_null(test.var) => Some(test.passes(0)),
            Node::Test(test) => self.test(out, test, of),
            Node::Pair(pair) => match pair
                .sides
                .map(|side| self.var(side).filter(|_| !is_null(side)))
            {
                [Some(left), Some(right)] => out.node(Node::Pair(Pair {
                    sides: [left, right],
                    ..pair
                })),
                // Nothing is known of it. To a script, it is a test that always passes.
                _ => {
                    let side = pair
                        .sides
                        .into_iter()
                        .find(|side| self.vars[side].is_none());
                    self.slice.gap = Some(Gap::Pair(pair.sides));
                    let var = self.add_outside(
                        Test::within(side.unwrap_or(pair.sides[0]), Range::ALL),
                        false,
                        false,
                    );
                    out.node(Node::Test(Test::is(var, 1)))
                }
            },
            Node::AtLeast { .. } => unreachable!("not a leaf"),
        });
    }

    fn test(&mut self, out: &mut Writer<'_>, test: Test, of: Option<Id>) -> Option<bool> {
        if let Some(var) = self.var(test.var) {
            return out.node(Node::Test(Test { var, ..test }));
        }
        // A race is lost just when the rule before, which finishes the step, has not fired.
        if self.model.system.variable(test.var).kind == Kind::Counter
            && !test.inside
            && of.is_some_and(|id| self.model.system.transition(id).role == Role::LosesRace)
        {
            return Some(true);
        }
        if let Some(truth) = self.around.constant(test) {
            return Some(truth);
        }
        let system = &self.model.system;
        let stable = [test, test.negated()]
            .into_iter()
            .find(|&it| system.is_stable(it));
        let is_counter = system.variable(test.var).kind == Kind::Counter;
        let named = stable.unwrap_or(if is_counter {
            Test {
                inside: true,
                ..test
            }
        } else {
            test
        });
        let is_reset = || {
            system
                .writers
                .of(test.var)
                .iter()
                .any(|&write| matches!(system.op(write), Op::Move(..)))
        };
        // What a counter can be brought to depends on how far its reader has got.
        let (reader, waiting) = of
            .filter(|_| is_counter)
            .map_or((None, None), |id| (Some(id), system.waiting(id)));
        let var = self
            .outside
            .get(&(named, waiting))
            .copied()
            .unwrap_or_else(|| {
                let var = self.add_outside(
                    named,
                    stable.is_some(),
                    self.around.is_ensured(named, reader),
                );
                if is_counter
                    && named.range.hi == i64::MAX
                    && system.variable(test.var).values.hi == oqf::engine::MOST
                    && system.is_plentiful(test.var)
                    && !is_reset()
                {
                    self.slice.system.variables[var as usize].kind = Kind::Plenty;
                }
                self.slice
                    .readers
                    .extend(reader.map(|reader| (var, reader)));
                self.outside.insert((named, waiting), var);
                // The slice's own quests may be among those that make it pass.
                if stable.is_some() && system.variable(test.var).owner == WORLD && !is_counter {
                    for id in system.achievers(named) {
                        if self.part(system.transition(id).owner) != WORLD {
                            self.take(id);
                        }
                    }
                }
                var
            });
        out.node(Node::Test(Test {
            inside: named == test,
            ..Test::is(var, 1)
        }))
    }

    fn add_outside(&mut self, test: Test, stable: bool, ensured: bool) -> Var {
        self.slice.origins.push(Origin::Outside(test));
        self.slice.system.add_variable(
            Kind::Outside { stable, ensured },
            WORLD,
            0,
            Range::new(0, 1),
        )
    }

    /// Pairs of variables outside, where the second is 1 whenever the first is. Only those are looked for
    /// in which the first is among the `gates` of a quest, or some guard needs the second to be 0.
    fn implications(&self, nodes: &[Node], gates: &[Var]) -> Vec<(Var, Var)> {
        let source = |var: Var| match (
            &self.slice.origins[var as usize],
            self.slice.system.variable(var).kind,
        ) {
            (&Origin::Outside(test), Kind::Outside { stable: true, .. }) => Some((var, test)),
            _ => None,
        };
        let mut feared = Vec::from_iter(
            guard::tests(nodes)
                .filter(|it| !it.inside)
                .filter_map(|it| source(it.var)),
        );
        feared.sort_unstable();
        feared.dedup();
        let (all, mut implied) = (
            Vec::from_iter(self.slice.system.vars().filter_map(source)),
            Vec::new(),
        );
        for &(var, test) in &all {
            let others = if gates.len() <= FEW_GATES && gates.contains(&var) {
                &all
            } else {
                &feared
            };
            let follows = others
                .iter()
                .filter(|it| it.0 != var && self.around.excludes(test, it.1.negated()));
            implied.extend(follows.map(|it| (var, it.0)));
        }
        implied
    }

    fn write(&mut self, id: Id, guard: &Guard, implied: &[(Var, Var)]) {
        let source = self.model.system.transition(id);
        let owner = self.part(source.owner);
        let Slice {
            system, origins, ..
        } = &mut self.slice;
        let inside = |var| self.vars.get(&var).copied().flatten();
        if implied.is_empty() {
            system.nodes.extend_from_slice(guard);
        } else {
            Writer(&mut system.nodes).guard(guard, &mut |out, node| {
                let also = implied
                    .iter()
                    .filter(|it| *node == Node::Test(Test::is(it.0, 1)));
                let all = Vec::from_iter(
                    [*node]
                        .into_iter()
                        .chain(also.map(|it| Node::Test(Test::is(it.1, 1)))),
                );
                out.at_least(all.len(), all, &mut |out, node| out.node(node))
            });
        }
        for &Effect { var: written, op } in self.model.system.effects(id) {
            match (self.vars.get(&written), op) {
                (Some(&Some(var)), Op::Copy(from)) => {
                    system.effects.extend(inside(from).map(|from| Effect {
                        var,
                        op: Op::Copy(from),
                    }));
                }
                (Some(&Some(var)), op) => system.effects.push(Effect { var, op }),
                (Some(None), Op::Move(Range::ALL, value)) => {
                    for (var, origin) in (0..).zip(&*origins) {
                        if matches!(origin, Origin::Outside(test) if test.var == written && test.passes(value))
                            && matches!(
                                system.variable(var).kind,
                                Kind::Outside { stable: true, .. }
                            )
                        {
                            system.effects.push(Effect::set(var, 1));
                        }
                    }
                }
                _ => {}
            }
        }
        let trigger = match source.trigger {
            Trigger::Rule { unit } => Trigger::Rule {
                unit: inside(unit).expect("a rule reads its unit"),
            },
            trigger => trigger,
        };
        let whole = &self.model.system;
        let is_bounded = |write: &Write| {
            !matches!(whole.op(*write), Op::Add(..0) | Op::Move(..))
                || whole.most_firings(write.by).is_some()
        };
        // Races for a counter outside come to an end only if the pack stops lowering it, or there is plenty.
        let is_outside = |test: &Test| {
            whole.variable(test.var).kind == Kind::Counter && inside(test.var).is_none()
        };
        let goes_on = source.role == Role::LosesRace
            && !guard::tests(whole.guard(id))
                .filter(is_outside)
                .all(|test| {
                    whole.is_plentiful(test.var)
                        || whole.writers.of(test.var).iter().all(is_bounded)
                });
        system.add_as(
            trigger,
            owner,
            if goes_on { Role::Plain } else { source.role },
        );
    }

    /// An input can have thousands of reactions, so those are found from below. They fire in the order of their ids.
    fn link(&mut self) {
        let (source, mut links) = (&self.model.system, Vec::new());
        let is_input = |id| {
            matches!(
                source.transition(id).trigger,
                Trigger::Input | Trigger::Time
            )
        };
        for (id, &own) in (0..).zip(&self.slice.sources) {
            if !is_input(own) {
                let children = source.children.of(own).iter();
                links.extend(children.filter_map(|&child| Some((id, self.slice.id_of(child)?))));
            }
            let inputs = source
                .parents
                .of(own)
                .iter()
                .filter(|&&parent| is_input(parent));
            links.extend(inputs.filter_map(|&input| Some((self.slice.id_of(input)?, id))));
        }
        self.slice.system.links = links;
    }
}
