//! Payloads and extension data.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::{Pack, Value};

/// Named values in their written order: a reward's payload, or `ext` data such as `x-editor.pos`.
#[derive(Clone, Default)]
pub struct Data {
    stored: Option<(&'static Pack, u32)>,
    /// The payload of an event that came from a save, where the pack may since have changed.
    carried: Carried,
}

/// Boxed, to keep events small.
type Fields = Box<Vec<(String, Value<'static>)>>;

/// Frees its fields out of line, so that dropping an event is a few instructions.
#[derive(Clone, Default)]
struct Carried(Option<Fields>);

impl Drop for Carried {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn free(_: Fields) {}

        if let Some(fields) = self.0.take() {
            free(fields);
        }
    }
}

impl Data {
    #[inline]
    pub(crate) fn stored(pack: &'static Pack, map: Option<u32>) -> Self {
        Self {
            stored: map.map(|map| (pack, map)),
            carried: Carried(None),
        }
    }

    pub(crate) fn carried(carried: Vec<(String, Value<'static>)>) -> Self {
        Self {
            stored: None,
            carried: Carried(Some(carried.into())),
        }
    }

    /// The scalar under this key.
    pub fn get(&self, key: &str) -> Option<Value<'_>> {
        self.iter()
            .find(|(name, _)| *name == key)
            .map(|(_, value)| value)
    }

    /// The flat map under this key. Only `ext` data holds maps.
    pub fn map(&self, key: &str) -> Option<Data> {
        self.maps()
            .find(|(name, _)| *name == key)
            .map(|(_, map)| map)
    }

    /// Every scalar, with its key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        let stored = self.entries().filter_map(|(pack, key, row)| {
            let t = &pack.table;
            Some((key, t.constant_value(t.entries.value.link(row)?)))
        });
        let carried = self.carried.0.iter().flat_map(|fields| fields.iter());
        carried
            .map(|(key, value)| (key.as_str(), value.borrowed()))
            .chain(stored.map(|it| it as _))
    }

    /// Every flat map, with its key.
    pub fn maps(&self) -> impl Iterator<Item = (&'static str, Data)> {
        self.entries().filter_map(|(pack, key, row)| {
            let map = pack.table.entries.map.link(row)?;
            Some((key, Data::stored(pack, Some(map))))
        })
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none() && self.entries().next().is_none()
    }

    fn entries(&self) -> impl Iterator<Item = (&'static Pack, &'static str, u32)> {
        self.stored.into_iter().flat_map(|(pack, map)| {
            let t = &pack.table;
            let rows = t.maps.entries.range(map);
            rows.map(move |row| (pack, t.word(t.entries.key.at(row)), row))
        })
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter()) && self.maps().eq(other.maps())
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.iter())
            .entries(self.maps())
            .finish()
    }
}
