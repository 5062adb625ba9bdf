mod quests {
    oqf::include_compiled!();
}

fn main() {}
