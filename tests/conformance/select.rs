//! Selection, runs, and the scans and reductions by key.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Compare, Segments};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::oracle::{Op, gather};
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise, specials};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [comparisons_are_rusts, runs_are_what_a_sort_ties, folds_restart_at_each_key]
    );
    suite.add(any_nonzero_flag_selects);
    suite.add(wide_elements_are_selected_and_partitioned_whole);
    suite.add_for::<f32, _>(a_run_of_zeros_is_positive_and_a_nan_is_one_run);
    suite.add_for::<f64, _>(sums_by_key_repeat_their_bits);
    suite.add_for::<u32, _>(bad_input_is_refused);
}

fn comparisons_are_rusts<T: Sample>(t: &mut Test) -> Result<()> {
    type Operator<T> = fn(&T, &T) -> bool;
    let comparisons: [(Compare, Operator<T>); 6] = [
        (Compare::Less, T::lt),
        (Compare::LessOrEqual, T::le),
        (Compare::Equal, T::eq),
        (Compare::NotEqual, T::ne),
        (Compare::GreaterOrEqual, T::ge),
        (Compare::Greater, T::gt),
    ];
    let long = t.scaled(310_000, 50_000, 3_000_000);
    for (len, (compare, passes)) in
        [0, 1, long].into_iter().chain([700, 9000].repeat(6)).zip(comparisons.into_iter().cycle())
    {
        let (tested, data) =
            (Pattern::Special.make::<T>(&mut t.rng, len), noise::<[u8; 3]>(&mut t.rng, len));
        let scalar = specials::<T>()[t.rng.usize(..specials::<T>().len())];
        let (kept, rest): (Vec<usize>, Vec<usize>) =
            (0..len).partition(|&i| passes(&tested[i], &scalar));
        let (column, input) = (Guarded::new(t, &tested)?, Guarded::new(t, &data)?);
        let (mut output, mut count) = (Guarded::output(t, len)?, Guarded::output(t, 1)?);
        let (select, case) =
            (t.stream.select_where(column.view(), compare, scalar), (len, compare, scalar));

        let untouched = output.read()?.split_off(kept.len());
        select.run_into(input.view(), output.view_mut(), count.view_mut())?;
        assert_same(&output.read()?, &[gather(&data, &kept), untouched].concat(), case);
        assert_eq!(count.read()?, [kept.len() as u64]);
        assert!(
            select.indices()?.to_vec()?.into_iter().map(|i| i as usize).eq(kept.iter().copied())
        );
        let (all, passed) = select.partition(column.view())?;
        assert_eq!(passed, kept.len());
        assert_same(&all.to_vec()?, &gather(&tested, &[kept, rest].concat()), case);
    }
    Ok(())
}

/// Keys in runs, among them mixed zeros and NaNs, and where the runs lie.
fn keys_in_runs<K: Sample>(t: &mut Test, lengths: &[usize]) -> (Vec<K>, Layout) {
    let values = Pattern::Special.make::<K>(&mut t.rng, lengths.len());
    let mut keys: Vec<K> =
        values.iter().zip(lengths).flat_map(|(&key, &len)| vec![key; len]).collect();
    keys.iter_mut()
        .filter(|key| K::FLOAT && key.float() == 0.0)
        .for_each(|key| *key = specials()[t.rng.usize(..2)]);
    let (mut layout, mut at) = (Layout::whole(keys.len()), 0);
    let next = |run: &[K]| {
        at += run.len();
        at - run.len()..at
    };
    layout.ranges = keys.chunk_by(|a, b| a.order(b).is_eq()).map(next).collect();
    (keys, layout)
}

fn run_lengths(t: &mut Test) -> [Vec<usize>; 4] {
    [
        vec![],
        vec![1],
        vec![t.scaled(7000, 70_000, 1 << 20)],
        mixed_lengths(t, t.scaled(3000, 10_000, 200_000), 9000),
    ]
}

fn run_keys<K: Sample>(keys: &[K], runs: &Layout) -> Vec<K> {
    runs.ranges
        .iter()
        .map(|run| keys[run.start])
        .map(|key| if key.float() == 0.0 { K::of_int(0) } else { key })
        .collect()
}

fn runs_are_what_a_sort_ties<K: Sample>(t: &mut Test) -> Result<()> {
    for lengths in run_lengths(t) {
        let (keys, runs) = keys_in_runs::<K>(t, &lengths);
        let (expected, values) = (run_keys(&keys, &runs), noise::<u64>(&mut t.rng, keys.len()));
        let (input, stream) = (Guarded::new(t, &keys)?, &t.stream);
        assert_same(&stream.unique(input.view())?.to_vec()?, &expected, &runs);
        let (unique, first) = stream.unique_by_key(input.view(), &stream.upload(&values)?)?;
        assert_same(&unique.to_vec()?, &expected, &runs);
        assert!(first.to_vec()?.into_iter().eq(runs.ranges.iter().map(|run| values[run.start])));
        let (unique, lengths) = stream.run_lengths(input.view())?;
        assert_same(&unique.to_vec()?, &expected, &runs);
        assert!(lengths.to_vec()?.into_iter().eq(runs.ranges.iter().map(|run| run.len() as u32)));
        let segments = Segments::from_runs(input.view())?;
        let longest = runs.ranges.iter().map(|run| run.len()).max().unwrap_or(0);
        assert_eq!((segments.len(), segments.longest()), (expected.len(), longest));
    }
    Ok(())
}

fn folds_restart_at_each_key<T: Sample>(t: &mut Test) -> Result<()> {
    for lengths in run_lengths(t) {
        let (keys, runs) = keys_in_runs::<T>(t, &lengths);
        let (values, two) = (Pattern::Ties.make::<T>(&mut t.rng, keys.len()), T::of_int(2));
        let (input, mut data, stream) =
            (Guarded::new(t, &keys)?, Guarded::new(t, &values)?, &t.stream);
        let reduced = |op: Op| {
            runs.ranges.iter().map(|run| op.reduce(&values[run.clone()])).collect::<Vec<T>>()
        };
        let (unique, sums) = stream.reduce(Sum).run_by_key(input.view(), data.view())?;
        assert_same(&unique.to_vec()?, &run_keys(&keys, &runs), &runs);
        assert_same(&sums.to_vec()?, &reduced(Op::Sum), &runs);
        assert_same(
            &stream.reduce(Max).run_by_key(input.view(), data.view())?.1.to_vec()?,
            &reduced(Op::Max),
            &runs,
        );
        let peaks = stream.scan(Max).by_key(input.view()).exclusive(data.view(), two)?;
        assert_same(&peaks.to_vec()?, &Op::Max.scan(&values, &runs, Some(two)), &runs);
        stream.scan(Sum).by_key(input.view()).inclusive_in_place(data.view_mut())?;
        assert_same(&data.read()?, &Op::Sum.scan(&values, &runs, None), &runs);
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/139972>
/// Several threads, and for so few elements several blocks, share the copying of each.
fn wide_elements_are_selected_and_partitioned_whole(t: &mut Test) -> Result<()> {
    let data = rocprim_tests::sample::noise::<[u16; 51]>(&mut t.rng, 4500);
    let flags: Vec<u8> = data.iter().map(|_| t.rng.u8(..2)).collect();
    let with_flag =
        |flag| data.iter().zip(&flags).filter(move |pair| *pair.1 == flag).map(|pair| *pair.0);
    let (input, tested) = (t.stream.upload(&data)?, t.stream.upload(&flags)?);
    let passed: Vec<_> = with_flag(1).collect();
    assert_same(&t.stream.select(&tested).run(&input)?.to_vec()?, &passed, "select");
    let (parted, count) = t.stream.select(&tested).partition(&input)?;
    assert_eq!(count, passed.len());
    assert_same(
        &parted.to_vec()?,
        &with_flag(1).chain(with_flag(0)).collect::<Vec<_>>(),
        "partition",
    );
    Ok(())
}

fn any_nonzero_flag_selects(t: &mut Test) -> Result<()> {
    let (stream, data) = (&t.stream, t.stream.upload(&[10, 20, 30, 40])?);
    assert_eq!(
        stream.select(&stream.upload(&[2u8, 0, 255, 1])?).run(&data)?.to_vec()?,
        [10, 30, 40]
    );
    assert_eq!(
        stream.select(&stream.upload(&[1u64 << 32, 0, 0, 1])?).run(&data)?.to_vec()?,
        [10, 40]
    );
    assert_eq!(
        stream.select(&stream.upload(&[-0.0, f32::NAN, 1e-45, 0.0])?).run(&data)?.to_vec()?,
        [20, 30]
    );
    Ok(())
}

/// <https://github.com/NVIDIA/cccl/issues/10962>
fn a_run_of_zeros_is_positive_and_a_nan_is_one_run(t: &mut Test) -> Result<()> {
    for (keys, key) in [(&[-0.0f32, 0.0][..], 0.0), (&[-0.0], 0.0), (&[f32::NAN], f32::NAN)] {
        let (unique, lengths) = t.stream.run_lengths(&t.stream.upload(keys)?)?;
        assert_same(&unique.to_vec()?, &[key], keys);
        assert_eq!(lengths.to_vec()?, [keys.len() as u32]);
    }
    Ok(())
}

/// <https://github.com/NVIDIA/cccl/issues/9995>
fn sums_by_key_repeat_their_bits(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let (keys, tenths, ones) =
        (stream.zeros::<f64>(65_536)?, stream.filled(65_536, 0.1f64)?, stream.filled(65_536, 1.0)?);
    let sum = |values| stream.reduce(Sum).run_by_key(&keys, values)?.1.read(0);
    let first = sum(&tenths)?;
    assert!((first - 6553.6).abs() < 1e-7 && sum(&ones)? == 65_536.0);
    for _ in 0..t.scaled(2, 5, 200) {
        assert_eq!(sum(&tenths)?, first);
    }
    Ok(())
}

fn bad_input_is_refused(t: &mut Test) -> Result<()> {
    let (stream, other) = (&t.stream, t.device().stream()?.zeros::<u32>(300)?);
    let (keys, mut output, mut count) =
        (stream.iota::<u32>(300)?, stream.filled(300, 7u32)?, stream.filled(2, 7u64)?);
    let (short, rows) = (keys.slice(1..), Segments::rows(3, 100)?);
    assert_refused!(stream.select(&keys).run(short), LengthMismatch, "data has 299", "300");
    assert_refused!(
        stream.select(&keys).run_into(&keys, output.slice_mut(1..), count.slice_mut(..1)),
        LengthMismatch,
        "output"
    );
    assert_refused!(
        stream.select(&keys).partition_into(&keys, &mut output, &mut count),
        LengthMismatch,
        "count has 2"
    );
    assert_refused!(
        stream.select(&keys).indices_into(&mut stream.zeros::<u8>(300)?, count.slice_mut(..1)),
        TooLarge
    );
    assert_refused!(stream.select(&other).indices(), WrongStream);
    assert_refused!(
        stream.unique_into(&keys, output.slice_mut(1..), count.slice_mut(..1)),
        LengthMismatch,
        "unique_keys"
    );
    assert_refused!(stream.unique_by_key(&keys, short), LengthMismatch, "values");
    assert_refused!(stream.run_lengths(&other), WrongStream);
    assert_refused!(stream.reduce(Sum).run_by_key(&keys, short), LengthMismatch, "input has 299");
    assert_refused!(
        stream.reduce(Sum).within(&rows).run_by_key(&keys, &keys),
        InvalidArgument,
        "not both"
    );
    assert_refused!(stream.scan(Sum).by_key(short).inclusive_in_place(&mut output), LengthMismatch);
    assert_refused!(
        stream.scan(Sum).by_key(&other).inclusive_in_place(&mut output),
        WrongStream,
        "keys"
    );
    assert_eq!((output.to_vec()?, count.to_vec()?), (vec![7; 300], vec![7; 2]));
    Ok(())
}
