mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-next.oqd");
}

fn main() {}
