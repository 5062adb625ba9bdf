//! One flat object of strings.

use super::{Entry, Source, Table};
use crate::model::Text;
use crate::parse_error::Parsed;
use crate::read::json::{Node, Tree};

pub(super) fn read(source: Source) -> Parsed<Table> {
    let (tree, syntax) = Tree::parse(source.text, source.file);
    syntax?;
    let mut table = Table::default();
    if let Some(root) = tree.root() {
        let text = |node: Node| Parsed::Ok(Text::new(node.string()?, node.span()));
        let mut pairs = root.pairs()?;
        while let Some((key, value)) = pairs.pair() {
            table.entries.push(Entry {
                key: text(key)?,
                target: Some(text(value)?),
                ..Entry::default()
            });
        }
        table.end = root.span().end as usize - 1;
    }
    Ok(table)
}
