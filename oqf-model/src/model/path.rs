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
        if !well_formed(text) {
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

fn well_formed(text: &str) -> bool {
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"_#.-".contains(&byte);
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(fits)
}

fn split(text: &str, separator: u8) -> (&str, Option<&str>) {
    match text.bytes().position(|byte| byte == separator) {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}
