mod quests {
    oqf_macros::include_quests!("fixtures/broken/deadline-after-expire.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
