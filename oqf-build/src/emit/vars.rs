//! `Vars`: every game variable that the pack reads, as a field that the game has to fill in.

use std::collections::HashMap;

use oqf::table::{SymbolKind, Table};

use super::names::{Scope, Style};
use super::source::Source;
use crate::pipeline::Compilation;
use crate::vars::VarType;

const DOC: &str = "Every game variable that the pack reads, for `Runtime::set_vars`.

It has no default, so the game stops compiling when a quest starts to read another.";

pub fn write(out: &mut Source, table: &Table<'_>, compilation: &Compilation) {
    let rows = table.symbols_of(SymbolKind::Var);
    let all = Vec::from_iter(
        rows.clone()
            .map(|row| table.word(table.symbols.name.at(row))),
    );
    let named = all
        .iter()
        .zip(Scope::of(&all, Style::Constant).names)
        .zip(rows);
    let supplied = named.filter(|&(_, row)| !table.is_own_counter(row));
    let (vars, constants): (Vec<&str>, Vec<_>) = supplied
        .map(|(named, _)| named)
        .map(|(&var, constant)| (var, constant))
        .unzip();
    let fields = Scope::of(&vars, Style::Snake).names;
    let kinds = compilation.vars.iter().map(|var| (&*var.name, var.kind));
    let kinds = HashMap::<_, _>::from_iter(kinds);
    let types = vars.iter().map(|var| match kinds.get(var) {
        Some(VarType::Bool) => "bool",
        Some(VarType::Number) => "f64",
        Some(VarType::Text) => "&'a str",
        _ => "__oqf::Value<'a>",
    });
    let types = Vec::from_iter(types);
    let borrows = types.iter().any(|name| name.contains("'a"));
    let (generics, lifetime) = if borrows {
        ("<'a>", "'a")
    } else {
        ("", "'static")
    };

    out.item(DOC).code("#[derive(Clone, Debug, PartialEq)]\n");
    out.code("pub struct Vars").code(generics).code(" {\n");
    for (at, var) in vars.iter().enumerate() {
        out.doc(&format!("var.{var}"), "");
        out.code(&format!("pub {}: {},\n", fields[at], types[at]));
    }
    out.code("}\n");

    let count = vars.len();
    out.item("").code(&format!(
        "impl{generics} ::core::iter::IntoIterator for Vars{generics} {{
type Item = (__oqf::VarId, __oqf::Value<{lifetime}>);
type IntoIter = ::core::array::IntoIter<Self::Item, {count}>;
fn into_iter(self) -> Self::IntoIter {{
::core::iter::IntoIterator::into_iter([
"
    ));
    for (constant, field) in constants.iter().zip(&fields) {
        let value = format!("::core::convert::From::from(self.{field})");
        out.code(&format!("(var::{constant}, {value}),\n"));
    }
    out.code("])\n}\n}\n");
}
