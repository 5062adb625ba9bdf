//! The comments of a source file, which the model does not hold.

/// A comment, from its `#` to the end of its line.
#[derive(Clone, Debug)]
pub struct Comment {
    pub text: String,
    pub at: u32,
    pub place: Place,
    /// A blank line follows it.
    pub gap_after: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// At the top of the file, and about all of it.
    Banner,
    /// On a line of its own, about what follows.
    Above,
    /// On an indented line of its own, within a record.
    Inside,
    /// After other words on its line.
    Trailing { line_start: u32 },
}

/// The comments of a compact quest or dialogue file.
pub fn of_compact(text: &str) -> Vec<Comment> {
    let mut starts = Vec::new();
    let mut at = 0;
    let mut header = None;
    for line in text.split_inclusive('\n') {
        let words = line.trim_start_matches([' ', '\t']);
        if words.starts_with('#') {
            starts.push(at + line.len() - words.len());
        } else if !words.trim().is_empty() {
            header.get_or_insert(at);
        }
        at += line.len();
    }
    let mut comments: Vec<_> = starts.iter().map(|&at| comment_at(text, at)).collect();
    for comment in &mut comments {
        let before_header = header.is_none_or(|header| (comment.at as usize) < header);
        comment.place = if before_header {
            Place::Banner
        } else {
            Place::Above
        };
    }
    comments
}

/// The comments of an outline. Those at its top are a banner up to the last blank line among them.
pub fn of_outline(text: &str) -> Vec<Comment> {
    // A lone CR ends a line too. Offsets are kept.
    let text = &text.replace("\r\n", " \n").replace('\r', "\n");
    let starts = oqf_build::read::outline::comment_starts(text);
    let mut comments: Vec<_> = starts.iter().map(|&at| comment_at(text, at)).collect();
    let opening = text.lines().map(str::trim_start).filter(|l| !l.is_empty());
    let opening = opening.take_while(|line| line.starts_with('#')).count();
    let opening = opening.min(comments.len());
    let banner = comments[..opening].iter().rposition(|c| c.gap_after);
    for comment in &mut comments[..banner.map_or(0, |last| last + 1)] {
        comment.place = Place::Banner;
    }
    comments
}

fn comment_at(text: &str, at: usize) -> Comment {
    let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let mut lines = text[at..].lines();
    let place = match &text[line_start..at] {
        "" => Place::Above,
        before if before.trim().is_empty() => Place::Inside,
        _ => Place::Trailing {
            line_start: line_start as u32,
        },
    };
    Comment {
        text: lines.next().unwrap_or("").trim_end().to_owned(),
        at: at as u32,
        place,
        gap_after: lines.next().is_some_and(|line| line.trim().is_empty())
            && !matches!(place, Place::Trailing { .. }),
    }
}
