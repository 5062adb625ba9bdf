mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-counter.oqf");
}

fn main() {}
