//! A line-based file under construction, and the return of its source's comments.

use oqf_build::model::Span;

use super::comments::{Comment, Place};

/// Output lines, each tied to the source words that it spells.
#[derive(Default)]
pub struct Lines {
    lines: Vec<String>,
    /// Source offset and line number.
    anchors: Vec<(u32, usize)>,
}

/// The comments that one output line takes.
#[derive(Clone, Default)]
struct Taken<'a> {
    above: Vec<&'a Comment>,
    beside: Option<&'a Comment>,
    below: Vec<&'a Comment>,
}

impl Lines {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line. An empty `anchor` ties it to nothing.
    pub fn push(&mut self, line: &str, anchor: Span) {
        self.lines.push(line.to_owned());
        self.tie(anchor);
    }

    /// Ties the latest line to more source words.
    pub fn tie(&mut self, anchor: Span) {
        if anchor.end > anchor.start {
            self.anchors.push((anchor.start, self.lines.len() - 1));
        }
    }

    /// Sets what follows apart from what came before.
    pub fn gap(&mut self) {
        if !self.lines.is_empty() {
            self.lines.push(String::new());
        }
    }

    /// The text of a compact file, where a comment is a whole line.
    pub fn finish(self, comments: &[Comment]) -> String {
        self.weave(comments, false)
    }

    /// The text of an outline, where a comment may be indented or end a line.
    pub fn finish_outline(self, comments: &[Comment]) -> String {
        self.weave(comments, true)
    }

    fn weave(mut self, comments: &[Comment], outline: bool) -> String {
        // A default title shares its id's span, and the id's line is the one to keep.
        self.anchors.sort_unstable();
        self.anchors.dedup_by_key(|anchor| anchor.0);
        let mut taken = vec![Taken::default(); self.lines.len() + 1];
        let mut banner = Vec::new();
        for comment in comments {
            let next = self.anchors.partition_point(|&(at, _)| at < comment.at);
            let line_of = |anchor: usize| self.anchors.get(anchor).map(|&(_, line)| line);
            let after = line_of(next).unwrap_or(self.lines.len());
            let before = next.checked_sub(1).and_then(line_of);
            match (comment.place, before) {
                (Place::Banner, _) => banner.push(comment),
                (Place::Trailing { line_start }, Some(before)) => {
                    let first = self.anchors.partition_point(|&(at, _)| at < line_start);
                    let line = line_of(first).filter(|_| first < next).unwrap_or(before);
                    let slot = &mut taken[line];
                    let displaced = match outline {
                        true => slot.beside.replace(comment),
                        false => Some(comment),
                    };
                    slot.above.extend(displaced);
                }
                (Place::Inside, Some(before)) if !self.continues_record(after) => match outline {
                    true => taken[self.end_of_record(before)].below.push(comment),
                    false => taken[before].above.push(comment),
                },
                _ => taken[after].above.push(comment),
            }
        }

        let mut out = String::new();
        put(&mut out, &banner, "", outline);
        if outline && !banner.is_empty() && !out.ends_with("\n\n") {
            out.push('\n');
        }
        for (line, taken) in self.lines.iter().zip(&taken) {
            let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
            put(&mut out, &taken.above, indent, outline && indent.is_empty());
            out.push_str(line);
            if let Some(comment) = taken.beside {
                out.push_str("  ");
                out.push_str(&comment.text);
            }
            out.push('\n');
            put(&mut out, &taken.below, super::INDENT, false);
        }
        let closing = &taken[self.lines.len()].above;
        if outline && !closing.is_empty() {
            out.push('\n');
        }
        put(&mut out, closing, "", outline);
        while out.ends_with("\n\n") {
            out.pop();
        }
        out
    }

    fn continues_record(&self, line: usize) -> bool {
        (self.lines.get(line)).is_some_and(|line| line.starts_with(' ') || line.starts_with("X\t"))
    }

    fn end_of_record(&self, mut line: usize) -> usize {
        while self.continues_record(line + 1) {
            line += 1;
        }
        line
    }
}

fn put(out: &mut String, comments: &[&Comment], indent: &str, keep_gaps: bool) {
    for comment in comments {
        out.push_str(indent);
        out.push_str(&comment.text);
        out.push('\n');
        if keep_gaps && comment.gap_after {
            out.push('\n');
        }
    }
}
