//! Keeping the ranks in step: one that stopped alone would leave the others waiting.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mpi::collective::SystemOperation;
use mpi::traits::{Communicator, CommunicatorCollectives, Root};

use crate::Error;

/// Runs a step that makes no MPI call. It succeeds only if it does on every rank.
pub(crate) fn on_all<T>(
    ranks: &impl Communicator,
    step: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let outcome = catch_unwind(AssertUnwindSafe(step));
    let failure = match &outcome {
        Ok(Ok(_)) => None,
        Ok(Err(error)) => Some(error.to_string()),
        Err(_) => Some("a closure panicked".to_owned()),
    };
    let first_failure = first_failure(ranks, failure);
    let value = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
    first_failure.map_or(Ok(value), Err)
}

fn first_failure(ranks: &impl Communicator, own: Option<String>) -> Option<Error> {
    let candidate = if own.is_some() { ranks.rank() } else { ranks.size() };
    let mut rank = 0;
    ranks.all_reduce_into(&candidate, &mut rank, SystemOperation::min());
    if rank == ranks.size() {
        return None;
    }
    let (root, mut message) = (ranks.process_at_rank(rank), own.unwrap_or_default().into_bytes());
    let mut len = message.len();
    root.broadcast_into(&mut len);
    message.resize(len, 0);
    root.broadcast_into(&mut message[..]);
    Some(Error::OtherRank { rank, why: String::from_utf8_lossy(&message).into_owned() })
}

pub(crate) fn all_agree(
    ranks: &impl Communicator,
    what: &'static str,
    value: u64,
) -> Result<(), Error> {
    let mut in_all = [0u64; 2];
    ranks.all_reduce_into(&[value, !value][..], &mut in_all[..], SystemOperation::bitwise_and());
    if in_all == [value, !value] { Ok(()) } else { Err(Error::Mismatch(what)) }
}

/// Gives each rank its element, and gets one from each.
pub(crate) fn swap_with_each(ranks: &impl Communicator, given: &[usize]) -> Vec<usize> {
    let mut got = vec![0; given.len()];
    ranks.all_to_all_into(given, &mut got[..]);
    got
}
