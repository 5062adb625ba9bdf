//! Jobs that have nothing to do with each other, shared among a few threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Each thread may hold a search of the largest size.
const MOST_THREADS: usize = 4;
/// Fewer jobs than this are done sooner than a thread is started.
const JOBS_A_THREAD: usize = 16;

/// The results are in the jobs' order. `progress` is told how many jobs have been begun.
pub fn map<J: Sync, R: Send>(
    jobs: &[J],
    run: impl Fn(&J) -> R + Sync,
    progress: &mut dyn FnMut(usize),
) -> Vec<R> {
    let slots = Vec::from_iter(jobs.iter().map(|_| Mutex::new(None)));
    let fill = |at: usize| {
        let result = run(&jobs[at]);
        *slots[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
    };
    share(jobs.len(), &fill, progress);
    let take = |slot: Mutex<Option<R>>| slot.into_inner().ok().flatten();
    Vec::from_iter(
        slots
            .into_iter()
            .map(|slot| take(slot).expect("every job has run")),
    )
}

fn share(jobs: usize, run: &(dyn Fn(usize) + Sync), progress: &mut dyn FnMut(usize)) {
    let next = AtomicUsize::new(0);
    let work = |progress: &mut dyn FnMut(usize)| {
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            if at >= jobs {
                return;
            }
            progress(at);
            run(at);
        }
    };
    let threads = match jobs / JOBS_A_THREAD {
        0 | 1 => 1,
        useful => thread::available_parallelism()
            .map_or(1, usize::from)
            .min(useful)
            .min(MOST_THREADS),
    };
    thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let spawn = |_| {
            thread::Builder::new()
                .spawn_scoped(scope, || work(&mut |_| {}))
                .ok()
        };
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        work(progress);
        for other in others {
            other
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
