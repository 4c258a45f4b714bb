//! The MPI calls that a sort makes, with their return codes checked. The `mpi` crate discards those
//! codes.
//!
//! A rank that stopped at a failed call would leave the others waiting. So a call that fails only
//! records its error, and returns meaningless values. The rank goes on to the next agreement, which
//! stops all the ranks.

use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_int};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use bytemuck::Pod;
use mpi::collective::SystemOperation;
use mpi::ffi;
use mpi::raw::{AsRaw, FromRaw};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Equivalence};

use crate::Error;

/// The tag of every message. The sort has a communicator of its own, so one tag is enough.
const TAG: c_int = 0;

/// A duplicate of the caller's communicator, so that the sort's messages cannot be confused with
/// the caller's.
pub(crate) struct Ranks {
    communicator: ManuallyDrop<SimpleCommunicator>,
    /// Whether a message may have been sent and never received. If so, the communicator is never
    /// freed. MPI could otherwise reuse its context for a new communicator, whose receives would
    /// match that message.
    may_have_stray_messages: Cell<bool>,
    /// The first MPI error on this rank.
    failure: RefCell<Option<Error>>,
}

/// A message that is being sent, from bytes that are borrowed for `'a`.
#[must_use = "a send ends with `finish` or `abandon`"]
pub(crate) struct Sending<'a> {
    request: ffi::MPI_Request,
    bytes: PhantomData<&'a [u8]>,
}

fn checked(call: &'static str, code: c_int) -> Result<(), Error> {
    if code == ffi::MPI_SUCCESS as c_int {
        return Ok(());
    }
    let (mut text, mut len) = (vec![0u8; ffi::MPI_MAX_ERROR_STRING as usize], 0);
    // SAFETY: `text` has `MPI_MAX_ERROR_STRING` bytes, which is the most that MPI writes.
    unsafe { ffi::MPI_Error_string(code, text.as_mut_ptr().cast::<c_char>(), &mut len) };
    text.truncate(len as usize);
    Err(Error::Mpi { call, why: String::from_utf8_lossy(&text).into_owned() })
}

fn datatype<T: Equivalence>() -> ffi::MPI_Datatype {
    T::equivalent_datatype().as_raw()
}

impl Ranks {
    pub(crate) fn duplicate(communicator: &impl Communicator) -> Result<Self, Error> {
        // SAFETY: MPI has been initialised, since a communicator exists. `MPI_Comm_dup` writes only
        // the new handle. Nothing else owns that handle, so `from_raw` may take it.
        let communicator = unsafe {
            let mut duplicate = ffi::RSMPI_COMM_NULL;
            checked("MPI_Comm_dup", ffi::MPI_Comm_dup(communicator.as_raw(), &mut duplicate))?;
            SimpleCommunicator::from_raw(duplicate)
        };
        Ok(Self {
            communicator: ManuallyDrop::new(communicator),
            may_have_stray_messages: Cell::new(false),
            failure: RefCell::new(None),
        })
    }

    pub(crate) fn own(&self) -> usize {
        self.communicator.rank() as usize
    }

    pub(crate) fn count(&self) -> usize {
        self.communicator.size() as usize
    }

    pub(crate) fn failure(&self) -> Option<Error> {
        self.failure.borrow().clone()
    }

    fn raw(&self) -> ffi::MPI_Comm {
        self.communicator.as_raw()
    }

    /// Records the call's error, if it is the first on this rank. Returns whether the call
    /// succeeded.
    fn record(&self, call: &'static str, code: c_int) -> bool {
        checked(call, code)
            .map_err(|error| _ = self.failure.borrow_mut().get_or_insert(error))
            .is_ok()
    }

    /// Reduces each element over all the ranks. Returns `None` if the call fails.
    pub(crate) fn all_reduce(&self, own: &[u64], op: SystemOperation) -> Option<Vec<u64>> {
        let mut all = vec![0; own.len()];
        let (from, to, len) = (own.as_ptr().cast(), all.as_mut_ptr().cast(), own.len() as c_int);
        // SAFETY: `own` and `all` each hold `len` elements of type `u64`.
        let code = unsafe {
            ffi::MPI_Allreduce(from, to, len, datatype::<u64>(), op.as_raw(), self.raw())
        };
        self.record("MPI_Allreduce", code).then_some(all)
    }

    /// The sum over the ranks up to and including this one.
    pub(crate) fn running_sum(&self, own: usize) -> usize {
        let mut sum = 0usize;
        let (from, to) = ((&raw const own).cast(), (&raw mut sum).cast());
        let op = SystemOperation::sum().as_raw();
        // SAFETY: `own` and `sum` are each one `usize`.
        let code = unsafe { ffi::MPI_Scan(from, to, 1, datatype::<usize>(), op, self.raw()) };
        self.record("MPI_Scan", code);
        sum
    }

    /// A reduce-scatter. Each rank gives one element for every rank, and gets the sum of the
    /// elements that were given for it.
    pub(crate) fn sum_for_own(&self, for_each: &[usize]) -> usize {
        assert_eq!(for_each.len(), self.count());
        let mut sum = 0usize;
        let (from, to) = (for_each.as_ptr().cast(), (&raw mut sum).cast());
        let op = SystemOperation::sum().as_raw();
        // SAFETY: the assert checked that `for_each` has one `usize` for each rank. The output is
        // one `usize`.
        let code = unsafe {
            ffi::MPI_Reduce_scatter_block(from, to, 1, datatype::<usize>(), op, self.raw())
        };
        self.record("MPI_Reduce_scatter_block", code);
        sum
    }

    /// Returns every rank's elements, in rank order. Every rank must give the same number of
    /// elements.
    pub(crate) fn all_gather<T: Equivalence + Pod>(&self, own: &[T]) -> Vec<T> {
        let mut all = vec![T::zeroed(); own.len() * self.count()];
        let (from, to) = (own.as_ptr().cast(), all.as_mut_ptr().cast());
        let (len, ty) = (own.len() as c_int, datatype::<T>());
        // SAFETY: `own` holds `len` elements of type `T`, and `all` holds `len` for each rank. `T`
        // is `Pod`, so any bytes that arrive are valid.
        let code = unsafe { ffi::MPI_Allgather(from, len, ty, to, len, ty, self.raw()) };
        self.record("MPI_Allgather", code);
        all
    }

    /// An all-to-all. Sends `given[r]` to each rank `r`, and returns the element that each rank
    /// sent to this rank.
    pub(crate) fn swap_with_each(&self, given: &[usize]) -> Vec<usize> {
        assert_eq!(given.len(), self.count());
        let mut got = vec![0usize; given.len()];
        let (from, to, ty) = (given.as_ptr().cast(), got.as_mut_ptr().cast(), datatype::<usize>());
        // SAFETY: the assert checked that `given` has one `usize` for each rank, and `got` is as
        // long.
        let code = unsafe { ffi::MPI_Alltoall(from, 1, ty, to, 1, ty, self.raw()) };
        self.record("MPI_Alltoall", code);
        got
    }

    pub(crate) fn broadcast(&self, bytes: &mut [u8], root: usize) {
        let (buffer, len) = (bytes.as_mut_ptr().cast(), bytes.len() as c_int);
        // SAFETY: `bytes` is an exclusive borrow of `len` bytes, and the call is blocking.
        let code =
            unsafe { ffi::MPI_Bcast(buffer, len, datatype::<u8>(), root as c_int, self.raw()) };
        self.record("MPI_Bcast", code);
    }

    /// Starts a non-blocking send. If the send cannot be started, an empty message is sent in its
    /// place, so that the receiver does not wait for ever.
    pub(crate) fn start_send<'a>(&self, message: &'a [u8], to: usize) -> Option<Sending<'a>> {
        [message, &[]].into_iter().find_map(|message| {
            let (from, len) = (message.as_ptr().cast(), message.len() as c_int);
            // SAFETY: `message` holds `len` bytes. The returned `Sending` borrows those bytes until
            // the caller passes it to `finish` or `abandon`, as the caller must.
            let (code, request) = unsafe {
                let mut request = ffi::RSMPI_REQUEST_NULL;
                let code = ffi::MPI_Isend(
                    from,
                    len,
                    datatype::<u8>(),
                    to as c_int,
                    TAG,
                    self.raw(),
                    &mut request,
                );
                (code, request)
            };
            self.record("MPI_Isend", code).then_some(Sending { request, bytes: PhantomData })
        })
    }

    pub(crate) fn receive(&self, message: &mut [u8], from: usize) {
        let (to, len) = (message.as_mut_ptr().cast(), message.len() as c_int);
        // SAFETY: `message` is an exclusive borrow of `len` bytes, and the call is blocking.
        let code = unsafe {
            ffi::MPI_Recv(
                to,
                len,
                datatype::<u8>(),
                from as c_int,
                TAG,
                self.raw(),
                ffi::RSMPI_STATUS_IGNORE,
            )
        };
        self.record("MPI_Recv", code);
    }

    /// Waits for a send to complete. The send's message must have been received.
    pub(crate) fn finish(&self, mut sending: Sending<'_>) {
        // SAFETY: a `Sending` holds a live request. This call consumes the `Sending`, so the
        // request is not used again.
        let code = unsafe { ffi::MPI_Wait(&mut sending.request, ffi::RSMPI_STATUS_IGNORE) };
        self.record("MPI_Wait", code);
    }

    /// Gives up on sends without waiting for them. A failed receive may have left a send unmatched,
    /// and a wait for that send would never return. Every rank must call this function. Returns
    /// whether all the sends have completed.
    ///
    /// # Safety
    /// If the result is false, MPI may still read the bytes of the sends. The caller must then
    /// never free or write those bytes.
    pub(crate) unsafe fn abandon(&self, sends: Vec<Sending<'_>>) -> bool {
        self.may_have_stray_messages.set(true);
        let mut have_ended = true;
        for Sending { mut request, .. } in sends {
            let mut has_ended = 0;
            // SAFETY: a `Sending` holds a live request. `MPI_Test` frees the request only if the
            // send has completed.
            let code =
                unsafe { ffi::MPI_Test(&mut request, &mut has_ended, ffi::RSMPI_STATUS_IGNORE) };
            if self.record("MPI_Test", code) && has_ended == 0 {
                // SAFETY: the send has not completed, so the request is still live. The caller
                // promises to keep the send's bytes.
                self.record("MPI_Request_free", unsafe { ffi::MPI_Request_free(&mut request) });
            }
            have_ended &= has_ended != 0;
        }
        have_ended
    }
}

impl Drop for Ranks {
    fn drop(&mut self) {
        if !self.may_have_stray_messages.get() {
            // SAFETY: this is `drop`, so the communicator is dropped only once and is not used
            // again.
            unsafe { ManuallyDrop::drop(&mut self.communicator) };
        }
    }
}
