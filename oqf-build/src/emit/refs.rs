//! An enum for each kind of ref that needs code in the game, so that a new one breaks a `match`.

use oqf::RewardKind;
use oqf::table::{SymbolKind, Table};

use super::names::{Scope, Style};
use super::source::Source;

const OPTION: &str = "::core::option::Option";

pub fn type_names() -> impl Iterator<Item = &'static str> {
    ["CustomReward", "EventReward", "CustomObjective"].into_iter()
}

pub fn write(out: &mut Source, table: &Table<'_>) {
    let rewards = &table.rewards;
    for (name, kind) in [
        ("CustomReward", RewardKind::Custom),
        ("EventReward", RewardKind::Event),
    ] {
        let refs = (0..rewards.len())
            .filter(|&row| {
                rewards.kind.at(row) == kind as u32 && rewards.reference_param.link(row).is_none()
            })
            .map(|row| table.word(rewards.reference.at(row)));
        let of = format!(
            "/// The one that the event grants, if it grants a reward of this kind.
pub fn of(event: &__oqf::Event) -> {OPTION}<Self> {{
match *event {{
__oqf::Event::Reward {{ kind: __oqf::RewardKind::{kind:?}, reference, .. }} => Self::from_ref(reference),
_ => {OPTION}::None,
}}
}}
"
        );
        let doc = format!("The refs of the pack's `{kind}` rewards.");
        write_enum(out, name, &doc, refs.collect(), &of);
    }

    let kinds = table.symbols_of(SymbolKind::Custom);
    let kinds = kinds.map(|row| table.word(table.symbols.name.at(row)));
    let of = format!(
        "/// The kind of a step's objective or fail objective, if that is `custom`.
pub fn of(objective: &__oqf::Objective) -> {OPTION}<Self> {{
match (objective.kind, &objective.subject) {{
(__oqf::ObjectiveKind::Custom, __oqf::Slot::Given(kind)) => Self::from_ref(kind),
_ => {OPTION}::None,
}}
}}
"
    );
    let doc = "The kinds of the pack's `custom` objectives.";
    write_enum(out, "CustomObjective", doc, kinds.collect(), &of);
}

fn write_enum(out: &mut Source, name: &str, doc: &str, mut refs: Vec<&str>, of: &str) {
    refs.sort_unstable();
    refs.dedup();
    let variants = Scope::of(&refs, Style::Variant).names;
    let each = || refs.iter().zip(&variants);

    out.item(doc);
    out.code("#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n");
    out.code("pub enum ").code(name).code(" {\n");
    for (reference, variant) in each() {
        out.doc(reference, "").code(variant).code(",\n");
    }
    out.code("}\n");

    out.item("").code("impl ").code(name).code(" {\n");
    out.code("/// Every one, sorted by ref.\npub const ALL: &'static [Self] = &[");
    for variant in &variants {
        out.code("Self::").code(variant).code(", ");
    }
    out.code("];\n/// The ref as quest files spell it.\n");
    out.code("pub const fn as_str(self) -> &'static str {\nmatch self {\n");
    for (reference, variant) in each() {
        out.code("Self::").code(variant).code(" => ");
        out.string(reference).code(",\n");
    }
    out.code("}\n}\n/// The one that quest files spell this way.\n");
    out.code("pub fn from_ref(reference: &str) -> ")
        .code(OPTION);
    out.code("<Self> {\nmatch reference {\n");
    for (reference, variant) in each() {
        out.string(reference).code(" => ").code(OPTION);
        out.code("::Some(Self::").code(variant).code("),\n");
    }
    out.code("_ => ").code(OPTION).code("::None,\n}\n}\n");
    out.code(of).code("}\n");
}
