//! From a pack to its transition system. Each struct of the IR is taken apart field by field here,
//! so that a new field does not compile until it has a meaning.

mod conditions;
mod effects;
mod inputs;
mod params;
mod quests;
mod steps;
mod variables;

use rustc_hash::FxHashMap;

pub(super) use conditions::{Conditions, place_of};

use super::guard::Writer;
use super::*;
use crate::config::Game;

struct Lowering<'a> {
    pack: &'a ir::Pack<'a>,
    game: &'a Game,
    system: System,
    scalars: Scalars<'a>,
    meanings: Vec<Meaning<'a>>,
    sendings: FxHashMap<Id, Sending<'a>>,
    layout: Layout<'a>,
    causes: Vec<(u32, Id)>,
    listeners: Vec<inputs::Listener<'a>>,
    time: Id,
    narrow_params: Vec<Var>,
    coarse_counts: Vec<Var>,
    watches: Vec<Watch>,
    /// For each kind of input that the game makes promises of: its records, each with its allowance.
    promises: FxHashMap<ir::GameInput<'a>, Vec<(&'a ir::GameRecord<'a>, Option<Var>)>>,
}

/// `spoken` are the flags that conversations set, which is taken to be the game's doing.
pub fn lower<'a>(pack: &'a ir::Pack<'a>, game: &'a Game, spoken: &[&'a str]) -> Model<'a> {
    let ir::Pack {
        quests,
        // Conversations are not played: any `talk` line is taken to be possible.
        conversations: _,
        former_flags: _,
        claims,
        // The variables and the inputs see to these.
        counters: _,
        open_kinds: _,
        game: _,
        game_flags: _,
        kinds: _,
        abandon: _,
    } = pack;
    let mut lowering = Lowering {
        pack,
        game,
        system: System::default(),
        scalars: Scalars::default(),
        meanings: Vec::new(),
        sendings: FxHashMap::default(),
        layout: Layout::default(),
        causes: Vec::new(),
        listeners: Vec::new(),
        time: 0,
        narrow_params: Vec::new(),
        coarse_counts: Vec::new(),
        watches: Vec::new(),
        promises: FxHashMap::default(),
    };
    let steps: usize = quests.iter().map(|quest| 1 + quest.steps.len()).sum();
    lowering.system.reserve(5 * steps);
    lowering.system.variables.reserve(2 * steps + steps / 4);
    lowering.meanings.reserve(2 * steps + steps / 4);
    lowering.listeners.reserve(steps);
    lowering.declare_variables();
    lowering.declare_promises();
    lowering.time = lowering.system.add(Trigger::Time, WORLD);
    lowering.sendings.insert(lowering.time, Sending::Time);
    for (index, quest) in (0..).zip(quests) {
        lowering.layout.transitions.push(lowering.system.ids().end);
        lowering.quest(index, quest);
    }
    lowering.layout.transitions.push(lowering.system.ids().end);
    lowering.game_inputs(spoken);
    for (
        at,
        ir::Claim {
            source: _,
            sound,
            kind: _,
            when,
        },
    ) in (0..).zip(claims)
    {
        if *sound {
            lowering.require_formula(Some(when));
            let look = lowering.input(WORLD, Sending::Look);
            lowering.watch(look, Watch::Claim(at));
        }
    }
    lowering.narrow_params.sort_unstable();
    lowering.coarse_counts.sort_unstable();
    let Lowering { layout, causes, .. } = lowering;
    Model {
        pack,
        game,
        spoken: spoken.to_vec(),
        system: Indexed::new(lowering.system),
        scalars: lowering.scalars,
        meanings: lowering.meanings,
        sendings: lowering.sendings,
        time: lowering.time,
        narrow_params: lowering.narrow_params,
        coarse_counts: lowering.coarse_counts,
        causes: Lists::new(
            layout.number(Event::Watched(lowering.watches.len() as u32)) as usize,
            |add| causes.iter().for_each(|&(event, id)| add(event, id)),
        ),
        watches: lowering.watches,
        layout,
    }
}

/// These write the guard and the effects of the transition that is added next.
impl<'a> Lowering<'a> {
    fn require(&mut self, test: Test) {
        self.system.nodes.push(Node::Test(test));
    }

    fn require_formula(&mut self, formula: Option<&ir::Formula<'a>>) {
        let conditions = Conditions {
            pack: self.pack,
            layout: &self.layout,
            scalars: &self.scalars,
        };
        if let Some(formula) = formula {
            conditions.write(&mut self.system.nodes, formula);
        }
    }

    fn require_guard(&mut self, guard: &Guard) {
        self.system.nodes.extend_from_slice(guard);
    }

    fn forbid(&mut self, guard: &Guard) {
        Writer(&mut self.system.nodes).negation(guard);
    }

    /// What `write` requires, as a guard to use later.
    fn aside(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Node> {
        let start = self.system.nodes.len();
        write(self);
        self.system.nodes.split_off(start)
    }

    fn effect(&mut self, effect: Effect) {
        self.system.effects.push(effect);
    }

    /// Sets a variable that may not exist.
    fn set(&mut self, var: Option<Var>, value: i64) {
        self.system
            .effects
            .extend(var.map(|var| Effect::set(var, value)));
    }

    fn input(&mut self, owner: u32, sending: Sending<'a>) -> Id {
        let role = match sending {
            Sending::Abandon(_) | Sending::Unbind(_) => Role::Retreat,
            Sending::Vars | Sending::Supply(_) => Role::Supplies,
            _ => Role::Plain,
        };
        let id = self.system.add_as(Trigger::Input, owner, role);
        self.sendings.insert(id, sending);
        id
    }

    fn reaction(&mut self, owner: u32, parent: Id) -> Id {
        let id = self.system.add(Trigger::Reaction, owner);
        self.system.links.push((parent, id));
        id
    }

    fn brings(&mut self, id: Id, event: Event) {
        self.causes.push((self.layout.number(event), id));
    }

    fn watch(&mut self, id: Id, watch: Watch) {
        let known = self
            .watches
            .iter()
            .rposition(|&it| it == watch)
            .filter(|_| matches!(watch, Watch::Overdraw(..)));
        let nth = known.unwrap_or_else(|| {
            self.watches.push(watch);
            self.watches.len() - 1
        });
        self.brings(id, Event::Watched(nth as u32));
    }

    fn find(&self, meaning: Meaning<'a>) -> Option<Var> {
        self.layout.others.get(&meaning).copied()
    }
}
