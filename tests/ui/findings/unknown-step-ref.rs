mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-step-ref.oqf");
}

fn main() {}
