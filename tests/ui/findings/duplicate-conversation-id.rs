mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-conversation-id.oqd");
}

fn main() {}
