//! The name that a misspelt word was meant to be.

/// Longer words are not typed by hand, and comparing them takes quadratic time.
const LONGEST_WORD: usize = 100;

/// The candidate closest to `word`, if a slip of the hand explains the difference.
/// Ties go to the first in alphabetical order, so the order of `candidates` plays no part.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let reach = word.len().max(3) / 3;
    let lowercase = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|&name| name != word && name.len().abs_diff(word.len()) <= reach)
        .map(|name| (strsim::osa_distance(&lowercase, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= reach && distance < word.len())
        .min()
        .map(|(_, name)| name)
}

/// A help line: the nearest of a short, fixed list of `words`, or else all of them.
pub fn one_of<'a>(word: &str, words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<&str> = words.into_iter().collect();
    match nearest(word, words.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of `{}`", words.join("`, `")),
    }
}

/// Suggests names from lists of any size. Searching stops once a fixed amount of work is spent,
/// so that many misspellings in a huge pack do not cost their product.
pub struct Speller {
    work_left: usize,
}

impl Default for Speller {
    fn default() -> Self {
        Self {
            work_left: 20_000_000,
        }
    }
}

impl Speller {
    /// A help line: the nearest of `names`, or else `otherwise`.
    pub fn help<'a>(
        &mut self,
        word: &str,
        names: impl IntoIterator<Item = &'a str>,
        otherwise: &str,
    ) -> String {
        if self.work_left > 0 {
            let cost = word.len().clamp(8, LONGEST_WORD).pow(2);
            let spend = |_: &&str| self.work_left = self.work_left.saturating_sub(cost);
            if let Some(name) = nearest(word, names.into_iter().inspect(spend)) {
                return format!("did you mean `{name}`?");
            }
        }
        otherwise.to_owned()
    }
}
