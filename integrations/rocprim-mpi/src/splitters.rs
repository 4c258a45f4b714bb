//! Finds where each rank cuts its *run*, which is its sorted slice, so that every rank gets as many
//! elements as it gave.
//!
//! Each rank owns one splitter: the key at which that rank's share of the result begins. Each round
//! settles one bit of every splitter. A reduce-scatter tells each owner how many elements are below
//! its candidate, and an all-gather shares the owners' verdicts. So the data that a rank sends is
//! proportional to the number of ranks.

use crate::agreement::on_all;
use crate::ranks::Ranks;
use crate::{Error, invalid};

/// The state of the search for one splitter in this rank's run. The cut lies in `low..=high`.
#[derive(Clone, Copy)]
struct Search {
    splitter: u64,
    low: usize,
    high: usize,
}

/// Returns the index in `run` at which each rank's piece begins, followed by the run's length.
/// `order_of` gives an element's key as an unsigned number, of which only the low `key_bits` bits
/// are used.
pub(crate) fn find_cuts<T>(
    ranks: &Ranks,
    run: &[T],
    key_bits: usize,
    order_of: impl Fn(&T) -> u64,
) -> Result<Vec<usize>, Error> {
    // After a failed MPI call these numbers are meaningless, so the arithmetic on them must not
    // panic on overflow.
    let before_own = ranks.running_sum(run.len()).saturating_sub(run.len());

    let mut searches = vec![Search { splitter: 0, low: 0, high: run.len() }; ranks.count()];
    for bit in (0..key_bits).rev() {
        let count_below = |search: &Search| {
            let is_below = |element: &T| order_of(element) < (search.splitter | 1 << bit);
            search.low + run[search.low..search.high].partition_point(is_below)
        };
        let below: Vec<usize> = on_all(ranks, || Ok(searches.iter().map(count_below).collect()))?;
        let is_too_far = ranks.sum_for_own(&below) > before_own;
        let verdicts = ranks.all_gather(&[u8::from(is_too_far)]);
        for ((search, below), is_too_far) in searches.iter_mut().zip(below).zip(verdicts) {
            if is_too_far != 0 {
                search.high = below;
            } else {
                search.low = below;
                search.splitter |= 1 << bit;
            }
        }
    }

    let mut cuts = share_out_ties(ranks, &searches, before_own);
    cuts.push(run.len());
    on_all(ranks, || {
        let why = "the key closure gave different keys for one element";
        if cuts.is_sorted() { Ok(cuts) } else { Err(invalid(why.into())) }
    })
}

/// Turns the finished searches into cuts. The elements between a search's bounds are equal to its
/// splitter. The splitter's owner decides how many of those ties go before the cut, and takes them
/// from the earliest ranks first.
fn share_out_ties(ranks: &Ranks, searches: &[Search], before_own: usize) -> Vec<usize> {
    let lows: Vec<usize> = searches.iter().map(|search| search.low).collect();
    let ties: Vec<usize> = searches.iter().map(|search| search.high - search.low).collect();
    let mut wanted = before_own.saturating_sub(ranks.sum_for_own(&lows));
    let mut taken_from_each = ranks.swap_with_each(&ties);
    for taken in &mut taken_from_each {
        *taken = wanted.min(*taken);
        wanted -= *taken;
    }
    let taken = ranks.swap_with_each(&taken_from_each);
    lows.iter().zip(taken).map(|(low, taken)| low.saturating_add(taken)).collect()
}
