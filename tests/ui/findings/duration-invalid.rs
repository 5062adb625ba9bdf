mod quests {
    oqf_macros::include_quests!("fixtures/broken/duration-invalid.oqf");
}

fn main() {}
