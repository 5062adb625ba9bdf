//! Verdicts as `oqf prove` prints them.

pub mod json;
mod progress;
pub mod text;

use oqf::playthrough::Line;

pub use progress::Progress;

/// What a playthrough counts on the game to do, each once and in order of first use.
struct Reliance {
    events: Vec<String>,
    flags: Vec<String>,
    vars: Vec<String>,
}

impl Reliance {
    fn of(lines: &[Line]) -> Self {
        let (mut events, mut flags, mut vars) = (Vec::new(), Vec::new(), Vec::new());
        for line in lines {
            match line {
                Line::Happen {
                    kind,
                    subject,
                    topic,
                    ..
                } => {
                    events.push(
                        Line::Happen {
                            kind: *kind,
                            subject: subject.clone(),
                            topic: topic.clone(),
                            count: 1,
                        }
                        .to_string(),
                    );
                }
                Line::Custom { .. } => events.push(line.to_string()),
                Line::Flag(flag, _) => flags.push(flag.clone()),
                Line::Vars(values) => vars.extend(values.iter().map(|(var, _)| var.clone())),
                _ => {}
            }
        }
        for names in [&mut events, &mut flags, &mut vars] {
            let mut seen = std::collections::HashSet::new();
            names.retain(|name| seen.insert(name.clone()));
        }
        Self {
            events,
            flags,
            vars,
        }
    }
}
