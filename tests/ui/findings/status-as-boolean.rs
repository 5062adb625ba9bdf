mod quests {
    oqf_macros::include_quests!("fixtures/broken/status-as-boolean.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
