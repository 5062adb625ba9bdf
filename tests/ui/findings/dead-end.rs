mod quests {
    oqf_macros::include_quests!("fixtures/broken/dead-end.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
