mod quests {
    oqf_macros::include_quests!("fixtures/broken/condition-invalid.json");
}

fn main() {}
