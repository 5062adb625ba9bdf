//! From the paths that a user gives to the files of a pack, in pack order.

use std::collections::HashSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::{Extension, PackError, SETTINGS_FILE, is_misnamed_table, locale_of};

/// A file to read.
#[derive(Debug)]
pub struct Found {
    pub path: PathBuf,
    pub name: String,
    /// The user named this very file, so it cannot be passed over.
    pub named: bool,
    /// Why the walk could not look at it.
    pub failure: Option<io::Error>,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<Found>,
    pub settings: Option<Found>,
    /// Files that are named like the settings, but are not them.
    pub ignored_settings: Vec<Found>,
    pub folders: Vec<PathBuf>,
    /// String tables, and the names of files that only look like them.
    pub tables: Vec<Found>,
    pub misnamed: Vec<String>,
}

/// Lists the pack under `paths`, which are relative to `base`.
///
/// Settings come from the top of a given folder, or from a given settings file. They never come
/// from beside a given file, where a build could not notice a new one.
pub fn list(base: &Path, paths: &[impl AsRef<Path>]) -> Result<Listing, PackError> {
    let mut listing = Listing::default();
    for given in paths {
        let given = given.as_ref();
        let found = Found::new(base, given);
        match fs::metadata(&found.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(PackError::Missing(found.name));
            }
            Ok(metadata) if metadata.is_dir() => {
                listing.walk(&found.path, given);
                listing.offer_settings(Found::new(base, &given.join(SETTINGS_FILE)))?;
            }
            _ if given.ends_with(SETTINGS_FILE) => listing.offer_settings(found)?,
            _ if locale_of(given).is_some() => listing.tables.push(found),
            _ if Extension::of(given).is_some() => listing.files.push(Found {
                named: true,
                ..found
            }),
            _ => return Err(PackError::Unsupported(found.name)),
        }
    }
    let settings = listing.settings.as_ref().and_then(Found::real_path);
    listing
        .ignored_settings
        .retain(|found| found.real_path() != settings);
    Ok(listing)
}

impl Found {
    fn new(base: &Path, given: &Path) -> Self {
        Self {
            path: base.join(given),
            name: given.to_string_lossy().replace(MAIN_SEPARATOR, "/"),
            named: false,
            failure: None,
        }
    }

    fn real_path(&self) -> Option<PathBuf> {
        fs::canonicalize(&self.path).ok()
    }
}

impl Listing {
    fn walk(&mut self, root: &Path, given: &Path) {
        let found = |path: &Path| Found {
            path: path.to_owned(),
            ..Found::new(root, &given.join(path.strip_prefix(root).unwrap_or(path)))
        };
        let mut linked = HashSet::new();
        let wanted = |entry: &DirEntry| {
            // Links can reach one folder along exponentially many paths.
            let seen_before = entry.path_is_symlink()
                && entry.file_type().is_dir()
                && !linked.insert(fs::canonicalize(entry.path()).unwrap_or_default());
            entry.depth() == 0 || !(is_hidden(entry.path()) || seen_before)
        };
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => self.folders.push(entry.into_path()),
                Ok(entry) if locale_of(entry.path()).is_some() => {
                    self.tables.push(found(entry.path()));
                }
                Ok(entry) if Extension::of(entry.path()).is_some() => {
                    self.files.push(found(entry.path()));
                }
                Ok(entry) if is_misnamed_table(entry.path()) => {
                    self.misnamed.push(found(entry.path()).name);
                }
                Ok(entry) if entry.file_name().eq_ignore_ascii_case(SETTINGS_FILE) => {
                    self.ignored_settings.push(found(entry.path()));
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let matters = Extension::of(&path).is_some()
                        || locale_of(&path).is_some()
                        || path.is_dir();
                    // A link back to an ancestor is no I/O error, and holds nothing new.
                    let failure = error.into_io_error();
                    if failure.is_some() && matters && (path == root || !is_hidden(&path)) {
                        self.files.push(Found {
                            failure,
                            ..found(&path)
                        });
                    }
                }
            }
        }
    }

    fn offer_settings(&mut self, found: Found) -> Result<(), PackError> {
        if fs::symlink_metadata(&found.path).is_err() {
            return Ok(());
        }
        if let Some(first) = &self.settings {
            if first.real_path() != found.real_path() {
                return Err(PackError::TwoSettings(first.name.clone(), found.name));
            }
        } else {
            self.settings = Some(found);
        }
        Ok(())
    }
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}
