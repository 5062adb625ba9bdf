mod quests {
    oqf_macros::include_quests!("fixtures/broken/no-exit.oqd");
}

compile_error!("only failures are recorded");

fn main() {}
