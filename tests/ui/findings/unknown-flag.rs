mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-flag.oqf", strict);
}

compile_error!("only failures are recorded");

fn main() {}
