//! The words of the grammar: kinds of record, and the cells and marks of each.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    Quest,
    Step,
    Reward,
    Param,
    Actor,
    Location,
    Item,
    Tag,
    Flag,
    Outline,
}

pub const RECORDS: [(&str, Record); 10] = [
    ("quest", Record::Quest),
    ("step", Record::Step),
    ("reward", Record::Reward),
    ("param", Record::Param),
    ("actor", Record::Actor),
    ("location", Record::Location),
    ("item", Record::Item),
    ("tag", Record::Tag),
    ("flag", Record::Flag),
    ("outline", Record::Outline),
];

/// The one mark of two words. Its first alone is free to be an id.
pub const START: &str = "start step";

pub const CLOCKS: [&str; 2] = ["play", "calendar"];

impl Record {
    pub fn from_word(word: &str) -> Option<Self> {
        let found = RECORDS.iter().find(|(known, _)| *known == word);
        found.map(|&(_, record)| record)
    }

    pub fn word(self) -> &'static str {
        RECORDS[self as usize].0
    }

    pub fn cells(self) -> &'static [&'static str] {
        match self {
            Self::Quest => &[
                "title", "version", "summary", "tags", "unlock", "cooldown", "expire", "clock",
                "was", "allow",
            ],
            Self::Step => &[
                "title",
                "unlock",
                "complete",
                "outcome",
                "rewards",
                "journal",
                "location",
                "actors",
                "dialogue",
                "activate",
                "fail",
                "deadline",
                "clock",
                "was",
                "outcome-was",
                "allow",
            ],
            Self::Reward => &["gives", "outcome", "payload", "was"],
            Self::Param => &["type", "constraint"],
            Self::Actor | Self::Location | Self::Item | Self::Tag => &["name"],
            Self::Flag => &["was"],
            Self::Outline => &[],
        }
    }

    pub fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Quest => &["repeat", "essential", "withdraw"],
            Self::Step => &[START, "optional", "repeat"],
            Self::Reward => &["shared"],
            _ => &[],
        }
    }

    /// Whether it speaks of the whole pack.
    pub fn is_of_the_world(self) -> bool {
        self == Self::Flag
    }

    pub fn takes_ext(self) -> bool {
        matches!(self, Self::Quest | Self::Step | Self::Reward | Self::Param)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.cells().iter().chain(self.marks()).copied()
    }
}

/// Whether any record has a cell of this name.
pub fn is_cell(word: &str) -> bool {
    (word.starts_with("x-") && word.contains('.'))
        || RECORDS.iter().any(|(_, kind)| kind.cells().contains(&word))
}

/// Whether any record has this word alone as a mark.
pub fn is_mark(word: &str) -> bool {
    matches!(
        word,
        "optional" | "repeat" | "essential" | "withdraw" | "shared"
    )
}
