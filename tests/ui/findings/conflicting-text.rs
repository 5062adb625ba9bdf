mod quests {
    oqf_macros::include_quests!("fixtures/broken/conflicting-text");
}

fn main() {}
