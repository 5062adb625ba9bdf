//! Doing without the texts of clean files, which can be a quarter of a large pack's memory.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::files::{self, Source};

/// What is left of a text that was let go.
#[derive(Clone, Copy, Debug)]
pub struct Released {
    hash: u64,
}

impl Released {
    pub fn take(text: &mut String) -> Self {
        Self {
            hash: FxBuildHasher.hash_one(std::mem::take(text)),
        }
    }

    /// Reads the file again, and says whether it is as it was.
    pub fn recall(self, source: &mut Source) -> bool {
        source.text = files::decode(&files::load(&source.path).unwrap_or_default(), 0).0;
        FxBuildHasher.hash_one(&source.text) == self.hash
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_comes_back_only_if_its_file_still_holds_it() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs");
        for (text, is_same) in [
            (include_str!("../lib.rs"), true),
            ("an earlier text", false),
        ] {
            let mut source = Source {
                path: path.into(),
                name: String::new(),
                text: text.into(),
            };
            let released = Released::take(&mut source.text);
            assert_eq!(source.text, "");
            assert_eq!(released.recall(&mut source), is_same);
            assert_eq!(source.text == text, is_same);
        }
    }
}
