//! The calls of MPI that a sort makes, with their return codes checked. The `mpi` crate drops those.
//!
//! A rank that stopped at a failed call would leave the others waiting. So a call that fails only records its error, and gives
//! values that mean nothing. The rank goes on to the next agreement, which stops them all.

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

/// The communicator is the sort's own, so one tag serves.
const TAG: c_int = 0;

/// A duplicate of the caller's communicator, so that the sort's messages cannot meet the caller's.
pub(crate) struct Ranks {
    communicator: ManuallyDrop<SimpleCommunicator>,
    /// Whether a message may have no receive. The communicator is then never freed, since MPI could give its context to
    /// the next one, whose receives would get that message.
    may_have_stray_messages: Cell<bool>,
    /// The first.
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
    // SAFETY: the buffer has the length that MPI asks for.
    unsafe { ffi::MPI_Error_string(code, text.as_mut_ptr().cast::<c_char>(), &mut len) };
    text.truncate(len as usize);
    Err(Error::Mpi { call, why: String::from_utf8_lossy(&text).into_owned() })
}

fn datatype<T: Equivalence>() -> ffi::MPI_Datatype {
    T::equivalent_datatype().as_raw()
}

impl Ranks {
    pub(crate) fn duplicate(communicator: &impl Communicator) -> Result<Self, Error> {
        // SAFETY: MPI has been initialised, since there is a communicator. It writes only the new handle, which is then ours.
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

    /// Whether the call succeeded.
    fn record(&self, call: &'static str, code: c_int) -> bool {
        checked(call, code)
            .map_err(|error| _ = self.failure.borrow_mut().get_or_insert(error))
            .is_ok()
    }

    /// `None` if the call fails.
    pub(crate) fn all_reduce(&self, own: &[u64], op: SystemOperation) -> Option<Vec<u64>> {
        let mut all = vec![0; own.len()];
        let (from, to, len) = (own.as_ptr().cast(), all.as_mut_ptr().cast(), own.len() as c_int);
        // SAFETY: both buffers have that length and type.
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
        // SAFETY: both buffers have one element of that type.
        let code = unsafe { ffi::MPI_Scan(from, to, 1, datatype::<usize>(), op, self.raw()) };
        self.record("MPI_Scan", code);
        sum
    }

    /// The sum over all the ranks of their elements for this one.
    pub(crate) fn sum_for_own(&self, for_each: &[usize]) -> usize {
        assert_eq!(for_each.len(), self.count());
        let mut sum = 0usize;
        let (from, to) = (for_each.as_ptr().cast(), (&raw mut sum).cast());
        let op = SystemOperation::sum().as_raw();
        // SAFETY: the input has an element of that type for each rank, and the output has one.
        let code = unsafe {
            ffi::MPI_Reduce_scatter_block(from, to, 1, datatype::<usize>(), op, self.raw())
        };
        self.record("MPI_Reduce_scatter_block", code);
        sum
    }

    /// Every rank's elements, in the order of the ranks. Each gives as many.
    pub(crate) fn all_gather<T: Equivalence + Pod>(&self, own: &[T]) -> Vec<T> {
        let mut all = vec![T::zeroed(); own.len() * self.count()];
        let (from, to) = (own.as_ptr().cast(), all.as_mut_ptr().cast());
        let (len, ty) = (own.len() as c_int, datatype::<T>());
        // SAFETY: the input has that length and type, and the output has as much for each rank.
        let code = unsafe { ffi::MPI_Allgather(from, len, ty, to, len, ty, self.raw()) };
        self.record("MPI_Allgather", code);
        all
    }

    /// Gives each rank its element, and gets one from each.
    pub(crate) fn swap_with_each(&self, given: &[usize]) -> Vec<usize> {
        assert_eq!(given.len(), self.count());
        let mut got = vec![0usize; given.len()];
        let (from, to, ty) = (given.as_ptr().cast(), got.as_mut_ptr().cast(), datatype::<usize>());
        // SAFETY: both buffers have an element of that type for each rank.
        let code = unsafe { ffi::MPI_Alltoall(from, 1, ty, to, 1, ty, self.raw()) };
        self.record("MPI_Alltoall", code);
        got
    }

    pub(crate) fn broadcast(&self, bytes: &mut [u8], root: usize) {
        let (buffer, len) = (bytes.as_mut_ptr().cast(), bytes.len() as c_int);
        // SAFETY: the buffer has that length and type.
        let code =
            unsafe { ffi::MPI_Bcast(buffer, len, datatype::<u8>(), root as c_int, self.raw()) };
        self.record("MPI_Bcast", code);
    }

    /// If the send cannot be started, an empty message goes in its place, so that the receiver does not wait for ever.
    pub(crate) fn start_send<'a>(&self, message: &'a [u8], to: usize) -> Option<Sending<'a>> {
        [message, &[]].into_iter().find_map(|message| {
            let (from, len) = (message.as_ptr().cast(), message.len() as c_int);
            // SAFETY: the buffer has that length and type, and stays borrowed while the request lives.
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
        // SAFETY: the buffer has that length and type.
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

    /// For a send that has been received.
    pub(crate) fn finish(&self, mut sending: Sending<'_>) {
        // SAFETY: the request is live, and this ends it.
        let code = unsafe { ffi::MPI_Wait(&mut sending.request, ffi::RSMPI_STATUS_IGNORE) };
        self.record("MPI_Wait", code);
    }

    /// For sends that a failed receive may have left unmatched, so that a wait for them would never end. Every rank calls
    /// it. It tells whether all of them have ended.
    ///
    /// # Safety
    /// Unless they have, MPI may still read their bytes, which must then never be freed or written.
    pub(crate) unsafe fn abandon(&self, sends: Vec<Sending<'_>>) -> bool {
        self.may_have_stray_messages.set(true);
        let mut have_ended = true;
        for Sending { mut request, .. } in sends {
            let mut has_ended = 0;
            // SAFETY: the request is live. The test ends it if its send has ended.
            let code =
                unsafe { ffi::MPI_Test(&mut request, &mut has_ended, ffi::RSMPI_STATUS_IGNORE) };
            if self.record("MPI_Test", code) && has_ended == 0 {
                // SAFETY: the request is still live, and the caller keeps its bytes.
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
            // SAFETY: nothing uses the communicator after this.
            unsafe { ManuallyDrop::drop(&mut self.communicator) };
        }
    }
}
