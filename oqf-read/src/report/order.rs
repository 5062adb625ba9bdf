//! The order of a report.

use rustc_hash::FxHashMap;

use crate::code::Code;
use crate::finding::Finding;
use crate::model::Span;

/// Errors first; then pack order, step order and the order of the codes. Dialogue findings follow
/// those of quests, in the order that they were found.
pub fn sort(findings: &mut [Finding]) {
    let repeated = repeated_steps(findings);
    let key = |finding: &Finding| {
        let is_dialogue = finding.code.follows_quests()
            || finding.code != Code::ParseError
                && finding.quest.is_none()
                && finding.path.is_some();
        let quest = finding.quest.as_ref().map(|id| id.span);
        let step = finding
            .step
            .as_ref()
            .map(|id| repeated.get(&id.span).copied().unwrap_or(id.span));
        let place = finding.place();
        let follows = finding.after.and(quest);
        let key = (
            finding.after.or(quest).or(place),
            follows,
            step,
            finding.code,
            place,
        );
        (finding.level, is_dialogue, (!is_dialogue).then_some(key))
    };
    findings.sort_by_cached_key(key);
}

/// Steps with one id are one step, which stands where the first does.
fn repeated_steps(findings: &[Finding]) -> FxHashMap<Span, Span> {
    let places = findings
        .iter()
        .filter_map(|finding| match &finding.labels[..] {
            [again, first] if finding.code == Code::DuplicateStepId => {
                Some((again.span, first.span))
            }
            _ => None,
        });
    places.collect()
}
