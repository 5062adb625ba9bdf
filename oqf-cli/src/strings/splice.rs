//! Edits in place.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use oqf_build::model::Span;

/// What to put in the place of some bytes.
pub type Edit = (Range<usize>, String);

pub fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// The edits may come in any order, but must not overlap.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut edited, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        edited.extend([&text[done..range.start], &replacement]);
        done = range.end;
    }
    edited + &text[done..]
}

pub fn line_ending(text: &str) -> &'static str {
    let first = text.split_inclusive('\n').next().unwrap_or("");
    if first.ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    }
}

/// A file's new bytes, with the byte-order mark and encoding that it has now.
pub fn encode_like(path: &Path, text: &str, wants_mark: bool) -> Vec<u8> {
    let mut start = [0; 3];
    // A file that is new, or shorter than this, has no mark.
    let _ = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    let marked = || format!("\u{feff}{text}");
    match start {
        [0xef, 0xbb, 0xbf] => marked().into_bytes(),
        [0xff, 0xfe, _] => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, _] => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ if wants_mark => marked().into_bytes(),
        _ => text.into(),
    }
}
