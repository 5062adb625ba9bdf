mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-param-name.oqf");
}

fn main() {}
