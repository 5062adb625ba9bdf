mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-time-variable.oqf");
}

fn main() {}
