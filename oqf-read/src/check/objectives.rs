//! Parameters: where objectives use them, and whether anything does.

use oqf::{ObjectiveKind, ParamType};

use super::index::Declared;
use super::reads::Local;
use super::{Checker, Owner, the_quest};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Detail, Objective, OwnName, Param, Quest, Span, Text};
use crate::wording::{named, quote};

/// A place in an objective where a parameter can stand, and the type that it takes there.
/// `None` takes any type but a number.
type Slot = (&'static str, Option<ParamType>);

impl<'a> Checker<'a, '_> {
    pub(super) fn objectives(&mut self, own: &Declared<'a>, local: &mut Local) {
        for step in &own.quest.steps {
            if let Some(objective) = &step.objective {
                self.objective((own.quest, step).into(), objective, own, local);
            }
            if let Some(objective) = &step.fail_objective {
                self.objective((own.quest, step).into(), objective, own, local);
            }
        }
    }

    fn objective(
        &mut self,
        owner: Owner<'a>,
        objective: &Objective,
        own: &Declared<'a>,
        local: &mut Local,
    ) {
        let subject = match objective.kind.value {
            ObjectiveKind::Kill | ObjectiveKind::Talk => ("an actor", Some(ParamType::Actor)),
            ObjectiveKind::Collect => ("an item", Some(ParamType::Item)),
            ObjectiveKind::Reach => ("a location", Some(ParamType::Location)),
            ObjectiveKind::Event => ("an event's name", Some(ParamType::String)),
            ObjectiveKind::Interact => ("an object", None),
            ObjectiveKind::Custom => return self.custom(owner, objective, own, local),
        };
        self.slot(owner, &objective.subject, Some(subject), own, local);
        let (text, slot) = match &objective.detail {
            Detail::CountParam(text) => (text, ("a count", Some(ParamType::Number))),
            Detail::Dialogue(text) => (text, ("a conversation", Some(ParamType::String))),
            _ => return,
        };
        let is_reported =
            *text == objective.subject && own.param(text.trim_start_matches('$')).is_none();
        if !is_reported {
            self.slot(owner, text, Some(slot), own, local);
        }
    }

    /// The game interprets a custom objective, so a parameter of any type fits there.
    fn custom(
        &mut self,
        owner: Owner<'a>,
        objective: &Objective,
        own: &Declared<'a>,
        local: &mut Local,
    ) {
        let args: &[Text] = match &objective.detail {
            Detail::Args(args) => args,
            _ => &[],
        };
        let mut seen = rustc_hash::FxHashSet::default();
        for text in std::iter::once(&objective.subject).chain(args) {
            if seen.insert(text.as_str()) {
                self.slot(owner, text, None, own, local);
            }
        }
    }

    pub(super) fn slot(
        &mut self,
        owner: Owner<'a>,
        text: &Text,
        slot: Option<Slot>,
        own: &Declared<'a>,
        local: &mut Local,
    ) {
        let Some(name) = text.strip_prefix('$') else {
            return;
        };
        let param = match self.use_param(own, local, (name, text.span)) {
            Ok(param) => param,
            Err(finding) => return self.report(owner, *finding),
        };
        let Some((what, wanted)) = slot else {
            return;
        };
        if wanted.map_or(param.kind == ParamType::Number, |wanted| {
            wanted != param.kind
        }) {
            let (name, kind) = (named(&param.name), param.kind);
            let wanted = wanted.unwrap_or(ParamType::String);
            let message = format!("parameter {name} has the type {kind}, but stands for {what}");
            let finding = Finding::new(Code::ParamTypeMismatch, message)
                .label(text.span, format!("{what} is due here"))
                .label(param.name.span, format!("declared as `{kind}`"))
                .help(format!("use a parameter of the type `{wanted}`"));
            self.report(owner, finding);
        }
    }

    pub(super) fn use_param(
        &mut self,
        own: &Declared<'a>,
        local: &mut Local,
        name: (&str, Span),
    ) -> Result<&'a Param, Box<Finding>> {
        let params = &own.quest.params;
        let Some(position) = own.params.find(name.0) else {
            let names = params.iter().map(|param| param.name.as_str());
            let holder = (&*the_quest(own), "parameter");
            return Err(Box::new(self.unknown(
                Code::UnknownParamRef,
                name,
                holder,
                names,
            )));
        };
        local.used_params[position as usize] = true;
        Ok(&params[position as usize])
    }

    pub(super) fn constraints(&mut self, quest: &'a Quest) {
        for param in &quest.params {
            let (ParamType::Number, Some(text)) = (param.kind, &param.constraint) else {
                continue;
            };
            let (min, max) = param.bounds();
            let is_read = |side: &str, bound: f64| side.trim().is_empty() || bound.is_finite();
            let sides = text.split_once("..").filter(|_| !text.contains("..."));
            let (fault, effect) = match sides {
                Some(_) if min > max => (
                    "is an empty range",
                    "no value fits, so the quest is never offered",
                ),
                Some((low, high)) if is_read(low, min) && is_read(high, max) => continue,
                _ => (
                    "is not a range",
                    "this does not limit the number as it reads",
                ),
            };
            let finding = Finding::new(Code::ConstraintInvalid, format!("{} {fault}", quote(text)))
                .label(text.span, effect)
                .help(
                    "write the least value and then the greatest, as in `1..5`; either may be \
                     left out",
                );
            self.report(quest, finding);
        }
    }

    pub(super) fn unused_params(&mut self, own: &Declared<'a>, local: &Local) {
        if !local.used_params.contains(&false) {
            return;
        }
        let mut used = local.used_params.clone();
        for (used, param) in used.iter_mut().zip(&own.quest.params) {
            *used |= self
                .index
                .homes
                .is_read(&own.quest.id, OwnName::Param(&param.name));
        }
        for text in own.quest.texts() {
            let braced = text
                .split('{')
                .skip(1)
                .filter_map(|rest| rest.split_once('}'));
            for position in braced.filter_map(|(name, _)| own.params.find(name)) {
                used[position as usize] = true;
            }
        }
        for Param { name, .. } in &own.quest.params {
            if own
                .params
                .find(name)
                .is_some_and(|first| !used[first as usize])
            {
                let (in_cell, in_text) = (format!("${}", **name), format!("{{{}}}", **name));
                let (in_cell, in_text) = (quote(&in_cell), quote(&in_text));
                let finding = Finding::new(
                    Code::UnusedParam,
                    format!("parameter {} is never used", named(name)),
                )
                .label(name.span, "")
                .help(format!(
                    "use it as {in_cell} in a cell or {in_text} in a text, or remove it"
                ));
                self.report(own.quest, finding);
            }
        }
    }
}
