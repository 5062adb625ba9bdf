mod quests {
    oqf_macros::include_quests!("fixtures/broken/cooldown-without-repeat.oqf");
}

fn main() {}
