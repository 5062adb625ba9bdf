mod quests {
    oqf_macros::include_quests!("fixtures/broken/stray-space.json");
}

fn main() {}
