mod quests {
    oqf_macros::include_quests!("fixtures/broken/counter-invalid.oqf");
}

fn main() {}
