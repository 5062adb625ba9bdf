//! A pack's findings, in each of the command's formats.

use std::io::{self, IsTerminal, Write};

use clap::ValueEnum;
use oqf_build::code::{Code, Level};
use oqf_build::files::Sources;
use oqf_build::finding::Finding;
use oqf_build::model::Span;
use oqf_build::pipeline::Compilation;
use oqf_build::report::{Reporter, printable, summary};
use serde_json::{Map, Value, json};

use crate::failure::Failure;
use crate::output;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Source lines with the words underlined, and a fix
    Rich,
    /// One line for each finding
    Short,
    /// One JSON object
    Json,
    /// GitHub Actions annotations
    Github,
}

#[derive(clap::Args)]
pub struct FormatArgs {
    /// How to print the report [default: rich on a terminal, short when piped]
    #[arg(long)]
    format: Option<Format>,
    /// The same as `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl FormatArgs {
    pub fn chosen(&self) -> Format {
        match self.format {
            Some(format) => format,
            None if self.json => Format::Json,
            None if io::stdout().is_terminal() => Format::Rich,
            None => Format::Short,
        }
    }
}

/// Prints the findings and their summary on standard output.
pub fn print(compilation: &Compilation, format: Format) -> Result<(), Failure> {
    let reporter = Reporter::new(&compilation.sources);
    let color = output::wants_color();
    output::stream(|out| {
        let render: &dyn Fn(&Finding) -> String = match format {
            Format::Json => return write_json(out, compilation, &reporter),
            Format::Rich => &|finding| reporter.rich(finding, color) + "\n",
            Format::Short => &|finding| reporter.one_line(finding),
            Format::Github => {
                &|finding| Annotation::of(finding).render(&reporter, &compilation.sources)
            }
        };
        for finding in &compilation.findings {
            writeln!(out, "{}", render(finding))?;
        }
        if compilation.unproved > 0 {
            let (count, were) = (
                compilation.unproved,
                if compilation.unproved == 1 {
                    "quest was"
                } else {
                    "quests were"
                },
            );
            output::note(&format!(
                "{count} {were} not proved, because of the errors above"
            ));
        }
        writeln!(out, "{}", summary(&compilation.findings))
    })
}

fn write_json(
    out: &mut dyn Write,
    compilation: &Compilation,
    reporter: &Reporter,
) -> io::Result<()> {
    // One finding at a time, so that a flood of them needs no memory.
    write!(out, "{{\n  \"findings\": [")?;
    for (index, finding) in compilation.findings.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        let text = output::defused(&format!("\n{:#}", object(finding, reporter)));
        write!(out, "{comma}{}", text.replace('\n', "\n    "))?;
    }
    let gap = if compilation.findings.is_empty() {
        ""
    } else {
        "\n  "
    };
    writeln!(out, "{gap}],\n  \"ok\": {}\n}}", !compilation.has_errors())
}

pub fn object(finding: &Finding, reporter: &Reporter) -> Value {
    let flat = reporter.flat(finding);
    let start = flat.range.map(|(start, _)| start);
    // A key keeps its first place, so `file` leads a parse error and follows `path` in the rest.
    let entries = [
        (
            "file",
            json!((finding.code == Code::ParseError).then_some(flat.file)),
        ),
        ("level", json!(finding.level.as_str())),
        ("code", json!(finding.code.as_str())),
        ("message", json!(flat.message)),
        ("quest", json!(finding.quest.as_deref())),
        ("step", json!(finding.step.as_deref())),
        ("path", json!(flat.path)),
        ("file", json!(flat.file)),
        ("line", json!(start.map(|start| start.line))),
        ("column", json!(start.map(|start| start.column))),
    ];
    let present = entries.into_iter().filter(|(_, value)| !value.is_null());
    Map::from_iter(present.map(|(key, value)| (key.to_owned(), value))).into()
}

/// A GitHub Actions workflow command that marks a place in a pull request.
pub struct Annotation {
    pub level: Level,
    pub title: &'static str,
    pub place: Option<Span>,
    pub text: String,
}

impl Annotation {
    pub fn of(finding: &Finding) -> Self {
        let mut lines = vec![printable(&finding.message).into_owned()];
        lines.extend(finding.notes.iter().map(|note| format!("note: {note}")));
        lines.extend(finding.help.iter().map(|help| format!("help: {help}")));
        Self {
            level: finding.level,
            title: finding.code.as_str(),
            place: finding.place(),
            text: lines.join("\n"),
        }
    }

    pub fn render(&self, reporter: &Reporter, sources: &Sources) -> String {
        let data = |text: &str| printable(text).replace('%', "%25");
        let place = self.place.map_or(String::new(), |span| {
            let file = data(&sources[span.file].name)
                .replace(':', "%3A")
                .replace(',', "%2C");
            let start = reporter.position(span);
            let end = reporter.position(Span {
                start: span.end,
                ..span
            });
            let extent = match start.line == end.line {
                true => format!("col={},endColumn={}", start.column, end.column),
                false => format!("endLine={}", end.line),
            };
            format!("file={file},line={},{extent},", start.line)
        });
        let lines: Vec<_> = self.text.lines().map(data).collect();
        let level = self.level.as_str();
        format!(
            "::{level} {place}title={}::{}",
            self.title,
            lines.join("%0A")
        )
    }
}
