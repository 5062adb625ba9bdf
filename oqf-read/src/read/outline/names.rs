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
    Counter,
    Game,
    Never,
    Possible,
    Outline,
}

pub const RECORDS: [(&str, Record); 14] = [
    ("quest", Record::Quest),
    ("step", Record::Step),
    ("reward", Record::Reward),
    ("param", Record::Param),
    ("actor", Record::Actor),
    ("location", Record::Location),
    ("item", Record::Item),
    ("tag", Record::Tag),
    ("flag", Record::Flag),
    ("counter", Record::Counter),
    ("game", Record::Game),
    ("never", Record::Never),
    ("possible", Record::Possible),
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
                "title", "version", "summary", "tags", "unlock", "cooldown", "expire", "giver",
                "clock", "was", "allow",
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
                "while",
                "takes",
                "gives",
                "sets",
                "deadline",
                "clock",
                "was",
                "outcome-was",
                "allow",
            ],
            Self::Reward => &["gives", "outcome", "payload", "was", "allow"],
            Self::Param => &["type", "constraint"],
            Self::Actor | Self::Location | Self::Item => &["name", "is"],
            Self::Tag => &["name"],
            Self::Counter => &["start", "min", "max", "game", "supply", "was", "allow"],
            Self::Game => &["when", "times", "sets"],
            Self::Never | Self::Possible => &["when"],
            Self::Flag => &["was"],
            Self::Outline => &[],
        }
    }

    pub fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Quest => &["repeat", "essential", "withdraw", "hidden"],
            Self::Step => &[START, "optional", "repeat", "hidden"],
            Self::Actor => &["mortal"],
            Self::Game => &["once"],
            Self::Reward => &["shared"],
            _ => &[],
        }
    }

    /// Whether it speaks of the whole pack.
    pub fn is_of_the_world(self) -> bool {
        matches!(
            self,
            Self::Flag | Self::Counter | Self::Game | Self::Never | Self::Possible
        )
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

/// The names that are taken for a cell or mark even where an id could stand, as in `fail:kill` or
/// `talk keeper optional`. Adding to these would change what existing files mean.
#[rustfmt::skip]
const RESERVED: [&str; 30] = [
    "title", "version", "summary", "tags", "unlock", "cooldown", "expire", "clock", "was", "allow",
    "complete", "outcome", "rewards", "journal", "location", "actors", "dialogue", "activate",
    "fail", "deadline", "gives", "payload", "type", "constraint", "name", START, "optional",
    "repeat", "essential", "withdraw",
];

/// Those of a step's or quest's names that an objective's last words may not be.
pub fn reserved_in(record: Record) -> impl Iterator<Item = &'static str> {
    record
        .names()
        .filter(|&name| name != "gives" && RESERVED.contains(&name))
}

/// Whether `word:` opens a cell even with no space after it.
pub fn is_reserved_cell(word: &str) -> bool {
    is_cell(word) && (word.starts_with("x-") || RESERVED.contains(&word))
}

/// Whether this word alone is a mark wherever it stands. Later marks, such as `hidden`, are ids
/// where an id can be.
pub fn is_mark(word: &str) -> bool {
    matches!(
        word,
        "optional" | "repeat" | "essential" | "withdraw" | "shared"
    )
}
