mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-step-id.oqf");
}

fn main() {}
