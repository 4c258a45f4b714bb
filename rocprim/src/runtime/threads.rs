//! Sharing tasks among threads that are started for one call.
//!
//! Rayon is not used here. A thread that waits in rayon runs other jobs of its pool meanwhile, and
//! such a job may need a lock that the caller holds. The threads of this module run only the
//! caller's tasks.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};
use std::{iter, thread};

use crate::Result;

/// One thread copies at about a fifth of the speed of a PCIe 5 link.
const MOST_COPYING_THREADS: usize = 8;
/// Copying this many bytes takes about five times as long as starting a thread.
const BYTES_FOR_EACH_THREAD: usize = 2 << 20;

pub(crate) fn core_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *COUNT
}

/// How many threads are worth using to copy `bytes` of host memory.
pub(crate) fn threads_to_copy(bytes: usize) -> usize {
    (bytes / BYTES_FOR_EACH_THREAD).clamp(1, MOST_COPYING_THREADS.min(core_count()))
}

/// Runs `work` once for each worker, over one shared queue of tasks. The first worker runs on the
/// calling thread, and each other worker on a new thread. A worker whose thread cannot be started
/// is left out.
///
/// The workers take tasks until none is left or a worker has failed. A worker's panic is resumed
/// once all the workers have stopped.
pub(crate) fn share_tasks<Worker: Send, Task>(
    workers: impl IntoIterator<Item = Worker>,
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(Worker, &mut dyn Iterator<Item = Task>) -> Result<()> + Sync,
) -> Result<()> {
    let (tasks, has_failed) = (Mutex::new(tasks), AtomicBool::new(false));
    let next_task = || {
        let mut tasks = tasks.lock().ok().filter(|_| !has_failed.load(Ordering::Relaxed))?;
        tasks.next()
    };
    let run = |worker| {
        let outcome =
            catch_unwind(AssertUnwindSafe(|| work(worker, &mut iter::from_fn(next_task))));
        has_failed.fetch_or(!matches!(outcome, Ok(Ok(()))), Ordering::Relaxed);
        outcome
    };
    let outcomes: thread::Result<Vec<Result<()>>> = thread::scope(|scope| {
        let mut workers = workers.into_iter();
        let first = workers.next();
        let start = |worker| thread::Builder::new().spawn_scoped(scope, || run(worker)).ok();
        let others: Vec<_> = workers.filter_map(start).collect();
        let joined = others.into_iter().map(|thread| thread.join()?);
        first.map(run).into_iter().chain(joined).collect()
    });
    outcomes.unwrap_or_else(|panic| resume_unwind(panic)).into_iter().collect()
}

type Job<'a> = &'a mut (dyn FnMut() -> Result<()> + Send);

/// Runs `first` on this thread, and `second` in parallel. If no thread can be started, `second`
/// runs after `first`.
pub(crate) fn both<'a>(first: Job<'a>, second: Job<'a>) -> Result<()> {
    share_tasks([Some(first), None], iter::once(second), |own, mut others| {
        own.into_iter().chain(&mut others).try_for_each(|job| job())
    })
}

/// `copy_from_slice`, on several threads.
pub(crate) fn copy_in_parallel(from: &[u8], to: &mut [u8]) -> Result<()> {
    let parts = from.chunks(BYTES_FOR_EACH_THREAD).zip(to.chunks_mut(BYTES_FOR_EACH_THREAD));
    share_tasks(0..threads_to_copy(from.len()), parts, |_, parts| {
        for (from, to) in parts {
            to.copy_from_slice(from);
        }
        Ok(())
    })
}
