mod quests {
    oqf_macros::include_quests!("fixtures/broken/table-not-compiled");
}

compile_error!("only failures are recorded");

fn main() {}
