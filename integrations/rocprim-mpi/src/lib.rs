//! A stable sort across the ranks of an MPI communicator, each on its own device.
//!
//! 1. Each rank sorts its slice with a [`SliceSorter`].
//! 2. The ranks find exact splitters together, by a binary search of their sorted slices. Ties go
//!    to the earlier rank.
//! 3. Each rank sends every other rank its piece. It joins the pieces that it receives in rank
//!    order, and sorts them.
//!
//! ```
//! use rocprim::{Device, SliceSorter};
//! use rocprim_mpi::MpiSorter;
//!
//! let (universe, _) = mpi::initialize_with_threading(mpi::Threading::Funneled).expect("the first start");
//! let mut share = vec![3u64, 1, 2];
//! MpiSorter::new(&universe.world(), SliceSorter::new(&[Device::best()?])).sort(&mut share)?;
//! assert!(share.is_sorted());
//! # Ok::<(), rocprim_mpi::Error>(())
//! ```

mod agreement;
mod exchange;
mod ranks;
mod sharing;
mod splitters;

use std::any::type_name;

use mpi::Threading;
use mpi::traits::Communicator;
use rocprim::{Element, Pod, SliceSorter};

use crate::agreement::{all_agree, on_all};
use crate::ranks::Ranks;

/// Why a sort failed. If a sort fails on one rank, it fails on every rank.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This rank failed.
    #[error(transparent)]
    Local(#[from] rocprim::Error),

    /// This rank has no memory for the copy of its slice that it sends from.
    #[error("out of memory: {0} bytes could not be allocated")]
    OutOfMemory(usize),

    /// Another rank failed or panicked.
    #[error("rank {rank} failed: {why}")]
    #[non_exhaustive]
    OtherRank {
        /// The lowest rank that failed.
        rank: mpi::Rank,
        /// That rank's error message.
        why: String,
    },

    /// An MPI call failed on this rank, and the communicator's error handler let the call return.
    #[error("{call} failed: {why}")]
    #[non_exhaustive]
    Mpi {
        /// The name of the MPI function.
        call: &'static str,
        /// MPI's message.
        why: String,
    },

    /// The ranks did not all make the same call.
    #[error("the ranks differ in {0}, which must be the same on all")]
    Mismatch(&'static str),
}

/// Sorts the slices of all the ranks of a communicator, as if they were one slice. Each rank gets
/// back as many elements as it gave.
///
/// Every rank must make the call, with the same types and the same sort order. The sort starts
/// threads, which make no MPI call. So MPI must have been initialised with at least
/// [`Funneled`](mpi::Threading::Funneled), or the sort is refused. An inter-communicator is refused
/// too.
///
/// Each rank needs memory for one more copy of its slice. Ranks that share a GPU share its free
/// memory.
///
/// # Errors
/// See [`Error`]. A rank whose closure panics tells the other ranks before it unwinds. A failure of
/// MPI itself goes to the communicator's error handler, which by default ends the job. If the
/// handler returns, the sort fails. After any of these failures, the ranks together still hold
/// every element. If a failure leaves a send that MPI can never complete, that rank's copy of its
/// slice is leaked.
#[must_use = "a sorter does nothing until it is given a slice"]
pub struct MpiSorter<'a, C> {
    communicator: &'a C,
    sorter: SliceSorter<'a>,
    message_limit: usize,
}

impl<'a, C: Communicator> MpiSorter<'a, C> {
    /// Makes a sorter for the ranks of `communicator`. `sorter` sets the sort order and this rank's
    /// devices. With several ranks, each rank sorts twice, so the progress that `sorter` reports
    /// rises to 1 twice.
    pub fn new(communicator: &'a C, sorter: SliceSorter<'a>) -> Self {
        Self { communicator, sorter, message_limit: 1 << 30 }
    }

    /// Sets the most bytes in one message, from 1 to MPI's limit of 2³¹ − 1. The default is 1 GiB.
    pub fn message_limit(self, bytes: usize) -> Self {
        Self { message_limit: bytes, ..self }
    }

    /// Sorts numbers.
    pub fn sort<K: Element>(&self, keys: &mut [K]) -> Result<(), Error> {
        self.run(keys, |&key| key, |sorter, keys| sorter.sort(keys))
    }

    /// Sorts records by a key, as [`SliceSorter::sort_by_key`] does. Records are sent as raw bytes.
    pub fn sort_by_key<T: Pod + Send + Sync, K: Element>(
        &self,
        records: &mut [T],
        key_of: impl Fn(&T) -> K + Sync,
    ) -> Result<(), Error> {
        self.run(records, &key_of, |sorter, records| sorter.sort_by_key(records, &key_of))
    }

    fn run<T: Pod, K: Element>(
        &self,
        data: &mut [T],
        key_of: impl Fn(&T) -> K,
        sort: impl Fn(&SliceSorter<'a>, &mut [T]) -> rocprim::Result<()>,
    ) -> Result<(), Error> {
        if self.communicator.test_inter() {
            return Err(invalid(
                "the communicator is an inter-communicator: merge it first".into(),
            ));
        }
        let ranks = &Ranks::duplicate(self.communicator)?;
        self.check_same_call::<T, K>(ranks)?;
        let sharers = sharing::count_sharers(ranks, self.sorter.devices())?;
        let sorter = self.sorter.clone().sharing_gpus_among(sharers);

        on_all(ranks, || Ok(sort(&sorter, data)?))?;
        if ranks.count() > 1 && size_of::<T>() != 0 {
            let key_bits = 8 * size_of::<K>();
            let cuts = splitters::find_cuts(ranks, data, key_bits, |x| sorter.rank(key_of(x)))?;
            exchange::send_pieces(ranks, data, &cuts, self.message_limit)?;
            on_all(ranks, || Ok(sort(&sorter, data)?))?;
        }
        // The last agreement itself may have failed.
        ranks.failure().map_or(Ok(()), Err)
    }

    fn check_same_call<T, K: Element>(&self, ranks: &Ranks) -> Result<(), Error> {
        let limit = self.message_limit;
        let end_of_name =
            type_name::<K>().bytes().fold(0, |word, byte| word << 8 | u64::from(byte));
        let mut values = vec![
            ("the size of an element", size_of::<T>() as u64),
            ("the type of the keys", end_of_name),
        ];
        // Compare the ranks' sort orders on three keys. Zero reveals the direction. As floats, the
        // other two keys are NaNs of each sign, which reveal where NaNs go.
        let all_ones = u64::MAX >> (64 - 8 * size_of::<K>());
        for bits in [0, all_ones, all_ones >> 1] {
            let key: K = bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<K>()]);
            values.push(("the order of the keys", self.sorter.rank(key)));
        }
        values.push(("`message_limit`", limit as u64));
        all_agree(ranks, &values)?;

        on_all(ranks, || {
            if mpi::environment::threading_support() < Threading::Funneled {
                let why = "the sort starts threads: start MPI by `initialize_with_threading(Threading::Funneled)`";
                return Err(invalid(why.into()));
            }
            if !(1..=mpi::Count::MAX as usize).contains(&limit) {
                let most = mpi::Count::MAX;
                return Err(invalid(format!(
                    "`message_limit` is {limit}, and must be from 1 to {most}"
                )));
            }
            Ok(())
        })
    }
}

fn invalid(why: String) -> Error {
    rocprim::Error::InvalidArgument(why).into()
}
