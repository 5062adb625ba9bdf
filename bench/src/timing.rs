//! Clocks. Every time is in seconds, and is the best of several tries, since noise only adds.

use std::hint::black_box;
use std::time::Instant;

use crate::Result;

pub fn once(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The least that `attempt` returns.
pub fn best_of(tries: usize, mut attempt: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..tries).try_fold(f64::INFINITY, |best, _| Ok(attempt()?.min(best)))
}

/// The time of one call, from batches of about two milliseconds.
pub fn per_call<T>(mut call: impl FnMut() -> T) -> f64 {
    let mut batch = |calls: u32| once(|| (0..calls).for_each(|_| drop(black_box(call()))));
    let mut calls = 1;
    while batch(calls) < 0.002 {
        calls *= 2;
    }
    let (mut best, start) = (f64::INFINITY, Instant::now());
    for tries in 0..40 {
        if tries >= 3 && start.elapsed().as_secs_f64() > 0.5 {
            break;
        }
        best = best.min(batch(calls));
    }
    best / f64::from(calls)
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
