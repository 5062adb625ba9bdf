mod quests {
    oqf_macros::include_quests!("fixtures/broken/unreachable-node.oqd");
}

compile_error!("only failures are recorded");

fn main() {}
