//! The stable finding codes, in the order that one step's findings are reported.

use crate::nearest::nearest;
use crate::wording::quote;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Fails the build.
    Error,
    /// Shows in the build's output.
    Warning,
}

impl Level {
    /// The level as reports spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Level::Error => "error",
            Level::Warning => "warning",
        }
    }
}

/// A code's level before `oqf.toml` and `allow` have their say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Always an error.
    Error,
    /// Always a warning.
    Warning,
    /// A warning in strict mode, and silent otherwise.
    StrictWarning,
    /// An error in strict mode, and a warning otherwise.
    StrictError,
}

impl Code {
    /// The code that an author wrote as `word`, or else a message and its help.
    #[doc(hidden)]
    pub fn named(word: &str) -> Result<Code, (String, String)> {
        Code::from_name(word).ok_or_else(|| {
            let help = match nearest(word, Code::ALL.iter().map(|code| code.as_str())) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "`oqf explain` lists the codes".to_owned(),
            };
            (format!("{} is not a finding code", quote(word)), help)
        })
    }

    /// Whether it is an error of structure, which leaves no sound table to build.
    #[doc(hidden)]
    pub fn is_fatal(self) -> bool {
        use Code::{ClaimBroken, MissableQuest, NeverSettles, UnknownGameName};
        self.severity() == Severity::Error
            && !matches!(
                self,
                UnknownGameName | NeverSettles | MissableQuest | ClaimBroken
            )
    }

    /// Whether it is about dialogue or translations, which are reported after the quests.
    #[doc(hidden)]
    pub fn follows_quests(self) -> bool {
        self >= Code::DuplicateNodeId
    }

    /// Whether the prover reports it.
    #[doc(hidden)]
    pub fn is_proof(self) -> bool {
        (Code::NeverSettles..=Code::ProofIncomplete).contains(&self)
    }
}

macro_rules! codes {
    ($($variant:ident = $name:literal, $severity:ident;)*) => {
        /// What kind of fault a finding is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            /// The code as reports spell it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }

            /// The code that reports spell as `name`.
            pub fn from_name(name: &str) -> Option<Code> {
                Code::ALL.iter().copied().find(|code| code.as_str() == name)
            }

            #[doc(hidden)]
            pub fn severity(self) -> Severity {
                match self {
                    $(Code::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    // Structure.
    ParseError = "parse-error", Error;
    DuplicateQuestId = "duplicate-quest-id", Error;
    DuplicateRewardId = "duplicate-reward-id", Error;
    DuplicateParamName = "duplicate-param-name", Error;
    DuplicateStepId = "duplicate-step-id", Error;
    DuplicateOutcomeName = "duplicate-outcome-name", Error;
    DuplicateFormerId = "duplicate-former-id", Error;
    UnknownStepRef = "unknown-step-ref", Error;
    UnknownQuestRef = "unknown-quest-ref", Error;
    UnknownOutcomeRef = "unknown-outcome-ref", Error;
    UnknownRewardRef = "unknown-reward-ref", Error;
    UnknownDictionaryRef = "unknown-dictionary-ref", Error;
    UnknownVariableNamespace = "unknown-variable-namespace", Error;
    ConditionInvalid = "condition-invalid", Error;
    ExtKeyInvalid = "ext-key-invalid", Error;
    UnknownParamRef = "unknown-param-ref", Error;
    ParamTypeMismatch = "param-type-mismatch", Error;
    TimeNotNumber = "time-not-number", Error;
    UnknownTimeVariable = "unknown-time-variable", Error;
    StreakWithoutCalendarCooldown = "streak-without-calendar-cooldown", Error;
    DurationInvalid = "duration-invalid", Error;
    CooldownWithoutRepeat = "cooldown-without-repeat", Error;
    OutcomeReserved = "outcome-reserved", Error;
    CycleWithoutRepeat = "cycle-without-repeat", Error;
    OutcomeWithDependents = "outcome-with-dependents", Error;
    DeadEnd = "dead-end", Warning;
    RewardIdReused = "reward-id-reused", Warning;
    CustomEventCollision = "custom-event-collision", Warning;
    UnusedParam = "unused-param", Warning;
    DeadlineAfterExpire = "deadline-after-expire", Warning;
    UnknownFlag = "unknown-flag", StrictWarning;
    UnknownExtNamespace = "unknown-ext-namespace", StrictWarning;
    MixedTextKeys = "mixed-text-keys", StrictWarning;
    ExtValueInvalid = "ext-value-invalid", Warning;
    VarTypeConflict = "var-type-conflict", Warning;
    StraySpace = "stray-space", Error;
    ConstraintInvalid = "constraint-invalid", Warning;
    StatusAsBoolean = "status-as-boolean", Warning;
    // The world.
    DuplicateRecord = "duplicate-record", Error;
    UnknownCounter = "unknown-counter", Error;
    CounterInvalid = "counter-invalid", Error;
    KindInvalid = "kind-invalid", Error;
    WhileWithoutObjective = "while-without-objective", Error;
    RewardNeverGranted = "reward-never-granted", Warning;
    SimilarFlag = "similar-flag", Warning;
    UnknownPlaceholder = "unknown-placeholder", Warning;
    // The game.
    UnknownGameName = "unknown-game-name", Error;
    SettingsNotRead = "settings-not-read", Warning;
    // Proofs: `is_proof` goes by the first and the last of these.
    NeverSettles = "never-settles", Error;
    QuestNeverOffered = "quest-never-offered", StrictError;
    UnreachableStep = "unreachable-step", Warning;
    ConditionConstant = "condition-constant", Warning;
    StepNeverCompletes = "step-never-completes", Warning;
    NoEndingReachable = "no-ending-reachable", StrictError;
    EndingNeedsVar = "ending-needs-var", Warning;
    Softlock = "softlock", StrictError;
    MissableQuest = "missable-quest", Error;
    OfferOutlivesUnlock = "offer-outlives-unlock", StrictWarning;
    ProverFault = "prover-fault", StrictError;
    ClaimBroken = "claim-broken", Error;
    RewardFarm = "reward-farm", Warning;
    Overdraw = "overdraw", Warning;
    RememberedObjective = "remembered-objective", Warning;
    EndingTie = "ending-tie", Warning;
    ProofIncomplete = "proof-incomplete", StrictError;
    // Dialogue: `follows_quests` goes by the first of these.
    DuplicateNodeId = "duplicate-node-id", Error;
    DuplicateConversationId = "duplicate-conversation-id", Error;
    UnknownNext = "unknown-next", Error;
    NextIgnored = "next-ignored", Warning;
    UnknownStart = "unknown-start", Error;
    LoreNodeEffect = "lore-node-effect", Error;
    UnreachableNode = "unreachable-node", Warning;
    NoExit = "no-exit", Warning;
    UnknownDialogueRef = "unknown-dialogue-ref", Warning;
    AmbiguousDialogueRef = "ambiguous-dialogue-ref", Error;
    UnreachableExit = "unreachable-exit", Warning;
    TalkActorMismatch = "talk-actor-mismatch", Warning;
    MissableExit = "missable-exit", Warning;
    UnboundConversation = "unbound-conversation", StrictWarning;
    // Translations.
    TranslationsOff = "translations-off", Error;
    TableNotCompiled = "table-not-compiled", Warning;
    ConflictingText = "conflicting-text", Error;
    MissingText = "missing-text", Error;
    MissingTranslation = "missing-translation", Warning;
    StaleTranslation = "stale-translation", Warning;
    UntranslatableLiteral = "untranslatable-literal", Warning;
    PlaceholderDropped = "placeholder-dropped", Warning;
    PlaceholderInvented = "placeholder-invented", Error;
}
