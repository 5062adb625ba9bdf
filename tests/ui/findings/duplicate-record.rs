mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-record.oqf");
}

fn main() {}
