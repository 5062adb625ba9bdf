mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-dictionary-ref.json");
}

fn main() {}
