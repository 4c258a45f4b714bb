//! Keeps the ranks in step, since a rank that stopped alone would leave the others waiting. In an
//! *agreement*, the ranks tell each other whether any of them has failed.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mpi::collective::SystemOperation;

use crate::Error;
use crate::ranks::Ranks;

/// An error message is truncated to this length when it is sent to the other ranks.
const MESSAGE_BYTES: usize = 1024;

/// Runs a local step, and then an agreement. The step must make no MPI call. The result is `Ok`
/// only if the step succeeds on every rank, and no MPI call has failed on any rank.
pub(crate) fn on_all<T>(
    ranks: &Ranks,
    step: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let outcome = match ranks.failure() {
        Some(error) => Ok(Err(error)),
        None => catch_unwind(AssertUnwindSafe(step)),
    };
    let failure = match &outcome {
        Ok(Ok(_)) => None,
        Ok(Err(error)) => Some(error.to_string()),
        Err(_) => Some("a closure panicked".to_owned()),
    };
    let first_failure = first_failure(ranks, failure);
    let value = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
    first_failure.map_or(Ok(value), Err)
}

/// Returns the failure of the lowest rank that has failed. If the agreement's own MPI call fails on
/// this rank, the rank acts on what it knows, and tells the others at the next agreement.
fn first_failure(ranks: &Ranks, own: Option<String>) -> Option<Error> {
    let candidate = if own.is_some() { ranks.own() } else { ranks.count() };
    let least = ranks.all_reduce(&[candidate as u64], SystemOperation::min());
    let rank = least.map_or(candidate, |least| least[0] as usize);
    if rank == ranks.count() {
        return None;
    }
    let mut message = own.unwrap_or_default().into_bytes();
    message.resize(MESSAGE_BYTES, 0);
    ranks.broadcast(&mut message, rank);
    let why = String::from_utf8_lossy(&message).trim_end_matches('\0').to_owned();
    Some(Error::OtherRank { rank: rank as mpi::Rank, why })
}

/// Whether every MPI call so far has succeeded on every rank. Elements would be lost if the ranks
/// got different answers. So the all-reduce is made twice, and a rank whose first call fails uses
/// the result of the second.
pub(crate) fn have_all_succeeded(ranks: &Ranks) -> bool {
    let has_failed = u64::from(ranks.failure().is_some());
    let [first, second] = [(); 2].map(|()| ranks.all_reduce(&[has_failed], SystemOperation::max()));
    first.or(second).is_some_and(|any_has_failed| any_has_failed == [0])
}

/// Checks that every rank has the same values. Each value comes with the name that an error gives
/// it.
pub(crate) fn all_agree(ranks: &Ranks, values: &[(&'static str, u64)]) -> Result<(), Error> {
    let own: Vec<u64> = values.iter().flat_map(|&(_, value)| [value, !value]).collect();
    let in_all = ranks.all_reduce(&own, SystemOperation::bitwise_and()).unwrap_or_default();
    // A bit on which the ranks differ is clear both in the value and in its inverse.
    on_all(ranks, || match in_all.chunks(2).position(|pair| pair[0] != !pair[1]) {
        Some(differing) => Err(Error::Mismatch(values[differing].0)),
        None => Ok(()),
    })
}
