mod quests {
    oqf_macros::include_quests!("fixtures/broken/lore-node-effect.oqd");
}

fn main() {}
