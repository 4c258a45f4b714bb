//! Checks that fail everywhere, and histograms with many bins.

use anyhow::{Result, ensure};
use rocprim::{Bins, Error, Stream};

use super::{GROUP, POWER, beside};
use crate::gpu::Bench;
use crate::gpu::data::{Pattern, make};
use crate::report::Timing;

/// The most bins that fit a block's shared memory.
const FEW_BINS: u32 = 8192;

fn unsorted(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let sorted = stream.iota::<u32>(len)?;
    let reversed = stream.reverse(&sorted)?;
    let check =
        |keys, expected| stream.sort().is_sorted(keys).map(|answer| assert_eq!(answer, expected));
    beside(stream, || check(&reversed, false), "sorted data", || check(&sorted, true)).map(Some)
}

fn refused_gather(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let (indices, mut output) = (stream.iota::<u32>(len)?, stream.zeros::<u32>(len)?);
    let refuse = || {
        let refusal = stream.gather_into(indices.slice(..1), &indices, &mut output);
        assert!(matches!(refusal, Err(Error::BadIndex { at: 1, .. })));
        Ok(())
    };
    beside(stream, refuse, "is_sorted of sorted data", || {
        stream.sort().is_sorted(&indices).map(drop)
    })
    .map(Some)
}

/// By `bincount`; or with `even`, by `histogram`. It is beside `bincount` of samples spread over few bins.
fn count(
    stream: &Stream,
    len: usize,
    pattern: Pattern,
    bins: u32,
    even: bool,
) -> Result<Option<Timing>> {
    let (samples, spread) = (
        make::<u32>(stream, pattern, len, 1)?,
        make::<u32>(stream, Pattern::Ties(FEW_BINS), len, 2)?,
    );
    let (mut counts, mut other_counts) =
        (stream.zeros::<u64>(bins as usize)?, stream.zeros::<u64>(FEW_BINS as usize)?);
    let edges = Bins::even(stream, 0..bins, bins as usize)?;
    let awkward = || match even {
        true => stream.histogram_into(&samples, &edges, &mut counts),
        false => stream.bincount_into(&samples, &mut counts),
    };
    let timing = beside(stream, awkward, "bincount of 8192 bins", || {
        stream.bincount_into(&spread, &mut other_counts)
    })?;
    let mut expected = vec![0; bins as usize];
    samples.to_vec()?.into_iter().for_each(|sample| expected[sample as usize] += 1);
    ensure!(counts.to_vec()? == expected, "the counts are wrong");
    Ok(Some(timing))
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    let len = bench.len(POWER).0;
    bench.case(GROUP, "is_sorted of reversed data", |stream| unsorted(stream, len))?;
    bench.case(GROUP, "gather that refuses its indices", |stream| refused_gather(stream, len))?;
    for bins in [2 * FEW_BINS, 1 << 20] {
        for pattern in [Pattern::Equal, Pattern::Zipf(bins)] {
            for (name, even) in [("bincount", false), ("histogram", true)] {
                bench.case(GROUP, &format!("{name} of {bins} bins, {pattern}"), |stream| {
                    count(stream, len, pattern, bins, even)
                })?;
            }
        }
    }
    bench.case(GROUP, "histogram of 8192 even bins", |stream| {
        count(stream, len, Pattern::Ties(FEW_BINS), FEW_BINS, true)
    })
}
