mod quests {
    oqf_macros::include_quests!("fixtures/valid/lamp.oqf");
}

fn main() {
    let _: oqf::ActorId = quests::item::OIL;
}
