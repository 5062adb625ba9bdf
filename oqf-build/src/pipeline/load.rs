//! The first stage: every file of the pack, decoded and read.

use std::io;
use std::path::PathBuf;

use super::Compilation;
use crate::files::{self, Found, Listing, SETTINGS_FILE, Source};
use crate::finding::Finding;
use crate::model::{FileId, Span};
use crate::read::twins::Twins;
use crate::read::{self, Content, OrReport, Parsed, error};
use crate::{config, limits, strings};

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
        for mut found in listing.settings.into_iter().chain(files) {
            let bytes = found
                .failure
                .take()
                .map_or_else(|| files::load(&found.path), Err);
            if bytes.is_ok() {
                loader.compilation.sources.watched.push(found.path.clone());
            }
            loader.add(found, bytes);
        }
        loader.found_any.then_some(loader.compilation)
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
            loader.add(found, Ok(bytes.as_ref().to_vec()));
        }
        loader.compilation
    }

    fn add(&mut self, found: Found, bytes: io::Result<Vec<u8>>) {
        if self.quests > limits::QUESTS {
            return;
        }
        let file = self.compilation.sources.files.len() as FileId;
        let (text, decoded) = match bytes {
            Ok(bytes) => files::decode(&bytes, file),
            Err(cause) => (String::new(), Err(unreadable(&cause, file))),
        };
        let (path, name) = (found.path, found.name);
        let source = Source { path, name, text };
        if source.path.ends_with(SETTINGS_FILE) {
            let findings = &mut self.compilation.findings;
            if decoded.or_report(findings).is_some() {
                self.compilation.config = config::read(&source.text, file, findings);
            }
        } else if strings::locale_of(&source.path).is_some() {
            let compilation = &mut self.compilation;
            let decoded = decoded.or_report(&mut compilation.findings);
            compilation
                .string_tables
                .files
                .extend(decoded.map(|()| file));
            compilation.string_tables.is_damaged |= decoded.is_none();
        } else if !self.read(&source, file, decoded, found.named) {
            return;
        }
        self.compilation.sources.files.push(source);
    }

    /// False if the file is passed over.
    fn read(&mut self, source: &Source, file: FileId, decoded: Parsed<()>, named: bool) -> bool {
        let (mut content, mut findings) = read::file(&source.path, &source.text, file);
        if matches!(content, Content::Unrelated) {
            if !named {
                let misnamed = strings::is_misnamed(&source.path).then(|| source.name.clone());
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
