mod quests {
    oqf_macros::include_quests!("fixtures/broken/unreachable-step.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
