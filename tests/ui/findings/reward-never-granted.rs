mod quests {
    oqf_macros::include_quests!("fixtures/broken/reward-never-granted.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
