mod quests {
    oqf_macros::include_quests!("fixtures/broken/mixed-text-keys.oqf", strict);
}

compile_error!("only failures are recorded");

fn main() {}
