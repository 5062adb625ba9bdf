//! Building B-trees.

/// As `collect`, which would compile a sort and a bulk loader for each iterator that fills a
/// B-tree. Every game's first build would pay for those.
pub(crate) fn gather<T, C: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}
