//! Scans on the CPU. The input is first converted into the output, which is then scanned in place.

use std::ops::Range;

use super::along;
use super::floats::CompensatedSum;
use super::operators::{
    FloatProduct, Fold, NarrowFloatSum, WideFloatSum, Winning, Wrapping, with_fold,
};
use super::scanner::Scanner;
use super::type_sets::with_type_in;
use crate::convert::host::cast;
use crate::fold::job::{FoldOptions, ScanJob};
use crate::runtime::host::{GRAIN, Parts, vectorised};
use crate::runtime::job::HostJob;
use crate::runtime::memory::Numbers;
use crate::segments::host::Ranges;
use crate::select::host::run_offsets;
use crate::{Element, Result};

/// A reduce-then-scan. Where the order matters, both passes fold a part in the same order, so the carry into the
/// next part is exactly this part's last total. A running sum of floats is therefore monotone.
fn scan_in_parts<T: Element, F: Fold>(scanner: Scanner<F>, data: &mut [T], start: F::Total) {
    let (fold, parts) = (scanner.fold, Parts::new(data.len(), GRAIN));
    let total_of = |part: Range<usize>| {
        let (elements, mut total) = (&data[part], fold.identity());
        if F::IS_EXACT {
            return vectorised!(fold.total_of(elements));
        }
        scanner.visit(elements.iter(), |&element| total = fold.join(total, fold.load(element)));
        total
    };
    let (mut carries, mut carry) = (parts.results(&total_of).collect::<Vec<_>>(), start);
    scanner.visit(carries.iter_mut(), |total| (*total, carry) = (carry, fold.join(carry, *total)));
    parts.for_each(data, |range, part| {
        let carry = carries[parts.holding(range.start)];
        if F::IS_EXACT {
            scanner.scan(part.iter_mut(), carry, |total| total);
        } else {
            scanner.scan(part.iter_mut(), fold.identity(), |own| fold.join(carry, own));
        }
    });
}

/// How a fold scans one segment.
trait SegmentScan: Fold {
    fn scan_segment<T: Element>(scanner: Scanner<Self>, segment: &mut [T], start: Self::Total) {
        /// Two passes pay only on several threads, which a segment of this length keeps busy.
        const LEAST_LEN_IN_PARTS: usize = 8 * GRAIN;
        if segment.len() >= LEAST_LEN_IN_PARTS {
            scan_in_parts(scanner, segment, start);
        } else {
            scanner.scan(segment.iter_mut(), start, |total| total);
        }
    }
}

impl SegmentScan for Wrapping {}
impl SegmentScan for Winning {}
impl SegmentScan for FloatProduct {}
impl SegmentScan for NarrowFloatSum {}

impl SegmentScan for WideFloatSum {
    fn scan_segment<T: Element>(scanner: Scanner<Self>, segment: &mut [T], start: CompensatedSum) {
        scan_wide_sum(scanner, bytemuck::cast_slice_mut(segment), start);
    }
}

/// A running sum of `f64`, on one thread, since a part's own sum could overflow where the running sum does not.
///
/// Only the carry from block to block is compensated. A block's own sum starts from the carry's correction. The
/// next carry is then exactly the block's last result, so the running sum is monotone. A block with an element that
/// may cancel the carry, or overflow the block's own sum, is compensated throughout.
fn scan_wide_sum(scanner: Scanner<WideFloatSum>, segment: &mut [f64], mut carry: CompensatedSum) {
    const BLOCK_LEN: usize = 256;
    /// A block's own sum of smaller magnitudes cannot overflow.
    const HUGE: f64 = f64::MAX / (2 * BLOCK_LEN) as f64;
    let has_large = |block: &[f64], carry: f64| {
        let limit = HUGE.min(carry.abs() / 2.0);
        vectorised!(block.iter().fold(false, |has_any, number| has_any | (number.abs() > limit)))
    };
    let Scanner { is_exclusive, is_reversed, .. } = scanner;
    let plain = Scanner { fold: NarrowFloatSum, is_exclusive, is_reversed };
    scanner.visit(segment.chunks_mut(BLOCK_LEN), |block| {
        let (rounded, correction) = carry.terms();
        carry = if rounded != 0.0 && has_large(block, rounded) {
            scanner.scan(block.iter_mut(), carry, |total| total)
        } else {
            let own = plain.scan(block.iter_mut(), correction, |own| rounded + own);
            CompensatedSum::of(rounded).plus(CompensatedSum::of(own))
        };
    });
}

/// A scan's options and segments, and the bytes of an exclusive scan's first result.
type Job<'a> = (&'a FoldOptions<'a>, Ranges<'a>, Option<&'a [u8]>);

fn scan<T: Element, F: SegmentScan>((options, ranges, initial): Job<'_>, fold: F, data: &mut [T]) {
    let scanner =
        Scanner { fold, is_exclusive: initial.is_some(), is_reversed: options.is_reversed };
    let start = initial
        .map_or(fold.identity(), |bytes| fold.load::<T>(bytemuck::pod_read_unaligned(bytes)));
    match options.axis.filter(|_| !data.is_empty()) {
        Some(axis) => along::scan(axis, scanner, data, start),
        None => ranges.for_each(data, |_, segment| F::scan_segment(scanner, segment, start)),
    }
}

fn scan_bytes<F: SegmentScan>(job: Job<'_>, fold: F, data: &mut [u8]) {
    with_type_in!(F::OUTPUTS, job.0.output, T => scan::<T, F>(job, fold, bytemuck::cast_slice_mut(data)));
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
        with_fold!(options, fold => scan_bytes((options, ranges, initial), fold, output));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn running_sums(mut numbers: Vec<f64>) -> Vec<f64> {
        let scanner = Scanner { fold: WideFloatSum, is_exclusive: false, is_reversed: false };
        scan_wide_sum(scanner, &mut numbers, CompensatedSum::NOTHING);
        numbers
    }

    #[test]
    fn a_block_overflows_only_if_the_running_sum_does() {
        let mut numbers = vec![0.0; 1000];
        (numbers[0], numbers[600], numbers[601]) = (-f64::MAX, f64::MAX, f64::MAX);
        assert_eq!(running_sums(numbers)[599..602], [-f64::MAX, 0.0, f64::MAX]);
    }

    #[test]
    fn small_numbers_count_once_a_large_sum_has_cancelled() {
        let mut numbers = vec![1.0; 1000];
        numbers[..700].fill(0.0);
        (numbers[0], numbers[699]) = (1e20, -1e20);
        assert_eq!(running_sums(numbers)[999], 300.0);
    }

    #[test]
    fn tiny_numbers_add_up_on_a_large_sum_and_never_lower_it() {
        let (count, tiny) = (1 << 20, 2f64.powi(-66));
        let mut numbers = vec![tiny; count];
        numbers[0] = 1.0;
        let sums = running_sums(numbers);
        assert!(sums.is_sorted());
        assert_eq!(sums[count - 1], 1.0 + count as f64 * tiny);
    }
}
