//! Stable sorting, compiled once.
//!
//! Each use of the standard sorts compiles some thirty functions anew, and a game's first build
//! waits for all of them.

use std::cmp::Ordering;

/// The positions `0..len`, in sorted order.
pub fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<u32> {
    let mut order: Vec<u32> = (0..len as u32).collect();
    order.sort_by(|&left, &right| compare(left as usize, right as usize));
    order
}

pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        let order = order(items.len(), &|left, right| {
            compare(&items[left], &items[right])
        });
        arrange(order, &mut |left, right| items.swap(left, right));
    }
}

pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |left, right| key(left).cmp(&key(right)));
}

/// Brings the item at `order[n]` to position `n`, one cycle at a time.
pub fn arrange(mut order: Vec<u32>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..order.len() {
        let mut at = first;
        loop {
            let from = std::mem::replace(&mut order[at], at as u32) as usize;
            if from == first {
                break;
            }
            swap(at, from);
            at = from;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for len in 0..60_u32 {
            let mut ours = Vec::from_iter((0..len).map(|at| ((at * at + len) % 11, at)));
            let mut standard = ours.clone();
            super::by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
