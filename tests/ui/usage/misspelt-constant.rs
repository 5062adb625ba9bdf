mod quests {
    oqf_macros::include_quests!("fixtures/valid/lamp.oqf");
}

fn main() {
    let _ = quests::step::lamp::LIHGT;
}
