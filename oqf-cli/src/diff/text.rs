//! A diff for people, and for GitHub's annotations.

use anstyle::{AnsiColor, Style};
use oqf_build::code::Level;
use oqf_build::report::{Reporter, printable};

use super::changes::{Action, Change};
use super::endings::Ending;
use super::parts::Kind;
use super::{Diff, Side, count};
use crate::report::{Annotation, Format};

/// Lines that each open with a sign: `+` gained, `-` lost, `~` changed, `!` harmful.
struct Page {
    text: String,
    color: bool,
    /// Printed only if its section has a line.
    heading: Option<&'static str>,
}

impl Page {
    fn line(&mut self, depth: usize, sign: char, words: &str) {
        if let Some(heading) = self.heading.take() {
            self.gap();
            self.styled(Style::new().bold(), heading);
        }
        let color = match sign {
            '+' => Some(AnsiColor::Green),
            '-' | '!' => Some(AnsiColor::Red),
            '~' => Some(AnsiColor::Yellow),
            _ => None,
        };
        let line = format!("{}{sign} {}", "  ".repeat(depth), printable(words));
        self.styled(Style::new().fg_color(color.map(Into::into)), &line);
    }

    fn styled(&mut self, style: Style, line: &str) {
        let style = if self.color { style } else { Style::new() };
        self.text.push_str(&format!("{style}{line}{style:#}\n"));
    }

    fn gap(&mut self) {
        self.text.extend((!self.text.is_empty()).then_some('\n'));
    }
}

pub fn render(diff: &Diff, format: Format, color: bool) -> String {
    let mut page = Page {
        text: String::new(),
        color,
        heading: Some("Changes"),
    };
    for each in &diff.changes {
        change(&mut page, each);
    }

    page.heading = Some("Findings");
    let (old, new) = (
        Reporter::new(&diff.old.sources),
        Reporter::new(&diff.new.sources),
    );
    for finding in &diff.findings.lost {
        page.line(1, '-', &old.one_line(finding));
    }
    for finding in &diff.findings.gained {
        page.line(1, '+', &new.one_line(finding));
        if format == Format::Rich {
            page.text.extend(["\n", &new.rich(finding, color), "\n\n"]);
        }
    }

    page.heading = Some("Endings");
    for ending in &diff.endings.lost {
        page.line(1, '-', &lost(ending));
    }
    for ending in &diff.endings.gained {
        page.line(1, '+', &describe(ending, "is new", "can now be reached"));
    }

    page.heading = Some("Saves");
    for effect in &diff.saves {
        page.line(1, if effect.is_worse { '!' } else { '~' }, &effect.message);
        for line in &effect.playthrough {
            page.line(3, ' ', line);
        }
        if let Some(help) = &effect.help {
            page.line(1, ' ', &format!("help: {help}"));
        }
    }

    page.gap();
    if format == Format::Github {
        page.text
            .extend(annotations(diff, &new).map(|line| line + "\n"));
    }
    if diff.old.incomplete || diff.new.incomplete {
        page.text
            .push_str("note: what has parse errors was not compared\n");
    }
    if !diff.unsearched.is_empty() {
        let quests = diff.unsearched.join(", ");
        let note = format!("note: some saves of {quests} were not searched, and may be stranded");
        page.styled(Style::new(), &printable(&note));
    }
    let verdict = match (&diff.harms()[..], diff.gaps()) {
        ([], None) if diff.old.incomplete => "no harm found in what could be read".to_owned(),
        ([], None) => "nothing got worse".to_owned(),
        ([], Some(gaps)) => format!("no harm found, but {gaps}"),
        (harms, Some(gaps)) if !diff.is_strict => format!("worse: {}; {gaps}", harms.join(", ")),
        (harms, _) => format!("worse: {}", harms.join(", ")),
    };
    let changes = count(diff.changes.len(), "change");
    page.styled(Style::new().bold(), &format!("{changes}; {verdict}"));
    page.text
}

fn change(page: &mut Page, change: &Change) {
    let subject = change.subject();
    let mut whole = |sign| {
        page.line(1, sign, &subject);
        for (field, value) in &change.part.facts.0 {
            page.line(2, ' ', &format!("{field}: {value}"));
        }
        for child in &change.part.children {
            page.line(2, sign, &format!("{} {}", child.kind.as_str(), child.key()));
        }
    };
    let (what, old, new) = match &change.action {
        Action::Added => return whole('+'),
        Action::Removed { .. } => return whole('-'),
        Action::Renamed { from } if change.part.kind == Kind::Choice => {
            (format!("moved from position {from}"), None, None)
        }
        Action::Renamed { from } => (format!("renamed from {from}"), None, None),
        Action::Changed { field, old, new } => (
            field.to_string(),
            old.map(str::to_owned),
            new.map(str::to_owned),
        ),
        Action::Reordered { kind, old, new } => {
            let what = format!("order of {}s", kind.as_str());
            (what, Some(old.join(", ")), Some(new.join(", ")))
        }
    };
    page.line(1, '~', &format!("{subject}: {what}"));
    for (sign, value) in [('-', old), ('+', new)] {
        if let Some(value) = value {
            page.line(3, sign, &value);
        }
    }
}

fn lost(ending: &Ending) -> String {
    describe(ending, "was removed", "can no longer be reached")
}

fn describe(ending: &Ending, if_undeclared: &str, if_unreachable: &str) -> String {
    let fate = ending
        .unreachable_at
        .map_or(if_undeclared, |_| if_unreachable);
    format!(
        "quest {}, ending {} {fate}",
        *ending.quest.id, **ending.name
    )
}

/// One for each thing that got worse. Only the new pack's files are in the pull request.
fn annotations<'a>(diff: &'a Diff, new: &'a Reporter) -> impl Iterator<Item = String> {
    let endings = diff.endings.lost.iter().map(|ending| Annotation {
        level: Level::Error,
        title: "ending-lost",
        place: ending.unreachable_at.map(|name| name.span),
        text: lost(ending),
    });
    let saves = diff
        .saves
        .iter()
        .filter(|effect| effect.is_worse)
        .map(|effect| {
            let help = effect.help.iter().map(|help| format!("help: {help}"));
            let lines = [&effect.message]
                .into_iter()
                .chain(&effect.playthrough)
                .cloned();
            Annotation {
                level: Level::Error,
                title: "saves",
                place: (effect.place.0 == Side::New).then_some(effect.place.1),
                text: lines.chain(help).collect::<Vec<_>>().join("\n"),
            }
        });
    let findings = diff
        .findings
        .gained
        .iter()
        .map(|&finding| Annotation::of(finding));
    let unsearched = diff.gaps().map(|_| Annotation {
        level: if diff.is_strict {
            Level::Error
        } else {
            Level::Warning
        },
        title: "unsearched",
        place: None,
        text: format!(
            "some saves of {} were not searched",
            diff.unsearched.join(", ")
        ),
    });
    let all = findings.chain(endings).chain(saves).chain(unsearched);
    all.map(move |annotation| annotation.render(new, &diff.new.sources))
}
