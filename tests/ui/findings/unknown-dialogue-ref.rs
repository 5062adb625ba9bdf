mod quests {
    oqf_macros::include_quests!("fixtures/broken/unknown-dialogue-ref");
}

compile_error!("only failures are recorded");

fn main() {}
