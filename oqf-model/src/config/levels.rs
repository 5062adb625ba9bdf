//! The one place where strict mode, `[levels]` and `allow` change what is reported.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Config, Setting};
use crate::code::{Code, Level, Severity};
use crate::finding::Finding;
use crate::model::{Counter, Ext, Pack, Span};

impl Config {
    pub fn setting(&self, code: Code) -> Option<Setting> {
        let set = self.levels.iter().find(|(other, _)| *other == code);
        set.map(|&(_, setting)| setting)
    }

    /// Whether findings with this code are shown at all, so that a check can save its work.
    pub fn reports(&self, code: Code) -> bool {
        match self.setting(code) {
            Some(setting) => setting != Setting::Allow,
            None => self.strict || code.severity() != Severity::StrictWarning,
        }
    }

    /// Drops the findings that are allowed, and gives the others their final levels.
    pub fn apply_levels(&self, pack: &Pack, findings: &mut Vec<Finding>) {
        if findings.is_empty() {
            return;
        }
        let (allowed, allowed_within) = (allowed(pack), allowed_by_steps(pack));
        findings.retain_mut(|finding| {
            let code = finding.code;
            let mut owners = finding
                .quest
                .iter()
                .chain(&finding.step)
                .chain(&finding.subjects);
            let is_meant = finding.level == Level::Warning
                && owners.any(|id| allowed.contains(&(id.span, id.as_str(), code)));
            if let (Level::Warning, Some(quest), None) =
                (finding.level, &finding.quest, &finding.step)
                && let Some(step) = allowed_within.get(&(quest.span, code))
            {
                finding.notes.push(format!(
                    "this is about the whole quest, so `allow` on the step `{step}` does not \
                     cover it; move that to the quest"
                ));
            }
            finding.level = match self.setting(code) {
                Some(Setting::Deny) => Level::Error,
                Some(Setting::Warn) => Level::Warning,
                _ if self.strict && code.severity() == Severity::StrictError => Level::Error,
                _ => finding.level,
            };
            self.reports(code) && !is_meant
        });
    }
}

/// The codes that each quest, step, reward and counter allows, by its id and the place of that.
fn allowed(pack: &Pack) -> FxHashSet<(Span, &str, Code)> {
    let mut allowed = FxHashSet::default();
    for quest in pack.quests() {
        let steps = quest.steps.iter().map(|step| (&step.id, &step.ext));
        let rewards = quest.rewards.iter().map(|reward| (&reward.id, &reward.ext));
        for (id, ext) in steps.chain(rewards).chain([(&quest.id, &quest.ext)]) {
            if !ext.0.is_empty() {
                allowed.extend(codes(ext).map(|code| (id.span, id.as_str(), code)));
            }
        }
    }
    for Counter { name, ext, .. } in pack.counters() {
        allowed.extend(codes(ext).map(|code| (name.span, name.as_str(), code)));
    }
    allowed
}

/// A step that allows each code, by the place of its quest's id.
fn allowed_by_steps(pack: &Pack) -> FxHashMap<(Span, Code), &str> {
    let mut steps = FxHashMap::default();
    for quest in pack.quests() {
        for step in &quest.steps {
            steps.extend(codes(&step.ext).map(|code| ((quest.id.span, code), step.id.as_str())));
        }
    }
    steps
}

fn codes(ext: &Ext) -> impl Iterator<Item = Code> {
    ext.words(Ext::ALLOW).filter_map(Code::from_name)
}
