mod quests {
    oqf_macros::include_quests!("fixtures/broken/ext-value-invalid.json");
}

compile_error!("only failures are recorded");

fn main() {}
