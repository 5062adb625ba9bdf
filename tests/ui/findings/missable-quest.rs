mod quests {
    oqf_macros::include_quests!("fixtures/broken/missable-quest.oqf");
}

fn main() {}
