mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-ext-namespace.oqf", strict);
}

compile_error!("only failures are recorded");

fn main() {}
