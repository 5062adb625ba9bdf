//! Replaces files so that each holds its old content or its new, whenever the process stops.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::Failure;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A file's new content, on disk beside it.
struct Staged {
    /// Closed: a pack may have more files than a process may hold open.
    copy: TempPath,
    target: PathBuf,
    has_same_group: bool,
}

/// Writes every new text beside its file, and only then puts them in place, in order.
///
/// So a full disk or a file that may not be written changes nothing at all.
pub fn replace_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<(), Failure> {
    let refusal = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    let mut all = Vec::new();
    for (path, text) in files {
        let text = text.as_ref();
        let staged = stage(path, text).map_err(|error| Failure::Failed(refusal(path, error)))?;
        all.extend(staged.map(|staged| (staged, path, text)));
    }
    let mut written = String::new();
    for (staged, path, text) in all {
        commit(staged, text).map_err(|error| Failure::Failed(refusal(path, error) + &written))?;
        written += &format!("\n{} was written already", path.display());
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

/// `None` if nothing is left to do.
fn stage(path: &Path, text: &[u8]) -> io::Result<Option<Staged>> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        if !old.is_file() {
            // A pipe or a device, such as /dev/stdout, must not be renamed over.
            return fs::write(path, text).map(|()| None);
        }
        if fs::read(path).is_ok_and(|held| held == text) {
            return Ok(None);
        }
        if old.permissions().readonly() {
            let kind = io::ErrorKind::PermissionDenied;
            return Err(io::Error::new(kind, "the file is read-only"));
        }
        // A rename asks only for the right to write the folder.
        File::options().write(true).open(path)?;
    }
    let target = behind_links(path)?;
    // Hidden, so that one left by a killed process is no part of any pack.
    let mut copy = tempfile::Builder::new()
        .prefix(".oqf-")
        .suffix(".tmp")
        .make_in(target.parent().unwrap_or(Path::new(".")), |path| {
            File::create_new(path)
        })?;
    let mut has_same_group = true;
    if let Some(old) = old {
        has_same_group = hand_over(copy.as_file(), &old)?;
        if has_same_group {
            copy.as_file().set_permissions(old.permissions())?;
        }
    }
    copy.write_all(text)?;
    copy.as_file().sync_all()?;
    Ok(Some(Staged {
        copy: copy.into_temp_path(),
        target,
        has_same_group,
    }))
}

fn commit(staged: Staged, text: &[u8]) -> io::Result<()> {
    if staged.has_same_group {
        return Ok(staged.copy.persist(staged.target)?);
    }
    // Only the old file can keep its group. The copy outlives a process that is killed meanwhile.
    let mut file = File::create(staged.target)?;
    file.write_all(text)?;
    file.sync_all()
}

/// Where a symbolic link leads, so that it stays one. Its target need not exist.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links lead in a circle"))
}

/// Gives the copy the old file's owner and group, as far as the user may. Says if it has the group.
#[cfg(unix)]
fn hand_over(copy: &File, old: &Metadata) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let has_same_group = fchown(copy, Some(old.uid()), Some(old.gid())).is_ok()
        || fchown(copy, None, Some(old.gid())).is_ok()
        || copy.metadata()?.gid() == old.gid();
    if !has_same_group {
        // The old permissions would open the text to another group.
        copy.set_permissions(fs::Permissions::from_mode(0o600))?;
    }
    Ok(has_same_group)
}

#[cfg(not(unix))]
fn hand_over(_: &File, _: &Metadata) -> io::Result<bool> {
    Ok(true)
}
