//! A document as the Open Quest Format can hold it: the rest becomes `x-oqf` data.

use oqf_build::model::{Document, Ext, ExtValue, Scalar, Span, Text};

use super::{Spelt, Unspellable, world};

pub fn pack(document: &Document) -> Spelt<Document> {
    let mut plain = document.clone();
    for (record, number) in std::mem::take(&mut plain.world).iter().zip(1..) {
        let (line, span) = world::line(record)?;
        let Some(quest) = plain.quests.first_mut() else {
            let what = format!("the record `{line}`, in a file with no quest to carry it,");
            return Err(Unspellable::new(span, what));
        };
        carry(
            &mut quest.ext,
            &format!("{}{number}", Ext::WORLD),
            line,
            span,
        );
    }
    Ok(plain)
}

fn carry(ext: &mut Ext, key: &str, text: String, span: Span) {
    let value = ExtValue::Scalar(Scalar::Text(text));
    ext.0.push((Text::new(key, span), value));
}
