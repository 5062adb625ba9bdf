mod quests {
    oqf_macros::include_quests!("fixtures/broken/proof-incomplete");
}

compile_error!("only failures are recorded");

fn main() {}
