mod quests {
    oqf_macros::include_quests!("fixtures/broken/outcome-with-dependents.oqf");
}

fn main() {}
