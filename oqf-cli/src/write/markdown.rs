//! Quest documents as Markdown, for reading and review. It does not read back.

use std::collections::HashMap;

use oqf_build::model::{Document, Entry, Quest, Text};

use super::world;
use crate::facts::{self, Facts};

/// The facts that are shown as headings and paragraphs, not in lists.
const PROSE: [&str; 3] = ["title", "summary", "journal"];

pub fn document(document: &Document) -> String {
    let mut blocks = Vec::new();
    for quest in &document.quests {
        self::quest(&mut blocks, quest);
    }
    if !document.world.is_empty() {
        let line =
            |record| code(&world::line(record).unwrap_or_else(|_| record.name().to_string()));
        blocks.extend([
            "# World".to_owned(),
            bullets(document.world.iter().map(line)),
        ]);
    }
    let lists = &document.dictionaries;
    let dictionaries = [
        ("Actors", &lists.actors),
        ("Locations", &lists.locations),
        ("Items", &lists.items),
        ("Tags", &lists.tags),
    ];
    if dictionaries.iter().any(|(_, entries)| !entries.is_empty()) {
        blocks.push("# Names".to_owned());
    }
    for (heading, entries) in dictionaries {
        section(&mut blocks, heading, entries.iter().map(entry));
    }
    blocks.join("\n\n") + "\n"
}

fn quest(blocks: &mut Vec<String>, quest: &Quest) {
    let mut describe = |heading: String, prose: Option<&Text>, id: &Text, facts: Facts| {
        blocks.push(heading);
        blocks.extend(prose.map(|text| escape(text)));
        let lines = std::iter::once(format!("id: {}", code(id))).chain(cells(&facts));
        blocks.push(bullets(lines));
    };
    let title = if quest.title.is_empty() {
        &quest.id
    } else {
        &quest.title
    };
    let heading = format!("# {}", escape(title));
    describe(
        heading,
        quest.summary.as_ref(),
        &quest.id,
        facts::quest(quest),
    );
    for (step, number) in quest.steps.iter().zip(1..) {
        let heading = format!("## {number}. {}", escape(&step.title));
        describe(heading, step.journal.as_ref(), &step.id, facts::step(step));
    }

    let line = |id: &Text, facts: Facts| {
        format!(
            "{} — {}",
            code(id),
            cells(&facts).collect::<Vec<_>>().join("; ")
        )
    };
    let params = quest.params.iter().map(|p| line(&p.name, facts::param(p)));
    section(blocks, "Parameters", params);
    let rewards = quest.rewards.iter().map(|r| line(&r.id, facts::reward(r)));
    section(blocks, "Rewards", rewards);
    section(blocks, "Endings", endings(quest));
}

fn endings(quest: &Quest) -> impl Iterator<Item = String> {
    let mut paid: HashMap<&str, Vec<String>> = HashMap::new();
    for reward in &quest.rewards {
        if let Some(outcome) = &reward.outcome {
            paid.entry(outcome).or_default().push(code(&reward.id));
        }
    }
    quest.steps.iter().filter_map(move |step| {
        let outcome = step.outcome.as_ref()?;
        let mut line = code(&outcome.name);
        line.extend(outcome.title.as_ref().map(|t| format!(" {}", escape(t))));
        line.extend(outcome.failed.then_some(" (a failure)"));
        line.push_str(&format!(" — through {}", code(&step.id)));
        let rewards = paid.get(outcome.name.as_str());
        line.extend(rewards.map(|ids| format!("; grants {}", ids.join(", "))));
        Some(line)
    })
}

fn entry(entry: &Entry) -> String {
    let mut line = code(&entry.id);
    line.extend(
        entry
            .name
            .as_ref()
            .map(|name| format!(" — {}", escape(name))),
    );
    line.extend(entry.mortal.as_ref().map(|_| "; mortal"));
    line.extend(
        entry
            .kinds
            .iter()
            .map(|kind| format!("; is {}", code(kind))),
    );
    line
}

fn cells(facts: &Facts) -> impl Iterator<Item = String> {
    let listed = facts.0.iter().filter(|f| !PROSE.contains(&f.0.as_str()));
    listed.map(|(name, value)| match name.as_str() {
        "start" | "optional" | "repeat" | "hidden" => name.clone(),
        "outcome title" => format!("{name}: {}", escape(value)),
        _ => format!("{}: {}", escape(name), code(value)),
    })
}

fn section(blocks: &mut Vec<String>, heading: &str, lines: impl Iterator<Item = String>) {
    let list = bullets(lines);
    if !list.is_empty() {
        blocks.extend([format!("## {heading}"), list]);
    }
}

fn bullets(lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = lines.map(|line| format!("- {line}")).collect();
    lines.join("\n")
}

/// Text that stays text, at the start of a line too.
fn escape(text: &str) -> String {
    let mut out = String::new();
    let mut only_digits = true;
    for c in text.trim().chars() {
        let opens_block =
            (out.is_empty() && "-+=".contains(c)) || (only_digits && ".)".contains(c));
        match c {
            '\n' => out.push_str("<br>"),
            _ if c.is_control() => out.push(' '),
            _ if opens_block || "\\`*_[]<>#&|~$".contains(c) => out.extend(['\\', c]),
            _ => out.push(c),
        }
        only_digits &= c.is_ascii_digit();
    }
    out
}

/// A code span, fenced with more backticks than any run inside it.
fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}
