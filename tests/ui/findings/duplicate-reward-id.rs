mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-reward-id.oqf");
}

fn main() {}
