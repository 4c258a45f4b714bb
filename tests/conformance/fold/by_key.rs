//! Scans and reductions that start again at each run of equal keys.

use anyhow::Result;
use rocprim::op::{Max, Product, Sum};
use rocprim_tests::for_types;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::Op;
use rocprim_tests::sample::{Pattern, Sample, assert_same};

use crate::select::runs::{keys_in_runs, run_keys, run_lengths};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [folds_restart_at_each_key]);
    suite.add_for::<f64, _>(sums_by_key_repeat_their_bits);
    suite.add_for::<f32, _>(nans_can_be_one_key);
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

fn nans_can_be_one_key(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let nans = [0x7FC0_0001, 0xFFC0_0000, 0x7FC0_0000].map(f32::from_bits);
    let keys = stream.upload(&[1.0, nans[0], nans[1], nans[2], 2.0])?;
    let twos = stream.filled(5, 2.0f32)?;
    assert_eq!(stream.reduce(Sum).run_by_key(&keys, &twos)?.1.len(), 5);

    let (run_keys, sums) = stream.reduce(Sum).nans_equal().run_by_key(&keys, &twos)?;
    assert_same(&run_keys.to_vec()?, &[1.0, nans[0], 2.0], "the keys");
    assert_eq!(sums.to_vec()?, [2.0, 6.0, 2.0]);
    let (_, products) = stream.reduce(Product).nans_equal().run_by_key(&keys, &twos)?;
    assert_eq!(products.to_vec()?, [2.0, 8.0, 2.0]);
    let running = stream.scan(Sum).by_key(&keys).nans_equal().inclusive(&twos)?;
    assert_eq!(running.to_vec()?, [2.0, 2.0, 4.0, 6.0, 2.0]);
    Ok(())
}
