//! Extension data: its keys, and the values of our own `x-oqf` ones.

use super::{Checker, Owner};
use crate::code::{Code, Severity};
use crate::finding::Finding;
use crate::model::{Ext, ExtValue, Quest, Scalar, Text};
use crate::nearest::one_of;
use crate::read::words;
use crate::wording::quote;

const NAMESPACES: [&str; 6] = ["oqf", "editor", "unity", "godot", "unreal", "cozycoast"];

/// A kind of owner, and the keys of ours that mean something on it.
type Holder = (&'static str, &'static [&'static str]);

#[rustfmt::skip]
const QUEST: Holder = ("quest", &[Ext::ALLOW, Ext::CLOCK, Ext::ESSENTIAL, Ext::WAS, Ext::WITHDRAW]);
const STEP: Holder = (
    "step",
    &[Ext::ALLOW, Ext::CLOCK, Ext::OUTCOME_WAS, Ext::WAS],
);
const REWARD: Holder = ("reward", &[Ext::ALLOW, Ext::SHARED, Ext::WAS]);
const PARAM: Holder = ("parameter", &[]);

impl<'a> Checker<'a, '_> {
    pub(super) fn extensions(&mut self, quest: &'a Quest) {
        self.ext(quest.into(), &quest.ext, QUEST);
        for param in &quest.params {
            self.ext(quest.into(), &param.ext, PARAM);
        }
        for reward in &quest.rewards {
            self.ext(quest.into(), &reward.ext, REWARD);
        }
        for step in &quest.steps {
            if !step.ext.0.is_empty() {
                self.ext((quest, step).into(), &step.ext, STEP);
            }
            let renames = step
                .ext
                .0
                .iter()
                .find(|(key, _)| key.value == Ext::OUTCOME_WAS);
            if let (Some((key, _)), None) = (renames, &step.outcome) {
                let finding =
                    Finding::new(Code::ExtValueInvalid, "this step has no outcome to rename")
                        .label(key.span, "this has no effect")
                        .help("move it to the step that has the outcome");
                self.report((quest, step), finding);
            }
        }
    }

    fn ext(&mut self, owner: Owner<'a>, ext: &Ext, holder: Holder) {
        for (key, value) in &ext.0 {
            if let Err(mut finding) = words::ext_key(key, key.span) {
                finding.code = Code::ExtKeyInvalid;
                self.report(owner, *finding);
                continue;
            }
            let namespace = key[2..].split('.').next().unwrap_or_default();
            if namespace == "oqf" {
                for (message, help) in faults(ext, key, value, holder) {
                    let finding = Finding::new(Code::ExtValueInvalid, message);
                    self.report(
                        owner,
                        finding.label(key.span, "this has no effect").help(help),
                    );
                }
            } else if self.config.reports(Code::UnknownExtNamespace)
                && !NAMESPACES.contains(&namespace)
            {
                let otherwise =
                    "if it is your game's own, set this code to \"allow\" in `oqf.toml`";
                let message = format!(
                    "{} is not a registered extension namespace",
                    quote(namespace)
                );
                let help = self.speller.help(namespace, NAMESPACES, otherwise);
                let finding = Finding::new(Code::UnknownExtNamespace, message);
                self.report(owner, finding.label(key.span, "").help(help));
            }
        }
    }
}

/// What is wrong with one of our own keys, each as a message and its help.
fn faults(ext: &Ext, key: &Text, value: &ExtValue, (owner, keys): Holder) -> Vec<(String, String)> {
    let text = match value {
        ExtValue::Scalar(Scalar::Text(text)) => Some(text.as_str()),
        _ => None,
    };
    let wanted = match key.as_str() {
        Ext::EXTRA => return Vec::new(),
        Ext::PROGRESS if owner == STEP.0 => {
            return vec![(
                format!("{} is no longer what `complete` says", quote(key)),
                "remove it".to_owned(),
            )];
        }
        key if !keys.contains(&key) => {
            let help = match keys {
                [] => "remove it".to_owned(),
                _ => one_of(
                    &key["x-oqf.".len()..],
                    keys.iter().map(|key| &key["x-oqf.".len()..]),
                ),
            };
            return vec![(format!("{} means nothing on a {owner}", quote(key)), help)];
        }
        Ext::ALLOW if text.is_some() => {
            return ext.words(Ext::ALLOW).filter_map(not_allowable).collect();
        }
        Ext::ALLOW => "finding codes, separated by spaces",
        Ext::WAS | Ext::OUTCOME_WAS if text.is_none() => "former ids as text, separated by spaces",
        Ext::CLOCK if !matches!(text, Some("play" | "calendar")) => "`play` or `calendar`",
        Ext::WAS | Ext::OUTCOME_WAS | Ext::CLOCK => return Vec::new(),
        _ if matches!(value, ExtValue::Scalar(Scalar::Bool(_))) => return Vec::new(),
        _ => "the boolean `true` or `false`, in lower case and without quotes",
    };
    vec![(
        format!("{} cannot take this value", quote(key)),
        format!("write {wanted}"),
    )]
}

/// The faults of `allow` on a record that belongs to no quest.
pub(super) fn unallowable(ext: &Ext) -> impl Iterator<Item = Finding> {
    let keys = ext
        .0
        .iter()
        .map(|(key, _)| key)
        .filter(|key| key.value == Ext::ALLOW);
    keys.flat_map(|key| {
        let faults = ext.words(Ext::ALLOW).filter_map(not_allowable);
        faults.map(|(message, help)| {
            Finding::new(Code::ExtValueInvalid, message)
                .label(key.span, "this has no effect")
                .help(help)
        })
    })
}

fn not_allowable(word: &str) -> Option<(String, String)> {
    match Code::named(word) {
        Err(fault) => Some(fault),
        Ok(code) if code.severity() == Severity::Error => Some((
            format!("`{word}` is an error, and `allow` silences only warnings"),
            "remove it from the list, and fix what it reports".to_owned(),
        )),
        Ok(_) => None,
    }
}
