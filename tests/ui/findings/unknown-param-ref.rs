mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-param-ref.oqf");
}

fn main() {}
