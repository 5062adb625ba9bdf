mod quests {
    oqf_macros::include_quests!("fixtures/broken/similar-flag.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
