//! Threads that help a calling thread, and start within a microsecond or two.
//!
//! A thread outside rayon's pool hands its work to that pool and sleeps. It then waits for the pool to wake,
//! and afterwards has to be woken itself. That takes 30 to 100 µs on a virtual machine, which is longer than
//! most calls of a million elements. The crew differs in three ways:
//!
//! - The calling thread works too, and never waits for a helper that has not started.
//! - A helper spins for a short while after a job, so a series of calls wakes no thread.
//! - Each thread has a fixed *seat*, by which it can choose the same data in each call. The data then stays in
//!   that core's cache.
//!
//! One caller has the crew at a time. Any other caller uses rayon.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use std::{hint, mem};

use parking_lot::{Mutex, MutexGuard, RwLock};

/// How long a thread spins before it sleeps. It is a few times as long as a sleeping thread takes to wake.
const SPIN_TIME: Duration = Duration::from_micros(200);
/// A spinning thread offers its core to other threads after each round of this many checks.
const SPINS_PER_YIELD: usize = 64;

thread_local! {
    static IS_IN_A_JOB: Cell<bool> = const { Cell::new(false) };
}

/// What each thread runs, given its seat.
type Job<'a> = dyn Fn(usize) + Sync + 'a;

/// A job's number and its count of seats, in one word.
#[derive(Clone, Copy, PartialEq)]
struct Posting(u64);

impl Posting {
    const SEAT_BITS: u32 = 16;
    const MOST_SEATS: usize = (1 << Self::SEAT_BITS) - 1;

    fn next(self, seats: usize) -> Self {
        Self(
            ((self.0 >> Self::SEAT_BITS) + 1) << Self::SEAT_BITS
                | seats.min(Self::MOST_SEATS) as u64,
        )
    }

    fn seats(self) -> usize {
        self.0 as usize & Self::MOST_SEATS
    }
}

#[derive(Default)]
struct Helper {
    thread: OnceLock<Thread>,
    is_asleep: AtomicBool,
}

#[derive(Default)]
struct Shared {
    /// The caller that has the crew holds this lock.
    hired: Mutex<()>,
    /// The [`Posting`] of the latest job.
    latest: AtomicU64,
    /// The open job. A helper holds the read lock while it works.
    job: RwLock<Option<(Posting, &'static Job<'static>)>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    /// The caller has seat 0, and `helpers[n]` has seat `n + 1`.
    helpers: Vec<Helper>,
}

/// The crew has as many threads as rayon's global pool, counting the caller.
static SHARED: LazyLock<Shared> = LazyLock::new(|| Shared {
    helpers: (1..rayon::current_num_threads()).map(|_| Helper::default()).collect(),
    ..Shared::default()
});

/// Spins until `attempt` gives a result, for at most [`SPIN_TIME`].
fn spin_for<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let mut start = None;
    loop {
        for _ in 0..SPINS_PER_YIELD {
            if let Some(result) = attempt() {
                return Some(result);
            }
            hint::spin_loop();
        }
        if start.get_or_insert_with(Instant::now).elapsed() > SPIN_TIME {
            return None;
        }
        thread::yield_now();
    }
}

impl Shared {
    /// Wakes or starts the two helpers that `seat` is responsible for. The seats form a binary tree, since
    /// each wake is a system call. The seats under a thread that cannot be started stay empty.
    fn wake_under(&'static self, seat: usize, posting: Posting) {
        for child in (2 * seat + 1..posting.seats()).take(2) {
            let Some(helper) = self.helpers.get(child - 1) else { return };
            match helper.thread.get() {
                Some(thread) if helper.is_asleep.load(Ordering::SeqCst) => thread.unpark(),
                Some(_) => {}
                None => {
                    let named = thread::Builder::new().name(format!("rocprim-{child}"));
                    if let Ok(started) = named.spawn(move || self.help(child)) {
                        helper.thread.get_or_init(|| started.thread().clone());
                    }
                }
            }
        }
    }

    fn help(&'static self, seat: usize) -> ! {
        let is_asleep = &self.helpers[seat - 1].is_asleep;
        let mut seen = Posting(0);
        IS_IN_A_JOB.set(true);
        loop {
            let newer = || {
                let latest = Posting(self.latest.load(Ordering::SeqCst));
                (latest != seen && seat < latest.seats()).then_some(latest)
            };
            let Some(posting) = spin_for(newer) else {
                is_asleep.store(true, Ordering::SeqCst);
                if newer().is_none() {
                    thread::park();
                }
                is_asleep.store(false, Ordering::SeqCst);
                continue;
            };
            seen = posting;
            // Even if the job is over, the next job may come soon.
            self.wake_under(seat, posting);
            if let Some(guard) = self.job.try_read()
                && let Some((open, job)) = *guard
                && open == posting
                && let Err(panic) = catch_unwind(AssertUnwindSafe(|| job(seat)))
            {
                *self.panic.lock() = Some(panic);
            }
        }
    }
}

/// The right to use the crew.
pub(super) struct Crew {
    _hired: MutexGuard<'static, ()>,
}

impl Crew {
    /// Returns `None` if another call has the crew, or if this thread is one of rayon's. Work within a
    /// user's pool stays in that pool.
    pub(super) fn hire() -> Option<Self> {
        if rayon::current_thread_index().is_some() {
            return None;
        }
        SHARED.hired.try_lock().map(|hired| Self { _hired: hired })
    }

    /// Whether this thread is running a job of the crew.
    pub(super) fn has_this_thread() -> bool {
        IS_IN_A_JOB.get()
    }

    /// The number of seats.
    pub(super) fn size(&self) -> usize {
        SHARED.helpers.len() + 1
    }

    /// Calls `job(0)` on this thread, and `job(seat)` on the helper of each other seat below `seats`
    /// that arrives before that call has returned. Returns once every call has.
    pub(super) fn run(self, seats: usize, job: &Job<'_>) {
        let shared = &*SHARED;
        // SAFETY: a helper uses the reference only while it holds the read lock. Before this function returns
        // or unwinds, it takes the write lock and removes the reference.
        let lent = unsafe { mem::transmute::<&Job<'_>, &'static Job<'static>>(job) };
        let posting = Posting(shared.latest.load(Ordering::Relaxed)).next(seats);
        *shared.job.write() = Some((posting, lent));
        shared.latest.store(posting.0, Ordering::SeqCst);
        IS_IN_A_JOB.set(true);
        let own = catch_unwind(AssertUnwindSafe(|| {
            shared.wake_under(0, posting);
            job(0);
        }));
        IS_IN_A_JOB.set(false);
        *spin_for(|| shared.job.try_write()).unwrap_or_else(|| shared.job.write()) = None;
        let of_helper = shared.panic.lock().take();
        if let Some(panic) = own.err().or(of_helper) {
            resume_unwind(panic);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn hired() -> Crew {
        Crew { _hired: SHARED.hired.lock() }
    }

    #[test]
    fn every_seat_runs_once_even_after_the_helpers_have_slept() {
        for pause in [Duration::ZERO, Duration::ZERO, 20 * SPIN_TIME] {
            thread::sleep(pause);
            let crew = hired();
            let (size, seats) = (crew.size(), Mutex::new(Vec::new()));
            let all_have_come = Barrier::new(size);
            crew.run(size, &|seat| {
                all_have_come.wait();
                seats.lock().push(seat);
            });
            let mut seats = seats.into_inner();
            seats.sort_unstable();
            assert_eq!(seats, Vec::from_iter(0..size));
        }
    }

    #[test]
    fn a_panic_in_any_seat_reaches_the_caller() {
        let size = hired().size();
        for failing in [0, size - 1] {
            let all_have_come = Barrier::new(size);
            let job = |seat| {
                all_have_come.wait();
                assert_ne!(seat, failing);
            };
            assert!(catch_unwind(AssertUnwindSafe(|| hired().run(size, &job))).is_err());
        }
    }
}
