mod quests {
    oqf_macros::include_quests!("fixtures/broken/talk-actor-mismatch");
}

compile_error!("only failures are recorded");

fn main() {}
