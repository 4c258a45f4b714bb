//! Scans and reductions, whole and segmented.

use anyhow::Result;
use rocprim::op::{Extremum, Max, Min, Operator, Product, Sum};
use rocprim::{Segments, bf16, f16};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};
use rocprim_tests::oracle::{Op, convert};
use rocprim_tests::sample::{Pattern, Sample, assert_same, specials};
use rocprim_tests::{for_types, within};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [
            whole_arrays_around_each_tile_size,
            every_kind_of_segments,
            thousands_of_mixed_and_empty_segments,
            extremes_of_special_values,
            host_results_match_and_are_none_for_nothing,
        ]
    );
    for_types!(
        suite,
        [f16, bf16, f32, f64],
        [sums_keep_signed_zeros_and_nans, long_sums_round_little]
    );
    for_types!(suite, [u32, f64], [chunks_of_several_tiles]);
    for_types!(suite, [u32, i64, f32, f64], [long_sums_are_scanned_in_one_pass]);

    macro_rules! widenings {
        ($($t:ty => $($w:ty),*;)*) => {$($(suite.add_for::<$t, _>(widening_loses_nothing::<$t, $w>);)*)*};
    }
    widenings! {
        u8 => u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64;
        i8 => i16, i32, i64, f16, bf16, f32, f64;
        u16 => u32, i32, u64, i64, f32, f64;
        i16 => i32, i64, f32, f64;
        u32 => u32, u64, i64, f64;
        i32 => i64, f64;
        f16 => f32, f64;
        bf16 => f32, f64;
        f32 => f64;
    }
    suite.add_for::<u32, _>(over_two_to_the_24_segments_are_all_reduced);
    suite.add_for::<f32, _>(a_nan_wins_everywhere);
}

/// Data whose totals in `W` are exact in any order, and for min and max keep changing.
fn data_for<T: Sample, W: Sample>(t: &mut Test, op: Op, len: usize) -> Vec<T> {
    let (signed, rng) = (T::LOWEST.float() < 0.0, &mut t.rng);
    let sign = |x: i128, rng: &mut fastrand::Rng| if signed && rng.bool() { -x } else { x };
    let mut data: Vec<T> = match op {
        Op::Sum if W::FLOAT => (0..len).map(|_| T::of_int(sign(rng.i128(0..4), rng))).collect(),
        Op::Product if W::FLOAT => (0..len).map(|_| T::of_int(sign(1, rng))).collect(),
        Op::Product => (0..len).map(|_| T::of_bits(rng.u64(..) | 1)).collect(),
        _ => Pattern::Random.make(rng, len),
    };
    data.iter_mut().filter(|x| x.is_nan()).for_each(|x| *x = T::of_int(0));
    if op == Op::Product && W::FLOAT && len > 0 {
        (0..6).for_each(|_| data[rng.usize(..len)] = T::of_int(3));
    }
    data
}

fn check_scans<T: Sample, W: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T, Output = W>, Op),
    data: &[T],
    layout: &Layout,
    initial: W,
) -> Result<()> {
    let (input, mut output) = (Guarded::new(t, data)?, Guarded::<W>::output(t, data.len())?);
    let wide: Vec<W> = data.iter().map(|&x| convert(x)).collect();
    let scan = within!(t.stream.scan(operator), layout);
    scan.inclusive_into(input.view(), output.view_mut())?;
    assert_same(&output.read()?, &op.scan(&wide, layout, None), (op, layout));
    let exclusive = scan.exclusive(input.view(), initial)?.to_vec()?;
    assert_same(&exclusive, &op.scan(&wide, layout, Some(initial)), (op, layout, initial));
    assert_same(&input.read()?, data, "the input");
    Ok(())
}

fn check_reduce<T: Sample, W: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T, Output = W>, Op),
    data: &[T],
    layout: &Layout,
) -> Result<()> {
    let (input, mut output) =
        (Guarded::new(t, data)?, Guarded::<W>::output(t, layout.ranges.len())?);
    within!(t.stream.reduce(operator), layout).run_into(input.view(), output.view_mut())?;
    let wide: Vec<W> = data.iter().map(|&x| convert(x)).collect();
    let expected: Vec<W> =
        layout.ranges.iter().map(|range| op.reduce(&wide[range.clone()])).collect();
    assert_same(&output.read()?, &expected, (op, layout));
    Ok(())
}

fn check_in_place<T: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T, Output = T>, Op),
    data: &[T],
    layout: &Layout,
    initial: Option<T>,
) -> Result<()> {
    let mut buffer = Guarded::new(t, data)?;
    let scan = within!(t.stream.scan(operator), layout);
    match initial {
        Some(initial) => scan.exclusive_in_place(buffer.view_mut(), initial)?,
        None => scan.inclusive_in_place(buffer.view_mut())?,
    }
    assert_same(&buffer.read()?, &op.scan(data, layout, initial), (op, layout, "in place"));
    Ok(())
}

fn check_arg<T: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T> + Extremum, Op),
    data: &[T],
    layout: &Layout,
) -> Result<()> {
    let (input, count) = (Guarded::new(t, data)?, layout.ranges.len());
    let (mut indices, mut winners) =
        (Guarded::<i64>::output(t, count)?, Guarded::output(t, count)?);
    let reduce = within!(t.stream.reduce(operator), layout);
    reduce.arg_into(input.view(), indices.view_mut(), winners.view_mut())?;
    let expected = layout.ranges.iter().map(|range| match op.arg(&data[range.clone()]) {
        Some(i) => (i as i64, data[range.start + i]),
        None => (-1, op.identity()),
    });
    let (at, values): (Vec<i64>, Vec<T>) = expected.unzip();
    assert_same(&indices.read()?, &at, (op, layout));
    assert_same(&winners.read()?, &values, (op, layout));
    if data.len() < 1000 {
        let narrow: Vec<u32> = at.iter().map(|&i| i as u32).collect();
        assert_same(&reduce.arg(input.view())?.0.to_vec()?, &narrow, (op, layout));
    }
    Ok(())
}

fn check_operator<T: Sample>(
    t: &mut Test,
    pair: (impl Operator<T, Output = T>, Op),
    layout: &Layout,
) -> Result<Vec<T>> {
    let data = data_for::<T, T>(t, pair.1, layout.len);
    let initial = T::of_int(t.rng.i128(1..4));
    check_scans(t, pair, &data, layout, initial)?;
    let initial = t.rng.bool().then_some(initial);
    check_in_place(t, pair, &data, layout, initial)?;
    check_reduce(t, pair, &data, layout)?;
    Ok(data)
}

fn check_everything<T: Sample>(t: &mut Test, layout: &Layout) -> Result<()> {
    check_operator::<T>(t, (Sum, Op::Sum), layout)?;
    check_operator::<T>(t, (Product, Op::Product), layout)?;
    let data = check_operator::<T>(t, (Min, Op::Min), layout)?;
    check_arg(t, (Min, Op::Min), &data, layout)?;
    check_operator::<T>(t, (Max, Op::Max), layout)?;
    let ties = Pattern::Ties.make::<T>(&mut t.rng, layout.len);
    check_arg(t, (Max, Op::Max), &ties, layout)
}

/// The vendors' tiles hold 1024 to 6144 elements, and ours 2816. Their look-back sees 32 or 64 tiles
/// at a time, and a reduction takes another level past a tile of tiles.
fn whole_arrays_around_each_tile_size<T: Sample>(t: &mut Test) -> Result<()> {
    let edges = [1, 256, 1024, 2048, 2816, 3072, 4096, 4224, 5376, 6144, 16_384, 400_000];
    let around =
        |edges: &[usize]| edges.iter().flat_map(|&edge| [edge - 1, edge, edge + 1]).collect();
    for len in t.scaled(vec![0, 1, 2, 2816, 2817, 20_011], around(&edges[..11]), around(&edges)) {
        check_everything::<T>(t, &Layout::whole(len))?;
    }
    let long = Layout::whole(t.scaled(450_001, 100_001, 4_000_001));
    let data = check_operator::<T>(t, (Sum, Op::Sum), &long)?;
    // On the emulator, this is past the length at which rocPRIM splits a scan into launches.
    check_in_place(t, (Sum, Op::Sum), &data, &long, Some(T::of_int(1)))?;
    let ties = Pattern::Ties.make::<T>(&mut t.rng, long.len);
    check_arg(t, (Min, Op::Min), &ties, &long)
}

/// On AMD, only float sums take our single pass. The views start at any alignment.
fn long_sums_are_scanned_in_one_pass<T: Sample>(t: &mut Test) -> Result<()> {
    let from = t.scaled(1 << 16, 1 << 16, 1 << 22);
    // The longest has many groups of tiles.
    for len in [from, from + 1, t.scaled(600_003, 100_003, 5_000_003)] {
        let (layout, data) = (Layout::whole(len), data_for::<T, T>(t, Op::Sum, len));
        let (mut buffer, mut output) = (Guarded::new(t, &data)?, Guarded::<T>::output(t, len)?);
        let scan = t.stream.scan(Sum);
        scan.inclusive_into(buffer.view(), output.view_mut())?;
        assert_same(&output.read()?, &Op::Sum.scan(&data, &layout, None), len);
        let initial = T::of_int(5);
        scan.exclusive_in_place(buffer.view_mut(), initial)?;
        assert_same(&buffer.read()?, &Op::Sum.scan(&data, &layout, Some(initial)), len);
    }
    if T::FLOAT {
        let zeros = t.stream.filled(from, T::of_float(-0.0))?;
        let sums = t.stream.scan(Sum).inclusive(&zeros)?;
        assert_same(&sums.to_vec()?, &zeros.to_vec()?, "a sum of negative zeros");
    }
    Ok(())
}

fn every_kind_of_segments<T: Sample>(t: &mut Test) -> Result<()> {
    let mut layouts = assorted(t, t.scaled(7000, 40_000, 300_000))?;
    // Segments that end at, just before and just after the end of a tile, and gaps that span tiles.
    layouts.push(Layout::of_lengths(t, &[2816, 0, 0, 2815, 2, 2815, 5632, 0])?);
    layouts.push(Layout::with_gaps(t, &[5, 0, 3000, 1, 0], 7000)?);
    layouts.iter().try_for_each(|layout| check_everything::<T>(t, layout))
}

fn thousands_of_mixed_and_empty_segments<T: Sample>(t: &mut Test) -> Result<()> {
    let lengths =
        mixed_lengths(t, t.scaled(4000, 20_000, 200_000), t.scaled(6000, 50_000, 500_000));
    let layouts = [
        Layout::of_lengths(t, &lengths)?,
        Layout::with_gaps(t, &lengths, 3)?,
        Layout::rows(3000, 0)?,
    ];
    layouts.iter().try_for_each(|layout| check_everything::<T>(t, layout))
}

/// Past 4096 tiles, each block of our kernels takes several.
fn chunks_of_several_tiles<T: Sample>(t: &mut Test) -> Result<()> {
    let mut lengths = mixed_lengths(t, 3000, 4_000_000);
    lengths.extend([1100; 5300]);
    let layout = Layout::with_gaps(t, &lengths, 100)?;
    assert!(layout.len > 4096 * 2816);
    let data = data_for::<T, T>(t, Op::Sum, layout.len);
    check_in_place(t, (Sum, Op::Sum), &data, &layout, None)?;
    check_reduce(t, (Sum, Op::Sum), &data, &layout)
}

fn extremes_of_special_values<T: Sample>(t: &mut Test) -> Result<()> {
    let specials = specials::<T>();
    let pairs: Vec<T> =
        specials.iter().flat_map(|&a| specials.iter().flat_map(move |&b| [a, b])).collect();
    let mut cases = vec![(Layout::rows(pairs.len() / 2, 2)?, pairs)];
    for special in [0, 1, 4, 5, 6, 7].map(|i| specials[i]) {
        // Among zeros of the other sign, alone, and twice in a long array.
        let mut long =
            vec![T::of_bits(specials[1].bits() ^ special.bits() & specials[1].bits()); 9000];
        (long[4500], long[8000]) = (special, special);
        cases.extend([(Layout::whole(1), vec![special]), (Layout::whole(long.len()), long)]);
    }
    for (layout, data) in &cases {
        let initial = specials[t.rng.usize(..specials.len())];
        check_scans(t, (Min, Op::Min), data, layout, initial)?;
        check_scans(t, (Max, Op::Max), data, layout, initial)?;
        check_reduce(t, (Min, Op::Min), data, layout)?;
        check_reduce(t, (Max, Op::Max), data, layout)?;
        check_arg(t, (Min, Op::Min), data, layout)?;
        check_arg(t, (Max, Op::Max), data, layout)?;
    }
    Ok(())
}

fn host_results_match_and_are_none_for_nothing<T: Sample>(t: &mut Test) -> Result<()> {
    let [one, two, three] = [1, 2, 3].map(T::of_int);
    let (stream, data) = (&t.stream, t.stream.upload(&[two, three, one, three, one])?);
    assert_eq!((stream.sum(&data)?, stream.product(&data)?), (T::of_int(10), T::of_int(18)));
    assert_eq!((stream.min(&data)?, stream.max(&data)?), (Some(one), Some(three)));
    assert_eq!((stream.argmin(&data)?, stream.argmax(&data)?), (Some((2, one)), Some((1, three))));
    let nothing = data.slice(2..2);
    assert_eq!((stream.sum(nothing)?.bits(), stream.product(nothing)?), (0, one));
    assert_eq!((stream.min(nothing)?, stream.max(nothing)?), (None, None));
    assert_eq!((stream.argmin(nothing)?, stream.argmax(nothing)?), (None, None));
    Ok(())
}

fn widening_loses_nothing<T: Sample, W: Sample + From<T>>(t: &mut Test) -> Result<()> {
    t.needs::<W>()?;
    for layout in
        [Layout::whole(t.scaled(3000, 30_000, 300_000)), Layout::with_gaps(t, &[3, 0, 600], 9)?]
    {
        let (sum, product) = ((Sum.widen::<W>(), Op::Sum), (Product.widen::<W>(), Op::Product));
        let data = data_for::<T, W>(t, Op::Sum, layout.len);
        check_scans(t, sum, &data, &layout, W::of_int(7))?;
        check_reduce(t, sum, &data, &layout)?;
        let data = data_for::<T, W>(t, Op::Product, layout.len);
        check_scans(t, product, &data, &layout, W::of_int(2))?;
        check_reduce(t, product, &data, &layout)?;
    }
    let ends = [T::LOWEST, T::HIGHEST, T::of_bits(1)];
    check_scans(t, (Sum.widen::<W>(), Op::Sum), &ends, &Layout::rows(3, 1)?, W::of_int(0))
}

fn sums_keep_signed_zeros_and_nans<T: Sample>(t: &mut Test) -> Result<()> {
    let minus_zero = T::of_float(-0.0);
    for layout in [Layout::whole(9000), Layout::rows(2, 4500)?] {
        let mut data = vec![minus_zero; layout.len];
        check_scans(t, (Sum, Op::Sum), &data, &layout, minus_zero)?;
        check_reduce(t, (Sum, Op::Sum), &data, &layout)?;
        (data[5000], data[6000]) = (T::HIGHEST, T::LOWEST);
        let sums =
            within!(t.stream.scan(Sum), layout).inclusive(&t.stream.upload(&data)?)?.to_vec()?;
        assert!(
            sums[5000..6000].iter().all(|&x| x == T::HIGHEST)
                && sums[6000..].iter().all(|x| x.is_nan())
        );
    }
    Ok(())
}

/// A total kept in 16 bits would stop at 256 or 2048.
fn long_sums_round_little<T: Sample>(t: &mut Test) -> Result<()> {
    let data: Vec<T> = (0..100_000).map(|_| T::of_float(t.rng.f64())).collect();
    let exact: f64 = data.iter().map(|x| x.float()).sum();
    let step = T::of_bits(T::of_int(1).bits() + 1).float() - 1.0;
    let tolerance = exact * if T::BITS == 16 { step } else { step * 200.0 };
    let (stream, input) = (&t.stream, t.stream.upload(&data)?);
    let twice = rocprim::Segments::from_offsets(stream, &[0, 0, data.len()])?;
    for total in [
        stream.sum(&input)?,
        stream.scan(Sum).inclusive(&input)?.read(data.len() - 1)?,
        stream.reduce(Sum).within(&twice).run(&input)?.read(1)?,
        stream.scan(Sum).within(&twice).inclusive(&input)?.read(data.len() - 1)?,
    ] {
        assert!((total.float() - exact).abs() <= tolerance, "{total:?} against {exact}");
    }
    Ok(())
}

/// <https://github.com/ROCm/rocm-libraries/pull/6636>
fn over_two_to_the_24_segments_are_all_reduced(t: &mut Test) -> Result<()> {
    let count = (1 << 24) + 1;
    let (ones, mut sums) = (t.stream.filled(count, 1u32)?, t.stream.filled(count, 7u32)?);
    t.stream.reduce(Sum).within(&Segments::rows(count, 1)?).run_into(&ones, &mut sums)?;
    assert!(sums.to_vec()?.iter().all(|&sum| sum == 1));
    Ok(())
}

/// <https://github.com/tracel-ai/burn/issues/4814>
fn a_nan_wins_everywhere(t: &mut Test) -> Result<()> {
    for len in [4, 100_000] {
        let mut data = vec![1.0, f32::NAN, 3.0, f32::NAN];
        data.resize(len, 0.0);
        let data = t.stream.upload(&data)?;
        assert!(t.stream.max(&data)?.is_some_and(f32::is_nan));
        assert!(t.stream.argmax(&data)?.is_some_and(|(i, x)| i == 1 && x.is_nan()));
        let running = t.stream.scan(Max).inclusive(&data)?.to_vec()?;
        assert!(running[0] == 1.0 && running[1..].iter().all(|x| x.is_nan()));
    }
    Ok(())
}
