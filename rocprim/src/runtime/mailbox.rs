//! How a GPU answers the host with no copy engine: a kernel writes to pinned host memory, and the host
//! reads that memory after a wait. On an H100 that saves about 8 µs for each answer.

use std::alloc::Layout;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::memory::{Block, Destination, Span};
use crate::{Result, Stream};

/// The size of a mailbox, which is also the longest download that goes through one.
pub(crate) const MAILBOX_BYTES: usize = 32 << 10;

/// The mailboxes that no call is using, for each GPU. Pinning is slow, so they are kept for the life
/// of the process. A GPU has as many as the most threads that have waited for it at once.
static IDLE: Mutex<BTreeMap<Option<usize>, Vec<Block>>> = Mutex::new(BTreeMap::new());

/// A flag that the host or a kernel raises if it meets a bad input.
#[derive(Clone, Copy)]
pub(crate) struct Alarm<'a>(&'a AtomicU64);

impl Alarm<'_> {
    pub(crate) fn raise(self) {
        self.0.store(1, Ordering::Relaxed);
    }

    /// Until the stream has been waited for, a kernel may yet raise the alarm.
    pub(crate) fn is_raised(self) -> bool {
        self.0.load(Ordering::Acquire) != 0
    }

    /// How a check on the host answers. With an alarm, it raises the alarm in place of returning a position.
    pub(crate) fn verdict(alarm: Option<Self>, first_bad: Option<usize>) -> Option<usize> {
        let Some(alarm) = alarm else { return first_bad };
        first_bad.inspect(|_| alarm.raise());
        None
    }

    /// The alarm as the shim takes it.
    #[cfg(gpu)]
    pub(crate) fn to_shim(alarm: Option<Self>) -> *mut u64 {
        alarm.map_or(std::ptr::null_mut(), |alarm| alarm.0.as_ptr())
    }
}

impl Stream {
    /// Calls `queue` with the address of a mailbox, waits for this GPU stream, and then calls `read`
    /// with the same address.
    fn through_mailbox<Output>(
        &self,
        queue: impl FnOnce(*mut u8) -> Result<()>,
        read: impl FnOnce(*mut u8) -> Output,
    ) -> Result<Output> {
        self.backend().check_not_capturing()?;
        let gpu = self.device().index();
        let idle = IDLE.lock().get_mut(&gpu).and_then(Vec::pop);
        let layout = Layout::new::<[u64; MAILBOX_BYTES / 8]>();
        // After a panic, a kernel may still write to the mailbox. So the mailbox is then leaked.
        let mailbox =
            ManuallyDrop::new(idle.map_or_else(|| self.device().0.allocate_pinned(layout), Ok)?);
        let address = mailbox.address.as_ptr();
        let queued = queue(address);
        // After the wait no kernel is running, even if the wait fails.
        let waited = self.waiting(|| queued.and(self.backend().synchronize()));
        let output = waited.map(|()| read(address));
        IDLE.lock().entry(gpu).or_default().push(ManuallyDrop::into_inner(mailbox));
        output
    }

    /// Calls `work`, waits for the stream, and returns whether the work raised the alarm.
    pub(crate) fn is_alarmed_by(&self, work: impl FnOnce(Alarm<'_>) -> Result<()>) -> Result<bool> {
        if self.backend().as_gpu().is_none() {
            let word = AtomicU64::new(0);
            return self.waiting(|| work(Alarm(&word))).map(|()| word.into_inner() != 0);
        }
        // SAFETY: a mailbox is aligned and initialised host memory, which is never freed. While this
        // call has the mailbox, the host accesses the word only as an atomic, and a kernel only stores
        // the whole word.
        let alarm_at = |address: *mut u8| Alarm(unsafe { AtomicU64::from_ptr(address.cast()) });
        let queue = |address| {
            alarm_at(address).0.store(0, Ordering::Release);
            work(alarm_at(address))
        };
        self.through_mailbox(queue, |address| alarm_at(address).is_raised())
    }

    /// Downloads a span of this GPU stream, and waits.
    ///
    /// # Panics
    /// On the host, or if the sizes differ or exceed [`MAILBOX_BYTES`].
    pub(crate) fn download_through_mailbox(
        &self,
        from: Span<'_>,
        to: Destination<'_>,
    ) -> Result<()> {
        assert!(from.bytes() == to.len() && to.len() <= MAILBOX_BYTES);
        let gpu = self.backend().as_gpu().expect("only a GPU has mailboxes");
        // SAFETY: `through_mailbox` refuses a capture. The mailbox is pinned and has room for the span,
        // and is not read or reused until the stream has been waited for.
        let queue = |address| unsafe { gpu.start_short_download(from, address) };
        // SAFETY: the mailbox has that many initialised bytes, and the copy has finished.
        let read = |address: *mut u8| unsafe { std::slice::from_raw_parts(address, from.bytes()) };
        self.through_mailbox(queue, |address| to.write(read(address)))
    }
}
