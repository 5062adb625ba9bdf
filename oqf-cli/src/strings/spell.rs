//! How each format of string table writes its parts.

use oqf_build::files::TableFormat;
use oqf_build::strings::read::{Entry, Table, formula};
use quick_xml::escape::{escape, partial_escape};
use quick_xml::events::BytesStart;

use super::splice::{self, Edit};

/// The languages that a new table declares. There is no target unless it is for a translator.
#[derive(Clone, Copy)]
pub struct Languages<'a> {
    pub source: &'a str,
    pub target: Option<&'a str>,
}

/// A table with no entries.
pub fn blank(format: TableFormat, languages: Languages) -> String {
    let with_target = |spell: fn(&str) -> String| languages.target.map_or(String::new(), spell);
    match format {
        TableFormat::Json => "{}\n".to_owned(),
        TableFormat::Csv => "key,text\n".to_owned(),
        TableFormat::Po => format!(
            r#"msgid ""
msgstr ""
"MIME-Version: 1.0\n"
{}"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"#,
            with_target(|locale| format!("\"Language: {locale}\\n\"\n")),
        ),
        TableFormat::Xliff => format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
  <file original="oqf" datatype="plaintext" source-language="{}"{}>
    <body>
    </body>
  </file>
</xliff>
"#,
            escape(languages.source),
            with_target(|locale| format!(" target-language=\"{locale}\"")),
        ),
    }
}

/// The first character of a text that the format's tools would reject.
pub fn forbidden(format: TableFormat, text: &str) -> Option<char> {
    text.chars().find(|char| match (format, char) {
        (_, '\t' | '\n' | '\r') => false,
        (TableFormat::Po, '\0' | '\x04') => true,
        (TableFormat::Xliff, '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}') => true,
        _ => false,
    })
}

/// Writes into one existing table, in that file's own manner.
pub struct Speller<'a> {
    format: TableFormat,
    text: &'a str,
    table: &'a Table,
    languages: Languages<'a>,
    eol: &'static str,
}

impl<'a> Speller<'a> {
    pub fn new(
        format: TableFormat,
        text: &'a str,
        table: &'a Table,
        languages: Languages<'a>,
    ) -> Self {
        Self {
            format,
            text,
            table,
            languages,
            eol: splice::line_ending(text),
        }
    }

    /// An entry's source, or its only text.
    pub fn value(&self, value: &str) -> String {
        match self.format {
            TableFormat::Json => serde_json::Value::from(value).to_string(),
            TableFormat::Csv => {
                let value = formula::guard(value);
                if value.contains([
                    '"',
                    '\r',
                    '\n',
                    char::from(self.table.columns.separator.delimiter),
                ]) {
                    format!("\"{}\"", value.replace('"', "\"\""))
                } else {
                    value
                }
            }
            TableFormat::Po => format!("\"{}\"", replace_all(value, &PO_ESCAPES)),
            TableFormat::Xliff => {
                let escaped = replace_all(&partial_escape(value), &XML_ESCAPES);
                format!("<source>{escaped}</source>")
            }
        }
    }

    /// Adds entries after the last.
    pub fn append(&self, entries: &[(&str, &str)]) -> Edit {
        let (text, eol) = (self.text, self.eol);
        let mut at = self.table.end;
        let mut added = String::new();
        match self.format {
            TableFormat::Json | TableFormat::Xliff => at = text[..at].trim_end().len(),
            TableFormat::Csv | TableFormat::Po if text.ends_with(['\n', '\r']) => {}
            TableFormat::Csv | TableFormat::Po => added.push_str(eol),
        }
        for (index, (key, value)) in entries.iter().enumerate() {
            let value = self.value(value);
            added.push_str(&match self.format {
                TableFormat::Json => {
                    let is_first = index == 0 && self.table.entries.is_empty();
                    let comma = if is_first { "" } else { "," };
                    format!("{comma}{eol}  {}: {value}", self.value(key))
                }
                TableFormat::Csv => self.row(&self.value(key), &value) + eol,
                TableFormat::Po => {
                    let key = self.value(key);
                    format!("{eol}msgctxt {key}{eol}msgid {value}{eol}msgstr \"\"{eol}")
                }
                TableFormat::Xliff => {
                    let id = replace_all(&escape(*key), &XML_ESCAPES);
                    let target = if self.languages.target.is_some() {
                        "\n        <target></target>"
                    } else {
                        ""
                    };
                    let unit = format!(
                        "\n      <trans-unit id=\"{id}\" xml:space=\"preserve\">\n        \
                         {value}{target}\n      </trans-unit>"
                    );
                    unit.replace('\n', eol)
                }
            });
        }
        if self.format == TableFormat::Json && text[at..].starts_with('}') {
            added.push_str(eol);
        }
        (at..at, added)
    }

    /// Where the sheet has a column for the source's words, the translator's own stays empty.
    fn row(&self, key: &str, words: &str) -> String {
        let columns = &self.table.columns;
        let of_source = || columns.named_for(self.languages.source).or(columns.source);
        let of_words = self.languages.target.and_then(|_| of_source());
        let mut cells = vec![""; columns.width()];
        cells[of_words.unwrap_or(columns.text)] = words;
        cells[columns.key] = key;
        columns.separator.join(&cells)
    }

    /// Marks a translation as made from an older source.
    pub fn review_mark(&self, entry: &Entry) -> Edit {
        let range = splice::range(entry.review_mark);
        let mark = match self.format {
            TableFormat::Xliff => {
                let old = self.text[range.clone()].trim_matches(['<', '>']);
                let name = old.split_whitespace().next().unwrap_or(old);
                let old = BytesStart::from_content(old, name.len());
                let kept = old
                    .attributes()
                    .flatten()
                    .filter(|one| one.key.as_ref() != "state");
                let mut tag = BytesStart::new(name).with_attributes(kept);
                tag.push_attribute(("state", "needs-review-translation"));
                format!("<{}>", &*tag)
            }
            _ if self.text[range.start..].starts_with("msg") => format!("#, fuzzy{}", self.eol),
            _ => ", fuzzy".to_owned(),
        };
        (range, mark)
    }
}

const PO_ESCAPES: [(char, &str); 5] = [
    ('\\', "\\\\"),
    ('"', "\\\""),
    ('\n', "\\n"),
    ('\r', "\\r"),
    ('\t', "\\t"),
];
const XML_ESCAPES: [(char, &str); 3] = [('\r', "&#13;"), ('\n', "&#10;"), ('\t', "&#9;")];

fn replace_all(text: &str, escapes: &[(char, &str)]) -> String {
    let replaced = |text: String, (char, spelt): &(char, &str)| text.replace(*char, spelt);
    escapes.iter().fold(text.to_owned(), replaced)
}
