mod quests {
    oqf_macros::include_quests!("fixtures/broken/parse-error.oqf");
}

fn main() {}
