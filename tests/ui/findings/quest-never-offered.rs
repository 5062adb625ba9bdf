mod quests {
    oqf_macros::include_quests!("fixtures/broken/quest-never-offered.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
