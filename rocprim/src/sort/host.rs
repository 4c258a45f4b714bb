//! Sorts and merges on the CPU. Keys are handled as unsigned words of their size.

use rayon::prelude::*;

use super::job::{ArgsortJob, Column, FirstUnsortedJob, MergeJob, SortJob, SortOptions};
use crate::runtime::host::{GRAIN, with_word};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Results, SpanMut, zeroed_vec};
use crate::segments::host::{Ranges, Split};
use crate::types::{Number, Order};
use crate::{Integer, Result, Segments};

/// A mutable slice of opaque elements of `size` bytes each. `size` may be 0.
struct Elements<'a> {
    bytes: &'a mut [u8],
    size: usize,
}

impl Split for Elements<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (left, right) = self.bytes.split_at_mut(at * self.size);
        (Self { bytes: left, size: self.size }, Self { bytes: right, size: self.size })
    }
}

impl<'a> Elements<'a> {
    /// Copies a column's input, if it has one, to its output. Returns the output and the spare
    /// buffer.
    fn of(column: Option<Column<'a>>) -> (Self, Self) {
        let Some(Column { size, input, output, spare }) = column else {
            return (Self { bytes: &mut [], size: 0 }, Self { bytes: &mut [], size: 0 });
        };
        let bytes = output.host();
        if let Some(input) = input {
            bytes.copy_from_slice(input.host());
        }
        (Self { bytes, size }, Self { bytes: spare.map_or(&mut [], SpanMut::host), size })
    }

    fn words<W: Integer>(self) -> &'a mut [W] {
        bytemuck::cast_slice_mut(self.bytes)
    }
}

/// Returns a function from a key to its rank, which is the unsigned integer that the sort compares.
pub(crate) fn ranking<W: Integer>(
    options: &SortOptions,
) -> impl Fn(W) -> u64 + Copy + Sync + use<W> {
    let (order, bits) = (
        Order::new(options.key, options.descending).with_nans_last(options.nans_last),
        options.bits.clone(),
    );
    let mask = u64::MAX.checked_shr(64 - bits.len() as u32).unwrap_or(0);
    let shift = bits.start % 64;
    move |key| order.rank(key.to_word()) >> shift & mask
}

/// Sorts keys that have no values, by all their bits.
///
/// Stability then matters only for a float's two zeros, which tie but have different bits. So this
/// function moves the zeros to the front in their original order, sorts the other keys with an
/// unstable sort, and rotates the zeros into place.
fn sort_bare<W: Integer>(order: Order, keys: &mut [W]) {
    let mut zero_count = 0;
    for position in 0..keys.len() {
        if order.is_float_zero(keys[position].to_word()) {
            keys.swap(zero_count, position);
            zero_count += 1;
        }
    }
    let recode = |keys: &mut [W], f: fn(Order, u64) -> u64| {
        keys.par_iter_mut()
            .with_min_len(GRAIN)
            .for_each(|key| *key = W::from_word(f(order, key.to_word())));
    };
    let others = &mut keys[zero_count..];
    recode(others, Order::encode);
    others.par_sort_unstable();
    recode(others, Order::decode);
    let before_zeros = others.partition_point(|key| order.rank(key.to_word()) < order.rank(0));
    keys[..zero_count + before_zeros].rotate_left(zero_count);
}

/// Fills `order` with the `[rank, index]` pair of each key, and sorts the pairs within each
/// segment.
pub(crate) fn sort_indices<W: Integer>(options: &SortOptions, keys: &[W], order: &mut [[u64; 2]]) {
    let rank = ranking(options);
    let numbered = order.par_iter_mut().zip(keys).enumerate().with_min_len(GRAIN);
    numbered.for_each(|(i, (item, &key))| *item = [rank(key), i as u64]);
    Ranges::new(&options.segments).for_each(order, |_, part| {
        part.par_sort_unstable_by_key(|&[rank, i]| u128::from(rank) << 64 | u128::from(i));
    });
}

fn permute(data: Elements<'_>, order: &[[u64; 2]], copy: &mut [u8]) {
    let (size, copy) = (data.size, &mut copy[..data.bytes.len()]);
    if size == 0 {
        return;
    }
    copy.copy_from_slice(data.bytes);
    let moves = data.bytes.par_chunks_mut(size).zip(order).with_min_len(GRAIN);
    moves.for_each(|(element, &[_, from])| {
        element.copy_from_slice(&copy[from as usize * size..][..size])
    });
}

/// An LSD radix sort that alternates between two buffers, and needs no other memory.
fn sort_with_spare<'a, W: Integer>(
    options: &SortOptions,
    mut from: (&'a mut [W], Elements<'a>),
    mut to: (&'a mut [W], Elements<'a>),
) {
    let (rank, size) = (ranking(options), from.1.size);
    // The number of passes is even, so the result ends up in the buffer that held the input.
    for pass in 0..options.bits.len().div_ceil(16) * 2 {
        let digit = |key| usize::from((rank(key) >> (8 * pass)) as u8);
        let mut next = [0; 256];
        from.0.iter().for_each(|&key| next[digit(key)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for (i, &key) in from.0.iter().enumerate() {
            let place = &mut next[digit(key)];
            to.0[*place] = key;
            to.1.bytes[*place * size..][..size].copy_from_slice(&from.1.bytes[i * size..][..size]);
            *place += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
}

fn sort<W: Integer>(job: SortJob<'_>) -> Result<()> {
    let SortJob { ref options, keys, values } = job;
    let ranges = Ranges::new(&options.segments);
    if keys.spare.is_some() {
        let ((keys, spare_keys), (values, spare_values)) =
            (Elements::of(Some(keys)), Elements::of(values));
        let buffers = ((keys.words::<W>(), values), (spare_keys.words::<W>(), spare_values));
        ranges.for_each(buffers, |_, (data, spare)| sort_with_spare(options, data, spare));
    } else if values.is_none() && !options.nans_last && options.bits == (0..options.key.bits()) {
        let order = Order::new(options.key, options.descending);
        ranges.for_each(Elements::of(Some(keys)).0.words::<W>(), |_, part| sort_bare(order, part));
    } else {
        // Allocate first, so that running out of memory leaves the outputs unchanged.
        let mut order = zeroed_vec(options.len)?;
        let mut copy = zeroed_vec(
            options.len * keys.size.max(values.as_ref().map_or(0, |values| values.size)),
        )?;
        let keys = Elements::of(Some(keys)).0;
        sort_indices::<W>(options, bytemuck::cast_slice(keys.bytes), &mut order);
        permute(keys, &order, &mut copy);
        permute(Elements::of(values).0, &order, &mut copy);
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

impl HostJob for MergeJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (element, size) = (self.inputs[0].0.element, self.value_size);
        let (order, merged_values) = (
            Order::new(element, self.descending).with_nans_last(self.nans_last),
            self.values.host::<u8>(),
        );
        let values = self.inputs.map(|input| input.1.host::<u8>());
        with_word!(element.size, W => {
            let (keys, mut next) = (self.inputs.map(|input| input.0.span.host::<W>()), [0, 0]);
            for (i, merged) in self.keys.host::<W>().iter_mut().enumerate() {
                let rank = |side: usize| keys[side].get(next[side]).map(|key| order.rank(key.to_word()));
                let side = usize::from(rank(0).is_none_or(|first| rank(1).is_some_and(|second| second < first)));
                *merged = keys[side][next[side]];
                merged_values[i * size..][..size].copy_from_slice(&values[side][next[side] * size..][..size]);
                next[side] += 1;
            }
        });
        Ok(())
    }
}

impl HostJob<Option<usize>> for FirstUnsortedJob<'_> {
    fn run_on_host(self) -> Result<Option<usize>> {
        let Self { ref options, keys } = self;
        let ranges = Ranges::new(&options.segments);
        let mut pairs =
            (0..ranges.count_to_visit()).flat_map(|segment| ranges.get(segment).skip(1));
        Ok(with_word!(options.key.size, W => {
            let (rank, keys) = (ranking::<W>(options), keys.host::<W>());
            pairs.find(|&i| rank(keys[i - 1]) > rank(keys[i]))
        }))
    }
}
