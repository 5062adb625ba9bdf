mod quests {
    oqf_macros::include_quests!("fixtures/broken/reward-farm.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
