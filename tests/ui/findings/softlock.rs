mod quests {
    oqf_macros::include_quests!("fixtures/broken/softlock.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
