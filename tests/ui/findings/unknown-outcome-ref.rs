mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-outcome-ref.oqf");
}

fn main() {}
