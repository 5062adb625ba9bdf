//! Both versions as one system, in which the new one hears every line of the old one's play.

use super::link::{Link, Source};
use crate::semantics::*;

/// The old model's variables, transitions and quests keep their numbers, and the new one's follow.
pub struct Joint<'j> {
    pub model: Model<'j>,
    /// By new variable: its number here.
    pub vars: Vec<Var>,
    pub first_quest: u32,
    /// By new variable: whether what the old play does to it is missing here.
    pub is_unknown: Vec<bool>,
}

impl<'j> Joint<'j> {
    pub fn of(link: &Link<'j>) -> Self {
        let Link { old, new, .. } = *link;
        let (mut model, mut system) = (old.with_pack(old.pack), System::clone(&old.system));
        let (first_quest, first_id) = (old.quests().end, system.ids().end);
        let owner = |owner: u32| {
            if owner == WORLD {
                WORLD
            } else {
                first_quest + owner
            }
        };
        let mut vars = Vec::new();
        for (var, variable) in (0..).zip(&new.system.variables) {
            // There is one calendar, and the new version's limits do not bind the old play.
            let kind = match (variable.kind, link.counterpart(var)) {
                (Kind::Clock(_), Some(shared)) => {
                    vars.push(shared);
                    continue;
                }
                (Kind::Allowance, _) => Kind::Whole,
                (kind, _) => kind,
            };
            let own = system.add_variable(
                kind,
                owner(variable.owner),
                variable.initial,
                variable.values,
            );
            model.meanings.push(new.meaning(var));
            model
                .scalars
                .0
                .extend(new.scalars.0.get(&var).map(|values| (own, values.clone())));
            vars.push(own);
        }
        let own = |var: Var| vars[var as usize];
        model
            .narrow_params
            .extend(new.narrow_params.iter().map(|&it| own(it)));
        model
            .coarse_counts
            .extend(new.coarse_counts.iter().map(|&it| own(it)));
        let mut is_unknown = vec![false; vars.len()];
        let is_heard_always = |id| matches!(new.system.transition(id), it if it.owner == WORLD && it.trigger != Trigger::Reaction);
        let input_of =
            |system: &Indexed, id: Id| system.parents.of(id).first().copied().unwrap_or(id);
        let is_sent_alike = |id: Id, chosen: Var| {
            let mut choosers = old
                .system
                .writers
                .of(chosen)
                .iter()
                .filter(|it| matches!(old.system.op(**it), Op::Choose(_)));
            choosers.all(|it| {
                link.input_after(input_of(&old.system, it.by)) == Some(input_of(&new.system, id))
            })
        };
        for id in new.system.ids() {
            let guard = new.system.guard(id).iter().filter(|_| !is_heard_always(id));
            system.nodes.extend(guard.map(|&node| match node {
                Node::Test(test) => Node::Test(Test {
                    var: own(test.var),
                    ..test
                }),
                Node::Pair(pair) => Node::Pair(Pair {
                    sides: pair.sides.map(own),
                    ..pair
                }),
                node => node,
            }));
            for &Effect { var, op } in new.system.effects(id) {
                let op = match (op, link.source(var)) {
                    (Op::Copy(from), _) => Op::Copy(own(from)),
                    (Op::Choose(_), &Source::Same(chosen)) if is_sent_alike(id, chosen) => {
                        Op::Copy(chosen)
                    }
                    (Op::Choose(_), source) => {
                        is_unknown[var as usize] = *source != Source::Fresh;
                        continue;
                    }
                    // The game supplies a counter as its total, which no amount stands for.
                    _ if new.system.transition(id).role == Role::Supplies => {
                        is_unknown[var as usize] = true;
                        continue;
                    }
                    (op, _) => op,
                };
                system.effects.push(Effect { var: own(var), op });
            }
            let transition = new.system.transition(id);
            let trigger = match transition.trigger {
                Trigger::Rule { unit } => Trigger::Rule { unit: own(unit) },
                Trigger::Tick => Trigger::Tick,
                Trigger::Input | Trigger::Time | Trigger::Reaction => Trigger::Reaction,
            };
            system.add(trigger, owner(transition.owner));
        }
        let mut heard = Vec::from_iter(
            old.sendings
                .keys()
                .filter_map(|&it| Some((link.input_after(it)?, it))),
        );
        heard.sort_unstable();
        system
            .links
            .extend(heard.iter().map(|&(id, input)| (input, first_id + id)));
        for &(parent, child) in &new.system.links {
            // A search sees how much a pick-up may bring only from the input's own reactions.
            let input = heard
                .binary_search_by_key(&parent, |it| it.0)
                .ok()
                .filter(|_| is_heard_always(parent));
            system.links.push((
                input.map_or(first_id + parent, |at| heard[at].1),
                first_id + child,
            ));
        }
        // The engine takes a flag that only the old game could set.
        for (var, is_unknown) in (0..).zip(&mut is_unknown) {
            let is_unheard = |it: &Write| {
                matches!(old.sendings.get(&it.by), Some(Sending::Flag(_)))
                    && link.input_after(it.by).is_none()
            };
            let is_sent = |former: Var| old.system.writers.of(former).iter().any(is_unheard);
            *is_unknown |= new.system.variable(var).kind == Kind::Scalar
                && new.system.variable(var).owner == WORLD
                && link.counterpart(var).is_some_and(is_sent);
        }
        model.system = Indexed::new(system);
        Self {
            model,
            vars,
            first_quest,
            is_unknown,
        }
    }
}
