//! Inside `expr!` and `#[traced]`, ordinary Rust means what it means outside.

use std::cell::Cell;
use std::ops::Mul;

use anyhow::Result;
use rocprim::expr::{Expr, MAX_NESTING};
use rocprim::{Float, Segments, expr, traced};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::assert_same;

use super::{Hit, HitExpr, needs_closures, random_hits};

pub fn register(suite: &mut Suite) {
    suite.add(branches_and_jumps_are_rusts);
    suite.add(ranges_reach_the_ends_of_their_type);
    suite.add(arrays_and_host_values_are_rusts);
    suite.add(records_and_users_types_work_in_variables);
    suite.add(a_sparse_matrix_times_a_vector);
    suite.add(another_count_compiles_nothing);
    suite.add(a_variable_keeps_a_moved_nan_and_no_other);
    suite.add(loops_run_in_operators_comparisons_and_filters);
    suite.add(an_operator_with_a_short_branch_is_still_checked);
    suite.add(what_escapes_its_branch_or_never_ends_is_refused);
}

/// Asserts that a closure gives the same in `expr!` as in plain Rust, for each input.
macro_rules! assert_is_rusts {
    ($t:expr, $inputs:expr, |$x:ident: $ty:ty| $($body:tt)*) => {{
        let inputs: Vec<$ty> = $inputs.into_iter().collect();
        let results = $t.stream.upload(&inputs)?.iter().map(expr!(|$x| $($body)*)).collect()?;
        let expected: Vec<_> = inputs.into_iter().map(|$x: $ty| $($body)*).collect();
        assert_same(&results.to_vec()?, &expected, stringify!($($body)*));
    }};
}

fn branches_and_jumps_are_rusts(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    assert_is_rusts!(t, 1..700, |start: u32| {
        let (mut n, mut steps) = (start, 0u32);
        while n != 1 {
            n = if n & 1 == 0 { n / 2 } else { 3 * n + 1 };
            steps += 1;
        }
        steps
    });
    assert_is_rusts!(t, -40..40, |x: i32| {
        let sign = if x < 0 {
            -1
        } else if x > 0 {
            1
        } else {
            return 99;
        };
        let mut n = x * sign;
        let root = loop {
            if n * n <= x * sign {
                break n;
            }
            n -= 1;
        };
        let parity = 'found: {
            for k in 2..root {
                if root % k == 0 {
                    break 'found k;
                }
            }
            if root > 3 { return -root } else { break 'found 0 }
        };
        root * 10 + parity
    });
    assert_is_rusts!(t, (0..600).map(|i| [i as f32 / 200.0 - 2.0, 0.3]), |c: [f32; 2]| {
        let (mut x, mut y) = (0.0, 0.0);
        let mut count = 0u8;
        while count < 50 && x * x + y * y <= 4.0 {
            (x, y) = (x * x - y * y + c[0], 2.0 * x * y + c[1]);
            count += 1;
        }
        count
    });
    Ok(())
}

fn ranges_reach_the_ends_of_their_type(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let ends = [i8::MIN, -127, -1, 0, 1, 126, i8::MAX];
    assert_is_rusts!(t, ends.iter().flat_map(|&a| ends.map(|b| [a, b])), |x: [i8; 2]| {
        let mut hashes = [1i32; 4];
        for i in x[0]..x[1] {
            hashes[0] = hashes[0].wrapping_mul(31) ^ i as i32;
        }
        for i in x[0]..=x[1] {
            hashes[1] = hashes[1].wrapping_mul(31) ^ i as i32;
        }
        for i in (x[0]..x[1]).rev() {
            hashes[2] = hashes[2].wrapping_mul(31) ^ i as i32;
        }
        for mut i in (x[0]..=x[1]).rev() {
            i /= 2;
            hashes[3] = hashes[3].wrapping_mul(31) ^ i as i32;
        }
        hashes
    });
    Ok(())
}

fn arrays_and_host_values_are_rusts(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    const PRIMES: [u64; 5] = [2, 3, 5, 7, 11];
    let (weights, none): (Vec<u64>, Vec<u64>) = ((0..t.rng.u64(5..9)).collect(), Vec::new());
    let (untyped, len, zero) = (3, weights.len(), t.rng.u64(..1));
    assert_is_rusts!(t, 0..300, |i: u64| {
        let mut total: u64 = weights[i as usize % len] * PRIMES[i as usize % 5] + untyped;
        if !none.is_empty() {
            total += none[none.len() - 1] / zero;
        }
        let scaled = |k: u64| if k > 2 { k.min(len as u64) } else { k };
        let mut high = weights.len();
        while high > 1 && weights[high - 1] > i % 7 {
            high -= 1;
        }
        scaled(i) + 2u64.max(total) + high as u64 + ((i as usize) < len) as u64
    });
    assert_is_rusts!(t, (0..300).map(|_| [(); 7].map(|()| t.rng.i16(..))), |unsorted: [i16; 7]| {
        let mut keys = unsorted;
        for next in 1..keys.len() {
            let mut at = next;
            while at > 0 && keys[at - 1] > keys[at] {
                (keys[at - 1], keys[at]) = (keys[at], keys[at - 1]);
                at -= 1;
            }
        }
        keys
    });
    Ok(())
}

#[derive(Clone, Copy)]
struct Twice(Expr<f32>);

impl Mul<Expr<f32>> for Twice {
    type Output = Expr<f32>;

    fn mul(self, factor: Expr<f32>) -> Expr<f32> {
        (self.0 + self.0) * factor
    }
}

#[traced]
fn at_least<T: Float>(x: Expr<T>, floor: T) -> Expr<T> {
    if x < floor {
        return floor;
    }
    x
}

fn records_and_users_types_work_in_variables(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let hits = random_hits(t, 50);
    let buffer = t.stream.upload(&hits)?;
    let best_so_far = expr!(|end| {
        let mut best = Hit { score: -3.0, id: 0 };
        for i in 0..end {
            if buffer[i].score > best.score {
                best = HitExpr { score: buffer[i].score, id: 1 };
            } else {
                best.id += 1;
            }
        }
        HitExpr { score: Twice(at_least(best.score, 1.0)) * 0.25, ..best }
    });
    let results = t.stream.indices(50).map(best_so_far).collect()?.to_vec()?;
    let mut best = Hit { score: -3.0, id: 0 };
    for (result, hit) in results.into_iter().zip(hits) {
        assert_eq!(result, Hit { score: best.score.max(1.0) / 2.0, ..best });
        best = if hit.score > best.score {
            Hit { id: 1, ..hit }
        } else {
            Hit { id: best.id + 1, ..best }
        };
    }
    Ok(())
}

#[traced]
fn leaky(x: Expr<f32>) -> Expr<f32> {
    if x < 0.0 { 0.01 * x } else { x }
}

fn a_sparse_matrix_times_a_vector(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let stream = &t.stream;
    let (starts, columns) = (stream.upload(&[0u32, 2, 2, 3])?, stream.upload(&[0u32, 2, 1])?);
    let (values, x) = (stream.upload(&[1.0f32, 2.0, -50.0])?, stream.upload(&[3.0f32, 2.0, 0.5])?);
    let y = stream.indices(3).map(expr!(|row| {
        let mut sum = 0.0f32;
        for j in starts[row]..starts[row + 1] {
            sum += values[j] * x[columns[j]];
        }
        leaky(sum)
    }));
    assert_eq!(y.collect()?.to_vec()?, [4.0, 0.0, -1.0]);
    Ok(())
}

fn another_count_compiles_nothing(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let sum_below = |count: u64| {
        let sums = t.stream.indices(1).map(expr!(|first| {
            let mut sum = 0;
            for i in first..count {
                sum += i;
            }
            sum
        }));
        sums.collect()?.read(0)
    };
    assert_eq!(sum_below(5)?, 10);
    let compiled = t.device().closures_compiled();
    assert_eq!((sum_below(0)?, sum_below(20_000)?), (0, 199_990_000));
    // On a card, other tests compile their closures in this process meanwhile.
    assert!(t.is_card() || t.device().closures_compiled() == compiled);
    Ok(())
}

fn a_variable_keeps_a_moved_nan_and_no_other(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (odd, usual) = (0xFFC0_1234, f32::NAN.to_bits());
    let nans = t.stream.filled(2, f32::from_bits(odd))?;
    let bits = nans.iter().enumerate().map(expr!(|(count, nan)| {
        let (mut mixed, mut computed) = (nan, 1.0);
        for _ in 0..count {
            mixed *= 2.0;
            computed -= nan;
        }
        [mixed.to_bits(), computed.to_bits()]
    }));
    assert_eq!(bits.collect()?.to_vec()?, [[odd, 1.0f32.to_bits()], [usual, usual]]);
    Ok(())
}

/// It never ends if an operand is 0, as padding and filtered items are.
#[traced]
fn gcd(mut a: Expr<u32>, mut b: Expr<u32>) -> Expr<u32> {
    while a != b {
        if a > b { a -= b } else { b -= a }
    }
    a
}

fn plain_gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { plain_gcd(b, a % b) }
}

fn loops_run_in_operators_comparisons_and_filters(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (row_count, row_len) = (t.scaled(5, 60, 600), 601);
    let mut number =
        |i: usize| if i % 7 == 3 { 0 } else { (i / row_len % 5 + 1) as u32 * t.rng.u32(1..12) };
    let numbers: Vec<u32> = (0..row_count * row_len).map(&mut number).collect();
    let (buffer, rows) = (t.stream.upload(&numbers)?, Segments::rows(row_count, row_len)?);
    let nonzero = || buffer.iter().within(&rows).filter(expr!(|x| x != 0));

    let (mut running, mut of_rows) = (Vec::new(), Vec::new());
    for row in numbers.chunks(row_len) {
        let mut divisor = 60;
        for &x in row.iter().filter(|&&x| x != 0) {
            divisor = plain_gcd(divisor, x);
            running.push(divisor);
        }
        of_rows.push(divisor);
    }
    assert_same(&nonzero().reduce(60, gcd)?.to_vec()?, &of_rows, "reduce");
    assert_same(&nonzero().scan(60, gcd).collect()?.to_vec()?, &running, "scan");
    let totals = nonzero().with_total(60, |x| x, gcd).map(|(_, total)| total).max()?;
    assert_same(&totals.to_vec()?, &of_rows, "total");

    let mut sorted = buffer.iter().filter(expr!(|x| x != 0 && gcd(x, 6.into()) != 2)).collect()?;
    t.stream.sort().by(&mut sorted, expr!(|a, b| gcd(a, 12.into()) < gcd(b, 12.into())))?;
    let mut expected: Vec<u32> =
        numbers.into_iter().filter(|&x| x != 0 && plain_gcd(x, 6) != 2).collect();
    expected.sort_by_key(|&x| plain_gcd(x, 12));
    assert_same(&sorted.to_vec()?, &expected, "sort");
    Ok(())
}

fn an_operator_with_a_short_branch_is_still_checked(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let x = t.stream.upload(&[3i32, 9, 4])?;
    assert_eq!(x.iter().reduce(0, expr!(|a, b| if a < b { b } else { a }))?, 9);
    let distance = x.iter().reduce(0, expr!(|a, b| if a < b { b - a } else { a - b }));
    assert_refused!(distance, InvalidArgument, "associative");
    Ok(())
}

#[traced]
fn fibonacci(n: Expr<u64>) -> Expr<u64> {
    if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
}

fn what_escapes_its_branch_or_never_ends_is_refused(t: &mut Test) -> Result<()> {
    let escaped = Cell::new(Expr::from(0));
    let chain = t.stream.indices(2).map(expr!(|i| {
        for k in 0..i {
            escaped.set(k);
        }
        escaped.get()
    }));
    assert_refused!(chain.collect(), InvalidArgument, "let mut");
    assert_refused!(
        t.stream.indices(2).map(fibonacci).collect(),
        TooLarge,
        &MAX_NESTING.to_string()
    );
    Ok(())
}
