//! Runs tasks in parallel, within the number of jobs that Cargo allows the whole build.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use jobserver::{Acquired, Client};

use crate::Result;

/// The right to run one job.
enum Slot {
    /// The slot in which Cargo runs this script.
    Own,
    /// A slot that returns to the jobserver when it is dropped.
    Borrowed { _token: Acquired },
}

/// Calls `work` on each task in parallel, and returns the results in order. After a failure, no
/// further task starts.
pub fn try_map<Task: Sync, Output: Send>(
    tasks: &[Task],
    work: impl Fn(&Task) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    // SAFETY: the file descriptors that the environment names are the jobserver's. They are
    // inherited from Cargo, and nothing in this script closes them.
    let inherited = unsafe { Client::from_env() };
    let client = match inherited {
        Some(client) => client,
        None => Client::new(std::env::var("NUM_JOBS")?.parse::<usize>()?.saturating_sub(1))?,
    };
    let (free_slots, next_slot) = mpsc::channel();
    free_slots.send(Slot::Own).ok();
    let borrowed_slots = free_slots.clone();
    let requests = client.into_helper_thread(move |token| {
        if let Ok(token) = token {
            borrowed_slots.send(Slot::Borrowed { _token: token }).ok();
        }
    })?;

    let has_failed = AtomicBool::new(false);
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for task in tasks {
            let slot = next_slot.try_recv().or_else(|_| {
                requests.request_token();
                next_slot.recv()
            })?;
            if has_failed.load(Ordering::Relaxed) {
                break;
            }
            let (work, has_failed, free_slots) = (&work, &has_failed, &free_slots);
            workers.push(scope.spawn(move || {
                let result = panic::catch_unwind(AssertUnwindSafe(|| work(task)))
                    .unwrap_or_else(|_| Err("a compile worker panicked".into()));
                has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
                match slot {
                    Slot::Own => _ = free_slots.send(Slot::Own),
                    borrowed => drop(borrowed),
                }
                result
            }));
        }
        drop((requests, next_slot));
        workers
            .into_iter()
            .map(|worker| worker.join().expect("a worker catches its own panic"))
            .collect()
    })
}
