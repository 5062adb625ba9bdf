fn main() {
    oqf_build::compile("quests");
}
