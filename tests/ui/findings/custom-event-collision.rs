mod quests {
    oqf_macros::include_quests!("fixtures/broken/custom-event-collision.oqf");
}

compile_error!("only failures are recorded");

fn main() {}
