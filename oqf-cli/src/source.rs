//! Single files, for the commands that write them out again.

use std::path::{Path, PathBuf};

use oqf_build::files::{self, Extension, PackError, Source, Sources};
use oqf_build::finding::Finding;
use oqf_build::model::Span;
use oqf_build::read::{self, Content, Spelling};
use oqf_build::report::Reporter;

use crate::failure::Failure;
use crate::write::{self, Unspellable};

const SHOWN_ERRORS: usize = 20;

/// A quest or dialogue file with no parse error. Its spans all have file 0.
pub struct SourceFile {
    sources: Sources,
    pub content: Content,
}

impl SourceFile {
    /// The one file that a command was given.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let name = path.to_string_lossy().into_owned();
        if Extension::of(path).is_none() {
            return Err(PackError::Unsupported(name).into());
        }
        Self::load(path.to_owned(), name, true).map_err(Failure::Failed)
    }

    /// Every file under `paths`, twins too, or else the parse errors of all of them.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>, Failure> {
        let (mut all, mut errors) = (Vec::new(), Vec::new());
        for found in files::list(Path::new(""), paths)?.files {
            match Self::load(found.path, found.name, found.named) {
                Ok(file) if matches!(file.content, Content::Unrelated) => {}
                Ok(file) => all.push(file),
                Err(error) => errors.push(error),
            }
        }
        if !errors.is_empty() {
            errors.push("no file was changed".to_owned());
            return Err(Failure::Failed(errors.join("\n")));
        }
        if all.is_empty() {
            let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            return Err(PackError::Empty(names.join(", ")).into());
        }
        Ok(all)
    }

    fn load(path: PathBuf, name: String, named: bool) -> Result<Self, String> {
        let bytes = files::load(&path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        let (text, decoded) = files::decode(&bytes, 0);
        let (content, mut findings) = read::file(&path, &text, 0);
        match (&content, decoded) {
            (Content::Unrelated, _) => findings.extend(named.then(|| *read::unrelated(0))),
            (_, Err(finding)) => findings = vec![*finding],
            (_, Ok(())) => {}
        }
        let sources = Sources {
            files: vec![Source { path, name, text }],
            ..Sources::default()
        };
        if findings.is_empty() {
            Ok(Self { sources, content })
        } else {
            Err(parse_errors(&sources, &findings))
        }
    }

    pub fn source(&self) -> &Source {
        &self.sources[0]
    }

    /// The content as it now is, in the file's own spelling and with its comments.
    pub fn respell(&self) -> Result<String, Failure> {
        self.spell(self.spelling())
    }

    pub fn spelling(&self) -> Spelling {
        match self.content {
            Content::Quests(_, spelling) | Content::Dialogue(_, spelling) => spelling,
            Content::Unrelated | Content::Lost => Spelling::Json,
        }
    }

    pub fn spell(&self, target: Spelling) -> Result<String, Failure> {
        let text = &self.source().text;
        let spelt = match &self.content {
            Content::Quests(document, source) => write::quests(document, target, text, *source),
            Content::Dialogue(dialogue, source) => write::dialogue(dialogue, target, text, *source),
            Content::Unrelated | Content::Lost => Ok(text.clone()),
        };
        let spelling = match target {
            Spelling::Compact => "compact",
            Spelling::Json => "JSON",
            Spelling::Outline => "outline",
        };
        spelt.map_err(|unspellable| self.refusal(unspellable, spelling))
    }

    pub fn refusal(&self, Unspellable { span, what }: Unspellable, spelling: &str) -> Failure {
        Failure::Failed(format!(
            "{}: {what} has no {spelling} spelling",
            self.place(span)
        ))
    }

    pub fn place(&self, span: Span) -> String {
        place(&Reporter::new(&self.sources), &self.sources, span)
    }
}

/// The text of a file that is no quest or dialogue file.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    let unreadable = |cause| Failure::Failed(format!("cannot read {}: {cause}", path.display()));
    match files::decode(&files::load_stream(path).map_err(unreadable)?, 0) {
        (text, Ok(())) => Ok(text),
        (text, Err(finding)) => Err(Failure::Failed(parse_errors(
            &alone(path, text),
            &[*finding],
        ))),
    }
}

/// One file, as file 0.
pub fn alone(path: &Path, text: String) -> Sources {
    let (path, name) = (path.to_owned(), path.to_string_lossy().into_owned());
    Sources {
        files: vec![Source { path, name, text }],
        ..Sources::default()
    }
}

/// Each error with its place, and its help on a second line.
pub fn parse_errors(sources: &Sources, findings: &[Finding]) -> String {
    let reporter = Reporter::new(sources);
    let mut lines = Vec::new();
    for finding in findings.iter().take(SHOWN_ERRORS) {
        let place = place(&reporter, sources, finding.place().unwrap_or_default());
        lines.push(format!("{place}: {}", finding.message));
        lines.extend(finding.help.iter().map(|help| format!("  help: {help}")));
    }
    if let Some(rest @ 1..) = findings.len().checked_sub(SHOWN_ERRORS) {
        lines.push(format!("and {rest} more, which `oqf validate` lists"));
    }
    lines.join("\n")
}

/// `path:line:column`
pub fn place(reporter: &Reporter, sources: &Sources, span: Span) -> String {
    let position = reporter.position(span);
    let name = &sources[span.file].name;
    format!("{name}:{}:{}", position.line, position.column)
}
