//! Which random packs a property is tried on.

use std::env;
use std::ops::Range;

use oqf_build::Code;
use oqf_build::pipeline::Compilation;

use crate::arbitrary::Sample;
use crate::unproved;

/// Those in `OQF_SEEDS`, or else the first few.
pub fn seeds(usual: u64) -> Range<u64> {
    env::var("OQF_SEEDS").map_or(0..usual, |range| {
        let (first, end) = range.split_once("..").expect("OQF_SEEDS is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    })
}

/// `None` if the dice have written something that the checks refuse.
pub fn compiled(sample: &Sample) -> Option<Compilation> {
    let compilation = unproved(&sample.source(), &sample.settings);
    let mut codes = compilation.findings.iter().map(|it| it.code);
    let is_refused = codes.any(|it| it.is_fatal() || it == Code::UnknownGameName);
    (!is_refused).then_some(compilation)
}

/// Shows a pack if the test panics.
pub struct Context(pub String);

impl Context {
    pub fn of(seed: u64, sample: &Sample) -> Self {
        Self(format!("seed {seed}\n{}{}", sample.settings, sample.source()))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}
