mod quests {
    oqf_macros::include_quests!("fixtures/broken/next-ignored.oqd");
}

compile_error!("only failures are recorded");

fn main() {}
