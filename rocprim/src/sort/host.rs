//! Sorts and merges on the CPU. Keys are handled as unsigned words of their size.

use std::ops::Range;

use rayon::prelude::*;

use super::job::{ArgsortJob, Column, FirstUnsortedJob, MergeJob, SortJob, SortOptions};
use crate::runtime::host::{
    Elements, GRAIN, LONG_GRAIN, Parts, copy_bytes, first_pair_where, vectorised_by_kind,
    with_size, with_word,
};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Results, Span, SpanMut, zeroed_vec};
use crate::segments::host::Ranges;
use crate::types::{Number, Order, Word};
use crate::{Result, Segments};

/// Copies a column's input, if it has one, to its output. Returns the output and the spare buffer.
fn output_and_spare(column: Option<Column<'_>>) -> (Elements<'_>, Elements<'_>) {
    let Some(Column { size, input, output, spare }) = column else { return Default::default() };
    let bytes = output.host();
    if let Some(input) = input {
        copy_bytes(input.host(), bytes);
    }
    (Elements { bytes, size }, Elements { bytes: spare.map_or(&mut [], SpanMut::host), size })
}

/// The order of the keys, and a mask of the bits of a rank that the sort compares.
fn order_and_mask<W: Word>(options: &SortOptions) -> (Order<W>, W) {
    let order = Order::new(options.key, options.descending).with_nans_last(options.nans_last);
    let Range { start, end } = options.bits;
    let below = |bit: u32| u64::MAX.checked_shr(64 - bit).unwrap_or(0);
    (order.in_words(), W::from_word(below(end) & !below(start)))
}

/// Returns a function from a key to its rank, which is the unsigned integer that the sort compares.
pub(crate) fn ranking<W: Word>(
    options: &SortOptions,
) -> impl Fn(W) -> W + Copy + Send + Sync + use<W> {
    let (order, mask) = order_and_mask::<W>(options);
    move |key| order.rank(key) & mask
}

/// Sorts keys that have no values, by all their bits.
///
/// Stability then matters only for a float's two zeros, which tie but have different bits. So this
/// function moves the zeros to the front in their original order, sorts the other keys with an
/// unstable sort, and rotates the zeros into place.
///
/// Unless `may_share` is set, only the calling thread works.
pub(crate) fn sort_bare<W: Word>(order: Order<W>, keys: &mut [W], may_share: bool) {
    let mut zero_count = 0;
    for position in 0..keys.len() {
        if order.is_float_zero(keys[position]) {
            keys.swap(zero_count, position);
            zero_count += 1;
        }
    }
    let others = &mut keys[zero_count..];
    let encode = |keys: &mut [W]| keys.iter_mut().for_each(|key| *key = order.encode(*key));
    let decode = |codes: &mut [W]| codes.iter_mut().for_each(|code| *code = order.decode(*code));
    if may_share && others.len() >= GRAIN {
        let parts = Parts::new(others.len(), LONG_GRAIN);
        parts.for_each(&mut *others, |_, part| encode(part));
        others.par_sort_unstable();
        parts.for_each(&mut *others, |_, part| decode(part));
    } else {
        encode(others);
        others.sort_unstable();
        decode(others);
    }
    let before_zeros = others.partition_point(|&key| order.rank(key) < order.rank(W::zero()));
    keys[..zero_count + before_zeros].rotate_left(zero_count);
}

/// For a counting sort, the place of the first element with each digit.
fn first_places(digits: impl Iterator<Item = u8>) -> [usize; 256] {
    let mut places = [0; 256];
    digits.for_each(|digit| places[usize::from(digit)] += 1);
    places.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    places
}

/// Fills `order` with the `[rank, index]` pair of each key, and sorts the pairs within each
/// segment.
pub(crate) fn sort_indices<W: Word>(options: &SortOptions, keys: &[W], order: &mut [[u64; 2]]) {
    /// From this length, a counting sort of one-byte keys beats comparisons.
    const LEAST_BYTES_TO_COUNT: usize = 32;
    let rank = ranking(options);
    Parts::new(keys.len(), GRAIN).for_each(&mut *order, |range, part| {
        for (item, index) in part.iter_mut().zip(range) {
            *item = [rank(keys[index]).to_word(), index as u64];
        }
    });
    let key = |&[rank, index]: &[u64; 2]| u128::from(rank) << 64 | u128::from(index);
    Ranges::new(&options.segments).for_each(order, |range, part| {
        if size_of::<W>() == 1 && part.len() >= LEAST_BYTES_TO_COUNT {
            let ranks = || keys[range.clone()].iter().map(|&key| rank(key).to_word());
            let mut next = first_places(ranks().map(|rank| rank as u8));
            for (rank, index) in ranks().zip(range.start as u64..) {
                let place = &mut next[usize::from(rank as u8)];
                part[*place] = [rank, index];
                *place += 1;
            }
        } else if part.len() < GRAIN / 4 {
            part.sort_unstable_by_key(key)
        } else {
            part.par_sort_unstable_by_key(key)
        }
    });
}

fn permute(data: Elements<'_>, order: &[[u64; 2]], copy: &mut [u8]) {
    let copy = &mut copy[..data.bytes.len()];
    copy_bytes(data.bytes, copy);
    Parts::new(order.len(), GRAIN).for_each(data, |range, part| {
        part.gather(copy, order[range].iter().map(|&[_, from]| from as usize));
    });
}

/// An LSD radix sort that alternates between two buffers, and needs no other memory.
fn sort_with_spare<'a, W: Word>(
    options: &SortOptions,
    mut from: (&'a mut [W], Elements<'a>),
    mut to: (&'a mut [W], Elements<'a>),
) {
    let (rank, size) = (ranking::<W>(options), from.1.size);
    // The number of passes is even, so the result ends up in the buffer that held the input.
    for pass in 0..options.bits.len().div_ceil(16) * 2 {
        let digit = |key: W| (rank(key).to_word() >> options.bits.start >> (8 * pass)) as u8;
        let mut next = first_places(from.0.iter().map(|&key| digit(key)));
        for (i, &key) in from.0.iter().enumerate() {
            let place = &mut next[usize::from(digit(key))];
            to.0[*place] = key;
            to.1.bytes[*place * size..][..size].copy_from_slice(&from.1.bytes[i * size..][..size]);
            *place += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
}

fn sort<W: Word>(job: SortJob<'_>) -> Result<()> {
    let SortJob { ref options, keys, values } = job;
    let ranges = Ranges::new(&options.segments);
    if keys.spare.is_some() {
        let ((keys, spare_keys), (values, spare_values)) =
            (output_and_spare(Some(keys)), output_and_spare(values));
        let buffers = ((keys.typed::<W>(), values), (spare_keys.typed::<W>(), spare_values));
        ranges.for_each(buffers, |_, (data, spare)| sort_with_spare(options, data, spare));
    } else if values.is_none() && !options.nans_last && options.bits == (0..options.key.bits()) {
        let order = Order::new(options.key, options.descending).in_words();
        ranges.for_each(output_and_spare(Some(keys)).0.typed::<W>(), |_, part| {
            sort_bare(order, part, true)
        });
    } else {
        // Allocate first, so that running out of memory leaves the outputs unchanged.
        let mut order = zeroed_vec(options.len)?;
        let mut copy = zeroed_vec(
            options.len * keys.size.max(values.as_ref().map_or(0, |values| values.size)),
        )?;
        let keys = output_and_spare(Some(keys)).0;
        sort_indices::<W>(options, bytemuck::cast_slice(keys.bytes), &mut order);
        permute(keys, &order, &mut copy);
        permute(output_and_spare(values).0, &order, &mut copy);
    }
    Ok(())
}

impl HostJob for SortJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_word!(self.options.key.size, W => sort::<W>(self))
    }
}

impl HostJob for ArgsortJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref options, keys, indices } = self;
        let mut order = zeroed_vec(options.len)?;
        with_word!(options.key.size, W => sort_indices::<W>(options, keys.host(), &mut order));
        write_indices(&options.segments, indices, |position| order[position][1]);
        Ok(())
    }
}

/// Writes an argsort's indices. `source(position)` gives the original index of the key at a sorted
/// position, counted from the start of the data. The index that is written counts from the start of
/// its segment. An element past the last segment gets its own position.
pub(crate) fn write_indices(
    segments: &Segments,
    indices: Results<'_>,
    source: impl Fn(usize) -> u64 + Sync,
) {
    let ranges = Ranges::new(segments);
    with_word!(indices.element.size, I => {
        let indices = indices.span.host::<I>();
        for (position, index) in indices.iter_mut().enumerate().skip(ranges.extent()) {
            *index = I::from_word(position as u64);
        }
        ranges.for_each(indices, |range, part| {
            for (index, position) in part.iter_mut().zip(range.clone()) {
                *index = I::from_word(source(position) - range.start as u64);
            }
        });
    });
}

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

/// The index of the first key that sorts before the previous key of its segment.
pub(crate) fn first_unsorted(options: &SortOptions, keys: Span<'_>) -> Option<usize> {
    let ranges = Ranges::new(&options.segments);
    Parts::new(ranges.extent(), LONG_GRAIN).find_first(&|part| {
        with_word!(options.key.size, W => {
            let ((order, mask), keys) = (order_and_mask::<W>(options), keys.host::<W>());
            vectorised_by_kind!(order => {
                let is_out_of_order = move |a, b| order.rank(a) & mask > order.rank(b) & mask;
                for (_, segment) in ranges.overlapping(part.clone()) {
                    let (start, end) = (part.start.max(segment.start + 1), part.end.min(segment.end));
                    if let Some(at) = first_pair_where(&keys[start - 1..], &keys[start..end], is_out_of_order) {
                        return Some(start + at);
                    }
                }
                None
            })
        })
    })
}

impl HostJob<Option<usize>> for FirstUnsortedJob<'_> {
    fn run_on_host(self) -> Result<Option<usize>> {
        Ok(first_unsorted(&self.options, self.keys))
    }
}
