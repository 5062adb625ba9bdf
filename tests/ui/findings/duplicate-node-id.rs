mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-node-id.oqd");
}

fn main() {}
