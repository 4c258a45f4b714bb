//! The method that `Auto` takes, and its result, on both sides of each threshold.

use std::env;

use Method::{Counting, Distribution, Network, Radix, RowByRow, SampleSort, Select};
use anyhow::Result;
use rayon::prelude::*;
use rocprim::{Backend, Method, Segments, f16};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{for_types, vendor};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [i8, f16, u32, u64],
        [
            auto_changes_method_at_each_threshold,
            auto_agrees_around_each_short_threshold,
            auto_agrees_around_each_long_threshold,
        ]
    );
    suite.add_for::<f16, _>(descending_keys_need_no_recoding_under_auto);
    suite.add_for::<u32, _>(values_move_the_thresholds_of_4_byte_keys);
}

/// A call on `rows` rows of `len` keys: the top `k` of each, or with no `k`, a sort.
#[derive(Clone, Copy, Debug)]
struct Shape {
    rows: usize,
    len: usize,
    k: Option<usize>,
}

/// Two shapes that differ by one, and the method that `Auto` takes for each.
type Threshold = [(Shape, Method); 2];

fn sort_of(rows: usize, len: usize) -> Shape {
    Shape { rows, len, k: None }
}

fn top_of(k: usize, len: usize) -> Shape {
    Shape { rows: 1, len, k: Some(k) }
}

fn at_length(shape: Shape, below: Method, from: Method) -> Threshold {
    [(Shape { len: shape.len - 1, ..shape }, below), (shape, from)]
}

fn at_rows(shape: Shape, below: Method, from: Method) -> Threshold {
    [(Shape { rows: shape.rows - 1, ..shape }, below), (shape, from)]
}

/// The sample sort takes the shortest arrays, and those up to `last`, where the method `next` follows.
fn sample_sorts(last: usize, next: Method) -> [Threshold; 2] {
    [
        at_length(sort_of(1, 3), SampleSort, SampleSort),
        at_length(sort_of(1, last + 1), SampleSort, next),
    ]
}

/// A k too large for the top-k by insertion.
const MIDDLE_K: usize = 17;
/// A k too large for shared memory.
const LARGE_K: usize = 4097;

/// Below this length, a top-k sorts all its keys.
fn first_selection(sort: Method) -> Threshold {
    at_length(top_of(MIDDLE_K, 1024), sort, Select)
}

/// AMD's column of `shim/host/thresholds.cpp`, for keys of `size` bytes.
fn amd_thresholds(size: usize) -> Vec<Threshold> {
    let network_up_to = |len: usize| at_length(sort_of(40, len + 1), Network, Radix);
    let mut all = vec![first_selection(if size >= 2 { SampleSort } else { Radix })];
    match size {
        1 => all.extend([
            at_length(sort_of(1, 1 << 13), Radix, Counting),
            network_up_to(256),
            at_length(sort_of(2, (1 << 17) + 1), Radix, Network),
            at_rows(sort_of(11, (1 << 17) + 1), Network, Radix),
        ]),
        2 => all.extend([
            network_up_to(512),
            at_length(sort_of(1, (1 << 17) + 1), SampleSort, Counting),
            at_length(sort_of(2, 1 << 22), Network, RowByRow),
        ]),
        4 => all.extend([
            network_up_to(1024),
            at_length(sort_of(1, 1 << 22), Radix, Distribution),
            at_length(sort_of(4096, 1025), Network, Distribution),
            at_rows(sort_of(1024, 4096), Radix, Distribution),
            at_length(top_of(LARGE_K, 1 << 20), SampleSort, Select),
        ]),
        _ => all.extend([network_up_to(16), at_length(sort_of(1, 1 << 22), Radix, Distribution)]),
    }
    if size >= 4 {
        all.extend(sample_sorts(1 << 20, Radix));
    }
    all
}

/// NVIDIA's column.
fn nvidia_thresholds(size: usize) -> Vec<Threshold> {
    let mut all = vec![first_selection(if size >= 4 { SampleSort } else { Radix })];
    match size {
        2 => {
            all.extend([
                at_length(sort_of(1, 4865), Radix, SampleSort),
                at_length(sort_of(1, (1 << 19) + 1), SampleSort, Counting),
                at_length(sort_of(128, (1 << 15) + 1), Network, Radix),
                at_rows(sort_of(128, (1 << 15) + 1), Network, Radix),
                at_length(sort_of(2, 1 << 20), Network, RowByRow),
            ]);
        }
        4 => {
            all.extend(sample_sorts(5_000_000, Distribution));
            all.extend([
                at_length(sort_of(2048, 3072), Network, Distribution),
                at_rows(sort_of(1024, 4096), Network, Distribution),
                at_length(top_of(LARGE_K, 1 << 17), SampleSort, Select),
            ]);
        }
        8 => all.extend(sample_sorts(1 << 22, Distribution)),
        _ => all.extend([
            at_length(sort_of(1, 4865), Radix, Counting),
            at_length(sort_of(128, 4097), Network, Radix),
        ]),
    }
    all
}

/// Both sides of each threshold of this device's vendor.
fn sides<K>(t: &Test) -> Result<Vec<(Shape, Method)>> {
    t.needs_gpu()?;
    let is_amd = t.device().backend() == Backend::Rocm;
    let thresholds = if is_amd { amd_thresholds } else { nvidia_thresholds };
    Ok(thresholds(size_of::<K>()).concat())
}

fn values_move_the_thresholds_of_4_byte_keys(t: &mut Test) -> Result<()> {
    t.needs_vendor_sorts()?;
    let is_amd = t.device().backend() == Backend::Rocm;
    let long = t.stream.sort().method_for_pairs::<u32, u32>(1 << 24)?;
    assert_eq!(long, Some(Distribution));
    for (rows, len, on_nvidia) in [
        (2048, 3071, Network),
        (2048, 3072, Distribution),
        (2048, 5120, Distribution),
        (2048, 5121, Network),
        (2048, 8191, Network),
        (2048, 8192, Distribution),
    ] {
        let segments = Segments::rows(rows, len)?;
        let taken = t.stream.sort().within(&segments).method_for_pairs::<u32, u32>(rows * len)?;
        assert_eq!(taken, Some(if is_amd { Radix } else { on_nvidia }), "{rows} x {len}");
    }
    Ok(())
}

/// The vendor's radix sort is built only for ascending keys.
fn descending_keys_need_no_recoding_under_auto(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    for (len, expected) in
        [(100, SampleSort), (4000, SampleSort), (1 << 20, Counting), (1 << 28, Counting)]
    {
        assert_eq!(
            t.stream.sort().descending().method_for_pairs::<f16, u32>(len)?,
            Some(expected),
            "{len}"
        );
    }
    Ok(())
}

fn auto_changes_method_at_each_threshold<K: Sample>(t: &mut Test) -> Result<()> {
    let mut sides = sides::<K>(t)?;
    // `every_family::guards` tests the methods that stand in for this one.
    if vendor::partition_may_hang(t.device()) {
        sides.retain(|(_, method)| *method != Radix);
    }
    for (shape, expected) in sides {
        let (rows, len) = (Segments::rows(shape.rows, shape.len)?, shape.rows * shape.len);
        let sort = t.stream.sort().within(&rows);
        let taken = match shape.k {
            Some(k) => sort.method_for_top::<K>(k, len)?,
            None => sort.method_for_keys::<K>(len)?,
        };
        assert_eq!(taken, Some(expected), "{shape:?}");
    }
    Ok(())
}

/// Sorts of more keys than this take a CPU minutes to simulate.
const SHORT: usize = 300_000;

fn agrees<K: Sample>(t: &mut Test, is_wanted: fn(usize) -> bool) -> Result<()> {
    let mut shapes = sides::<K>(t)?;
    shapes.retain(|(shape, _)| is_wanted(shape.rows * shape.len));
    needs(!shapes.is_empty(), "such a threshold for this type")?;
    for (shape, _) in shapes {
        let data = Pattern::Random.make::<K>(&mut t.rng, shape.rows * shape.len);
        let (keys, rows) = (t.stream.upload(&data)?, Segments::rows(shape.rows, shape.len)?);
        let sort = t.stream.sort().within(&rows);
        let result = match shape.k {
            Some(k) => sort.top(k, &keys)?.0,
            None => sort.sorted_keys(&keys)?,
        };
        let mut expected = data;
        expected.par_chunks_mut(shape.len).for_each(|row| row.par_sort_by(K::order));
        expected.truncate(shape.k.unwrap_or(usize::MAX));
        assert_same(&result.to_vec()?, &expected, shape);
    }
    Ok(())
}

fn auto_agrees_around_each_short_threshold<K: Sample>(t: &mut Test) -> Result<()> {
    agrees::<K>(t, |len| len <= SHORT)
}

fn auto_agrees_around_each_long_threshold<K: Sample>(t: &mut Test) -> Result<()> {
    needs(
        t.is_card() || env::var_os("ROCPRIM_TEST_LONG").is_some(),
        "a card, or ROCPRIM_TEST_LONG",
    )?;
    agrees::<K>(t, |len| len > SHORT)
}
