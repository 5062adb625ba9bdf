mod quests {
    oqf_macros::include_quests!("fixtures/broken/param-type-mismatch.oqf");
}

fn main() {}
