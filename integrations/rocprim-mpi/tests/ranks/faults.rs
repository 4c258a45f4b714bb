//! Has one call of MPI fail. These functions stand in front of MPI's own, by its profiling interface.

use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mpi::ffi::{self, MPI_Comm, MPI_Datatype, MPI_Op, MPI_Request, MPI_Status};

static CALLS: AtomicUsize = AtomicUsize::new(0);
static FAILING_CALL: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Runs `body`, in which the call with this number fails. It also gives the number of calls.
pub fn with_failing_call<R>(number: usize, body: impl FnOnce() -> R) -> (R, usize) {
    CALLS.store(0, Relaxed);
    FAILING_CALL.store(number, Relaxed);
    let result = body();
    FAILING_CALL.store(usize::MAX, Relaxed);
    (result, CALLS.load(Relaxed))
}

/// A failing call still does its work if `$takes_part`, as a collective must for the other ranks to finish theirs.
macro_rules! intercept {
    ($($name:ident, $own:ident, $takes_part:literal, ($($argument:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> c_int {
            let fails = CALLS.fetch_add(1, Relaxed) == FAILING_CALL.load(Relaxed);
            // SAFETY: the arguments are the caller's.
            let code = if !fails || $takes_part { unsafe { ffi::$own($($argument),*) } } else { 0 };
            if fails { ffi::MPI_ERR_OTHER as c_int } else { code }
        }
    )*};
}

type From = *const c_void;
type To = *mut c_void;

intercept! {
    MPI_Recv, PMPI_Recv, false,
        (to: To, len: c_int, ty: MPI_Datatype, rank: c_int, tag: c_int, comm: MPI_Comm, status: *mut MPI_Status);
    MPI_Isend, PMPI_Isend, false,
        (from: From, len: c_int, ty: MPI_Datatype, rank: c_int, tag: c_int, comm: MPI_Comm, request: *mut MPI_Request);
    MPI_Allreduce, PMPI_Allreduce, true, (from: From, to: To, len: c_int, ty: MPI_Datatype, op: MPI_Op, comm: MPI_Comm);
    MPI_Scan, PMPI_Scan, true, (from: From, to: To, len: c_int, ty: MPI_Datatype, op: MPI_Op, comm: MPI_Comm);
    MPI_Reduce_scatter_block, PMPI_Reduce_scatter_block, true,
        (from: From, to: To, len: c_int, ty: MPI_Datatype, op: MPI_Op, comm: MPI_Comm);
    MPI_Allgather, PMPI_Allgather, true,
        (from: From, len: c_int, ty: MPI_Datatype, to: To, to_len: c_int, to_ty: MPI_Datatype, comm: MPI_Comm);
    MPI_Alltoall, PMPI_Alltoall, true,
        (from: From, len: c_int, ty: MPI_Datatype, to: To, to_len: c_int, to_ty: MPI_Datatype, comm: MPI_Comm);
}
