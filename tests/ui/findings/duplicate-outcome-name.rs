mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-outcome-name.oqf");
}

fn main() {}
