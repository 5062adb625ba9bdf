//! Finding a name among others.

use rustc_hash::FxHashMap;

/// Up to this many names, a scan is quicker than a map.
const FEW: usize = 24;

/// Names, each found at the position where it first stands.
pub enum List<'a> {
    Few(Vec<&'a str>),
    Many(FxHashMap<&'a str, u32>),
}

impl<'a> List<'a> {
    pub fn new(names: Vec<&'a str>) -> Self {
        if names.len() <= FEW {
            return List::Few(names);
        }
        List::Many(
            names
                .into_iter()
                .enumerate()
                .rev()
                .map(|(at, name)| (name, at as u32))
                .collect(),
        )
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        match self {
            List::Many(names) => names.get(name).copied(),
            List::Few(names) => names.iter().position(|&it| it == name).map(|at| at as u32),
        }
    }
}
