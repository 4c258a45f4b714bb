//! Long, heavy and wide closures, up to the limits. `ci/checks/closures` prints how long each takes to compile.

use std::{array, thread};

use anyhow::Result;
use rocprim::expr::{Expr, MAX_STEPS};
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(the_longest_closure_compiles_from_a_small_stack);
    suite.add(values_outlive_the_pieces_of_a_long_closure);
    suite.add(many_heavy_operations_are_right);
    suite.add(a_long_operator_scans_and_reduces);
    suite.add(equal_literals_count_once);
    suite.add(a_dot_product_of_bytes_is_summed_within_rows);
    suite.add(the_widest_float_sum_keeps_its_precision);
}

fn the_longest_closure_compiles_from_a_small_stack(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    const ROUNDS: usize = MAX_STEPS / 2 - 2;
    let mut data = t.stream.upload(&[1u32, 2, 3])?;
    thread::scope(|scope| {
        let update = || data.update(|x| (0..ROUNDS).fold(x, |y, _| y * y + x));
        let small = thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, update);
        small.expect("a thread starts").join().expect("it does not panic")
    })?;
    let plain = |x: u32| (0..ROUNDS).fold(x, |y, _| y.wrapping_mul(y).wrapping_add(x));
    assert_eq!(data.to_vec()?, [1, 2, 3].map(plain));
    Ok(())
}

/// The hash of each round is kept until the end.
fn values_outlive_the_pieces_of_a_long_closure(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    const ROUNDS: u32 = 150;
    let traced = |x: Expr<u32>| {
        let mut hashes = vec![x];
        for round in 0..ROUNDS {
            let last = hashes[round as usize];
            hashes.push((last ^ (last >> 7)) * 0x9E37_79B9 + round);
        }
        hashes.into_iter().rev().reduce(|a, b| a - b).expect("there are hashes")
    };
    let plain = |x: u32| {
        let mut hashes = vec![x];
        for round in 0..ROUNDS {
            let last = hashes[round as usize];
            hashes.push((last ^ (last >> 7)).wrapping_mul(0x9E37_79B9).wrapping_add(round));
        }
        hashes.into_iter().rev().reduce(u32::wrapping_sub).expect("there are hashes")
    };
    let hashes = t.stream.indices(3000).map(|i| traced(i.cast()));
    let expected: Vec<u32> = (0..3000).map(plain).collect();
    assert_eq!(hashes.clone().collect()?.to_vec()?, expected);
    assert_eq!(hashes.reduce(0, |a, b| a ^ b)?, expected.iter().fold(0, |a, b| a ^ b));
    Ok(())
}

fn many_heavy_operations_are_right(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (bases, numbers) = ([0.5f64, 1.0, 1.01], [i64::MIN, -7, 1 << 40]);
    for terms in [3, 64] {
        let powers = |x: Expr<f64>| (1..terms).fold(x, |sum, k| sum + x.powf(f64::from(k)));
        let got = t.stream.upload(&bases)?.iter().map(powers).sum()?;
        let expected: f64 =
            bases.iter().map(|x| (1..terms).fold(*x, |sum, k| sum + x.powi(k))).sum();
        assert!((got / expected - 1.0).abs() < 1e-13, "{got} against {expected}");

        let quotients = |x: Expr<i64>| (1..i64::from(terms)).fold(x, |sum, k| sum + x / k);
        let got = t.stream.upload(&numbers)?.iter().map(quotients).collect()?.to_vec()?;
        assert_eq!(
            got,
            numbers.map(|x| (1..i64::from(terms)).fold(x, |sum, k| sum.wrapping_add(x / k)))
        );
    }
    Ok(())
}

/// The operator multiplies polynomials over two elements, modulo x³², a bit at a time.
fn a_long_operator_scans_and_reduces(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let traced = |a: Expr<u32>, b: Expr<u32>| {
        (1..32).fold(a * (b & 1), |sum, bit| sum ^ (a * (b & (1u32 << bit))))
    };
    let plain = |a: u32, b: u32| (0..32).fold(0, |sum, bit| sum ^ a.wrapping_mul(b & 1 << bit));
    let factors: Vec<u32> = (0..3000).map(|_| t.rng.u32(..) | 1).collect();
    let mut product = 3;
    let multiply_in = |&factor: &u32| {
        product = plain(product, factor);
        product
    };
    let expected: Vec<u32> = factors.iter().map(multiply_in).collect();
    let input = t.stream.upload(&factors)?;
    assert_eq!(input.iter().scan(3, traced).collect()?.to_vec()?, expected);
    assert_eq!(input.iter().reduce(3, traced)?, product);
    Ok(())
}

fn equal_literals_count_once(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    const WIDTH: u64 = 64;
    let (rows, vector) = (
        t.stream.indices(3 * 64).map(|i| i.cast::<f32>()).collect()?,
        t.stream.filled(64, 2.0f32)?,
    );
    let dot = |row: Expr<u64>| {
        let term = |k: u64| rows.get_or(row * WIDTH + k, 0.0) * vector.get_or(k, 0.0);
        (0..WIDTH).fold(Expr::from(0.0), |sum, k| sum + term(k))
    };
    assert_eq!(t.stream.indices(3).map(dot).collect()?.to_vec()?, [4032.0, 12224.0, 20416.0]);
    Ok(())
}

fn a_dot_product_of_bytes_is_summed_within_rows(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (vectors, rows) = (t.stream.filled(600, [-128i8; 16])?, Segments::rows(2, 300)?);
    let dot = |(a, b): ([Expr<i8>; 16], [Expr<i8>; 16])| {
        (0..16).fold(Expr::from(0), |sum, k| sum + a[k].cast::<i32>() * b[k].cast::<i32>())
    };
    assert_eq!(
        vectors.iter().zip(&vectors).within(&rows).map(dot).sum()?.to_vec()?,
        [300 * 16 * 128 * 128; 2]
    );
    Ok(())
}

/// A running `bf16` would stop at 256.
fn the_widest_float_sum_keeps_its_precision(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let add =
        |a: [Expr<bf16>; 64], b: [Expr<bf16>; 64]| array::from_fn::<_, 64, _>(|k| a[k] + b[k]);
    let ones = t.stream.filled(1000, [bf16::ONE; 64])?;
    let sums = ones.iter().scan([bf16::ZERO; 64], add).collect()?.to_vec()?;
    assert!(sums.into_iter().eq((1..=1000u16).map(|count| [bf16::from_f32(count.into()); 64])));
    assert_eq!(ones.iter().reduce([bf16::ZERO; 64], add)?, [bf16::from_f32(1000.0); 64]);
    Ok(())
}
