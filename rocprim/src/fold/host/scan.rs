//! Scans on the CPU. The input is first converted into the output, which is then scanned in place.

use std::ops::Range;

use super::along;
use super::operators::{Fold, with_fold};
use crate::convert::host::cast;
use crate::fold::job::{FoldOptions, ScanJob};
use crate::runtime::host::{GRAIN, Parts};
use crate::runtime::job::HostJob;
use crate::runtime::memory::Numbers;
use crate::segments::host::Ranges;
use crate::select::host::run_offsets;
use crate::types::with_type;
use crate::{Element, Result};

/// One call's scan of a segment or of a part.
#[derive(Clone, Copy)]
struct Scanner<F> {
    fold: F,
    is_exclusive: bool,
    is_reversed: bool,
}

impl<F: Fold> Scanner<F> {
    /// Scans from `start`, and passes each running total through `finish` before it is stored.
    #[inline]
    fn scan<T: Element>(
        self,
        data: &mut [T],
        start: F::Total,
        finish: impl Fn(F::Total) -> F::Total,
    ) {
        let (fold, mut total) = (self.fold, start);
        let step = |element: &mut T| {
            let before = total;
            total = fold.join(total, fold.load(*element));
            *element = fold.store(finish(if self.is_exclusive { before } else { total }));
        };
        if self.is_reversed {
            data.iter_mut().rev().for_each(step)
        } else {
            data.iter_mut().for_each(step)
        }
    }

    /// A reduce-then-scan. Both passes fold a part in the same order, so the carry into the next part
    /// is exactly this part's last total. A running sum of floats is therefore monotone.
    fn scan_in_parts<T: Element>(self, data: &mut [T], start: F::Total) {
        let (fold, parts) = (self.fold, Parts::new(data.len(), GRAIN));
        let total_of = |part: Range<usize>| {
            let (elements, step) =
                (data[part].iter(), |total, &element| fold.join(total, fold.load::<T>(element)));
            if self.is_reversed {
                elements.rfold(fold.identity(), step)
            } else {
                elements.fold(fold.identity(), step)
            }
        };
        let (mut carries, mut carry) = (parts.results(&total_of).collect::<Vec<_>>(), start);
        let step = |total: &mut F::Total| (*total, carry) = (carry, fold.join(carry, *total));
        if self.is_reversed {
            carries.iter_mut().rev().for_each(step)
        } else {
            carries.iter_mut().for_each(step)
        }
        parts.for_each(data, |range, part| {
            let carry = carries[parts.holding(range.start)];
            self.scan(part, fold.identity(), |own| fold.join(carry, own));
        });
    }
}

fn scan<T: Element, F: Fold>(
    options: &FoldOptions,
    ranges: Ranges<'_>,
    fold: F,
    data: &mut [T],
    initial: Option<&[u8]>,
) {
    /// Two passes pay only on several threads, which a segment of this length keeps busy.
    const LEAST_LEN_IN_PARTS: usize = 8 * GRAIN;
    let initial = initial.map(|bytes| fold.load::<T>(bytemuck::pod_read_unaligned(bytes)));
    if let Some(axis) = options.axis.filter(|_| !data.is_empty()) {
        return along::scan(axis, fold, data, initial, options.is_reversed);
    }
    let scanner =
        Scanner { fold, is_exclusive: initial.is_some(), is_reversed: options.is_reversed };
    let start = initial.unwrap_or(fold.identity());
    ranges.for_each(data, |_, segment| {
        if F::SCANS_IN_PARTS && segment.len() >= LEAST_LEN_IN_PARTS {
            scanner.scan_in_parts(segment, start);
        } else {
            scanner.scan(segment, start, |total| total);
        }
    });
}

impl HostJob for ScanJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref options, input, output, initial } = self;
        let runs =
            options.keys.map(|keys| run_offsets(keys, options.nans_are_equal)).transpose()?;
        let ranges = runs.as_deref().map_or(Ranges::new(&options.segments), Ranges::of_offsets);
        let output = output.host::<u8>();
        if let Some(span) = input {
            cast(
                Numbers { span, element: options.input, len: options.len },
                options.output,
                output,
            );
        }
        with_type!(options.output, W => {
            let data = bytemuck::cast_slice_mut::<u8, W>(output);
            with_fold!(options, fold => scan(options, ranges, fold, data, initial));
        });
        Ok(())
    }
}
