//! The variables that a condition can read.

/// A path, taken apart. Its names are not looked up yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Path<'a> {
    Flag(&'a str),
    Step {
        quest: Option<&'a str>,
        step: &'a str,
    },
    Count(&'a str),
    Outcome {
        quest: &'a str,
        name: Option<&'a str>,
    },
    Quest(&'a str),
    Var(&'a str),
    Param(&'a str),
    Time(&'a str),
    Runs {
        quest: &'a str,
        outcome: Option<&'a str>,
    },
    Streak(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathError {
    Malformed,
    UnknownNamespace,
    NoName,
}

impl<'a> Path<'a> {
    pub const NAMESPACES: &'static [&'static str] = &[
        "flag", "step", "count", "outcome", "quest", "var", "param", "time", "runs", "streak",
    ];

    pub fn parse(text: &'a str) -> Result<Self, PathError> {
        if !well_formed(text.as_bytes()) {
            return Err(PathError::Malformed);
        }
        let (namespace, name) = split(text, b'.');
        let name = name.unwrap_or("");
        let path = match namespace {
            "step" => match split(name, b'#') {
                (quest, Some(step)) => Path::Step {
                    quest: Some(quest),
                    step,
                },
                (step, None) => Path::Step { quest: None, step },
            },
            "outcome" => {
                let (quest, name) = split(name, b'.');
                Path::Outcome { quest, name }
            }
            "runs" => {
                let (quest, outcome) = split(name, b'.');
                Path::Runs { quest, outcome }
            }
            "flag" => Path::Flag(name),
            "count" => Path::Count(name),
            "quest" => Path::Quest(name),
            "var" => Path::Var(name),
            "param" => Path::Param(name),
            "time" => Path::Time(name),
            "streak" => Path::Streak(name),
            _ => return Err(PathError::UnknownNamespace),
        };
        if name.is_empty() {
            Err(PathError::NoName)
        } else {
            Ok(path)
        }
    }
}

// Plain loops: build scripts run unoptimised, where iterator adapters cost many times more.
fn well_formed(bytes: &[u8]) -> bool {
    let mut at = 0;
    while at < bytes.len() {
        match bytes[at] {
            b'A'..=b'Z' | b'a'..=b'z' | b'_' => {}
            b'0'..=b'9' | b'#' | b'.' | b'-' if at > 0 => {}
            _ => return false,
        }
        at += 1;
    }
    at > 0
}

fn split(text: &str, separator: u8) -> (&str, Option<&str>) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at] == separator {
            return (&text[..at], Some(&text[at + 1..]));
        }
        at += 1;
    }
    (text, None)
}
