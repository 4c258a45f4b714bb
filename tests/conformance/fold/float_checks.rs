//! Data and checks for the float sums and products of both the built-in folds and closures.

use std::ops::Range;

use anyhow::Result;
use rocprim::DeviceVec;
use rocprim_tests::harness::Test;
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::sample::{Sample, assert_same};

/// Numbers of very different sizes, of which many are zeros. With `has_negatives`, a few are below zero.
pub fn weights<T: Sample>(t: &mut Test, len: usize, has_negatives: bool) -> Vec<T> {
    let mut weight = || match t.rng.u8(..10) {
        0..3 => 0.0,
        3 if has_negatives => -t.rng.f64() / 64.0,
        _ => (-20.0 * t.rng.f64()).exp() / 64.0,
    };
    (0..len).map(|_| T::of_float(weight())).collect()
}

/// Within a tile, across tiles, and across groups of tiles.
pub fn layouts(t: &mut Test) -> Result<Vec<Layout>> {
    let long = t.scaled(140_001, 100_003, 1 << 22);
    let lengths = mixed_lengths(t, 200, long / 2);
    Ok(vec![
        Layout::whole(100),
        Layout::whole(long),
        Layout::rows(3, long / 3)?,
        Layout::rows(300, 77)?,
        Layout::with_gaps(t, &lengths, 30)?,
    ])
}

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub is_reversed: bool,
    pub is_exclusive: bool,
}

pub const FORWARDS: [Form; 2] = [
    Form { is_reversed: false, is_exclusive: false },
    Form { is_reversed: false, is_exclusive: true },
];

/// Each sum is near the exact one from `start`, and moves from the one before it only in the direction of its element.
#[track_caller]
pub fn assert_running_sums<T: Sample, W: Sample>(
    data: &[T],
    sums: &[W],
    ranges: &[Range<usize>],
    start: f64,
    form: Form,
) {
    let epsilon = W::of_bits(W::of_int(1).bits() + 1).float() - 1.0;
    for range in ranges {
        let mut order: Vec<usize> = range.clone().collect();
        if form.is_reversed {
            order.reverse();
        }
        let results = order.iter().skip(form.is_exclusive.into()).map(|&i| sums[i].float());
        let (mut before, mut exact, mut magnitude) = (start, start, start.abs());
        for (&i, sum) in order.iter().zip(results) {
            let element = data[i].float();
            (exact, magnitude) = (exact + element, magnitude + element.abs());
            let is_monotone = (element < 0.0 || sum >= before) && (element > 0.0 || sum <= before);
            assert!(
                is_monotone,
                "{before:e} and {element:e} gave {sum:e}, at {i} in {range:?}, {form:?}"
            );
            // The plain `f64` sum here drifts too.
            let tolerance =
                magnitude * if W::BITS == 16 { epsilon } else { (16.0 * epsilon).max(1e-11) };
            let is_near = (sum - exact).abs() <= tolerance + W::of_bits(1).float();
            assert!(is_near, "{sum:e} is not {exact:e}, at {i} in {range:?}, {form:?}");
            before = sum;
        }
    }
}

/// Gives the result, once it has come out with the same bits several times.
#[track_caller]
pub fn repeated<T: Sample>(
    t: &Test,
    call: impl Fn() -> rocprim::Result<DeviceVec<T>>,
) -> Result<Vec<T>> {
    let first = call()?.to_vec()?;
    for _ in 0..t.scaled(0, 1, 5) {
        assert_same(&call()?.to_vec()?, &first, "another run");
    }
    Ok(first)
}

/// The great factors come first, and the small ones then undo them.
pub fn up_and_down<T: Sample>(len: usize) -> Vec<T> {
    (0..2 * len).map(|i| T::of_float(if i < len { 1024.0 } else { 1.0 / 1024.0 })).collect()
}
