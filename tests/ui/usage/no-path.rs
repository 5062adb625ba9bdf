mod quests {
    oqf_macros::include_quests!();
}

fn main() {}
