//! `oqf explain`

use std::fmt::Write;
use std::process::ExitCode;

use oqf_build::code::{Code, Severity};

use crate::failure::{Exit, Failure};
use crate::output;

const CODES: &str = include_str!("../../codes.md");

const EXAMPLES: &str = "\
Examples:
  oqf explain dead-end
  oqf explain";

/// Explain a finding code, with an example and its fix
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The code [default: list them all]
    code: Option<String>,
}

pub fn run(args: Args) -> Exit {
    let text = match args.code {
        None => list(),
        Some(word) => {
            let unknown = |(message, help)| Failure::Usage(format!("{message}; {help}"));
            page(Code::named(&word).map_err(unknown)?)
        }
    };
    output::print_styled(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// The lines under a code's heading.
fn section(code: Code) -> impl Iterator<Item = &'static str> {
    let is_heading = move |line: &&str| line.strip_prefix("## ") == Some(code.as_str());
    let lines = CODES
        .lines()
        .skip_while(move |line| !is_heading(line))
        .skip(2);
    lines.take_while(|line| !line.starts_with("## "))
}

fn summary(code: Code) -> String {
    let paragraph = section(code).take_while(|line| !line.is_empty());
    paragraph.collect::<Vec<_>>().join(" ")
}

fn level(code: Code) -> &'static str {
    match code.severity() {
        _ if code == Code::NoEndingReachable => "error or warning; error if strict",
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::StrictWarning => "warning, strict only",
        Severity::StrictError => "warning; error if strict",
    }
}

fn list() -> String {
    let mut text = String::new();
    for &code in Code::ALL {
        let _ = writeln!(text, "{:33} {}", code.as_str(), summary(code));
    }
    text
}

fn page(code: Code) -> String {
    let mut text = format!("\x1b[1m{}\x1b[0m ({})\n\n", code.as_str(), level(code));
    let mut in_example = false;
    for line in section(code) {
        let _ = match line.as_bytes() {
            b"```diff" => {
                in_example = true;
                writeln!(
                    text,
                    "Lines with `-` cause it, and lines with `+` fix it:\n"
                )
            }
            b"```" => break,
            _ if !in_example => writeln!(text, "{line}"),
            [b'-', ..] => writeln!(text, "    \x1b[31m{line}\x1b[0m"),
            [b'+', ..] => writeln!(text, "    \x1b[32m{line}\x1b[0m"),
            _ => writeln!(text, "    {line}"),
        };
    }
    text.trim_end().to_owned() + "\n"
}

#[cfg(test)]
mod tests {
    use oqf_build::pipeline::{self, Compilation, Options};

    use super::*;

    /// No file's contents can cause these.
    const WITHOUT_EXAMPLE: [Code; 5] = [
        Code::SettingsNotRead,
        Code::ProverFault,
        Code::ExtKeyInvalid,
        Code::TranslationsOff,
        Code::TableNotCompiled,
    ];

    /// Compiles a code's example, with the lines that start with `side`.
    fn compile(code: Code, side: char) -> Compilation {
        let mut files: Vec<(&str, String)> = Vec::new();
        let example = section(code).skip_while(|&line| line != "```diff").skip(1);
        for line in example.take_while(|&line| line != "```") {
            if let Some(name) = line.strip_prefix("@@ ") {
                files.push((name, String::new()));
            } else if let Some(line) = line.strip_prefix([' ', side]) {
                writeln!(files.last_mut().unwrap().1, "{line}").unwrap();
            }
        }
        let options = Options {
            strict: code.severity() == Severity::StrictWarning,
            ..Options::default()
        };
        pipeline::compile_files(&files, &options)
    }

    #[test]
    fn each_example_gives_its_code_and_each_fix_removes_it() {
        let mut wrong = Vec::new();
        for &code in Code::ALL
            .iter()
            .filter(|code| !WITHOUT_EXAMPLE.contains(code))
        {
            let gives = |side| {
                compile(code, side)
                    .findings
                    .iter()
                    .any(|finding| finding.code == code)
            };
            if !gives('-') {
                wrong.push(format!("{} is not caused", code.as_str()));
            }
            let fixed = compile(code, '+').findings;
            if let Some(left) = fixed.first() {
                wrong.push(format!("{} is not fixed: {}", code.as_str(), left.message));
            }
            let findings = compile(code, '-').findings;
            if findings.iter().any(|finding| finding.help.is_none()) {
                wrong.push(format!("{} has no help", code.as_str()));
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn the_manual_lists_each_code_as_it_is_explained() {
        let manual = include_str!("../../../docs/findings.md");
        let rows = Code::ALL.iter().map(|&code| {
            let (name, level, summary) = (code.as_str(), level(code), summary(code));
            let when = summary.trim_end_matches('.');
            format!("| [`{name}`](../oqf-cli/codes.md#{name}) | {level} | {when} |")
        });
        let missing: Vec<_> = rows.filter(|row| !manual.contains(row)).collect();
        assert!(missing.is_empty(), "add:\n{}", missing.join("\n"));
        assert_eq!(manual.matches("\n| [`").count(), Code::ALL.len());
    }

    #[test]
    fn every_code_is_explained() {
        for &code in Code::ALL {
            assert!(section(code).next().is_some(), "{}", code.as_str());
        }
        assert_eq!(CODES.matches("\n## ").count(), Code::ALL.len());
    }
}
