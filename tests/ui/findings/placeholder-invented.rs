mod quests {
    oqf_macros::include_quests!("fixtures/broken/placeholder-invented");
}

fn main() {}
