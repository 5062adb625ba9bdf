//! A fault in a pack, as data.

use crate::code::{Code, Level, Severity};
use crate::model::{Quest, Span, Step, Text};

/// Some words in a file, and what there is to say about them.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    /// Starts as the code's level outside strict mode; the pack's settings change it last.
    pub level: Level,
    pub message: String,
    /// The ids of the quest and step concerned. Their spans give the report's order.
    pub quest: Option<Text>,
    pub step: Option<Text>,
    /// The names of the rewards and records of the world concerned, whose `allow` covers it.
    pub subjects: Vec<Text>,
    /// Where it is, for the one-line form of a finding that names no quest.
    pub path: Option<String>,
    /// The first is the finding's own place; the others are places involved.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// A later quest that holds its cause. It is reported after that quest's findings.
    pub after: Option<Span>,
}

impl Finding {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let is_error = code.severity() == Severity::Error;
        Self {
            code,
            level: if is_error {
                Level::Error
            } else {
                Level::Warning
            },
            message: message.into(),
            quest: None,
            step: None,
            subjects: Vec::new(),
            path: None,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            after: None,
        }
    }

    /// The words that it is about.
    pub fn place(&self) -> Option<Span> {
        let named = self.step.as_ref().or(self.quest.as_ref()).map(|id| id.span);
        self.labels.first().map(|label| label.span).or(named)
    }

    /// Whether its quest cannot be taken to mean what it says.
    pub fn stops_proofs(&self) -> bool {
        self.code.is_fatal() || self.code == Code::UnknownGameName && self.level == Level::Error
    }

    pub fn quest(mut self, quest: &Quest) -> Self {
        self.quest = Some(quest.id.clone());
        self
    }

    pub fn step(mut self, quest: &Quest, step: &Step) -> Self {
        self.step = Some(step.id.clone());
        self.quest(quest)
    }

    /// Names a reward by its id, or a counter or other record of the world by its name.
    pub fn about(mut self, subject: &Text) -> Self {
        self.subjects.push(subject.clone());
        self
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}
