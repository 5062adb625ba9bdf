mod quests {
    oqf_macros::include_quests!("fixtures/broken/untranslatable-literal");
}

compile_error!("only failures are recorded");

fn main() {}
