mod quests {
    oqf_macros::include_quests!("fixtures/broken/cycle-without-repeat.oqf");
}

fn main() {}
