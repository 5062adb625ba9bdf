mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-quest-ref.oqf");
}

fn main() {}
