//! Where each rank cuts its sorted run, so that every rank gets as many elements as it gave.
//!
//! Each rank is the judge of one splitter: that at which its own share begins. A round settles one bit of them all. The
//! judges get the counts below their candidates by a reduce-scatter, and give their verdicts by an all-gather. So what a
//! rank sends is in proportion to the number of ranks.

use crate::agreement::on_all;
use crate::ranks::Ranks;
use crate::{Error, invalid};

/// The search for one splitter in this rank's run. The cut lies from `low` to `high`.
#[derive(Clone, Copy)]
struct Search {
    splitter: u64,
    low: usize,
    high: usize,
}

/// Where each rank's piece of the run begins, and last the run's end. Only the low `key_bits` of an `order_of` are used.
pub(crate) fn find_cuts<T>(
    ranks: &Ranks,
    run: &[T],
    key_bits: usize,
    order_of: impl Fn(&T) -> u64,
) -> Result<Vec<usize>, Error> {
    // After a failed call these numbers mean nothing, so no arithmetic on them may overflow.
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

/// What lies between a search's bounds ties with its splitter. Its judge takes the ties from the earliest ranks.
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
