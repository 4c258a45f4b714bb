//! Expressions give the bits that plain Rust gives. A closure runs on the host, so it can work out each step's
//! right values as it traces that.

use std::any::{Any, type_name};

use anyhow::Result;
use fastrand::Rng;
use rocprim::expr::Expr;
use rocprim::{Float, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::{self, canonical};
use rocprim_tests::sample::{Sample, awkward, specials};

use super::needs_closures;
use super::numbers::{Number, Operation};

/// The function `$f` for each element type, in an array.
macro_rules! each_type {
    ($f:ident $(, $first:ty)?) => {
        [
            $f::<$($first,)? u8>, $f::<$($first,)? i8>, $f::<$($first,)? u16>, $f::<$($first,)? i16>,
            $f::<$($first,)? u32>, $f::<$($first,)? i32>, $f::<$($first,)? u64>, $f::<$($first,)? i64>,
            $f::<$($first,)? f16>, $f::<$($first,)? bf16>, $f::<$($first,)? f32>, $f::<$($first,)? f64>,
        ]
    };
}

pub fn register(suite: &mut Suite) {
    // Not `for_types!`, which would skip those that `ROCPRIM_TYPES` leaves out.
    macro_rules! add {
        ($test:ident: $($t:ty),*) => { $(suite.add($test::<$t>);)* };
    }
    add!(every_operation_and_cast_is_rusts: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64);
    add!(functions_are_within_a_few_bits: f16, bf16, f32, f64);
    suite.add(random_expressions_are_rusts);
    suite.add(a_long_expression_is_right);
}

const OUTPUTS: usize = 56;

/// A number in a closure, with its value in each element and how it was made.
#[derive(Clone)]
struct Step<T> {
    traced: Expr<T>,
    values: Vec<T>,
    text: String,
}

/// A step's bits.
struct Output {
    word: Expr<u64>,
    expected: Vec<u64>,
    text: String,
}

impl<T: Number> Step<T> {
    fn input<const N: usize>(words: [Expr<u64>; N], elements: &[[u64; N]], column: usize) -> Self {
        let values = elements.iter().map(|element| T::of_bits(element[column])).collect();
        Self { traced: T::unpacked(words[column]), values, text: format!("input {column}") }
    }

    fn apply(operation: Operation<T>, [a, b, c]: [&Self; 3]) -> Self {
        let plain = |i: usize| (operation.plain)([a.values[i], b.values[i], c.values[i]]);
        Self {
            traced: (operation.traced)([a.traced, b.traced, c.traced]),
            values: (0..a.values.len()).map(plain).collect(),
            text: format!(
                "`{}` of {} ({:.200}; {:.200}; {:.200})",
                operation.name,
                type_name::<T>(),
                a.text,
                b.text,
                c.text
            ),
        }
    }

    fn cast<U: Number>(&self) -> Step<U> {
        Step {
            traced: self.traced.cast(),
            values: self.values.iter().map(|&x| oracle::cast(x)).collect(),
            text: format!("({}) as {}", self.text, type_name::<U>()),
        }
    }

    fn output(&self) -> Output {
        let expected = self.values.iter().map(|&x| canonical(x).bits()).collect();
        Output { word: T::packed(self.traced), expected, text: self.text.clone() }
    }
}

/// Runs the closure that `make` traces, and checks each of its outputs.
fn check<const N: usize>(
    t: &Test,
    elements: &[[u64; N]],
    make: impl FnOnce([Expr<u64>; N]) -> Vec<Output>,
) -> Result<()> {
    let (input, mut outputs) = (t.stream.upload(elements)?, Vec::new());
    let chain = input.iter().map(|words| {
        outputs = make(words);
        std::array::from_fn::<_, OUTPUTS, _>(|k| outputs[k.min(outputs.len() - 1)].word)
    });
    let results = chain.collect()?.to_vec()?;
    for (k, output) in outputs.iter().enumerate() {
        for (i, result) in results.iter().enumerate() {
            let (got, expected) = (result[k], output.expected[i]);
            assert!(
                got == expected,
                "{}: got {got:#x}, expected {expected:#x}, from {:x?}",
                output.text,
                elements[i]
            );
        }
    }
    Ok(())
}

/// Awkward numbers, and ordinary ones whose arithmetic rounds.
fn some_words<T: Sample>(rng: &mut Rng) -> Vec<u64> {
    let ordinary: Vec<T> = (0..1500).map(|_| T::of_float((rng.f64() - 0.3) * 100.0)).collect();
    let ties = (-9..9).map(|n| T::of_float(f64::from(n) + 0.5));
    let below_half = T::of_bits(T::of_float(0.5).bits().wrapping_sub(1));
    let numbers = awkward::<T>(rng).into_iter().chain(ordinary).chain(ties).chain([below_half]);
    numbers.map(T::bits).collect()
}

fn every_operation_and_cast_is_rusts<T: Number>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (words, specials) = (some_words::<T>(&mut t.rng), specials::<T>());
    let pairs = specials.iter().flat_map(|a| specials.iter().map(|b| [a.bits(), b.bits()]));
    let mut any = || words[t.rng.usize(..words.len())];
    let mut elements: Vec<[u64; 3]> = pairs.map(|[a, b]| [a, b, any()]).collect();
    elements.extend(words.iter().map(|&a| [a, any(), any()]));

    fn cast<T: Number, U: Number>(step: &Step<T>) -> Output {
        step.cast::<U>().output()
    }
    check(t, &elements, |words| {
        let [a, b, c] = [0, 1, 2].map(|column| Step::<T>::input(words, &elements, column));
        let operations = T::operations()
            .into_iter()
            .map(|operation| Step::apply(operation, [&a, &b, &c]).output());
        operations.chain(each_type!(cast, T).map(|cast| cast(&a))).collect()
    })
}

/// Steps of every type.
struct Pool {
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
    let operations = T::operations();
    for _ in 0..pool.rng.usize(1..=3) {
        let [a, b, c] = [(); 3].map(|()| pool.choose::<T>());
        let step = Step::apply(operations[pool.rng.usize(..operations.len())], [&a, &b, &c]);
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
        let mut pool = Pool { rng: t.rng.fork(), steps: Vec::new() };
        check(t, &elements, |words| {
            for column in 0..24 {
                each_type!(add_input)[column / 2](&mut pool, words, &elements, column);
            }
            (0..OUTPUTS).map(|_| each_type!(add_steps)[pool.rng.usize(..12)](&mut pool)).collect()
        })?;
    }
    Ok(())
}

fn functions_are_within_a_few_bits<T: Number + Float>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let numbers: Vec<T> = some_words::<T>(&mut t.rng).into_iter().map(T::of_bits).collect();
    let exponents: Vec<T> = numbers.iter().map(|_| numbers[t.rng.usize(..numbers.len())]).collect();
    let (x, y) = (t.stream.upload(&numbers)?, t.stream.upload(&exponents)?);
    let results = x
        .iter()
        .zip(&y)
        .map(|(x, y)| [x.exp(), x.ln(), x.tanh(), x.powf(y)])
        .collect()?
        .to_vec()?;
    for ((results, x), y) in results.into_iter().zip(numbers).zip(exponents) {
        // C gives a NaN for any power of a signalling one, and 1 for a quiet one to the power of 0.
        let (x, y) = (canonical(x).float(), canonical(y).float());
        for (k, (got, exact)) in
            results.into_iter().zip([x.exp(), x.ln(), x.tanh(), x.powf(y)]).enumerate()
        {
            let expected = T::of_float(exact);
            let is_close =
                got.bits().abs_diff(expected.bits()) <= if T::BITS == 16 { 1 } else { 4 };
            let may_be_nan = exact.is_nan() || (k == 3 && (x.is_nan() || y.is_nan()));
            assert!(
                is_close || (may_be_nan && got.is_nan()),
                "function {k} of {x:e}, {y:e}: {got:?}, not {expected:?}"
            );
        }
    }
    Ok(())
}

/// It is too long to be copied into each place that a kernel calls it from.
fn a_long_expression_is_right(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    const ROUNDS: u32 = 150;
    let traced =
        |x: Expr<u32>| (0..ROUNDS).fold(x, |x, round| (x ^ (x >> 7)) * 0x9E37_79B9 + round);
    let plain = |x: u32| {
        (0..ROUNDS).fold(x, |x, round| (x ^ (x >> 7)).wrapping_mul(0x9E37_79B9).wrapping_add(round))
    };
    let hashes = t.stream.indices(3000).map(|i| traced(i.cast()));
    let expected: Vec<u32> = (0..3000).map(plain).collect();
    assert_eq!(hashes.clone().collect()?.to_vec()?, expected);
    assert_eq!(hashes.reduce(0, |a, b| a ^ b)?, expected.iter().fold(0, |a, b| a ^ b));
    Ok(())
}
