//! The faults of closures, on their way from a device to the stream's next wait.
//!
//! A closure that meets a [`Fault`] raises a flag in pinned host memory. A wait then reads the flags
//! with no copy, and lowers them, so that each fault is reported once.
//!
//! A stream that waits for another stream's event may go on to read the unspecified outputs of a
//! failed chain. So the waiting stream *follows* the other stream's flags until its own next wait.

use std::alloc::Layout;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::memory::Block;
use crate::{Device, Error, Fault, Result};

/// Every fault, in the order of the flags. If several flags are raised, the first is reported.
const FAULTS: [Fault; 2] = [Fault::IndexOutOfBounds, Fault::DivisionByZero];

type Words = [AtomicU64; FAULTS.len()];

/// A word for each [`Fault`], which the host and the device can both write.
pub(crate) struct Flags(Block);

impl Flags {
    fn words(&self) -> &Words {
        // SAFETY: `Faults::flags` allocated the block zeroed, in host memory, with this layout. The
        // host accesses the block only as atomics, and a device only stores whole words to it.
        unsafe { self.0.address.cast().as_ref() }
    }

    /// The address of the first word. The word of a fault is at the index `fault as usize`.
    pub(crate) fn address(&self) -> *mut u8 {
        self.0.address.as_ptr()
    }

    pub(crate) fn raise(&self, fault: Fault) {
        self.words()[fault as usize].store(1, Ordering::Release);
    }

    fn peek(&self) -> Option<Fault> {
        FAULTS.into_iter().find(|&fault| self.words()[fault as usize].load(Ordering::Acquire) != 0)
    }

    /// Lowers every flag, and returns the first that was raised.
    fn take(&self) -> Option<Fault> {
        self.peek()?;
        let take = |fault: Fault| {
            let was_raised = self.words()[fault as usize].swap(0, Ordering::AcqRel) != 0;
            was_raised.then_some(fault)
        };
        FAULTS.map(take).into_iter().flatten().next()
    }
}

/// The flags of a followed stream. Each `wait_for` makes a new value, so that an earlier event can
/// tell that it does not cover the newer work.
struct Followed(Arc<Flags>);

/// The faults of one stream.
#[derive(Default)]
pub(crate) struct Faults {
    /// These flags are allocated for the first closure that can fail.
    own: OnceLock<Arc<Flags>>,
    followed: Mutex<Vec<Arc<Followed>>>,
}

impl Faults {
    /// The flags that the stream's closures raise. The stream must wait for its work before it drops
    /// this `Faults`.
    pub(crate) fn flags(&self, device: &Device) -> Result<&Flags> {
        if let Some(flags) = self.own.get() {
            return Ok(flags);
        }
        let block = device.0.allocate_pinned(Layout::new::<Words>())?;
        Ok(self.own.get_or_init(|| Arc::new(Flags(block))))
    }

    fn followed(&self) -> MutexGuard<'_, Vec<Arc<Followed>>> {
        self.followed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The faults that the work queued so far may raise.
    pub(super) fn so_far(self: &Arc<Self>) -> PendingFaults {
        PendingFaults { stream: self.clone(), followed: self.followed().clone() }
    }

    /// Follows the flags of another stream's work, which this stream has been made to wait for.
    pub(super) fn follow(self: &Arc<Self>, work: &PendingFaults) {
        if Arc::ptr_eq(self, &work.stream) {
            return;
        }
        let mut followed = self.followed();
        let inherited = work.followed.iter().map(|entry| &entry.0);
        for flags in work.stream.own.get().into_iter().chain(inherited) {
            followed.retain(|entry| !Arc::ptr_eq(&entry.0, flags));
            followed.push(Arc::new(Followed(flags.clone())));
        }
    }
}

/// The flags that some queued work of one stream may raise.
#[derive(Clone)]
pub(super) struct PendingFaults {
    stream: Arc<Faults>,
    followed: Vec<Arc<Followed>>,
}

impl PendingFaults {
    /// Returns a fault that no wait of the stream has reported yet. The work must have finished.
    pub(super) fn report(&self) -> Result<()> {
        let mut fault = self.stream.own.get().and_then(|flags| flags.take());
        for finished in &self.followed {
            let mut followed = self.stream.followed();
            if let Some(position) = followed.iter().position(|entry| Arc::ptr_eq(entry, finished)) {
                followed.swap_remove(position);
                // The flags stay raised, since their own stream has yet to report them.
                fault = fault.or(finished.0.peek());
            }
        }
        fault.map_or(Ok(()), |fault| Err(Error::Fault(fault)))
    }
}
