mod quests {
    oqf_macros::include_quests!("fixtures/broken/unused-param.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
