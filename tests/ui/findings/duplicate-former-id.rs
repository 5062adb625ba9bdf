mod quests {
    oqf_macros::include_quests!("fixtures/broken/duplicate-former-id.oqf");
}

fn main() {}
