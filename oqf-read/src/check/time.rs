//! Durations, and conditions on time.

use oqf::Period;

use super::{Checker, Owner};
use crate::code::Code;
use crate::finding::Finding;
use crate::model::{Condition, Expr, Path, Quest, Scalar, Span, Text};
use crate::read::words::spoken_duration;
use crate::wording::{named, quote};

impl<'a> Checker<'a, '_> {
    pub(super) fn durations(&mut self, quest: &'a Quest) {
        if let Some(cooldown) = &quest.cooldown {
            self.period(quest.into(), cooldown);
            if !quest.repeat {
                let message = format!(
                    "quest {} has a cooldown but is not marked repeat",
                    named(&quest.id)
                );
                let finding = Finding::new(Code::CooldownWithoutRepeat, message)
                    .label(cooldown.span, "the wait before a run that never comes")
                    .help("mark the quest `repeat` (flag `r` in compact), or remove the cooldown");
                self.report(quest, finding);
            }
        }
        let expire = quest
            .expire
            .as_ref()
            .map(|text| (text, self.period(quest.into(), text)));
        for step in &quest.steps {
            if let Some(deadline) = &step.deadline
                && let Some(Period::Fixed(allowed)) = self.period((quest, step).into(), deadline)
                && let Some((expire, Some(Period::Fixed(total)))) = expire
                && allowed > total
            {
                let message = format!(
                    "the deadline of step {} is longer than its quest lasts",
                    named(&step.id)
                );
                let finding = Finding::new(Code::DeadlineAfterExpire, message)
                    .label(deadline.span, "this never passes")
                    .label(expire.span, "the quest expires first")
                    .help("shorten the deadline, or lengthen `expire`");
                self.report((quest, step), finding);
            }
        }
    }

    fn period(&mut self, owner: Owner<'a>, text: &Text) -> Option<Period> {
        let period = Period::parse(text);
        if period.is_none() {
            let typed = text.trim().to_ascii_uppercase();
            let bare = typed.trim_start_matches(['P', 'T']);
            let guesses = [
                spoken_duration(text.trim()).unwrap_or_default(),
                typed.to_ascii_lowercase(),
                format!("P{bare}"),
                format!("PT{bare}"),
            ];
            // `P1M` is a month to some and a minute to others, so it gets no guess.
            let guess = guesses.iter().find(|guess| Period::parse(guess).is_some());
            let help = match guess.filter(|_| !(typed.starts_with('P') && typed.ends_with('M'))) {
                Some(guess) => format!("did you mean {}?", quote(guess)),
                None => {
                    "write `day`, `week`, `month`, or a span like `PT30M` or `P1DT12H`".to_owned()
                }
            };
            let finding = Finding::new(
                Code::DurationInvalid,
                format!("{} is not a duration", quote(text)),
            )
            .label(text.span, "")
            .note(
                "a span counts whole weeks, days, hours, minutes and seconds, from one second to \
                 a thousand years",
            )
            .help(help);
            self.report(owner, finding);
        }
        period
    }
}

/// The finding for `path`, under `time.`, if what it is compared with is no number.
pub fn not_number<'a>(
    path: &str,
    span: Span,
    other: &'a Condition,
    is_number_param: impl Fn(&'a str) -> bool,
) -> Option<Finding> {
    let is_number = |scalar: &Scalar| matches!(scalar, Scalar::Number(_));
    let fits = match &other.value {
        Expr::Literal(scalar) => is_number(scalar),
        Expr::List(members) => members.iter().all(is_number),
        Expr::Var(other) => match Path::parse(other) {
            Ok(Path::Count(_) | Path::Time(_) | Path::Runs { .. } | Path::Streak(_)) => true,
            Ok(Path::Param(name)) => is_number_param(name),
            _ => false,
        },
        _ => false,
    };
    if fits {
        return None;
    }
    let message = format!(
        "{} is a number, but is compared with something else",
        quote(path)
    );
    let finding = Finding::new(Code::TimeNotNumber, message);
    let finding = if other.span == span {
        finding.label(span, "on its own, a path is compared with `true`")
    } else {
        finding
            .label(other.span, "not a number")
            .label(span, "a number")
    };
    Some(finding.help("compare it with a number, as in `time.hour >= 20`"))
}

/// The finding for a read of `quest`'s streak, if it cannot have one.
pub fn no_streak(quest: &Quest, span: Span) -> Option<Finding> {
    let period = quest.cooldown.as_ref().and_then(|text| Period::parse(text));
    if matches!(period, Some(Period::Day | Period::Week | Period::Month)) {
        return None;
    }
    let message = format!(
        "quest {} has no calendar cooldown, so it has no streak",
        named(&quest.id)
    );
    let finding =
        Finding::new(Code::StreakWithoutCalendarCooldown, message).label(span, "always 0");
    let finding = match &quest.cooldown {
        Some(cooldown) => finding.label(cooldown.span, "not a calendar unit"),
        None => finding.label(quest.id.span, "this quest has no cooldown"),
    };
    Some(
        finding
            .help("give the quest a cooldown of `day`, `week` or `month`, or read `runs` instead"),
    )
}
