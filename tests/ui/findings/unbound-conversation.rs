mod quests {
    oqf_macros::include_quests!("fixtures/broken/unbound-conversation", strict);
}

compile_error!("only failures are recorded");

fn main() {}
