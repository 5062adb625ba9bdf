//! `endings()`: the proved playthroughs, for a game's tests.

use oqf::table::Table;

use super::source::Source;
use crate::prove::QuestProof;

const DOC: &str =
    "Every ending that play is proved to reach, with its playthrough, for the game's tests.";

/// Inline, so that a game that calls it only from tests ships none of the text.
const HEAD: &str = "#[inline]
pub fn endings() -> impl ::core::iter::ExactSizeIterator<Item = __oqf::playthrough::Ending> {
__oqf::playthrough::Ending::all(&PACK, &[
";

pub fn write(out: &mut Source, table: &Table<'_>, proofs: &[QuestProof]) {
    out.item(DOC).code(HEAD);
    for (quest, proof) in (0..).zip(proofs) {
        for (row, outcome) in table.quests.outcomes.range(quest).zip(&proof.outcomes) {
            if let Some(lines) = &outcome.playthrough {
                let lines = Vec::from_iter(lines.iter().map(ToString::to_string));
                out.code("(").number(row).code(", ");
                out.string(&lines.join("\n")).code("),\n");
            }
        }
    }
    out.code("])\n}\n");
}
