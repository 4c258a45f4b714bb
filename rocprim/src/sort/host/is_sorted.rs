//! Checks the order of keys.

use std::ops::Range;

use super::order_and_mask;
use crate::Result;
use crate::runtime::host::{Parts, first_pair_where, vectorised, vectorised_by_kind, with_word};
use crate::runtime::job::HostJob;
use crate::runtime::mailbox::Alarm;
use crate::runtime::memory::Span;
use crate::segments::host::Ranges;
use crate::sort::job::{FirstUnsortedJob, SortOptions};
use crate::types::with_type;

/// A thread checks this many bytes in about the time that it takes to share out work.
const BYTES_PER_PART: usize = 1 << 17;

/// A quick test by the CPU's own comparisons, of the keys at `range`, each beside the key before it. It is
/// true only if those keys are in order. It is false for a NaN, and for orders that the CPU cannot compare.
fn are_plainly_sorted(options: &SortOptions, keys: Span<'_>, range: Range<usize>) -> bool {
    let is_short_float = options.key.is_float() && options.key.size == 2;
    if is_short_float || options.bits != (0..options.key.bits()) {
        return false;
    }
    with_type!(options.key, T => {
        let keys = keys.host::<T>();
        let (previous, own) = (&keys[range.start - 1..range.end - 1], &keys[range]);
        let (lesser, greater) = if options.descending { (own, previous) } else { (previous, own) };
        vectorised!(lesser.iter().zip(greater).fold(true, |are_sorted, (a, b)| are_sorted & (a <= b)))
    }; u8, i8, u16, i16, u32, i32, u64, i64, f32, f64)
}

/// The index of the first key that sorts before the previous key of its segment.
pub(crate) fn first_unsorted(options: &SortOptions, keys: Span<'_>) -> Option<usize> {
    let ranges = Ranges::new(&options.segments);
    let parts = Parts::new(ranges.extent(), BYTES_PER_PART / options.key.size);
    parts.find_first(&|part| {
        if are_plainly_sorted(options, keys, part.start.max(1)..part.end) {
            return None;
        }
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
        Ok(Alarm::verdict(self.alarm, first_unsorted(&self.options, self.keys)))
    }
}
