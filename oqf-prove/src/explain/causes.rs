//! Pointing each finding that only follows from another at the one that it all starts with.

use rustc_hash::FxHashMap;

use super::blame::Place;
use super::findings::Report;
use crate::code::Code;
use crate::finding::Finding;
use crate::semantics::Model;

/// How many quests or steps of a circle are named.
const MOST_NAMED: usize = 6;

pub(super) fn link(model: &Model<'_>, mut reports: Vec<Report>) -> Vec<Finding> {
    let mut explains = FxHashMap::default();
    for (at, report) in reports.iter().enumerate() {
        use Code::*;
        if matches!(
            report.finding.code,
            QuestNeverOffered
                | UnreachableStep
                | StepNeverCompletes
                | ConditionConstant
                | NoEndingReachable
        ) {
            explains.entry(report.place).or_insert(at);
        }
    }
    let causes: Vec<Option<usize>> = reports
        .iter()
        .map(|report| explains.get(&report.follows?).copied())
        .collect();
    let (roots, circles) = roots(&causes);
    let name = |place: Place| {
        place.step.map_or(model.quest(place.quest).id(), |step| {
            model.step(place.quest, step).id()
        })
    };
    for circle in circles {
        for (position, &at) in circle.iter().enumerate() {
            let mut names = circle
                .iter()
                .cycle()
                .skip(position)
                .take(circle.len() + 1)
                .map(|&it| format!("`{}`", name(reports[it].place)));
            let first = names.next().unwrap_or_default();
            let mut rest = names
                .by_ref()
                .take(MOST_NAMED)
                .collect::<Vec<_>>()
                .join(", which waits for ");
            rest += if names.next().is_some() {
                ", and so on round to the start"
            } else {
                ""
            };
            let finding = &mut reports[at].finding;
            finding
                .notes
                .push(format!("this is a circle: {first} waits for {rest}"));
            finding.help =
                Some("give one of them another way in, or drop one of the links".to_owned());
        }
    }
    let mut blocked = vec![0; reports.len()];
    for (at, &root) in roots.iter().enumerate().filter(|(at, root)| at != *root) {
        let (cause, cause_place) = (&reports[root].finding, reports[root].place);
        let (span, code, root_quest) = (
            cause.labels.first().map(|label| label.span),
            cause.code.as_str(),
            cause.quest.as_ref().map(|id| id.span),
        );
        let report = &mut reports[at];
        blocked[root] += usize::from(report.finding.code == Code::QuestNeverOffered);
        report
            .finding
            .labels
            .extend(span.map(|span| crate::finding::Label {
                span,
                text: "the cause is here".to_owned(),
            }));
        report.finding.help = Some(format!(
            "this follows from the `{code}` of `{}`; mend that first",
            name(cause_place)
        ));
        report.finding.after = root_quest.filter(|_| cause_place.quest > report.place.quest);
    }
    for (report, count) in reports
        .iter_mut()
        .zip(blocked)
        .filter(|(_, count)| *count > 0)
    {
        report.finding.notes.push(format!(
            "this keeps {count} other quest{} from being offered",
            if count == 1 { "" } else { "s" }
        ));
    }
    reports.into_iter().map(|report| report.finding).collect()
}

/// Where each chain of causes ends, and the circles that some end in. A circle's members are their own roots.
fn roots(causes: &[Option<usize>]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let (mut roots, mut circles): (Vec<Option<usize>>, _) = (vec![None; causes.len()], Vec::new());
    let mut on_path = vec![false; causes.len()];
    for start in 0..causes.len() {
        let (mut path, mut at) = (Vec::new(), start);
        while roots[at].is_none() && !std::mem::replace(&mut on_path[at], true) {
            path.push(at);
            match causes[at] {
                Some(cause) => at = cause,
                None => roots[at] = Some(at),
            }
        }
        if roots[at].is_none() {
            let circle = path.split_off(path.iter().position(|&it| it == at).unwrap_or(0));
            circle
                .iter()
                .for_each(|&member| roots[member] = Some(member));
            circles.push(circle);
        }
        let root = roots[at];
        path.into_iter().for_each(|member| roots[member] = root);
    }
    (
        roots
            .into_iter()
            .enumerate()
            .map(|(at, root)| root.unwrap_or(at))
            .collect(),
        circles,
    )
}
