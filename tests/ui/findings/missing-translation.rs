mod quests {
    oqf_macros::include_quests!("fixtures/broken/missing-translation");
}

compile_error!("only failures are recorded");

fn main() {}
