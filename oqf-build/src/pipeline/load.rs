//! The first stage: every file of the pack, decoded and read.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Compilation;
use crate::code::Code;
use crate::files::{self, Found, Listing, SETTINGS_FILE, Source};
use crate::finding::Finding;
use crate::model::{FileId, Span};
use crate::parse_error::{OrReport, Parsed, error};
use crate::read::twins::Twins;
use crate::read::{self, Content};
use crate::{config, limits, parallel};

/// How many files are read side by side before any of them joins the pack.
const BATCH: usize = 256;

/// What can be made of one file without looking at the others.
struct Opened {
    /// The id that its spans carry.
    file: FileId,
    is_readable: bool,
    text: String,
    decoded: Parsed<()>,
    /// `None` for settings and string tables.
    content: Option<(Content, Vec<Finding>)>,
}

impl Opened {
    fn from_disk(found: &Found, file: FileId) -> Self {
        match &found.failure {
            Some(cause) => Self::new(found, Err(unreadable(cause, file)), file),
            None => {
                let bytes = files::load(&found.path).map_err(|cause| unreadable(&cause, file));
                Self::new(found, bytes.map(Cow::Owned), file)
            }
        }
    }

    fn new(found: &Found, bytes: Parsed<Cow<'_, [u8]>>, file: FileId) -> Self {
        let is_readable = bytes.is_ok();
        // The bytes are freed here, before the model is built.
        let (text, decoded) = match bytes {
            Ok(bytes) => files::decode(&bytes, file),
            Err(fault) => (String::new(), Err(fault)),
        };
        let path = &found.path;
        let has_content = !path.ends_with(SETTINGS_FILE) && files::locale_of(path).is_none();
        Self {
            file,
            is_readable,
            content: has_content.then(|| read::file(path, &text, file)),
            text,
            decoded,
        }
    }
}

#[derive(Default)]
pub struct Loader {
    compilation: Compilation,
    twins: Twins,
    dialogue_twins: Twins,
    quests: usize,
    /// Some file was, or may have been, a quest or dialogue file.
    found_any: bool,
}

impl Loader {
    /// `None` if no file belongs to a pack.
    pub fn from_disk(listing: Listing) -> Option<Compilation> {
        let mut loader = Self::default();
        loader.compilation.sources.watched = listing.folders;
        loader.compilation.string_tables.misnamed = listing.misnamed;
        let files = listing.files.into_iter().chain(listing.tables);
        let files = Vec::from_iter(listing.settings.into_iter().chain(files));
        for batch in files.chunks(BATCH) {
            for (found, early) in batch.iter().zip(loader.open_early(batch)) {
                let Some(file) = loader.next_file() else {
                    break;
                };
                // A file that was passed over has left the ids after it one too high.
                let opened = early.filter(|opened| opened.file == file);
                let opened = opened.unwrap_or_else(|| Opened::from_disk(found, file));
                if opened.is_readable {
                    loader.compilation.sources.watched.push(found.path.clone());
                }
                loader.add(found, opened);
            }
        }
        for found in listing.ignored_settings {
            loader.report_ignored_settings(found);
        }
        loader.found_any.then_some(loader.compilation)
    }

    fn report_ignored_settings(&mut self, Found { path, name, .. }: Found) {
        let files = &mut self.compilation.sources.files;
        let file = files.len() as FileId;
        let (text, _) = files::decode(&files::load(&path).unwrap_or_default(), file);
        files.push(Source { path, name, text });
        let help = format!(
            "give this file's folder as the pack, or move it to the top of the pack as \
             `{SETTINGS_FILE}`"
        );
        let finding = Finding::new(Code::SettingsNotRead, "these settings are not read");
        let finding = finding.label(Span::new(file, 0, 0), "").help(help);
        self.compilation.findings.push(finding);
    }

    pub fn from_memory(files: &[(&str, impl AsRef<[u8]>)]) -> Compilation {
        let mut loader = Self::default();
        for (name, bytes) in files {
            let found = Found {
                path: PathBuf::from(name),
                name: (*name).to_owned(),
                named: false,
                failure: None,
            };
            let Some(file) = loader.next_file() else {
                break;
            };
            loader.add(&found, Opened::new(&found, Ok(bytes.as_ref().into()), file));
        }
        loader.compilation
    }

    /// `None` once the pack has too many quests.
    fn next_file(&self) -> Option<FileId> {
        (self.quests <= limits::QUESTS).then_some(self.compilation.sources.files.len() as FileId)
    }

    /// Opens files on several threads, as if none were passed over, until there are too many quests.
    fn open_early(&self, batch: &[Found]) -> Vec<Option<Opened>> {
        let first = self.compilation.sources.files.len() as FileId;
        let quests = AtomicUsize::new(self.quests);
        let open = |&(file, found): &(FileId, &Found)| {
            let has_room = quests.load(Ordering::Relaxed) <= limits::QUESTS;
            let opened = has_room.then(|| Opened::from_disk(found, file))?;
            if let Some((Content::Quests(document, _), _)) = &opened.content {
                quests.fetch_add(document.quests.len(), Ordering::Relaxed);
            }
            Some(opened)
        };
        parallel::map(&Vec::from_iter((first..).zip(batch)), open)
    }

    fn add(&mut self, found: &Found, opened: Opened) {
        let Opened {
            file,
            text,
            decoded,
            content,
            ..
        } = opened;
        let compilation = &mut self.compilation;
        if let Some(content) = content {
            if !self.take(found, file, decoded, content) {
                return;
            }
        } else if found.path.ends_with(SETTINGS_FILE) {
            if decoded.or_report(&mut compilation.findings).is_some() {
                compilation.config = config::read(&text, file, &mut compilation.findings);
            }
        } else {
            let decoded = decoded.or_report(&mut compilation.findings);
            compilation
                .string_tables
                .files
                .extend(decoded.map(|()| file));
            compilation.string_tables.is_damaged |= decoded.is_none();
        }
        let (path, name) = (found.path.clone(), found.name.clone());
        self.compilation
            .sources
            .files
            .push(Source { path, name, text });
    }

    /// False if the file is passed over.
    fn take(
        &mut self,
        found: &Found,
        file: FileId,
        decoded: Parsed<()>,
        (mut content, mut findings): (Content, Vec<Finding>),
    ) -> bool {
        if matches!(content, Content::Unrelated) {
            if !found.named {
                let misnamed = files::is_misnamed_table(&found.path).then(|| found.name.clone());
                self.compilation.string_tables.misnamed.extend(misnamed);
                return false;
            }
            findings.push(*read::unrelated(file));
        }
        if let Err(finding) = decoded {
            findings = vec![*finding];
            content.mark_damaged();
        }
        self.found_any = true;
        self.compilation.incomplete |= !findings.is_empty();
        self.compilation.findings.append(&mut findings);
        match content {
            Content::Quests(mut document, _) => {
                let room = limits::QUESTS - self.quests;
                if let Some(surplus) = document.quests.get(room) {
                    self.compilation
                        .findings
                        .push(read::too_many_quests(surplus.id.span));
                    self.compilation.incomplete = true;
                }
                self.quests += document.quests.len();
                document.quests.truncate(room);
                self.twins
                    .push(&mut self.compilation.pack.documents, document);
            }
            Content::Dialogue(dialogue, _) => {
                let kept = &mut self.compilation.pack.dialogues;
                self.dialogue_twins.push(kept, dialogue);
            }
            Content::Unrelated | Content::Lost => {}
        }
        true
    }
}

fn unreadable(cause: &io::Error, file: FileId) -> Box<Finding> {
    let help = match cause.kind() {
        io::ErrorKind::FileTooLarge => "split it into several files",
        _ => "make it readable, or move it out of the pack",
    };
    let message = format!("the file cannot be read: {cause}");
    error(Span::new(file, 0, 0), message, help)
}
