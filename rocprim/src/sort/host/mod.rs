//! Sorts and merges on the CPU. Keys are handled as unsigned words of their size.

mod bare;
mod by_bytes;
mod entries;
mod is_sorted;
mod merge;
mod radix;
mod words;

use std::ops::Range;

use self::by_bytes::{sort_by_bytes, suits_bytes};
use super::job::{ArgsortJob, Column, SortJob, SortOptions};
use crate::runtime::host::{Elements, GRAIN, Parts, Scratch, copy_bytes, with_word};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Results, SpanMut};
use crate::segments::host::Ranges;
use crate::types::{Number, Order, Word};
use crate::{Result, Segments};

pub(crate) use bare::{sort_bare, suits_counting};
pub(crate) use entries::{Entry, as_number, entries_fit_halves, sort_entries, sort_on_this_thread};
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

fn permute(data: Elements<'_>, order: &[Entry], copy: &mut [u8]) {
    let copy = &mut copy[..data.bytes.len()];
    copy_bytes(data.bytes, copy);
    Parts::new(order.len(), GRAIN).for_each(data, |range, part| {
        part.gather(copy, order[range].iter().map(|&[_, from]| from as usize));
    });
}

fn sort<W: Word>(job: SortJob<'_>) -> Result<()> {
    let SortJob { ref options, keys, values } = job;
    let ranges = Ranges::new(&options.segments);
    let sort_with_spare = |pairs, spare| {
        ranges.for_each((pairs, spare), |_, (pairs, spare)| {
            sort_by_bytes::<W>(options, pairs, spare)
        });
    };
    let value_size = values.as_ref().map_or(0, |values| values.size);
    // Scratch is allocated first, so that running out of memory leaves the outputs unchanged.
    if keys.spare.is_some() {
        let ((keys, spare_keys), (values, spare_values)) =
            (output_and_spare(Some(keys)), output_and_spare(values));
        sort_with_spare((keys.typed(), values), (spare_keys.typed(), spare_values));
    } else if values.is_none() && !options.nans_last && options.bits == (0..options.key.bits()) {
        let order = Order::new(options.key, options.descending).in_words();
        ranges.for_each(output_and_spare(Some(keys)).0.typed::<W>(), |_, part| {
            sort_bare(order, part, Resources::AllThreads)
        });
    } else if suits_bytes(options, value_size) {
        let mut spare_keys = Scratch::new(&options.stream, options.len)?;
        let mut spare_values = Scratch::new(&options.stream, options.len * value_size)?;
        let spare_values = Elements { bytes: spare_values.elements()?, size: value_size };
        let spare = (spare_keys.elements()?, spare_values);
        let pairs = (output_and_spare(Some(keys)).0.typed(), output_and_spare(values).0);
        sort_with_spare(pairs, spare);
    } else {
        let widest = keys.size.max(value_size);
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
