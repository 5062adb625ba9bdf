//! Jobs that have nothing to do with each other, shared among a few threads.

use std::sync::atomic::{AtomicUsize, Ordering};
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
    let next = AtomicUsize::new(0);
    let work = |progress: &mut dyn FnMut(usize)| {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(at) else { return done };
            progress(at);
            done.push((at, run(job)));
        }
    };
    let threads = match jobs.len() / JOBS_A_THREAD {
        0 | 1 => 1,
        useful => thread::available_parallelism()
            .map_or(1, usize::from)
            .min(useful)
            .min(MOST_THREADS),
    };
    let mut done = thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let spawn = |_| {
            thread::Builder::new()
                .spawn_scoped(scope, || work(&mut |_| {}))
                .ok()
        };
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut done = work(progress);
        for other in others {
            done.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        done
    });
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
