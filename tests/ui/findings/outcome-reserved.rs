mod quests {
    oqf_macros::include_quests!("fixtures/broken/outcome-reserved.oqf");
}

fn main() {}
