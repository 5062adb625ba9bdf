mod quests {
    oqf_macros::include_quests!("fixtures/broken/var-type-conflict.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
