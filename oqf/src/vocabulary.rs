//! The format's closed sets of words.

macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$word_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`.")] $(#[$word_doc])* $variant,)*
        }

        impl $name {
            /// Every value, in declaration order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word that quest files use.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The value that quest files spell as `word`.
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

words! {
    /// Where a step stands.
    StepState {
        /// Waits for its `unlock`.
        Locked = "locked",
        /// Waits for its `activate`, and can already fail.
        Available = "available",
        /// Counts its objective.
        Active = "active",
        /// Finished.
        Done = "done",
        /// Met its fail rule, missed its deadline, or reached a failed ending.
        Failed = "failed",
        /// The quest ended first.
        Skipped = "skipped",
    }
}

words! {
    /// Where a quest stands.
    QuestStatus {
        /// Not on offer.
        Unseen = "unseen",
        /// Waits for the player to accept it.
        Offered = "offered",
        /// In play.
        Open = "open",
        /// Reached an outcome.
        Closed = "closed",
    }
}

words! {
    /// What a step asks of the player.
    ObjectiveKind {
        Kill = "kill",
        Collect = "collect",
        Reach = "reach",
        Talk = "talk",
        Interact = "interact",
        Event = "event",
        Custom = "custom",
    }
}

words! {
    /// What a reward gives. The runtime sets `flag` rewards itself; the rest are the game's to pay.
    RewardKind {
        Item = "item",
        Currency = "currency",
        Xp = "xp",
        Reputation = "reputation",
        Unlock = "unlock",
        Flag = "flag",
        Event = "event",
        Custom = "custom",
    }
}

words! {
    /// What a quest's parameter holds.
    ParamType {
        Item = "item",
        Actor = "actor",
        Location = "location",
        Number = "number",
        String = "string",
    }
}

words! {
    /// The names under `time.`.
    TimeField {
        Now = "now",
        Day = "day",
        Week = "week",
        Weekday = "weekday",
        Hour = "hour",
        Minute = "minute",
    }
}

words! {
    /// The operators between two values.
    Comparison {
        Equal = "==",
        NotEqual = "!=",
        Less = "<",
        AtMost = "<=",
        Greater = ">",
        AtLeast = ">=",
        In = "in",
    }
}
