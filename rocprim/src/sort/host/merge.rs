//! Merges two sorted arrays.

use std::ops::Range;

use crate::Result;
use crate::runtime::host::{Elements, GRAIN, Parts, with_size, with_word};
use crate::runtime::job::HostJob;
use crate::sort::job::MergeJob;
use crate::types::{Order, Word};

/// Merges into the positions `range` of the result. Sets `sides`, which must start false, to whether each key came from the second
/// input, and returns the first position that was read in each input.
fn merge_part<W: Word>(
    [first, second]: [&[W]; 2],
    order: Order<W>,
    (range, merged): (Range<usize>, &mut [W]),
    sides: &mut [bool],
) -> [usize; 2] {
    const MERGED_AT_ONCE: usize = 16;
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
                merge_part::<W>(inputs.map(|input| input.0.span.host()), order.in_words(), (range, keys.typed()), &mut sides)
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
