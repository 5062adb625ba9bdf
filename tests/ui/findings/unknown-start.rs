mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-start.oqd");
}

fn main() {}
