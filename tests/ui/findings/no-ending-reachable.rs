mod quests {
    oqf_macros::include_quests!("fixtures/broken/no-ending-reachable.oqf");
}

fn main() {}
