//! Lists that are kept for the whole compilation.

/// Gives up a list's spare room. `shrink_to_fit` leaves that to the allocator, which mostly keeps it.
pub fn fit<T>(list: &mut Vec<T>) {
    if list.len() < list.capacity() {
        let mut exact = Vec::with_capacity(list.len());
        exact.append(list);
        *list = exact;
    }
}
