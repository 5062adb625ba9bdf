mod quests {
    oqf_macros::include_quests!("fixtures/broken/never-settles.oqf");
}

fn main() {}
