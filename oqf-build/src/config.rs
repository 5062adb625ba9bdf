//! A pack's settings.

/// The work that one quest's proofs may take, unless the pack says otherwise.
pub const DEFAULT_BUDGET: u64 = 2_000_000;

#[derive(Clone, Debug)]
pub struct Config {
    pub strict: bool,
    pub budget: u64,
    pub game: Game,
    /// The locale that the pack is written in.
    pub locale: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            strict: false,
            budget: DEFAULT_BUDGET,
            game: Game::default(),
            locale: crate::strings::DEFAULT_LOCALE.to_owned(),
        }
    }
}

/// What the game can really do. A list that is present is complete.
#[derive(Clone, Debug, Default)]
pub struct Game {
    pub actors: Option<Vec<String>>,
    pub items: Option<Vec<String>>,
    pub locations: Option<Vec<String>>,
    pub objects: Option<Vec<String>>,
    pub events: Option<Vec<String>>,
    /// The flags that the game itself sets.
    pub flags: Option<Vec<String>>,
    pub vars: Option<Vec<String>>,
    /// Playthrough lines that can happen at most once in a game.
    pub once: Vec<String>,
}
