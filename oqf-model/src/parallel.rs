//! Jobs that have nothing to do with each other, shared among a few threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

/// Each thread may hold a search of the largest size.
const MOST_THREADS: usize = 4;
/// Fewer jobs than this are done sooner than a thread is started.
const JOBS_A_THREAD: usize = 16;

/// The results are in the jobs' order.
pub fn map<J: Sync, R: Send>(jobs: &[J], run: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let slots = Vec::from_iter(jobs.iter().map(|_| Mutex::new(None)));
    share(jobs.len(), jobs.len() / JOBS_A_THREAD, &|at| {
        let result = run(&jobs[at]);
        *lock(&slots[at]) = Some(result);
    });
    slots.into_iter().map(taken).collect()
}

/// Runs two jobs, side by side if `is_large`.
pub fn join<A: Send, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (first, second) = (Mutex::new(Some(first)), Mutex::new(Some(second)));
    let results = (Mutex::new(None), Mutex::new(None));
    share(2, 1 + usize::from(is_large), &|at| match at {
        0 => *lock(&results.0) = lock(&first).take().map(|job| job()),
        _ => *lock(&results.1) = lock(&second).take().map(|job| job()),
    });
    (taken(results.0), taken(results.1))
}

fn lock<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}

fn taken<R>(slot: Mutex<Option<R>>) -> R {
    slot.into_inner().ok().flatten().expect("every job has run")
}

fn share(jobs: usize, useful_threads: usize, run: &(dyn Fn(usize) + Sync)) {
    static CORES: OnceLock<usize> = OnceLock::new();
    let cores = || *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
    let threads = if useful_threads > 1 {
        useful_threads.min(cores()).min(MOST_THREADS)
    } else {
        1
    };
    let next = AtomicUsize::new(0);
    let work = || {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&at| at < jobs)
            .for_each(run)
    };
    thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        work();
        for other in others {
            other
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
