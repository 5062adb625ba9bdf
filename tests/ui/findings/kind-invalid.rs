mod quests {
    oqf_macros::include_quests!("fixtures/broken/kind-invalid.oqf");
}

fn main() {}
