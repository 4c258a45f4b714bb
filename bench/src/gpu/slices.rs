//! Sorts of a `Vec`, end to end and by the host's clock, beside the stable sorts of rayon and of `std`.

use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rocprim::SliceSorter;

use super::Bench;
use crate::report::{Timing, median};

/// A key, and a position.
type Record = [u64; 2];

/// The finaliser of SplitMix64.
fn random(i: usize) -> u64 {
    let x = (i as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}

fn measure<T: Copy + PartialEq + Send + Sync>(
    len: usize,
    element: impl Fn(usize) -> T + Sync,
    ours: impl Fn(&mut [T]) -> rocprim::Result<()>,
    (baseline, theirs): (&str, impl Fn(&mut [T])),
) -> Result<Option<Timing>> {
    let rounds = (500_000_000 / len).clamp(1, 21) | 1;
    let mut got: Vec<T> = (0..len).into_par_iter().map(&element).collect();
    let mut expected = got.clone();
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..rounds {
        for data in [&mut got, &mut expected] {
            let elements = data.par_iter_mut().enumerate().with_min_len(1 << 20);
            elements.for_each(|(i, slot)| *slot = element(round * len + i));
        }
        let start = Instant::now();
        ours(&mut got)?;
        let middle = Instant::now();
        theirs(&mut expected);
        times[1].push(middle.elapsed().as_secs_f64() * 1e3);
        times[0].push((middle - start).as_secs_f64() * 1e3);
        ensure!(got == expected, "the results differ");
    }
    let [ours_ms, baseline_ms] = times.map(median);
    Ok(Some(Timing { ours_ms, baseline: baseline.into(), baseline_ms, scratch: None }))
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    let sorter = SliceSorter::new(std::slice::from_ref(&bench.device));
    let rayon = format!("rayon par_sort, {} threads", rayon::current_num_threads());
    let len = 100_000_000 >> bench.shrink;
    bench.case("slices", &format!("{len} u64"), |_| {
        measure(len, random, |data| sorter.sort(data), (&rayon, <[u64]>::par_sort))
    })?;
    bench.case("slices", &format!("{len} 16-byte records by a key"), |_| {
        let key = |record: &Record| record[0];
        let theirs = |data: &mut [Record]| data.par_sort_by_key(key);
        let record = |i| [random(i), i as u64];
        measure(len, record, |data| sorter.sort_by_key(data, key), (&rayon, theirs))
    })?;
    let (len, mebibytes) = (20 * len, (2048 >> bench.shrink).max(1));
    bench.case("slices", &format!("{len} u64 in {mebibytes} MiB"), |_| {
        let sorter = sorter.clone().memory_limit(mebibytes << 20);
        measure(len, random, |data| sorter.sort(data), (&rayon, <[u64]>::par_sort))
    })?;
    for len in [1000, SliceSorter::SHORT - 1, SliceSorter::SHORT, 1 << 20] {
        bench.case("short-slices", &format!("{len} u64"), |_| {
            measure(len, random, |data| sorter.sort(data), ("std sort", <[u64]>::sort))
        })?;
    }
    Ok(())
}
