mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-reward-ref.oqf");
}

fn main() {}
