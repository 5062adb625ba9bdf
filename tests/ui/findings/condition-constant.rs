mod quests {
    oqf_macros::include_quests!("fixtures/broken/condition-constant.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
