//! Seeds, which each target writes into its corpus as it starts.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use walkdir::WalkDir;

/// A file's name and its text.
pub type File = (String, String);

const HERE: &str = env!("CARGO_MANIFEST_DIR");

pub fn add(target: &str, seed: &[u8]) {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    let folder = Path::new(HERE).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("seed-{:x}", hasher.finish())), seed).unwrap();
}

/// Seeds a target whose first byte picks a file name, with each file that has such an extension.
pub fn add_by_name(target: &str, names: &[&str], files: impl IntoIterator<Item = File>) {
    for (name, text) in files {
        let is_alike = |it: &&str| Path::new(it).extension() == Path::new(&name).extension();
        if let Some(index) = names.iter().position(is_alike) {
            add(target, &[&[index as u8], text.as_bytes()].concat());
        }
    }
}

/// The choice that an input's first byte makes, and the rest of it.
pub fn pick<'a, T: Copy>(choices: &[T], input: &'a [u8]) -> Option<(T, &'a [u8])> {
    let (&first, rest) = input.split_first()?;
    Some((choices[usize::from(first) % choices.len()], rest))
}

/// Every fixture, example and file of the fuzzers' own pack.
pub fn files() -> Vec<File> {
    let folders = ["../fixtures", "../examples/cinder-pass/quests", "pack"];
    folders.into_iter().flat_map(files_in).collect()
}

/// The files under a path that is relative to this crate.
pub fn files_in(path: impl AsRef<Path>) -> Vec<File> {
    let walk = WalkDir::new(Path::new(HERE).join(path)).sort_by_file_name();
    let read = |entry: walkdir::DirEntry| {
        let text = fs::read_to_string(entry.path()).ok()?;
        Some((entry.file_name().to_str()?.to_owned(), text))
    };
    walk.into_iter().flatten().filter_map(read).collect()
}

/// Small packs: the fuzzers' own, the example's, and one for each finding.
pub fn packs() -> Vec<Vec<File>> {
    let broken = fs::read_dir(Path::new(HERE).join("../fixtures/broken")).unwrap();
    let broken = broken.map(|entry| files_in(entry.unwrap().path()));
    let whole = ["pack", "../examples/cinder-pass/quests"].map(files_in);
    whole.into_iter().chain(broken).collect()
}

/// Files as `compile_files` takes them.
pub fn borrowed(files: &[File]) -> Vec<(&str, &str)> {
    Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)))
}
