mod quests {
    oqf_macros::include_quests!("fixtures/broken/offer-outlives-unlock.oqf", strict);
}

compile_error!("only failures are recorded");

fn main() {}
