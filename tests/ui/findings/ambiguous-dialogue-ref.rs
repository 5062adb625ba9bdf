mod quests {
    oqf_macros::include_quests!("fixtures/broken/ambiguous-dialogue-ref");
}

fn main() {}
