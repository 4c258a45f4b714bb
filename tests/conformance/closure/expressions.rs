//! Expressions give the bits that plain Rust gives.

use std::any::Any;

use anyhow::Result;
use fastrand::Rng;
use rocprim::expr::Expr;
use rocprim::{Float, Stream, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::canonical;
use rocprim_tests::sample::{Sample, awkward, edges};

use super::numbers::Number;
use super::steps::{OUTPUTS, Output, Step, check, each_type};
use super::{add_for_each, needs_closures};

pub fn register(suite: &mut Suite) {
    add_for_each!(suite, every_operation_and_cast_is_rusts);
    add_for_each!(suite, every_operation_is_rusts_on_every_value: u8, i8, u16, i16, f16, bf16);
    add_for_each!(suite, functions_are_within_a_few_bits: f16, bf16, f32, f64);
    suite.add(the_least_integers_wrap);
    suite.add(a_nan_that_is_made_sorts_above_every_number);
    suite.add(random_expressions_are_rusts);
}

/// Awkward numbers, and ordinary ones whose arithmetic rounds.
fn some_words<T: Sample>(rng: &mut Rng) -> Vec<u64> {
    let ordinary: Vec<T> = (0..1500).map(|_| T::of_float((rng.f64() - 0.3) * 100.0)).collect();
    let ties = (-9..9).map(|n| T::of_float(f64::from(n) + 0.5));
    let below_half = T::of_bits(T::of_float(0.5).bits().wrapping_sub(1));
    let numbers = awkward::<T>(rng).into_iter().chain(ordinary).chain(ties).chain([below_half]);
    numbers.map(T::bits).collect()
}

fn check_every_operation<T: Number>(t: &Test, elements: &[[u64; 3]]) -> Result<()> {
    fn cast<T: Number, U: Number>(step: &Step<T>) -> Output {
        step.cast::<U>().output()
    }
    check(t, elements, |words| {
        let [a, b, c] = [0, 1, 2].map(|column| Step::<T>::input(words, elements, column));
        let apply = |operation| Step::apply(&t.stream, operation, [&a, &b, &c]).output();
        T::methods().into_iter().map(apply).collect()
    })?;
    check(t, elements, |words| {
        let [a, b, c] = [0, 1, 2].map(|column| Step::<T>::input(words, elements, column));
        let exact = T::operations().into_iter().filter(|operation| operation.plain.is_some());
        let apply = |operation| Step::apply(&t.stream, operation, [&a, &b, &c]).output();
        exact
            .chain(T::idioms())
            .map(apply)
            .chain(each_type!(cast, T).map(|cast| cast(&a)))
            .collect()
    })
}

fn every_operation_and_cast_is_rusts<T: Number>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let words = some_words::<T>(&mut t.rng);
    let edges: Vec<u64> = edges::<T>().into_iter().map(T::bits).collect();
    let mut any = || words[t.rng.usize(..words.len())];
    let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b]));
    let mut elements: Vec<[u64; 3]> =
        pairs.flat_map(|[a, b]| [[a, b, any()], [any(), a, b]]).collect();
    elements.extend(words.iter().map(|&a| [a, any(), any()]));
    check_every_operation::<T>(t, &elements)
}

/// Of 8 bits, each pair of values. Of 16, each value beside each edge, in both orders.
fn every_operation_is_rusts_on_every_value<T: Number>(t: &mut Test) -> Result<()> {
    needs_closures(t).and(t.needs_time())?;
    let all = 0..1u64 << T::BITS;
    let edges: Vec<u64> = edges::<T>().into_iter().map(T::bits).collect();
    let mut any = || t.rng.u64(all.clone());
    let mut elements = Vec::new();
    for a in all.clone() {
        if T::BITS == 8 {
            elements.extend(all.clone().map(|b| [a, b, any()]));
        } else {
            elements.extend(edges.iter().flat_map(|&edge| [[a, edge, any()], [edge, a, a]]));
        }
    }
    elements.chunks(1 << 16).try_for_each(|elements| check_every_operation::<T>(t, elements))
}

/// Each is a closure of its own, in which a compiler sees both steps and nothing else.
fn the_least_integers_wrap(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let stream = &t.stream;
    let (short, int, long) =
        (stream.upload(&[i16::MIN])?, stream.upload(&[i32::MIN])?, stream.upload(&[i64::MIN])?);
    assert_eq!(short.iter().map(|x| x.abs().cast::<i64>()).collect()?.read(0)?, -32768);
    assert_eq!(short.iter().map(|x| x.abs() / 3).collect()?.read(0)?, -10922);
    assert_eq!(long.iter().map(|x| x.abs().cast::<f16>()).collect()?.read(0)?, f16::NEG_INFINITY);
    assert_eq!(int.iter().map(|x| x.abs().rem_or(i32::MAX, 0)).collect()?.read(0)?, -1);
    assert_eq!(stream.upload(&[0x8000u16])?.iter().map(|x| (-x).eq(x)).collect()?.read(0)?, 1);
    Ok(())
}

fn a_nan_that_is_made_sorts_above_every_number(t: &mut Test) -> Result<()> {
    needs_closures(t).and(t.needs::<f32>())?;
    let roots = t.stream.upload(&[2.0f32, -1.0])?.iter().map(|x| x.sqrt()).collect()?;
    let (best, at) = t.stream.sort().descending().top(1, &roots)?;
    assert_eq!((best.read(0)?.to_bits(), at.read(0)?), (f32::NAN.to_bits(), 1));
    Ok(())
}

/// Steps of every type.
struct Pool {
    stream: Stream,
    rng: Rng,
    steps: Vec<Box<dyn Any>>,
}

impl Pool {
    /// It is likely to be a recent one, so that expressions grow deep.
    fn choose<T: Number>(&mut self) -> Step<T> {
        let of_type: Vec<&Step<T>> =
            self.steps.iter().rev().filter_map(|step| step.downcast_ref()).collect();
        let reach = if self.rng.bool() { 1 } else { of_type.len() };
        of_type[self.rng.usize(..reach)].clone()
    }

    fn keep<T: Number>(&mut self, step: Step<T>) -> Output {
        let output = step.output();
        self.steps.push(Box::new(step));
        output
    }
}

fn add_input<T: Number>(
    pool: &mut Pool,
    words: [Expr<u64>; 24],
    elements: &[[u64; 24]],
    column: usize,
) {
    pool.keep(Step::<T>::input(words, elements, column));
}

fn add_cast<T: Number, U: Number>(pool: &mut Pool) -> Output {
    let step = pool.choose::<T>().cast::<U>();
    pool.keep(step)
}

/// A few operations of one type, of which only the last is output, and perhaps a cast of that.
fn add_steps<T: Number>(pool: &mut Pool) -> Output {
    let operations = [T::operations(), T::idioms()].concat();
    for _ in 0..pool.rng.usize(1..=3) {
        let [a, b, c] = [(); 3].map(|()| pool.choose::<T>());
        let step =
            Step::apply(&pool.stream, operations[pool.rng.usize(..operations.len())], [&a, &b, &c]);
        pool.steps.push(Box::new(step));
    }
    match each_type!(add_cast, T).get(pool.rng.usize(..24)) {
        Some(add_cast) => add_cast(pool),
        None => pool
            .steps
            .last()
            .and_then(|step| step.downcast_ref::<Step<T>>())
            .expect("the last step")
            .output(),
    }
}

fn random_expressions_are_rusts(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let words = each_type!(some_words).map(|some_words| some_words(&mut t.rng));
    for _ in 0..t.scaled(4, 60, 12) {
        let mut any = |column: usize| words[column / 2][t.rng.usize(..words[column / 2].len())];
        let elements: Vec<[u64; 24]> = (0..700).map(|_| std::array::from_fn(&mut any)).collect();
        let mut pool = Pool { stream: t.stream.clone(), rng: t.rng.fork(), steps: Vec::new() };
        check(t, &elements, |words| {
            for column in 0..24 {
                each_type!(add_input)[column / 2](&mut pool, words, &elements, column);
            }
            (0..OUTPUTS).map(|_| each_type!(add_steps)[pool.rng.usize(..12)](&mut pool)).collect()
        })?;
    }
    Ok(())
}

/// Each function that a device only approximates, of `$x` and `$y`, in an array.
macro_rules! functions {
    ($x:ident, $y:ident) => {
        [
            $x.exp(),
            $x.exp2(),
            $x.exp_m1(),
            $x.ln(),
            $x.ln_1p(),
            $x.log2(),
            $x.log10(),
            $x.cbrt(),
            $x.sin(),
            $x.cos(),
            $x.tan(),
            $x.asin(),
            $x.acos(),
            $x.atan(),
            $x.sinh(),
            $x.cosh(),
            $x.tanh(),
            $x.powf($y),
            $x.atan2($y),
            $x.hypot($y),
        ]
    };
}

fn functions_are_within_a_few_bits<T: Number + Float>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let words = if T::BITS == 16 { (0..1 << 16).collect() } else { some_words::<T>(&mut t.rng) };
    let numbers: Vec<T> = words.into_iter().map(T::of_bits).collect();
    let exponents: Vec<T> = numbers.iter().map(|_| numbers[t.rng.usize(..numbers.len())]).collect();
    let (x, y) = (t.stream.upload(&numbers)?, t.stream.upload(&exponents)?);
    let results = x.iter().zip(&y).map(|(x, y)| functions!(x, y)).collect()?.to_vec()?;
    for ((results, x), y) in results.into_iter().zip(numbers).zip(exponents) {
        // C's `pow` treats a signalling NaN apart, and a closure does not.
        let (x, y) = (canonical(x).float(), canonical(y).float());
        for (k, (got, exact)) in results.into_iter().zip(functions!(x, y)).enumerate() {
            let expected = T::of_float(exact);
            let is_close =
                got.bits().abs_diff(expected.bits()) <= if T::BITS == 16 { 1 } else { 4 };
            let is_right =
                if exact.is_nan() { got.bits() == canonical(expected).bits() } else { is_close };
            assert!(is_right, "function {k} of {x:e}, {y:e}: {got:?}, not {expected:?}");
        }
    }
    Ok(())
}
