//! Notices when a pack's files change.
//!
//! It lists the pack as the compiler does, again and again. Unlike the system's notifications,
//! that follows links, and works on network drives and through containers.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use oqf_build::files::{self, PackError};

const PAUSE: Duration = Duration::from_millis(100);
/// A large pack is listed less often, so that watching takes a small share of one core.
const PAUSES_TO_A_LISTING: u32 = 10;

/// Each file, with its size and the time of its last change.
type Snapshot = Result<Vec<(PathBuf, Option<(u64, SystemTime)>)>, PackError>;

pub struct Watcher<'a> {
    paths: &'a [PathBuf],
    seen: Snapshot,
}

impl<'a> Watcher<'a> {
    pub fn new(paths: &'a [PathBuf]) -> Self {
        let seen = snapshot(paths);
        Self { paths, seen }
    }

    /// Returns once the files have changed and then stood still, so that none is half saved.
    pub fn wait_for_change(&mut self) {
        let (mut changed, mut pause) = (false, PAUSE);
        loop {
            thread::sleep(pause);
            let start = Instant::now();
            let now = snapshot(self.paths);
            pause = PAUSE.max(start.elapsed() * PAUSES_TO_A_LISTING);
            if now != self.seen {
                (self.seen, changed) = (now, true);
            } else if changed {
                return;
            }
        }
    }
}

fn snapshot(paths: &[PathBuf]) -> Snapshot {
    let listing = files::list(Path::new(""), paths)?;
    let files = listing.files.into_iter().chain(listing.tables);
    let stamp = |path: &Path| {
        let metadata = fs::metadata(path).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    let stamped = files.chain(listing.settings).map(|found| {
        let stamp = stamp(&found.path);
        (found.path, stamp)
    });
    Ok(stamped.collect())
}
