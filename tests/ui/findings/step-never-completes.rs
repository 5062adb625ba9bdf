mod quests {
    oqf_macros::include_quests!("fixtures/broken/step-never-completes.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
