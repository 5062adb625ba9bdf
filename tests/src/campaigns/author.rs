//! What every genre writes with: dice, the text so far, and stock objectives.

use fastrand::Rng;

use super::Campaign;

pub struct Author {
    random: Rng,
    pub size: usize,
    pub campaign: Campaign,
}

impl Author {
    pub fn new(size: usize, seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            size,
            campaign: Campaign::default(),
        }
    }

    /// Draws as `u32`, so that a seed gives the same campaign whatever the width of `usize`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.random.u32(..limit as u32) as usize
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Opens a quest. `head` is what follows the word `quest`.
    pub fn quest(&mut self, head: impl AsRef<str>) {
        let head = head.as_ref().trim_end();
        self.campaign.quests.push(format!("quest {head}\n"));
    }

    /// Adds a record to the latest quest.
    pub fn line(&mut self, line: impl AsRef<str>) {
        let quest = self.campaign.quests.last_mut().expect("a quest is open");
        *quest += line.as_ref().trim_end();
        quest.push('\n');
    }

    pub fn world(&mut self, record: impl AsRef<str>) {
        self.campaign.world += record.as_ref();
        self.campaign.world.push('\n');
    }

    pub fn list(&mut self, key: &str, names: &[impl std::fmt::Debug]) {
        self.campaign.game += &format!("{key} = {names:?}\n");
    }

    /// Names come from pools that grow with the campaign, so that a few quests share each.
    pub fn objective(&mut self) -> String {
        let size = self.size;
        match self.below(20) {
            0..5 => format!("kill foe{} {}", self.below(size / 6), self.between(1, 10)),
            5..9 => format!(
                "collect loot{} {}",
                self.below(size / 3),
                self.between(1, 8)
            ),
            9..14 => format!("talk local{}", self.below(size)),
            14..18 => format!("reach site{}", self.below(size / 2)),
            _ => format!("interact device{}", self.below(size)),
        }
    }

    /// Writes the steps `task0` and on, one after another, and returns the cell that waits for them.
    pub fn tasks(&mut self, least: usize, most: usize) -> String {
        let mut unlock = String::new();
        for number in 0..self.between(least, most) {
            let objective = self.objective();
            self.line(format!("task{number}  complete: {objective}  {unlock}"));
            unlock = format!("unlock: step.task{number}");
        }
        unlock
    }
}

pub fn closed(quest: &str) -> String {
    format!("quest.{quest} == \"closed\"")
}

pub fn failed(step: &str) -> String {
    format!("step.{step} == \"failed\"")
}
