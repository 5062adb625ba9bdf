mod quests {
    oqf_macros::include_quests!("fixtures/broken/constraint-invalid.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
