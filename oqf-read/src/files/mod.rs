//! A pack's files: finding them, and turning their bytes into text.

mod kind;
mod walk;

use std::io::Read;
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use encoding_rs::DecoderResult;

use crate::limits;
use crate::model::{FileId, Span};
use crate::parse_error::{Parsed, error};
pub use kind::{Extension, TableFormat, is_misnamed_table, locale_of};
pub use walk::{Found, Listing, list};

/// The name of a pack's settings file.
pub const SETTINGS_FILE: &str = "oqf.toml";

/// One file's decoded text.
#[derive(Clone, Debug)]
pub struct Source {
    /// Where it is on disk.
    pub path: PathBuf,
    /// How reports name it: the path as given, then `/` and its place in the folder.
    pub name: String,
    pub text: String,
}

/// Every file of a pack, indexed by [`FileId`].
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<Source>,
    /// Every folder that was listed and every file that was opened. All of them exist.
    pub watched: Vec<PathBuf>,
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.files[file as usize]
    }
}

/// The given paths make no pack, so there is nothing to report findings on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PackError {
    /// Nothing is at this path.
    Missing(String),
    /// This file's extension is not one of a pack.
    Unsupported(String),
    /// These paths hold no quest or dialogue file.
    Empty(String),
    /// These two settings files both claim the pack.
    TwoSettings(String, String),
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(path) => write!(f, "no such file or folder: {path:?}"),
            Self::Unsupported(path) => write!(f, "{path:?} is not a .oqf, .oqd or .json file"),
            Self::Empty(paths) => write!(f, "no quest or dialogue file in {paths:?}"),
            Self::TwoSettings(first, second) => write!(
                f,
                "a pack has one settings file, but both {first:?} and {second:?} apply"
            ),
        }
    }
}

impl std::error::Error for PackError {}

/// A file's bytes, unless it is too large or is no ordinary file.
pub fn load(path: &Path) -> io::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    load_stream(path)
}

/// As [`load`], but it also waits for a pipe.
pub fn load_stream(path: &Path) -> io::Result<Vec<u8>> {
    let (file, limit) = (fs::File::open(path)?, limits::FILE_BYTES as u64);
    let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
    if length <= limit {
        bytes.reserve_exact(length as usize);
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if length.max(bytes.len() as u64) > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// The text of UTF-8, or of UTF-16 with its byte-order mark. After an error there is still a text,
/// for the report to show and for the ids in it.
pub fn decode(bytes: &[u8], file: FileId) -> (String, Parsed<()>) {
    // Unoptimised, the library takes a second for each megabyte of garbage that it replaces.
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or(bytes.len()));
    let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    let malformed = (result != DecoderResult::InputEmpty).then_some(text.len());
    if malformed.is_some() {
        text.push(char::REPLACEMENT_CHARACTER);
        let rest = &bytes[read..bytes.len().min(read + limits::LINE_BYTES)];
        text.push_str(&String::from_utf8_lossy(rest));
    }
    text.shrink_to_fit();
    let help = "save the file as UTF-8";
    let verdict = if let Some(at) = text.find('\0') {
        let message = "the file holds NUL bytes: it is binary, or UTF-16 with no byte-order mark";
        Err(error(Span::new(file, at, at + 1), message, help))
    } else if let Some(at) = malformed {
        let message = format!(
            "the file is not valid {}: it may be in a legacy encoding such as Windows-1252",
            decoder.encoding().name()
        );
        let end = at + char::REPLACEMENT_CHARACTER.len_utf8();
        Err(error(Span::new(file, at, end), message, help))
    } else {
        Ok(())
    };
    (text, verdict)
}
