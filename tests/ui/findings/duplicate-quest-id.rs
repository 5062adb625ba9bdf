mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-quest-id.oqf");
}

fn main() {}
