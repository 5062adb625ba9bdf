mod quests {
    oqf_macros::include_quests!("fixtures/broken/missable-exit");
}

compile_error!("only failures are recorded");

fn main() {}
