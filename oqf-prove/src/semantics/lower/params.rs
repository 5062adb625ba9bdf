//! The values that stand for all that a quest's parameters can be bound to.
//!
//! A name that an objective takes from a parameter matters only if something else hears the same
//! name, or the game limits it. All other names are interchangeable, so a few strangers stand for them.

use std::borrow::Cow;

use oqf::{ObjectiveKind, ParamType, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::ir::{self, Slot, Variable as Path};
use crate::semantics::*;

/// A count or a name with up to this many possible values gets them all.
const FEW: usize = 8;
/// Names for what nothing else hears. No objective can spell the last two.
pub(super) const STRANGERS: [&str; 4] = ["other", "another", "other~1", "other~2"];
/// With this many strangers, two parameters can name the same one or not.
const STRANGERS_NEEDED: usize = 2;

type Names<'a> = FxHashMap<ObjectiveKind, Vec<&'a str>>;

fn objectives<'q, 'a>(quest: &'q ir::Quest<'a>) -> impl Iterator<Item = &'q ir::Objective<'a>> {
    quest
        .steps
        .iter()
        .flat_map(|step| step.objectives())
        .flatten()
}

/// The subjects and topics that objectives spell out, each once.
fn names<'q, 'a: 'q>(quests: impl IntoIterator<Item = &'q ir::Quest<'a>>) -> Names<'a> {
    let (mut names, mut seen) = (Names::default(), FxHashSet::default());
    for objective in quests.into_iter().flat_map(objectives) {
        let given = [Some(objective.subject), objective.topic]
            .into_iter()
            .flatten();
        let with_stem = |name: &'a str| [name, name.split_once('#').map_or(name, |it| it.0)];
        let new = given
            .filter_map(Slot::given)
            .flat_map(with_stem)
            .filter(|&it| seen.insert((objective.kind, it)));
        names.entry(objective.kind).or_default().extend(new);
    }
    names
}

impl<'a> Lowering<'a> {
    /// Everything that the game has for a parameter, if it says.
    fn stock(&self, param: &crate::model::Param) -> Option<Vec<&'a str>> {
        let list = match param.kind {
            ParamType::Item => &self.game.items,
            ParamType::Actor => &self.game.actors,
            ParamType::Location => &self.game.locations,
            ParamType::Number | ParamType::String => &None,
        };
        let members = self
            .pack
            .kind_of_param(param)
            .map(|kind| kind.members.clone());
        // The game never sends a kind, so it would not bind one.
        members.or_else(|| {
            Some(
                list.as_ref()?
                    .iter()
                    .map(String::as_str)
                    .filter(|it| self.pack.kind(param.kind, it).is_none())
                    .collect(),
            )
        })
    }

    /// The subjects of the inputs that the game makes promises of, or that count for a kind.
    fn limited_names(&self) -> Names<'a> {
        let mut names = Names::default();
        for record in &self.pack.game {
            match record.input {
                ir::GameInput::Happen(kind, subject) => {
                    names.entry(kind).or_default().push(subject)
                }
                ir::GameInput::TalkAbout(actor, _) => {
                    names.entry(ObjectiveKind::Talk).or_default().push(actor)
                }
                _ => {}
            }
        }
        names
    }

    /// The names that stand for these, where some are kinds.
    fn members(&self, of: ParamType, names: Vec<&'a str>) -> Vec<&'a str> {
        names
            .into_iter()
            .flat_map(|name| {
                self.pack
                    .kind(of, name)
                    .map_or(vec![name], |kind| kind.members.clone())
            })
            .collect()
    }

    /// For each parameter, values that may differ in what its objectives do. Those that may also
    /// name what other quests hear are added to `narrow`.
    pub(super) fn telling_params(&self, narrow: &mut Vec<Path<'a>>) -> Vec<(Path<'a>, Value<'a>)> {
        let mut telling = Vec::new();
        let quests = || {
            (0..)
                .zip(&self.pack.quests)
                .filter(|it| !it.1.params.is_empty())
        };
        let everywhere = quests()
            .next()
            .map(|_| names(&self.pack.quests))
            .unwrap_or_default();
        let limited = self.limited_names();
        for (index, quest) in quests() {
            let own = names([quest]);
            let mut tell = |param, value| telling.push((Path::Param(index, param), value));
            for (at, param) in (0..).zip(&quest.params) {
                let (min, max) = param.bounds();
                match param.kind {
                    ParamType::Number => tell(at, 1.0_f64.max(min).min(max).into()),
                    _ => match self.stock(param) {
                        Some(stock) => stock
                            .into_iter()
                            .take(FEW)
                            .for_each(|it| tell(at, it.into())),
                        None => tell(at, STRANGERS[0].into()),
                    },
                }
            }
            let mut amounts = Vec::from_iter(objectives(quest).filter_map(|it| it.target.param()));
            for effect in quest
                .rewards
                .iter()
                .filter_map(|it| it.effect.as_ref())
                .chain(quest.steps.iter().flat_map(|it| &it.sets))
            {
                if let ir::Effect::Add { amount, .. } | ir::Effect::Set { amount, .. } = effect {
                    amounts.extend(amount.param());
                }
                if let &ir::Effect::Add {
                    counter: ir::CounterRef::Named(kind, Slot::Param(param)),
                    ..
                } = effect
                {
                    let prefix = format!("{kind}.");
                    self.pack
                        .counters
                        .iter()
                        .filter_map(|it| it.name.strip_prefix(&prefix))
                        .for_each(|it| tell(param, it.into()));
                }
            }
            for param in amounts {
                let (min, max) = quest.params[param as usize].bounds();
                let least = if max - min <= FEW as f64 {
                    min
                } else {
                    min.max(0.0)
                }
                .ceil();
                (0..=FEW).for_each(|more| tell(param, (least + more as f64).into()));
            }
            for objective in objectives(quest) {
                let slots = [Some(objective.subject), objective.topic]
                    .into_iter()
                    .flatten();
                for param in slots.filter_map(Slot::param) {
                    let of_kind =
                        |names: &Names<'a>| names.get(&objective.kind).cloned().unwrap_or_default();
                    let all = everywhere
                        .get(&objective.kind)
                        .filter(|all| all.len() <= FEW);
                    let mut heard = self.members(
                        quest.params[param as usize].kind,
                        all.cloned().unwrap_or_else(|| of_kind(&own)),
                    );
                    heard.extend(of_kind(&limited));
                    let known = |name: &&str| {
                        heard.contains(name)
                            || everywhere
                                .get(&objective.kind)
                                .is_some_and(|all| STRANGERS.contains(name) && all.contains(name))
                    };
                    let strangers: Vec<&str> = match self.stock(quest.params[param as usize]) {
                        Some(stock) => stock
                            .into_iter()
                            .filter(|it| !known(it))
                            .take(STRANGERS_NEEDED)
                            .collect(),
                        None => STRANGERS
                            .into_iter()
                            .filter(|it| !known(it))
                            .take(STRANGERS_NEEDED)
                            .collect(),
                    };
                    if all.is_none() && everywhere.contains_key(&objective.kind) {
                        narrow.push(Path::Param(index, param));
                    }
                    heard
                        .into_iter()
                        .chain(strangers)
                        .for_each(|it| tell(param, it.into()));
                }
            }
        }
        telling
    }

    /// Drops the values that the game does not have.
    pub(super) fn restrict_param(&self, quest: u32, param: u32, values: &mut Vec<Value<'a>>) {
        if let Some(stock) = self.stock(self.pack.quests[quest as usize].params[param as usize]) {
            let stock: FxHashSet<&str> = stock.into_iter().collect();
            values.retain(|value| value.as_str().is_some_and(|it| stock.contains(it)));
        }
        // A stranger stands for these, and has an input of its own.
        values.retain(|value| !matches!(value, Value::Text(Cow::Owned(name)) if name.starts_with("other") && !name.ends_with('\0')));
    }

    pub(super) fn has_every_whole_value(&self, quest: u32, param: u32) -> bool {
        let (min, max) = self.pack.quests[quest as usize].params[param as usize].bounds();
        max - min <= FEW as f64
    }

    pub(super) fn param(&self, quest: u32, param: u32) -> Var {
        self.layout.others[&Meaning::Path(Path::Param(quest, param))]
    }
}
