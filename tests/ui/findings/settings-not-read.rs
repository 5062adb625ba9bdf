mod quests {
    oqf_macros::include_quests!("fixtures/broken/settings-not-read");
}

compile_error!("only failures are recorded");

fn main() {}
