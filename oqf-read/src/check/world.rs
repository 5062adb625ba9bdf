//! The records of the world, and the names that they read.

use oqf::playthrough::Line;
use oqf::{ObjectiveKind, ParamType};
use rustc_hash::FxHashMap;

use super::declarations::duplicate;
use super::paths::bad_path;
use super::reads::Reads;
use super::{Checker, time};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Condition, Counter, Expr, InputKind, Pack, Path, Span, Text, WorldRecord};
use crate::wording::{named, quote};

impl<'a> Checker<'a, '_> {
    pub(super) fn world(&mut self, pack: &'a Pack, reads: &mut Reads<'a>) {
        let mut taken: FxHashMap<(&str, &str), &Text> = FxHashMap::default();
        for record in pack.world() {
            let (name, before) = (record.name(), self.findings.len());
            let what = match record {
                WorldRecord::Flag(_) => Some("flag"),
                WorldRecord::Counter(counter) => {
                    self.counter(counter);
                    Some("counter")
                }
                WorldRecord::Claim(_) => Some("claim"),
                WorldRecord::Game(record) => {
                    self.game_input(record.input, name);
                    let faults = record
                        .sets
                        .iter()
                        .flat_map(|effect| self.effect_outside_quests(effect));
                    let faults = Vec::from_iter(faults);
                    self.findings.extend(faults);
                    None
                }
            };
            if let Some(what) = what
                && let Some(first) = taken.insert((what, name), name)
            {
                self.findings
                    .push(duplicate(Code::DuplicateRecord, what, name, first));
            }
            if let Some(condition) = record.condition() {
                self.world_condition(condition, reads);
            }
            self.name_subject(before, name);
        }
        self.kinds(pack);
    }

    /// Says which record the latest findings are about.
    fn name_subject(&mut self, since: usize, name: &Text) {
        for finding in &mut self.findings[since..] {
            finding.subjects.push(name.clone());
        }
    }

    fn counter(&mut self, counter: &'a Counter) {
        let Counter {
            name,
            start,
            min,
            max,
            supply,
            game_adds,
            game_takes: _,
            ext,
        } = counter;
        let (floor, ceiling) = (
            min.as_ref().map_or(0, |it| it.value),
            max.as_ref().map_or(i64::MAX, |it| it.value),
        );
        let fault = match (max, start, supply) {
            (Some(max), ..) if ceiling < floor => Some((
                max.span,
                format!("has a ceiling below its floor of {floor}"),
                "raise `max`, or lower `min`, which is 0 unless it is written",
            )),
            (_, Some(start), _) if !(floor..=ceiling).contains(start) => Some((
                start.span,
                "starts outside its bounds".to_owned(),
                "move `start`, or widen `min` and `max`; `min` is 0 unless it is written",
            )),
            (.., Some(supply)) if supply.value < 0 => Some((
                supply.span,
                "has a negative supply".to_owned(),
                "write the most that the game ever adds",
            )),
            (.., Some(supply)) if !game_adds => Some((
                supply.span,
                "has a supply, but the game never adds to it".to_owned(),
                "add `game: adds`, or remove `supply`",
            )),
            _ => None,
        };
        if let Some((span, fault, help)) = fault {
            let finding = Finding::new(
                Code::CounterInvalid,
                format!("counter {} {fault}", named(name)),
            );
            self.findings.push(finding.label(span, "").help(help));
        }
        self.findings.extend(super::ext::unallowable(ext));
        let unlisted = self.unlisted_counter(name);
        self.findings.extend(unlisted);
    }

    fn game_input(&mut self, input: InputKind, subject: &Text) {
        let finding = match input {
            InputKind::Happen(kind) => self
                .sent_kind(kind, (subject, subject.span))
                .or_else(|| self.unlisted_subject(kind, subject)),
            InputKind::Flag => self.unlisted_flag((subject, subject.span)),
            InputKind::Var if self.index.is_own_counter(subject) => Some(
                Finding::new(
                    Code::CounterInvalid,
                    format!("the game never changes counter {}", named(subject)),
                )
                .label(subject.span, "this speaks of what the game does to it")
                .help("add `game: adds, takes` to the counter, or remove this record"),
            ),
            InputKind::Var => self.unknown_var((subject, subject.span)),
        };
        self.findings.extend(finding);
    }

    /// The finding for a name that the game is taken to send, if it is a kind.
    pub(super) fn sent_kind(
        &self,
        verb: ObjectiveKind,
        (name, span): (&str, Span),
    ) -> Option<Finding> {
        let sort = match verb {
            ObjectiveKind::Kill | ObjectiveKind::Talk => ParamType::Actor,
            ObjectiveKind::Collect => ParamType::Item,
            ObjectiveKind::Reach => ParamType::Location,
            _ => return None,
        };
        let declared = self.index.kinds.get(&(sort, name))?;
        let finding = Finding::new(
            Code::KindInvalid,
            format!("{} is a kind, which the game never sends", named(name)),
        );
        Some(
            finding
                .label(span, format!("one {sort} is due here"))
                .label(*declared, "it is a kind because of this")
                .help("name each member instead"),
        )
    }

    fn kinds(&mut self, pack: &'a Pack) {
        for (sort, entry) in pack.things() {
            let (id, before) = (&entry.id, self.findings.len());
            if let (Some(own), Some(&declared)) = (
                entry.kinds.first(),
                self.index.kinds.get(&(sort, id.as_str())),
            ) {
                let finding = Finding::new(
                    Code::KindInvalid,
                    format!("{} is a kind, and kinds do not nest", named(id)),
                )
                .label(own.span, "so it cannot be of this one")
                .label(declared, "it is a kind because of this")
                .help(format!(
                    "give each member both kinds, as in `is: {}, {}`",
                    **id, **own
                ));
                self.findings.push(finding);
            }
            if entry.mortal.is_some() {
                self.game_input(InputKind::Happen(ObjectiveKind::Kill), id);
            }
            self.name_subject(before, id);
        }
        for line in &self.config.game.once_lines {
            if let Line::Happen { kind, subject, .. } = &line.value
                && let Some(mut finding) = self.sent_kind(*kind, (subject, line.span))
            {
                finding.labels.retain(|label| label.span != Span::default());
                self.findings.push(
                    finding
                        .note("a `once` line names it")
                        .about(&Text::new(subject, line.span)),
                );
            }
        }
    }

    fn world_condition(&mut self, condition: &'a Condition, reads: &mut Reads<'a>) {
        let mut faults = Vec::new();
        condition.walk(&mut |node| match &node.value {
            Expr::Var(text) => faults.extend(self.world_path(text, node.span, reads)),
            Expr::Compare(_, sides) => {
                for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
                    if let Expr::Var(path) = &side.value
                        && path.starts_with("time.")
                    {
                        faults.extend(time::not_number(path, side.span, other, |_| true));
                    }
                }
            }
            _ => {}
        });
        self.findings.append(&mut faults);
    }

    fn world_path(&mut self, text: &'a str, span: Span, reads: &mut Reads<'a>) -> Option<Finding> {
        let (code, help) = match Path::parse(text) {
            Err(fault) => return Some(bad_path(text, span, fault)),
            Ok(Path::Step { quest: None, step }) => {
                let (quest, step) = self.index.step_elsewhere(step).unwrap_or(("QUEST", step));
                (
                    Code::UnknownStepRef,
                    format!("write {}", quote(&format!("step.{quest}#{step}"))),
                )
            }
            Ok(Path::Count(_)) => (
                Code::UnknownStepRef,
                "read the state of a step, as `step.QUEST#ID`, or a counter".to_owned(),
            ),
            Ok(Path::Param(_)) => (Code::UnknownParamRef, "write the value itself".to_owned()),
            Ok(path) => {
                reads.outside_steps(path);
                return self.shared_path(path, text, span);
            }
        };
        let finding = Finding::new(
            code,
            format!("{} means something only within a quest", quote(text)),
        );
        Some(
            finding
                .label(span, "this record belongs to the whole pack")
                .help(help),
        )
    }
}
