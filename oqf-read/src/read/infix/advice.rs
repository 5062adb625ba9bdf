//! Errors in infix text, worded after what the author most likely meant.

use oqf::{ObjectiveKind, QuestStatus, StepState};

use super::token::{Token, Tokens};
use crate::finding::Finding;
use crate::limits;
use crate::model::{Path, PathError, Span, Text};
use crate::nearest::{nearest, one_of};
use crate::parse_error::{Parsed, error};
use crate::read::compact::UNQUOTE;
use crate::wording::quote;

pub fn expected(tokens: &Tokens, wanted: &str, help: &str) -> Box<Finding> {
    let found = match tokens.token {
        Token::End => "the end of the cell".to_owned(),
        _ => quote(tokens.word()),
    };
    let message = format!("expected {wanted}, found {found}");
    error(tokens.span(), message, help)
}

/// The condition is complete, yet the text goes on.
pub fn leftover(tokens: &Tokens) -> Box<Finding> {
    let help = match tokens.token {
        Token::Compare(_) => "comparisons do not chain: write `a < b and b < c`",
        Token::Close => "remove it, or add the `(` that it closes",
        Token::Not => "`not` goes before a whole comparison: `not flag.a in [1, 2]`",
        Token::Comma => {
            "join conditions with `and` or `or`; write a list as `[1, 2]`, and a decimal as `1.5`"
        }
        _ => "join conditions with `and` or `or`, and compare values with `==`",
    };
    expected(tokens, "`and`, `or` or the end of the condition", help)
}

pub fn stray_letter(letter: char, span: Span) -> Box<Finding> {
    let help = match letter {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            let message = format!("`{letter}` is a curly quote");
            return error(span, message, "write strings in straight quotes: `\"`");
        }
        _ if letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{feff}') => {
            let message = format!("U+{:04X} is not an ordinary space", u32::from(letter));
            return error(span, message, "delete it, and type a space");
        }
        '\'' => "write strings in double quotes: `\"`",
        '=' => "write `==`; the other comparisons are `!=`, `<`, `<=`, `>`, `>=` and `in`",
        '≥' => "write `>=`",
        '≤' => "write `<=`",
        '≠' => "write `!=`",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`",
        '$' => "a parameter is written `$name`",
        '.' => "a path has no spaces, and a number has a digit before its dot",
        '−' | '–' | '—' => "write a plain `-`",
        '+' | '-' | '*' | '/' | '%' => {
            "conditions have no arithmetic: let the game work it out, and read it as `var.NAME`"
        }
        _ => "names take only ASCII letters, digits, `_`, `.` and `-`; other text goes in quotes",
    };
    error(span, format!("unexpected `{letter}`"), help)
}

pub fn too_deep(span: Span) -> Box<Finding> {
    let limit = limits::NESTING;
    let message = format!("this condition nests deeper than the limit of {limit} levels");
    error(span, message, "flatten it, or split it over several steps")
}

/// The current word stands where a path is due.
pub fn not_a_path(tokens: &Tokens, fault: PathError) -> Box<Finding> {
    let (word, span) = (tokens.word(), tokens.span());
    if tokens.objective_kind().is_some() {
        let message = format!("the objective {} cannot stand in a condition", quote(word));
        let help = "only `complete` and `fail` take an objective, and it comes first; \
                    a second one needs a step of its own";
        return error(span, message, help);
    }
    if fault == PathError::Malformed {
        let help = "only an id in an objective may hold `:`";
        return error(span, format!("{} is not a path", quote(word)), help);
    }
    if let Some(finding) = sentence(tokens) {
        return finding;
    }
    let Some((namespace, _)) = word.split_once('.') else {
        return bare_word(word, span);
    };
    error(
        span.part(word, 0, namespace.len()),
        format!("{} is not a namespace", quote(namespace)),
        namespace_help(word),
    )
}

/// Plain English where a condition is due: `greta is dead`, or `two of (…)`.
fn sentence(tokens: &Tokens) -> Option<Box<Finding>> {
    let (subject, mut ahead) = (tokens.word(), tokens.clone());
    let mut next = || {
        ahead
            .advance()
            .ok()
            .map(|()| ahead.word().to_ascii_lowercase())
    };
    let help = match (next()?.as_str(), next().as_deref()) {
        ("dies" | "died" | "dead", _) | ("is", Some("dead" | "killed")) => {
            format!("write `flag.{subject}.dead`, and declare `actor {subject}  mortal`")
        }
        ("lives" | "alive", _) | ("is", Some("alive")) => {
            format!("write `not flag.{subject}.dead`, and declare `actor {subject}  mortal`")
        }
        ("is", Some("done" | "complete" | "completed" | "finished")) => {
            format!("write `step.{subject}` for a step, or `outcome.{subject}.NAME` for a quest")
        }
        ("of", Some("(")) => {
            "write the number in digits, as in `2 of (flag.a, flag.b, flag.c)`".to_owned()
        }
        _ => return None,
    };
    Some(error(
        tokens.span(),
        format!("a condition cannot open with {}", quote(subject)),
        help,
    ))
}

fn bare_word(word: &str, span: Span) -> Box<Finding> {
    let [step, flag, var, text] = [["step.", ""], ["flag.", ""], ["var.", ""], ["\"", "\""]]
        .map(|[before, after]| quote(&[before, word, after].concat()));
    if StepState::from_word(word).is_some() || QuestStatus::from_word(word).is_some() {
        let message = format!("the state {} needs quotes", quote(word));
        return error(span, message, format!("write {text}"));
    }
    if word == "null" {
        let help = "a flag is `false` until it is set, and a missing variable equals nothing";
        return error(span, "conditions have no `null`", help);
    }
    let help = format!("write a path such as {step}, {flag} or {var}, or the string {text}");
    error(span, format!("{} has no namespace", quote(word)), help)
}

/// For a path whose namespace is unknown.
pub fn namespace_help(path: &str) -> String {
    let namespace = path.split('.').next().unwrap_or(path);
    match nearest(namespace, Path::NAMESPACES.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!(
            "if the game supplies this, write {}; the namespaces are `{}`",
            quote(&format!("var.{path}")),
            Path::NAMESPACES.join("`, `")
        ),
    }
}

/// The current token does not belong in an objective of this `kind`, where `wanted` is due.
pub fn in_objective(tokens: &Tokens, kind: ObjectiveKind, wanted: &str) -> Box<Finding> {
    let usage = usage(kind);
    let help = match tokens.token {
        Token::Or => {
            "a step has one objective: make a step for each, and a third that unlocks on either"
                .to_owned()
        }
        Token::Word => {
            format!("write {usage}, where an id has no spaces; a condition may follow after `and`")
        }
        _ => format!("write {usage}; a condition may follow after `and`"),
    };
    expected(tokens, wanted, &help)
}

/// `talk to ines` would wait for an actor named `to`.
pub fn refuse_preposition(actor: &Text, rest: &Text) -> Parsed<()> {
    if !["to", "with"]
        .iter()
        .any(|word| actor.eq_ignore_ascii_case(word))
    {
        return Ok(());
    }
    let message = format!("`talk` takes its actor at once, with no {}", quote(actor));
    Err(error(
        actor.span,
        message,
        format!("write {}", quote(&format!("talk {}", **rest))),
    ))
}

/// A cell that opens with a plain word and then an id was meant as an objective.
pub fn refuse_unknown_kind(tokens: &Tokens) -> Parsed<()> {
    let word = tokens.word();
    if !matches!(tokens.token, Token::Word) || word.contains(['.', '$']) {
        return Ok(());
    }
    let mut ahead = tokens.clone();
    if ahead.advance().is_err() || !matches!(ahead.token, Token::Word | Token::Number) {
        return Ok(());
    }
    Err(sentence(tokens).unwrap_or_else(|| unknown_kind(word, tokens.span())))
}

pub fn unknown_kind(word: &str, span: Span) -> Box<Finding> {
    let kinds = || ObjectiveKind::ALL.iter().map(|kind| kind.as_str());
    let meant = match word.to_ascii_lowercase().as_str() {
        "gather" | "fetch" | "get" | "obtain" | "loot" | "find" | "acquire" => Some("collect"),
        "slay" | "defeat" | "hunt" | "destroy" | "fight" => Some("kill"),
        "go" | "goto" | "visit" | "enter" | "travel" | "explore" => Some("reach"),
        "speak" | "ask" | "meet" | "chat" => Some("talk"),
        "use" | "open" | "activate" | "examine" | "touch" => Some("interact"),
        _ => nearest(word, kinds()),
    };
    let help = match meant {
        Some(kind) => format!("did you mean `{kind}`?"),
        None => one_of(word, kinds()),
    };
    let message = format!("{} is not an objective kind", quote(word));
    error(span, message, help)
}

fn usage(kind: ObjectiveKind) -> String {
    let rest = match kind {
        ObjectiveKind::Kill => "ACTOR [count]",
        ObjectiveKind::Collect => "ITEM [count]",
        ObjectiveKind::Event => "NAME [count]",
        ObjectiveKind::Reach => "LOCATION",
        ObjectiveKind::Interact => "OBJECT",
        ObjectiveKind::Talk => "ACTOR [conversation[#node]]",
        ObjectiveKind::Custom => "KIND [words…]",
    };
    format!("`{kind} {rest}`")
}

/// A spreadsheet wraps a cell in quotes and doubles those inside. With none inside, the result
/// would read as one string, which always holds.
pub fn refuse_quoted(text: &str, span: Span) -> Parsed<()> {
    let [b'"', .., b'"'] = text.as_bytes() else {
        return Ok(());
    };
    let inner = &text[1..text.len() - 1];
    let reads = |text: &str| Tokens::new(text, span).and_then(|mut tokens| tokens.rule());
    if inner.replace("\"\"", "").contains('"') || reads(&inner.replace("\"\"", "\"")).is_err() {
        return Ok(());
    }
    Err(error(
        span,
        "this cell is wrapped in quotes, as a spreadsheet saves it",
        UNQUOTE,
    ))
}
