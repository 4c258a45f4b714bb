//! Merges two sorted arrays.

use std::ops::Range;

use crate::Result;
use crate::runtime::host::{Elements, GRAIN, Parts, vectorised, with_size, with_word};
use crate::runtime::job::HostJob;
use crate::sort::job::MergeJob;
use crate::types::{Order, Word};

const MERGED_AT_ONCE: usize = 16;

/// Merges a whole block from the fronts of the inputs. Returns the number of keys that came from the first
/// input. The ranks are computed in vectors, which leaves each step only a comparison to wait for.
#[inline(always)]
fn merge_block<W: Word>(
    fronts: [&[W; MERGED_AT_ONCE]; 2],
    order: Order<W>,
    (merged, sides): (&mut [W], &mut [bool]),
) -> usize {
    let mut ranks = [[W::zero(); MERGED_AT_ONCE]; 2];
    for (ranks, front) in ranks.iter_mut().zip(fronts) {
        ranks.iter_mut().zip(front).for_each(|(rank, &key)| *rank = order.rank(key));
    }
    let mut a = 0;
    for (step, (key, side)) in merged.iter_mut().zip(sides).enumerate() {
        // The remainders change nothing, and spare the checks of bounds.
        let (own_a, own_b) = (a % MERGED_AT_ONCE, (step - a) % MERGED_AT_ONCE);
        let is_second = ranks[1][own_b] < ranks[0][own_a];
        *side = is_second;
        *key = std::hint::select_unpredictable(is_second, fronts[1][own_b], fronts[0][own_a]);
        a += usize::from(!is_second);
    }
    a
}

/// Merges into the positions `range` of the result. Sets `sides`, which must start false, to whether each key came from the second
/// input, and returns the first position that was read in each input.
#[inline(always)]
fn merge_part<W: Word>(
    [first, second]: [&[W]; 2],
    order: Order<W>,
    (range, merged): (Range<usize>, &mut [W]),
    sides: &mut [bool],
) -> [usize; 2] {
    let takes_second = |a: usize, b: usize| order.rank(second[b]) < order.rank(first[a]);
    // Merge path: how many of the keys before this part come from the first input.
    let (mut low, mut high) =
        (range.start.saturating_sub(second.len()), range.start.min(first.len()));
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if takes_second(middle, range.start - middle - 1) {
            (low, middle)
        } else {
            (middle + 1, high)
        };
    }
    let (mut a, mut b) = (low, range.start - low);
    for (keys, sides) in merged.chunks_mut(MERGED_AT_ONCE).zip(sides.chunks_mut(MERGED_AT_ONCE)) {
        // Where one input is much denser than the other, most blocks come from that input alone.
        let len = keys.len();
        if a + len <= first.len() && (b == second.len() || !takes_second(a + len - 1, b)) {
            keys.copy_from_slice(&first[a..a + len]);
            a += len;
        } else if b + len <= second.len() && (a == first.len() || takes_second(a, b + len - 1)) {
            keys.copy_from_slice(&second[b..b + len]);
            sides.fill(true);
            b += len;
        } else if let [Some(of_first), Some(of_second)] =
            [first[a..].first_chunk(), second[b..].first_chunk()]
        {
            let from_first = merge_block([of_first, of_second], order, (keys, sides));
            (a, b) = (a + from_first, b + len - from_first);
        } else {
            for (key, side) in keys.iter_mut().zip(sides) {
                if a < first.len() && b < second.len() {
                    *side = takes_second(a, b);
                    *key = std::hint::select_unpredictable(*side, second[b], first[a]);
                } else {
                    *side = a == first.len();
                    *key = if *side { second[b] } else { first[a] };
                }
                (a, b) = (a + usize::from(!*side), b + usize::from(*side));
            }
        }
    }
    [low, range.start - low]
}

impl HostJob for MergeJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { descending, nans_last, inputs, keys, values: merged_values, value_size: size } =
            self;
        let (element, len) = (inputs[0].0.element, inputs[0].0.len + inputs[1].0.len);
        let order = Order::new(element, descending).with_nans_last(nans_last);
        let values = inputs.map(|input| input.1.host::<u8>());
        let outputs = (Elements::new(keys, element.size), Elements::new(merged_values, size));
        Parts::new(len, GRAIN / 2).for_each(outputs, |range, (keys, merged_values)| {
            let mut sides = vec![false; range.len()];
            let [mut a, mut b] = with_word!(element.size, W => {
                let (inputs, sides) = (inputs.map(|input| input.0.span.host()), &mut sides[..]);
                vectorised!(merge_part::<W>(inputs, order.in_words(), (range, keys.typed()), sides))
            });
            if size == 0 {
                return;
            }
            with_size!(size => for (value, side) in merged_values.bytes.chunks_exact_mut(size).zip(sides) {
                let position = std::hint::select_unpredictable(side, b, a);
                value.copy_from_slice(&values[usize::from(side)][position * size..][..size]);
                (a, b) = (a + usize::from(!side), b + usize::from(side));
            });
        });
        Ok(())
    }
}
