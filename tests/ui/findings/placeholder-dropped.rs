mod quests {
    oqf_macros::include_quests!("fixtures/broken/placeholder-dropped");
}

compile_error!("only failures are recorded");

fn main() {}
