//! Mermaid flowcharts in which no id or title is taken for syntax.

use std::collections::{HashMap, HashSet};

/// What Mermaid's lexer reserves, and what its JavaScript objects already have as keys.
const RESERVED: &str = "end graph flowchart subgraph style linkStyle class classDef click call \
    href default interpolate direction accTitle accDescr swimlane root _self _blank _parent _top \
    constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable";

#[derive(Clone, Copy)]
pub enum Shape {
    Box,
    Ending,
    /// Something that is read here and declared elsewhere.
    Outside,
}

pub struct Chart {
    text: String,
    /// The node that stands for each id.
    names: HashMap<String, String>,
    edges: usize,
}

impl Chart {
    /// `ids` holds every node that the chart will have.
    pub fn new(ids: &[&str]) -> Self {
        let mut taken: HashSet<String> = ids.iter().map(|&id| id.to_owned()).collect();
        let mut names = HashMap::new();
        for (position, &id) in ids.iter().enumerate() {
            let mut name = id.to_owned();
            if !is_safe(id) {
                let letters = id.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                name = format!("n{position}_{letters}_");
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
            }
            names.entry(id.to_owned()).or_insert(name);
        }
        Self {
            text: "flowchart TD\n".to_owned(),
            names,
            edges: 0,
        }
    }

    pub fn node(&mut self, id: &str, title: &str, shape: Shape) {
        let (open, close) = match shape {
            Shape::Box => ("[", "]"),
            Shape::Ending => ("[[", "]]"),
            Shape::Outside => ("([", "])"),
        };
        let title = label(if title.trim().is_empty() { id } else { title });
        self.line(format!("{}{open}\"{title}\"{close}", self.names[id]));
    }

    pub fn edge(&mut self, from: &str, arrow: &str, text: &str, to: &str) {
        let text = match text {
            "" => String::new(),
            text => format!("|\"{}\"|", label(text)),
        };
        self.edges += 1;
        let (from, to) = (&self.names[from], &self.names[to]);
        self.line(format!("{from} {arrow}{text} {to}"));
    }

    pub fn dashed(&mut self, id: &str) {
        self.line(format!("style {} stroke-dasharray: 5 5", self.names[id]));
    }

    /// Paints the nodes that no play reaches.
    pub fn unreachable<'a>(&mut self, ids: impl Iterator<Item = &'a str>) {
        let names: Vec<_> = ids.map(|id| self.names[id].as_str()).collect();
        if !names.is_empty() {
            let names = names.join(",");
            self.line(
                "classDef unreachable fill:#fdd,stroke:#c00,stroke-width:2px,color:#900".into(),
            );
            self.line(format!("class {names} unreachable"));
        }
    }

    fn line(&mut self, line: String) {
        self.text.extend(["  ", &line, "\n"]);
    }

    /// Whether Mermaid refuses it unless its settings are raised.
    pub fn is_too_large(&self) -> bool {
        self.edges > 500 || self.text.len() > 50_000
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

fn is_safe(id: &str) -> bool {
    let is_word = |part: &str| {
        let word = part.trim_start_matches(|c: char| c.is_ascii_digit());
        !part.is_empty()
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !RESERVED.split_whitespace().any(|reserved| reserved == word)
    };
    // At a line's end, `direction` joins with a next line that starts with `TB` or the like.
    id.split(['-', '.']).all(is_word) && !id.starts_with("__") && !id.ends_with("direction")
}

/// Stretches that Mermaid acts on even when they are written as entities: maths, an icon, a
/// directive, and its own stand-ins for entities. Each is cut in two with an invisible character.
const TRIGGERS: [(&str, &str); 6] = [
    ("$", "$"),
    (":", "fa-"),
    ("%", "%"),
    ("direction", " "),
    ("ﬂ", "°"),
    ("¶", "ß"),
];

/// Ordinary titles stay as they are; only what Mermaid would act on is disguised.
fn label(title: &str) -> String {
    let is_blank = |c: char| (c.is_control() || c.is_whitespace()) && c != '\n';
    let title = title.replace("\r\n", "\n").replace(is_blank, " ");
    let has_semicolon = title.contains(';');
    let mut out = String::new();
    for (at, c) in title.char_indices() {
        let (before, rest) = title.split_at(at);
        let after = &rest[c.len_utf8()..];
        let is_syntax = match c {
            '<' | '`' | '\\' | '*' => true,
            '#' => has_semicolon,
            '&' => after.starts_with(|next: char| next.is_alphanumeric() || next == '#'),
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            // On a line with `style` in it, a colon that runs into an entity costs a `;`.
            ':' => {
                let stop = after.chars().find(|next| !next.is_alphanumeric());
                stop.is_some_and(|stop| stop != ' ')
            }
            _ => false,
        };
        if TRIGGERS
            .iter()
            .any(|(a, b)| rest.starts_with(b) && before.ends_with(a))
        {
            out.push('\u{2060}');
        }
        match c {
            '"' => out.push_str("#quot;"),
            '\n' => out.push_str("<br>"),
            _ if is_syntax => out.push_str(&format!("#{};", u32::from(c))),
            _ => out.push(c),
        }
    }
    out
}
