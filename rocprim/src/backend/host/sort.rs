//! Sorts. Keys are handled as unsigned words of their size.

use rayon::prelude::*;

use super::segments::{Ranges, Split};
use super::{GRAIN, HostJob, with_word};
use crate::backend::jobs::{ArgsortJob, Column, SortJob};
use crate::backend::order::Order;
use crate::backend::plans::SortPlan;
use crate::element::sealed::Number;
use crate::memory::{Results, SpanMut, zeroed_vec};
use crate::{Integer, Result, Segments};

/// Elements of any size, 0 included.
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
    /// A column's output, holding the unsorted data, and its spare.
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

/// What a key is sorted by.
pub(super) fn ranking<W: Integer>(plan: &SortPlan) -> impl Fn(W) -> u64 + Copy + Sync + use<W> {
    let (order, bits) =
        (Order::new(plan.key, plan.descending).with_nans_last(plan.nans_last), plan.bits.clone());
    let mask = u64::MAX.checked_shr(64 - bits.len() as u32).unwrap_or(0);
    let shift = bits.start % 64;
    move |key| order.rank(key.to_word()) >> shift & mask
}

/// Sorts whole keys with no values. Only a float's zeros can then show whether the sort was stable. So the zeros are set
/// aside in their order, an unstable sort takes the rest, and the zeros are moved to their place.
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

/// Fills `order` with each key's rank and index, and sorts those within the segments.
pub(super) fn sort_indices<W: Integer>(plan: &SortPlan, keys: &[W], order: &mut [[u64; 2]]) {
    let rank = ranking(plan);
    let numbered = order.par_iter_mut().zip(keys).enumerate().with_min_len(GRAIN);
    numbered.for_each(|(i, (item, &key))| *item = [rank(key), i as u64]);
    Ranges::new(&plan.segments).for_each(order, |_, part| {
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

/// A radix sort between two buffers, which needs no other memory.
fn sort_with_spare<'a, W: Integer>(
    plan: &SortPlan,
    mut from: (&'a mut [W], Elements<'a>),
    mut to: (&'a mut [W], Elements<'a>),
) {
    let (rank, size) = (ranking(plan), from.1.size);
    // An even number of passes ends where it began.
    for pass in 0..plan.bits.len().div_ceil(16) * 2 {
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

fn sort<W: Integer>(plan: &SortPlan, keys: Column<'_>, values: Option<Column<'_>>) -> Result<()> {
    let ranges = Ranges::new(&plan.segments);
    if keys.spare.is_some() {
        let ((keys, spare_keys), (values, spare_values)) =
            (Elements::of(Some(keys)), Elements::of(values));
        let buffers = ((keys.words::<W>(), values), (spare_keys.words::<W>(), spare_values));
        ranges.for_each(buffers, |_, (data, spare)| sort_with_spare(plan, data, spare));
    } else if values.is_none() && !plan.nans_last && plan.bits == (0..plan.key.bits()) {
        let order = Order::new(plan.key, plan.descending);
        ranges.for_each(Elements::of(Some(keys)).0.words::<W>(), |_, part| sort_bare(order, part));
    } else {
        // Allocate before anything is written.
        let mut order = zeroed_vec(plan.len)?;
        let mut copy =
            zeroed_vec(plan.len * keys.size.max(values.as_ref().map_or(0, |values| values.size)))?;
        let keys = Elements::of(Some(keys)).0;
        sort_indices::<W>(plan, bytemuck::cast_slice(keys.bytes), &mut order);
        permute(keys, &order, &mut copy);
        permute(Elements::of(values).0, &order, &mut copy);
    }
    Ok(())
}

impl HostJob for SortJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref plan, keys, values } = self;
        with_word!(plan.key.size, W => sort::<W>(plan, keys, values))
    }
}

impl HostJob for ArgsortJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref plan, keys, indices } = self;
        let mut order = zeroed_vec(plan.len)?;
        with_word!(plan.key.size, W => sort_indices::<W>(plan, keys.host(), &mut order));
        write_indices(&plan.segments, indices, |position| order[position][1]);
        Ok(())
    }
}

/// Writes an argsort's indices, where `source(position)` counts from the start of the data. Past the last segment, they
/// stay so.
pub(super) fn write_indices(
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
