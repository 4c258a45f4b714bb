//! Sorts keys that have no values, by all their bits.

use std::ops::Range;

use super::words::{Resources, sort_words};
use crate::Result;
use crate::histogram::host::count_in_parts;
use crate::runtime::host::{LONG_GRAIN, Parts, vectorised};
use crate::runtime::memory::zeroed_vec;
use crate::types::{Order, Word};

/// Whether `len` keys of `key_size` bytes are sorted by counting them.
pub(crate) fn suits_counting(key_size: usize, len: usize) -> bool {
    const MOST_CODES_PER_KEY: usize = 8;
    key_size <= 2 && len >= (1 << (8 * key_size)) / MOST_CODES_PER_KEY
}

/// If there is no memory for the counts, the keys are unchanged.
fn sort_by_counting<W: Word>(order: Order<W>, keys: &mut [W], may_share: bool) -> Result<()> {
    let mut counts = zeroed_vec::<u64>(W::max_value().to_word() as usize + 1)?;
    let count = |range: Range<usize>, counts: &mut [u64]| {
        keys[range].iter().for_each(|&key| counts[order.encode(key).to_word() as usize] += 1);
    };
    if may_share {
        count_in_parts(keys.len(), &mut counts, &count)?;
    } else {
        count(0..keys.len(), &mut counts);
    }
    let mut rest = keys;
    for (code, &count) in counts.iter().enumerate().filter(|&(_, &count)| count != 0) {
        let run;
        (run, rest) = rest.split_at_mut(count as usize);
        run.fill(order.decode(W::from_word(code as u64)));
    }
    Ok(())
}

fn sort_codes<W: Word>(order: Order<W>, keys: &mut [W], resources: Resources<'_, W>) {
    let grain = if resources.may_share() { LONG_GRAIN } else { keys.len() };
    let parts = Parts::new(keys.len(), grain);
    parts.for_each(&mut *keys, |_, part| {
        vectorised!(part.iter_mut().for_each(|key| *key = order.encode(*key)));
    });
    sort_words(keys, resources);
    parts.for_each(keys, |_, part| {
        vectorised!(part.iter_mut().for_each(|code| *code = order.decode(*code)));
    });
}

/// Stability matters only for a float's two zeros, which tie but have different bits. So this
/// function moves the zeros to the front in their original order, sorts the other keys with an
/// unstable sort, and rotates the zeros into place.
pub(crate) fn sort_bare<W: Word>(order: Order<W>, keys: &mut [W], resources: Resources<'_, W>) {
    let mut zero_count = 0;
    for position in 0..keys.len() {
        if order.is_float_zero(keys[position]) {
            keys.swap(zero_count, position);
            zero_count += 1;
        }
    }
    let others = &mut keys[zero_count..];
    if !suits_counting(size_of::<W>(), others.len())
        || sort_by_counting(order, others, resources.may_share()).is_err()
    {
        sort_codes(order, others, resources);
    }
    if zero_count != 0 {
        let before_zeros = others.partition_point(|&key| order.rank(key) < order.rank(W::zero()));
        keys[..zero_count + before_zeros].rotate_left(zero_count);
    }
}
