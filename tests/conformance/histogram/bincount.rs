//! Counts of each integer value.

use anyhow::Result;
use rocprim::Bins;
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::sample::Sample;
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, i8, u16, i16, u32, i32, u64, i64], [bincount_counts_each_value]);
    suite.add_for::<u32, _>(busy_bins_among_many_are_counted_exactly);
    suite.add_for::<u32, _>(bincount_takes_a_billion_bins);
}

fn bincount_counts_each_value<T: Sample + rocprim::Integer>(t: &mut Test) -> Result<()> {
    for bins in [1, 100, 20_000] {
        let mut samples: Vec<T> = (0..9000)
            .map(|_| T::of_int(t.rng.i128(0..T::HIGHEST.int().min(bins as i128))))
            .collect();
        let mut expected = vec![0; bins];
        samples.iter().for_each(|x| expected[x.int() as usize] += 1);
        assert!(t.stream.bincount(&t.stream.upload(&samples)?, bins)?.to_vec()? == expected);
        samples[8000] = T::of_int(-1);
        assert_refused!(
            t.stream.bincount(&t.stream.upload(&samples)?, 1 + 99 * usize::from(bins == 100)),
            BadIndex,
            "samples["
        );
    }
    Ok(())
}

/// The bins are too many for shared memory. A block takes several tiles, and the busy bins change on the way.
fn busy_bins_among_many_are_counted_exactly(t: &mut Test) -> Result<()> {
    let (bins, len) = (100_000, t.scaled(2_200_000, 100_000, 20_000_000));
    let draw = |i: usize| {
        if t.rng.bool() { t.rng.usize(..bins) } else { i / 500_000 * 7 + t.rng.usize(..30) }
    };
    let samples: Vec<u32> = (0..len).map(draw).map(|bin| bin as u32).collect();
    let mut expected = vec![0; bins];
    samples.iter().for_each(|&bin| expected[bin as usize] += 1);
    let samples = t.stream.upload(&samples)?;
    assert!(t.stream.bincount(&samples, bins)?.to_vec()? == expected);
    let even = Bins::even(&t.stream, 0..bins as u32, bins)?;
    assert!(
        t.stream.histogram(samples.slice(..5000), &even)?.to_vec()?
            == t.stream.bincount(samples.slice(..5000), bins)?.to_vec()?
    );
    Ok(())
}

fn bincount_takes_a_billion_bins(t: &mut Test) -> Result<()> {
    const BINS: usize = 1 << 30;
    needs(t.is_card() && t.is_alone(), "a card, and ROCPRIM_TEST_ALONE")?;
    let mut counts = t.stream.zeros::<u64>(BINS)?;
    t.stream.bincount_into(&t.stream.upload(&[BINS as u32 - 1, 1, 1])?, &mut counts)?;
    assert_eq!([counts.read(1)?, counts.read(BINS - 1)?, counts.read(0)?], [2, 1, 0]);
    Ok(())
}
