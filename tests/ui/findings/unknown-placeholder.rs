mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-placeholder.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
