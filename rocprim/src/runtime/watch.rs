//! Waiting for an event on a thread of a pool, on behalf of a future.
//!
//! The pool's thread may outlive the future, and even `main`. A call of the GPU's runtime while the process exits
//! could crash. So the thread only borrows the event for each query, and never once the future is gone.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::backend::BackendEvent;
use crate::Result;

/// The pause between two queries is this share of the time waited so far, up to `LONGEST_PAUSE`.
const WAITED_PER_PAUSE: u32 = 16;
const LONGEST_PAUSE: Duration = Duration::from_millis(1);

type SharedEvent = Arc<Mutex<Option<Arc<dyn BackendEvent>>>>;

/// Dropping the loan takes the event away from the pool's thread.
struct Loan(SharedEvent);

impl Drop for Loan {
    fn drop(&mut self) {
        self.0.lock().take();
    }
}

fn poll_until_done_or_gone(shared: &SharedEvent) -> Result<()> {
    let start = Instant::now();
    let is_over = || shared.lock().as_ref().map_or(Ok(true), |event| event.is_done());
    while !is_over()? {
        thread::sleep(LONGEST_PAUSE.min(start.elapsed() / WAITED_PER_PAUSE));
    }
    Ok(())
}

pub(super) async fn until_done(event: Arc<dyn BackendEvent>) -> Result<()> {
    let loan = Loan(Arc::new(Mutex::new(Some(event))));
    let shared = loan.0.clone();
    blocking::unblock(move || poll_until_done_or_gone(&shared)).await
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::task::{Context, Waker};

    use super::*;

    #[derive(Default)]
    struct NeverDone {
        was_queried: AtomicBool,
    }

    impl BackendEvent for NeverDone {
        fn is_done(&self) -> Result<bool> {
            self.was_queried.store(true, Ordering::Relaxed);
            Ok(false)
        }

        fn synchronize(&self) -> Result<()> {
            unreachable!("the pool's thread only queries")
        }

        fn since(&self, _: &dyn BackendEvent) -> Result<Duration> {
            unreachable!("the pool's thread only queries")
        }
    }

    #[test]
    fn a_dropped_future_leaves_no_thread_with_its_event() {
        let event = Arc::new(NeverDone::default());
        let mut future = Box::pin(until_done(event.clone()));
        assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        while !event.was_queried.load(Ordering::Relaxed) {
            thread::yield_now();
        }
        drop(future);
        assert_eq!(Arc::strong_count(&event), 1);
    }
}
