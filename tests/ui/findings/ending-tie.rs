mod quests {
    oqf_macros::include_quests!("fixtures/broken/ending-tie.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
