//! What is asked of the prover, and its switches and thresholds, which only tests and benchmarks change.

/// A part of the prover that can be switched off. With any off, verdicts may be unknown but never wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Method {
    /// Reachability in which nothing is ever undone.
    Relaxation,
    /// In the relaxation: what is ruled out for good on the way to each transition.
    Exclusions,
    /// A bound on how often each rule can fire within one input.
    Termination,
    /// Clauses that hold in every state, and in every state that play can come to rest in.
    Invariants,
    /// Counting on what other quests can always bring about, once that is proved.
    Lemmas,
    /// The least that a counter can always be brought to.
    Sums,
    /// Every state of a slice.
    Search,
    /// In the search: partial-order reduction, and forgetting dead variables.
    Reductions,
    /// Playing toward each event by backward chaining.
    Planner,
    /// Many goals on one long play.
    Sweeps,
    /// Slices that differ only in their names share an answer.
    Sharing,
}

impl Method {
    pub const ALL: [Method; 11] = [
        Method::Relaxation,
        Method::Exclusions,
        Method::Termination,
        Method::Invariants,
        Method::Lemmas,
        Method::Sums,
        Method::Search,
        Method::Reductions,
        Method::Planner,
        Method::Sweeps,
        Method::Sharing,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Method::Relaxation => "relaxation",
            Method::Exclusions => "exclusions",
            Method::Termination => "termination",
            Method::Invariants => "invariants",
            Method::Lemmas => "lemmas",
            Method::Sums => "sums",
            Method::Search => "search",
            Method::Reductions => "reductions",
            Method::Planner => "planner",
            Method::Sweeps => "sweeps",
            Method::Sharing => "sharing",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Tuning {
    pub off: Vec<Method>,
    /// The bytes that one search may hold.
    pub memory: usize,
    /// The most quests in a slice.
    pub widest_slice: usize,
    /// The work of a search that is tried before anything is played.
    pub quick_search: u64,
    /// How many transitions the planner looks back before it sets itself a nearer goal.
    pub horizon: usize,
    /// How many lines a sweep takes back for one goal, rather than leave it to the next sweep.
    pub backjump: usize,
    /// Each line of a play up to this long is tested for whether it is needed.
    pub longest_trimmed: usize,
    /// A finding shows a play from the start of the game if the pack has at most this many quests.
    pub small_pack: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            off: Vec::new(),
            memory: 128 << 20,
            widest_slice: 200,
            quick_search: 4000,
            horizon: 12,
            backjump: 100,
            longest_trimmed: 2000,
            small_pack: 40,
        }
    }
}

impl Tuning {
    pub fn uses(&self, method: Method) -> bool {
        !self.off.contains(&method)
    }
}

/// How much of each quest's proof is wanted, besides the findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    #[default]
    Findings,
    Verdicts,
    /// In a long campaign these cost far more than the proofs do.
    Playthroughs,
}
