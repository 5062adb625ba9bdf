mod quests {
    oqf_macros::include_quests!("fixtures/broken/time-not-number.oqf");
}

fn main() {}
