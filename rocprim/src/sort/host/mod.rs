//! Sorts and merges on the CPU. Keys are handled as unsigned words of their size.

mod bare;
mod entries;
mod is_sorted;
mod merge;
mod radix;
mod words;

use std::ops::Range;

use super::job::{ArgsortJob, Column, SortJob, SortOptions};
use crate::runtime::host::{Elements, GRAIN, Parts, Scratch, copy_bytes, with_word};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Results, SpanMut};
use crate::segments::host::Ranges;
use crate::types::{Number, Order, Word};
use crate::{Result, Segments};

pub(crate) use bare::{sort_bare, suits_counting};
pub(crate) use entries::{Entry, as_number, sort_entries, sort_on_this_thread};
pub(crate) use is_sorted::first_unsorted;
pub(crate) use radix::buffer_len_for;
pub(crate) use words::{Resources, sort_words};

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

/// For a counting sort, the place of the first element with each digit.
fn first_places(digits: impl Iterator<Item = u8>) -> [usize; 256] {
    let mut places = [0; 256];
    digits.for_each(|digit| places[usize::from(digit)] += 1);
    places.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    places
}

fn permute(data: Elements<'_>, order: &[Entry], copy: &mut [u8]) {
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
            sort_bare(order, part, Resources::AllThreads)
        });
    } else {
        // Allocate first, so that running out of memory leaves the outputs unchanged.
        let widest = keys.size.max(values.as_ref().map_or(0, |values| values.size));
        let mut order = Scratch::new(&options.stream, options.len)?;
        let mut copy = Scratch::new(&options.stream, options.len * widest)?;
        let (order, copy) = (order.elements()?, copy.elements()?);
        let keys = output_and_spare(Some(keys)).0;
        sort_entries::<W>(options, bytemuck::cast_slice(keys.bytes), order);
        permute(keys, order, copy);
        permute(output_and_spare(values).0, order, copy);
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
        let mut order = Scratch::new(&options.stream, options.len)?;
        let order = order.elements()?;
        with_word!(options.key.size, W => sort_entries::<W>(options, keys.host(), order));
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
        Parts::new(indices.len(), GRAIN).for_each(indices, |part, indices| {
            for (index, position) in indices.iter_mut().zip(part.clone()).skip(ranges.extent().saturating_sub(part.start)) {
                *index = I::from_word(position as u64);
            }
            for (_, segment) in ranges.overlapping(part.clone()) {
                for position in segment.start.max(part.start)..segment.end.min(part.end) {
                    indices[position - part.start] = I::from_word(source(position) - segment.start as u64);
                }
            }
        });
    });
}
