mod quests {
    oqf_macros::include_quests!("fixtures/broken/streak-without-calendar-cooldown.oqf");
}

fn main() {}
