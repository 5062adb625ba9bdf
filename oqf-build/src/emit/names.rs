//! From ids to Rust names.
//!
//! An id has a *plain* name, which forgets case and punctuation, and an *exact* name, which forgets
//! nothing. Both depend on that id alone, and only exact names end in `__`. Where ids share a plain
//! name none of them gets it, so adding a quest can take a name away but never change its meaning.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `NIGHT_EEL`
    Constant,
    /// `night_eel`, for a module or a field.
    Snake,
    /// `NightEel`
    Variant,
}

/// The names of the ids in one scope.
pub struct Scope {
    /// One for each id, in the order given.
    pub names: Vec<String>,
    /// The plain names that were given to nobody, each with the positions of its claimants.
    pub contested: Vec<(String, Vec<usize>)>,
}

impl Scope {
    /// The ids must be distinct.
    pub fn of(ids: &[&str], style: Style) -> Self {
        let mut names = Vec::with_capacity(ids.len());
        for id in ids {
            names.push(plain(id, style).unwrap_or_else(|| exact(id, style)));
        }
        let mut contested = Vec::new();
        for claimants in repeats(&names) {
            contested.push((names[claimants[0]].clone(), claimants.clone()));
            for at in claimants {
                names[at] = exact(ids[at], style);
            }
        }
        Self { names, contested }
    }
}

/// The positions of each name that occurs more than once.
fn repeats(names: &[String]) -> Vec<Vec<usize>> {
    if names.len() < 2 {
        return Vec::new();
    }
    let mut first = FxHashMap::with_capacity_and_hasher(names.len(), Default::default());
    let mut groups = Vec::new();
    for (at, name) in names.iter().enumerate() {
        let first = *first.entry(name.as_str()).or_insert(at);
        if first != at {
            groups.resize(names.len(), Vec::new());
            if groups[first].is_empty() {
                groups[first].push(first);
            }
            groups[first].push(at);
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// The id's words in the given style, unless it has none.
fn plain(id: &str, style: Style) -> Option<String> {
    let romanised;
    let bytes = if id.is_ascii() {
        id.as_bytes()
    } else {
        // Other letters would trip lints that only a crate's root may allow.
        romanised = deunicode::deunicode_with_tofu(id, "_");
        romanised.as_bytes()
    };
    let mut name = String::with_capacity(bytes.len() + 2);
    for (at, letter) in bytes.iter().enumerate() {
        if letter.is_ascii_alphanumeric() {
            let opens_word = opens_word(bytes, at);
            if opens_word {
                let first = name.is_empty();
                if first && letter.is_ascii_digit() || !first && style != Style::Variant {
                    name.push('_');
                }
            }
            name.push(char::from(match (style, opens_word) {
                (Style::Constant, _) | (Style::Variant, true) => letter.to_ascii_uppercase(),
                _ => letter.to_ascii_lowercase(),
            }));
        }
    }
    match &*name {
        "" => None,
        _ if style == Style::Constant => Some(name),
        "self" | "Self" | "super" | "crate" => Some(name + "_"),
        word if KEYWORDS.contains(&word) => Some(format!("r#{name}")),
        _ => Some(name),
    }
}

/// A word opens after punctuation, at the hump of `isNight`, and at the last capital of `NPCName`.
fn opens_word(bytes: &[u8], at: usize) -> bool {
    match (if at == 0 { b' ' } else { bytes[at - 1] }, bytes[at]) {
        (b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z') => true,
        (b'A'..=b'Z', b'A'..=b'Z') => matches!(bytes.get(at + 1), Some(b'a'..=b'z')),
        (b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', _) => false,
        _ => true,
    }
}

/// Spells out every character. No escape begins another, so no two ids give one name.
pub fn exact(id: &str, style: Style) -> String {
    let mut name = String::new();
    for letter in id.chars() {
        match letter {
            '0'..='9' if name.is_empty() => name.extend(['_', letter]),
            'a'..='z' | '0'..='9' => name.push(letter),
            'A'..='Z' => name.extend(["_cap_", letter.encode_utf8(&mut [0])]),
            '_' => name.push_str("__"),
            '.' => name.push_str("_dot_"),
            '-' => name.push_str("_dash_"),
            '#' => name.push_str("_hash_"),
            ':' => name.push_str("_colon_"),
            ' ' => name.push_str("_space_"),
            _ => name.push_str(&format!("_u{:x}_", u32::from(letter))),
        }
    }
    name.push_str("__");
    match style {
        Style::Snake => name.to_ascii_lowercase(),
        Style::Constant | Style::Variant => name.to_ascii_uppercase(),
    }
}

/// Those of every edition, less the ones that cannot be written raw.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn name(id: &str, style: Style) -> String {
        Scope::of(&[id], style).names.remove(0)
    }

    #[test]
    fn plain_names_follow_rusts_conventions() {
        for (id, constant, snake, variant) in [
            ("night_eel", "NIGHT_EEL", "night_eel", "NightEel"),
            ("is.NPCName", "IS_NPC_NAME", "is_npc_name", "IsNpcName"),
            ("_fish..rare-", "FISH_RARE", "fish_rare", "FishRare"),
            ("2nd_try", "_2ND_TRY", "_2nd_try", "_2ndTry"),
            ("épée", "EPEE", "epee", "Epee"),
            ("type", "TYPE", "r#type", "Type"),
            ("self", "SELF", "self_", "Self_"),
            ("?", "_U3F___", "_u3f___", "_U3F___"),
        ] {
            assert_eq!(name(id, Style::Constant), constant);
            assert_eq!(name(id, Style::Snake), snake);
            assert_eq!(name(id, Style::Variant), variant);
        }
    }

    #[test]
    fn a_contested_name_goes_to_nobody() {
        let scope = Scope::of(&["fish.rare", "eel", "fish_rare"], Style::Constant);
        assert_eq!(scope.names, ["FISH_DOT_RARE__", "EEL", "FISH__RARE__"]);
        assert_eq!(scope.contested, [("FISH_RARE".to_owned(), vec![0, 2])]);
    }

    #[test]
    fn exact_names_are_distinct_from_each_other_and_from_plain_ones() {
        let pieces = ["", "a", "A", "_", ".", "1", "dot", "cap", "é", "ue9"];
        let mut owners = HashMap::new();
        for number in 0..10_000 {
            let id = [1, 10, 100, 1000].map(|unit| pieces[number / unit % 10]);
            let id = id.concat();
            let owner = owners.entry(exact(&id, Style::Snake)).or_insert(id.clone());
            assert_eq!(*owner, id);
            assert!(!plain(&id, Style::Snake).is_some_and(|name| name.ends_with("__")));
        }
    }
}
