//! Replaces files so that each holds its old content or its new, whenever the process stops.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::Failure;

/// Writes every new text beside its file, and only then renames them into place, in order.
///
/// So a full disk or a read-only file changes nothing at all.
pub fn replace_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<(), Failure> {
    let named = |path: &Path, error: io::Error| {
        Failure::Failed(format!("cannot write {}: {error}", path.display()))
    };
    let mut staged = Vec::new();
    for (path, text) in files {
        let text = text.as_ref();
        // Through a symbolic link to its target, so that the link stays one.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device, such as /dev/stdout, must not be renamed over.
            fs::write(path, text).map_err(|error| named(path, error))?;
        } else if fs::read(&target).ok().as_deref() != Some(text) {
            let copy = stage(&target, text, old).map_err(|error| named(path, error))?;
            // Closed at once: a pack may have more files than a process may hold open.
            staged.push((copy.into_temp_path(), target, path));
        }
    }
    for (copy, target, path) in staged {
        copy.persist(target)
            .map_err(|failure| named(path, failure.error))?;
    }
    Ok(())
}

/// Refuses to write `output` over a file that the command reads.
pub fn spare_inputs<'a>(
    output: &Path,
    mut inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    if inputs.any(|input| is_same_file(output, input)) {
        let message = format!("{} is an input, and would be lost", output.display());
        return Err(Failure::Usage(message));
    }
    Ok(())
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

fn stage(target: &Path, text: &[u8], old: Option<fs::Metadata>) -> io::Result<NamedTempFile> {
    let permissions = old.map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        let kind = io::ErrorKind::PermissionDenied;
        return Err(io::Error::new(kind, "the file is read-only"));
    }
    // Hidden, so that one left by a killed process is no part of any pack.
    let mut copy = tempfile::Builder::new()
        .prefix(".oqf-")
        .suffix(".tmp")
        .make_in(target.parent().unwrap_or(Path::new(".")), |path| {
            fs::File::create_new(path)
        })?;
    if let Some(permissions) = permissions {
        copy.as_file().set_permissions(permissions)?;
    }
    copy.write_all(text)?;
    copy.as_file().sync_all()?;
    Ok(copy)
}
