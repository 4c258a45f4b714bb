//! The sorts that are timed.

use anyhow::Result;
use rocprim::{Method, bf16, f16};

use super::data::{HARD_PATTERNS, Pattern, Sample};
use super::shapes::{SHAPES, Shape};
use super::sort::{
    Case, MERGE, NEWEST_RADIX, NEWEST_SEGMENTED, NEWEST_SEGMENTED_RADIX, RADIX, SEGMENTED,
    SEGMENTED_RADIX,
};
use super::timer::Clock;
use super::torch::Torch;
use super::{Bench, for_common_types};

fn vendor<K: Sample>(bench: &mut Bench<'_>, power: u32) -> Result<()> {
    let (len, size) = bench.len(power);
    for (name, method, baseline) in
        [("radix", Method::Radix, RADIX), ("merge", Method::Merge, MERGE)]
    {
        for pairs in [false, true] {
            let case = Case::new(len, K::RANDOM, pairs, method);
            let name = format!("{name} sort {} {} {size}", K::NAME, case.form());
            bench.case("vendor", &name, |stream| case.measure::<K>(stream, &[baseline]))?;
        }
    }
    Ok(())
}

fn vendor_segmented<K: Sample>(bench: &mut Bench<'_>) -> Result<()> {
    let (len, size) = bench.len(28);
    for shape in [Shape::Rows(4096), Shape::Rows(131_072)] {
        let case = Case { shape: Some(shape), ..Case::new(len, K::RANDOM, true, Method::Radix) };
        let name = format!("segmented sort {} pairs {size}, {}", K::NAME, shape.name());
        bench.case("vendor", &name, |stream| case.measure::<K>(stream, &[SEGMENTED_RADIX]))?;
    }
    Ok(())
}

fn segmented<K: Sample>(
    bench: &mut Bench<'_>,
    group: &str,
    shape: Shape,
    pattern: Pattern,
    torch: &mut Torch,
) -> Result<()> {
    let case =
        Case { shape: Some(shape), ..Case::new(bench.len(26).0, pattern, true, bench.method) };
    // On short rows CUB's radix sort takes up to a second, and never wins.
    let are_short = matches!(shape, Shape::Rows(..1000) | Shape::Between(_, ..1000));
    let hopeless = are_short && bench.device.backend() == rocprim::Backend::Cuda;
    let all = [SEGMENTED, NEWEST_SEGMENTED, SEGMENTED_RADIX, NEWEST_SEGMENTED_RADIX];
    let baselines = if hopeless { &all[..2] } else { &all[..] };
    let name = format!("{} pairs, {pattern}, {}", K::NAME, shape.name());
    bench.case(group, &name, |stream| case.measure_with_torch::<K>(stream, baselines, torch))
}

fn whole<K: Sample>(
    bench: &mut Bench<'_>,
    group: &str,
    power: u32,
    pattern: Pattern,
    pairs: bool,
) -> Result<()> {
    let (len, size) = bench.len(power);
    let case = Case::new(len, pattern, pairs, bench.method);
    let name = format!("{} {} {size}, {pattern}", K::NAME, case.form());
    bench.case(group, &name, |stream| case.measure::<K>(stream, &[RADIX, NEWEST_RADIX]))
}

fn small<K: Sample>(bench: &mut Bench<'_>, group: &str, len: usize, pairs: bool) -> Result<()> {
    let case = Case { clock: Clock::Host, ..Case::new(len, K::RANDOM, pairs, bench.method) };
    let name = format!("{} {} and wait, {len}", K::NAME, case.form());
    bench.case(group, &name, |stream| case.measure::<K>(stream, &[RADIX, NEWEST_RADIX]))
}

fn long(bench: &mut Bench<'_>, power: u32) -> Result<()> {
    whole::<f16>(bench, "sort16", power, Pattern::Normal, false)?;
    whole::<bf16>(bench, "sort16", power, Pattern::Normal, false)?;
    whole::<u16>(bench, "sort16", power, u16::RANDOM, false)?;
    for pairs in [false, true] {
        for bits in [64, 32, 20] {
            whole::<u64>(bench, "sort64", power, Pattern::Bits(bits), pairs)?;
        }
        whole::<f64>(bench, "sort64", power, Pattern::Normal, pairs)?;
        for pattern in [
            Pattern::Prefixes(16),
            Pattern::Prefixes(1 << 20),
            Pattern::LongRun(4),
            Pattern::LongRun(4096),
        ] {
            whole::<u64>(bench, "sort64-hard", power, pattern, pairs)?;
        }
    }
    Ok(())
}

fn words<K: Sample>(bench: &mut Bench<'_>) -> Result<()> {
    let odd = |power| {
        let len = bench.len(power).0 / 4 * 3 + 17;
        (len, len.to_string())
    };
    for (len, size) in [bench.len(24), odd(26), bench.len(26), odd(28), bench.len(28)] {
        let keys = Case::new(len, K::RANDOM, false, bench.method);
        let pairs = Case { pairs: true, ..keys };
        let argsort = Case { indices: true, ..pairs };
        for (group, case) in [("sort32", keys), ("sort32-pairs", pairs), ("sort32-pairs", argsort)]
        {
            let name = format!("{} {} {size}, {}", K::NAME, case.form(), K::RANDOM);
            bench.case(group, &name, |stream| case.measure::<K>(stream, &[RADIX, NEWEST_RADIX]))?;
        }
    }
    Ok(())
}

/// Odd lengths from 10⁴ to 8 × 10⁶, about evenly spaced on a log scale.
const MIDDLING_LENGTHS: [usize; 7] =
    [10_007, 31_013, 93_001, 283_009, 861_013, 2_621_447, 7_999_993];

fn middling<K: Sample>(
    bench: &mut Bench<'_>,
    group: &str,
    pattern: Pattern,
    descending: bool,
) -> Result<()> {
    for len in MIDDLING_LENGTHS {
        let keys =
            Case { descending, ..Case::new(len >> bench.shrink, pattern, false, bench.method) };
        let pairs = Case { pairs: true, ..keys };
        for case in [keys, pairs, Case { indices: true, ..pairs }] {
            let order = if descending { ", descending" } else { "" };
            let name = format!("{} {} {}, {pattern}{order}", K::NAME, case.form(), case.len);
            bench.case(group, &name, |stream| {
                case.measure::<K>(stream, &[RADIX, NEWEST_RADIX, MERGE])
            })?;
        }
    }
    Ok(())
}

fn middling_lengths(bench: &mut Bench<'_>) -> Result<()> {
    for descending in [false, true] {
        middling::<u32>(bench, "middling", u32::RANDOM, descending)?;
        middling::<f32>(bench, "middling", f32::RANDOM, descending)?;
        middling::<i64>(bench, "middling", i64::RANDOM, descending)?;
        middling::<f64>(bench, "middling", f64::RANDOM, descending)?;
        middling::<bf16>(bench, "middling", bf16::RANDOM, descending)?;
    }
    for pattern in HARD_WORDS {
        middling::<u32>(bench, "middling-hard", pattern, false)?;
    }
    middling::<f32>(bench, "middling-hard", Pattern::SignedZeros, false)
}

fn ordered(bench: &mut Bench<'_>) -> Result<()> {
    for power in (20..=28).step_by(2) {
        for (pattern, pairs) in [Pattern::Sorted, Pattern::Reversed]
            .into_iter()
            .flat_map(|pattern| [(pattern, false), (pattern, true)])
        {
            whole::<u32>(bench, "ordered", power, pattern, pairs)?;
            whole::<f64>(bench, "ordered", power, pattern, pairs)?;
        }
    }
    Ok(())
}

const HARD_WORDS: [Pattern; 5] = [
    Pattern::Ties(16),
    Pattern::Zipf(u32::MAX),
    Pattern::Sorted,
    Pattern::HotBucket(4096),
    Pattern::Decoys(22),
];

fn hard_words(bench: &mut Bench<'_>, power: u32) -> Result<()> {
    for pairs in [false, true] {
        for pattern in HARD_WORDS {
            whole::<u32>(bench, "sort32-hard", power, pattern, pairs)?;
        }
        whole::<f32>(bench, "sort32-hard", power, Pattern::SignedZeros, pairs)?;
    }
    Ok(())
}

/// Lengths between the listed ones, on both sides of each threshold, and awkward data.
fn sweep(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    let short =
        [2, 5, 9, 17, 19, 22, 23, 24, 33, 36, 48, 65, 90, 112, 129, 300, 513, 1025, 2049, 3000];
    let long = [4097, 5888, 8193, 20_000, 1 << 16, 1 << 18, 300_000, 1 << 19, 1 << 20, 1 << 21];
    for len in short.into_iter().chain(long) {
        segmented::<u32>(bench, "sweep", Shape::Rows(len), u32::RANDOM, torch)?;
    }
    for (shortest, longest) in [(1, 8), (8, 36), (60, 112), (3000, 5800)] {
        segmented::<u32>(bench, "sweep", Shape::Between(shortest, longest), u32::RANDOM, torch)?;
    }
    for pattern in HARD_PATTERNS {
        for len in [100, 4096, 131_072] {
            segmented::<f32>(bench, "sweep", Shape::Rows(len), pattern, torch)?;
        }
        whole::<f16>(bench, "sweep", 26, pattern, false)?;
        whole::<u64>(bench, "sweep", 26, pattern, false)?;
        whole::<f64>(bench, "sweep", 24, pattern, false)?;
    }
    for power in 21..=25 {
        whole::<f16>(bench, "sweep", power, Pattern::Normal, false)?;
        whole::<u16>(bench, "sweep", power, u16::RANDOM, false)?;
        whole::<u32>(bench, "sweep", power, u32::RANDOM, false)?;
        whole::<u64>(bench, "sweep", power, u64::RANDOM, false)?;
    }
    for len in [
        100,
        3000,
        4096,
        4800,
        1 << 13,
        1 << 14,
        1 << 15,
        1 << 16,
        1 << 17,
        1 << 18,
        1 << 19,
        1 << 20,
    ] {
        small::<f16>(bench, "sweep", len, false)?;
        small::<u32>(bench, "sweep", len, true)?;
        small::<u64>(bench, "sweep", len, true)?;
    }
    Ok(())
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    for power in [24, 28] {
        for_common_types!(vendor(bench, power));
    }
    vendor_segmented::<u32>(bench)?;
    vendor_segmented::<f32>(bench)?;
    for shape in SHAPES {
        segmented::<u32>(bench, "segmented", shape, u32::RANDOM, torch)?;
        segmented::<f32>(bench, "segmented", shape, f32::RANDOM, torch)?;
    }
    middling_lengths(bench)?;
    words::<u32>(bench)?;
    words::<i32>(bench)?;
    words::<f32>(bench)?;
    hard_words(bench, 26)?;
    hard_words(bench, 28)?;
    long(bench, 26)?;
    long(bench, 28)?;
    ordered(bench)?;
    for len in [100, 3000].into_iter().chain((10..=18).map(|power| 1 << power)) {
        small::<u32>(bench, "small", len, false)?;
        small::<u64>(bench, "small", len, false)?;
    }
    sweep(bench, torch)
}
