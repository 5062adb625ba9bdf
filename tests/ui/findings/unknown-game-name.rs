mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-game-name");
}

fn main() {}
