mod quests {
    oqf_macros::include_quests!("fixtures/broken/ending-needs-var.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
