mod quests {
    oqf_macros::include_quests!("fixtures/broken/claim-broken.oqf");
}

fn main() {}
