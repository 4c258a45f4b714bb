//! Scans and adds up the fields of an item that are sums of floats. A running sum must be monotone, and the
//! scan of Brent and Kung does not ensure that. So these fields are added sequentially, apart from
//! the other fields.
//!
//! Each chunk is summed on its own, and the chunk's carry is then added to each result. The carry
//! into the next chunk is therefore exactly the last result of this chunk.

use std::ops::Range;

use bytemuck::{bytes_of, pod_read_unaligned};

use crate::Element;
use crate::closure::program::FloatSum;
use crate::fold::host::floats::CompensatedSum;
use crate::runtime::host::{fold_in_lanes, vectorised};
use crate::types::with_type;

/// A chunk's part of the segment that reaches the chunk's end.
#[derive(Clone, Copy, Default)]
pub(super) struct Tail {
    pub sum: f64,
    /// Whether the segment begins in the chunk.
    pub has_head: bool,
}

/// Replaces one field of each item with its running sum. The sum starts from `carry`, and restarts
/// at each head, which is the first item of a segment.
pub(super) fn scan(field: FloatSum, items: &mut [u8], is_head: &[bool], carry: f64) -> Tail {
    with_type!(field.ty, T => scan_as::<T>(field.offset, items, is_head, carry); f32, f64)
}

fn scan_as<T: Element>(offset: usize, items: &mut [u8], is_head: &[bool], mut carry: f64) -> Tail {
    let size = items.len() / is_head.len().max(1);
    let (mut sum, mut has_head) = (CompensatedSum::NOTHING, false);
    for (item, &is_head) in items.chunks_exact_mut(size.max(1)).zip(is_head) {
        if is_head {
            (sum, carry, has_head) = (CompensatedSum::NOTHING, -0.0, true);
        }
        let field = &mut item[offset..][..size_of::<T>()];
        sum = sum.plus(CompensatedSum::of(pod_read_unaligned::<T>(field).to_float()));
        field.copy_from_slice(bytes_of(&T::from_float(carry + sum.value())));
    }
    Tail { sum: sum.value(), has_head }
}

/// The sum of one field of some items of `size` bytes.
pub(super) fn sum(field: FloatSum, items: &[u8], size: usize) -> f64 {
    let fields = items.chunks_exact(size).map(|item| &item[field.offset..]);
    match field.ty.size {
        4 => fields.fold(-0.0, |sum, bytes| sum + widen(pod_read_unaligned(&bytes[..4]))),
        _ => sum_of(fields.map(|bytes| pod_read_unaligned(&bytes[..8]))),
    }
}

/// An `f64` has bits enough for the rounding errors of a chunk of `f32`s.
fn widen(bytes: [u8; 4]) -> f64 {
    f32::from_ne_bytes(bytes).into()
}

/// Sets each number to the [`sum`] of a range of the items.
pub(super) fn sum_each<'a>(
    field: FloatSum,
    (items, size): (&[u8], usize),
    sums: impl Iterator<Item = (&'a mut f64, &'a Range<usize>)>,
) {
    if size != size_of::<f32>() {
        return sums.for_each(|(total, range)| {
            *total = sum(field, &items[range.start * size..range.end * size], size)
        });
    }
    let numbers = items.as_chunks().0;
    vectorised!(for (total, range) in sums {
        *total = fold_in_lanes::<16, _, _>(&numbers[range.clone()], -0.0, widen, |a, b| a + b);
    });
}

pub(super) fn sum_of(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.map(CompensatedSum::of).fold(CompensatedSum::NOTHING, CompensatedSum::plus).value()
}

/// Sets one field of an item.
#[inline]
pub(super) fn write(field: FloatSum, item: &mut [u8], sum: f64) {
    match field.ty.size {
        4 => item[field.offset..][..4].copy_from_slice(&(sum as f32).to_le_bytes()),
        _ => item[field.offset..][..8].copy_from_slice(&sum.to_le_bytes()),
    }
}
