//! From a table to the Rust that a game includes.
//!
//! The code expects two names in the module that it lands in, which each route supplies in its own
//! way: `__oqf`, the runtime crate, and `__OQF_TABLE`, the table's bytes.

mod endings;
mod ids;
mod messages;
pub mod names;
mod refs;
mod source;
mod vars;

use oqf::table::Table;

use crate::files::PackError;
use crate::pipeline::Compilation;
pub use messages::{Message, messages};
use source::Source;

/// The items of a pack. One with errors gets them too, so that its errors stand alone instead of
/// among unresolved names.
pub fn items(compilation: &Compilation) -> String {
    let Some(table) = Table::read(&compilation.table).filter(|_| !compilation.incomplete) else {
        return unknown_items();
    };
    let mut out = Source::default();
    out.item("The compiled quests, for `Runtime::new`.");
    out.code("pub static PACK: __oqf::Pack = __oqf::Pack::compiled(__OQF_TABLE);\n");
    ids::write(&mut out, &table, compilation.has_errors());
    vars::write(&mut out, &table, compilation);
    refs::write(&mut out, &table);
    if let Some(proofs) = &compilation.proofs {
        endings::write(&mut out, &table, proofs);
    }
    out.0
}

/// For a pack whose ids a parse error may have cost. rustc says nothing of a path that goes through
/// a failed import, and recent versions nothing of the import either, beside a `compile_error!`.
pub fn unknown_items() -> String {
    let names = ids::module_names().chain(refs::type_names());
    let names = names.collect::<Vec<_>>().join(", ");
    format!(
        "pub use self::quest_ids_return_once_the_error_above_is_fixed::{{PACK, Vars, endings, {names}}};\n"
    )
}

/// What a build says when its paths make no pack.
pub fn no_pack(error: &PackError) -> String {
    format!("{error}\n  = note: paths are relative to the folder of the crate's Cargo.toml")
}
