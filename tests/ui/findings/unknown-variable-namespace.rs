mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-variable-namespace.json");
}

fn main() {}
