mod quests {
    oqf_macros::include_quests!("quests", strikt);
}

fn main() {}
