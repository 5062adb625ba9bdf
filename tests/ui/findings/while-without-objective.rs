mod quests {
    oqf_macros::include_quests!("fixtures/broken/while-without-objective.oqf");
}

fn main() {}
