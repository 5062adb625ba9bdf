mod quests {
    oqf_macros::include_quests!("fixtures/broken/remembered-objective.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
