mod quests {
    oqf_macros::include_quests!("fixtures/broken/missing-text");
}

fn main() {}
