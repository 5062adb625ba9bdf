//! The rich form: the source line, with the very words underlined.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level as Kind, Origin, Renderer, Snippet};

use super::{Position, Reporter, is_unprintable, printable};
use crate::code::Level;
use crate::finding::Finding;
use crate::model::{FileId, Span};

/// How many bytes of a long line are shown on each side of a label's start.
const REACH: usize = 300;

/// Labels within this many bytes share one excerpt.
const NEAR: usize = 4096;

/// Part of a file, and the labels that start in it.
struct Excerpt<'a> {
    file: FileId,
    range: Range<usize>,
    /// Where the range starts.
    position: Position,
    labels: Vec<(AnnotationKind, Span, &'a str)>,
}

impl Reporter<'_> {
    /// Several lines, with no final line break.
    pub fn rich(&self, finding: &Finding, color: bool) -> String {
        let kind = match finding.level {
            Level::Error => Kind::ERROR,
            Level::Warning => Kind::WARNING,
        };
        let title = kind.primary_title(printable(&finding.message));
        let mut group = Group::with_title(title.id(finding.code.as_str()));
        let excerpts = self.excerpts(finding);
        for excerpt in &excerpts {
            let name = printable(&self.sources[excerpt.file].name);
            group = if self.sources[excerpt.file].text.is_empty() {
                group.element(Origin::path(name).line(1).char_column(1))
            } else {
                group.element(self.snippet(excerpt).path(name))
            };
        }
        let notes = finding.notes.iter().map(|note| (Kind::NOTE, note));
        for (kind, text) in notes.chain(finding.help.iter().map(|help| (Kind::HELP, help))) {
            let lines: Vec<_> = text.split('\n').map(printable).collect();
            group = group.element(kind.message(lines.join("\n")));
        }
        let renderer = if color {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let text = renderer.render(&[group]);
        excerpts
            .iter()
            .fold(text, |text, excerpt| self.with_true_column(text, excerpt))
    }

    /// The renderer counts columns from the start of what it is given.
    fn with_true_column(&self, text: String, excerpt: &Excerpt) -> String {
        let cut = excerpt.position.column - 1;
        let Position { line, column } = self.position(excerpt.labels[0].1);
        // Only an excerpt's first line is ever cut.
        if cut == 0 || line != excerpt.position.line {
            return text;
        }
        let name = printable(&self.sources[excerpt.file].name);
        let place = |column| format!("{name}:{line}:{column}\n");
        text.replacen(&place(column - cut), &place(column), 1)
    }

    fn excerpts<'f>(&self, finding: &'f Finding) -> Vec<Excerpt<'f>> {
        let own = finding.labels.first().map_or("", |label| &label.text);
        let own = finding
            .place()
            .map(|span| (AnnotationKind::Primary, span, own));
        let others = finding.labels.iter().skip(1);
        let others = others.map(|label| (AnnotationKind::Context, label.span, &*label.text));
        let mut excerpts: Vec<Excerpt> = Vec::new();
        for label @ (_, span, _) in own.into_iter().chain(others) {
            let lines = self.lines(span.file);
            let range = lines.around(span.start as usize, REACH);
            let joined =
                |it: &Excerpt| it.range.start.min(range.start)..it.range.end.max(range.end);
            let is_near = |it: &&mut Excerpt| it.file == span.file && joined(it).len() <= NEAR;
            match excerpts.iter_mut().find(is_near) {
                Some(excerpt) => {
                    excerpt.range = joined(excerpt);
                    excerpt.position = lines.position(excerpt.range.start);
                    excerpt.labels.push(label);
                }
                None => excerpts.push(Excerpt {
                    file: span.file,
                    position: lines.position(range.start),
                    range,
                    labels: vec![label],
                }),
            }
        }
        excerpts
    }

    fn snippet<'f>(&self, excerpt: &Excerpt<'f>) -> Snippet<'f, annotate_snippets::Annotation<'f>> {
        let Range { start, end } = excerpt.range;
        let source = &self.sources[excerpt.file].text[start..end];
        let labels = excerpt.labels.iter().map(|&(kind, span, text)| {
            // Of words that span several lines, only the first line is underlined.
            let line_end = self.lines(span.file).around(span.start as usize, REACH).end;
            let words =
                kind.span(span.start as usize - start..line_end.min(span.end as usize) - start);
            words.label((!text.is_empty()).then(|| printable(text)))
        });
        Snippet::source(defused(source))
            .line_start(excerpt.position.line)
            .annotations(labels)
    }
}

/// `source` with a harmless character of the same length for each control character.
fn defused(source: &str) -> String {
    let harmless = |(at, letter): (usize, char)| match letter.len_utf8() {
        _ if matches!(letter, '\t' | '\n') || !is_unprintable(letter) => letter,
        1 if source[at..].starts_with("\r\n") => letter,
        1 => '?',
        2 => '¿',
        _ => '\u{fffd}',
    };
    source.char_indices().map(harmless).collect()
}
