//! Strings, constants and maps, each written once.

use oqf::Value;
use oqf::engine::Cell;
use oqf::table::{EntryRow, LiteralRow, MapRow, TextRow, link};
use oqf_model::model::{Ext, ExtValue, Map, Text};
use rustc_hash::FxHashMap;

use crate::Writer;

#[derive(Default)]
pub(crate) struct Pool<'a> {
    words: FxHashMap<&'a str, u32>,
    texts: FxHashMap<&'a str, u32>,
    constants: FxHashMap<Cell, u32>,
    literals: FxHashMap<String, u32>,
}

impl<'a> Writer<'_, 'a> {
    pub(crate) fn word(&mut self, word: &'a str) -> u32 {
        if !self.full {
            return self.rows.push_word(word);
        }
        *self
            .pool
            .words
            .entry(word)
            .or_insert_with(|| self.rows.push_word(word))
    }

    pub(crate) fn text(&mut self, text: &'a str) -> u32 {
        if !self.full {
            return 0;
        }
        let next = self.rows.texts.len() as u32;
        let row = *self.pool.texts.entry(text).or_insert(next);
        if row == next {
            self.rows.text_bytes.extend_from_slice(text.as_bytes());
            self.rows.texts.push(TextRow {
                end: self.rows.text_bytes.len() as u32,
            });
        }
        row
    }

    pub(crate) fn text_link(&mut self, text: &'a Option<Text>) -> u32 {
        match text {
            Some(text) if self.full => self.text(&text.value) + 1,
            _ => 0,
        }
    }

    pub(crate) fn cell_of(&mut self, value: &Value<'_>) -> Cell {
        Cell::of(value, |text| {
            self.pool.literals.get(text).copied().or_else(|| {
                let word = self.rows.push_word(text);
                self.pool.literals.insert(text.to_owned(), word);
                Some(word)
            })
        })
    }

    pub(crate) fn constant(&mut self, value: &Value<'_>) -> u32 {
        let (cell, next) = (self.cell_of(value), self.rows.constants.len() as u32);
        let row = *self.pool.constants.entry(cell).or_insert(next);
        if row == next {
            self.rows.constants.push(cell.0.to_le_bytes());
        }
        row
    }

    pub(crate) fn write_literals(&mut self) {
        let mut literals: Vec<_> = self.pool.literals.iter().collect();
        literals.sort_unstable();
        self.rows.literals = literals
            .into_iter()
            .map(|(_, &word)| LiteralRow { word })
            .collect();
    }

    pub(crate) fn payload_link(&mut self, map: &'a Map) -> u32 {
        if map.is_empty() || !self.full {
            0
        } else {
            link(Some(self.map(map)))
        }
    }

    pub(crate) fn ext_link(&mut self, ext: &'a Ext) -> u32 {
        if ext.0.is_empty() || !self.full {
            return 0;
        }
        let entry = |(key, value): &'a (Text, ExtValue)| {
            let (value, map) = match value {
                ExtValue::Scalar(value) => (Some(self.constant(&value.to_value())), None),
                ExtValue::Map(map) => (None, Some(self.map(map))),
            };
            EntryRow {
                key: self.word(key),
                value: link(value),
                map: link(map),
            }
        };
        let entries = ext.0.iter().map(entry).collect();
        link(Some(self.entries(entries)))
    }

    fn map(&mut self, map: &'a Map) -> u32 {
        let entries = map.iter().map(|(key, value)| EntryRow {
            key: self.word(key),
            value: link(Some(self.constant(&value.to_value()))),
            map: 0,
        });
        let entries = entries.collect();
        self.entries(entries)
    }

    fn entries(&mut self, entries: Vec<EntryRow>) -> u32 {
        self.rows.entries.extend(entries);
        self.rows.maps.push(MapRow {
            entries: self.rows.entries.len() as u32,
        });
        self.rows.maps.len() as u32 - 1
    }
}
