//! Expressions with their right values. A closure runs on the host, so it can work out each step's values as it traces that.

use std::any::type_name;

use anyhow::Result;
use rocprim::Stream;
use rocprim::expr::Expr;
use rocprim_tests::harness::Test;
use rocprim_tests::oracle;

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

pub(super) use each_type;

/// The most that one closure has.
pub const OUTPUTS: usize = 60;

/// An operation whose last bits differ between back ends must at least give the same among others as it does alone.
fn run_alone<T: Number>(
    stream: &Stream,
    operation: Operation<T>,
    operands: Vec<[T; 3]>,
) -> Result<Vec<T>> {
    let words: Vec<[u64; 3]> = operands.iter().map(|operands| operands.map(T::bits)).collect();
    let input = stream.upload(&words)?;
    let results = input.iter().map(|words| T::packed((operation.traced)(words.map(T::unpacked))));
    Ok(results.collect()?.to_vec()?.into_iter().map(T::of_bits).collect())
}

/// A number in a closure, with its value in each element and how it was made.
#[derive(Clone)]
pub struct Step<T> {
    traced: Expr<T>,
    values: Vec<T>,
    text: String,
}

/// A step's bits.
pub struct Output {
    word: Expr<u64>,
    expected: Vec<u64>,
    text: String,
}

impl<T: Number> Step<T> {
    pub fn input<const N: usize>(
        words: [Expr<u64>; N],
        elements: &[[u64; N]],
        column: usize,
    ) -> Self {
        let values = elements.iter().map(|element| T::of_bits(element[column])).collect();
        Self { traced: T::unpacked(words[column]), values, text: format!("input {column}") }
    }

    pub fn apply(stream: &Stream, operation: Operation<T>, [a, b, c]: [&Self; 3]) -> Self {
        let operands = (0..a.values.len()).map(|i| [a.values[i], b.values[i], c.values[i]]);
        let values = match operation.plain {
            Some(plain) => operands.map(plain).collect(),
            None => run_alone(stream, operation, operands.collect()).expect("one operation runs"),
        };
        Self {
            traced: (operation.traced)([a.traced, b.traced, c.traced]),
            values,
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

    pub fn cast<U: Number>(&self) -> Step<U> {
        Step {
            traced: self.traced.cast(),
            values: self.values.iter().map(|&x| oracle::cast(x)).collect(),
            text: format!("({}) as {}", self.text, type_name::<U>()),
        }
    }

    pub fn output(&self) -> Output {
        let expected = self.values.iter().map(|&x| x.bits()).collect();
        Output { word: T::packed(self.traced), expected, text: self.text.clone() }
    }
}

/// Runs the closure that `make` traces, and checks each of its outputs.
pub fn check<const N: usize>(
    t: &Test,
    elements: &[[u64; N]],
    make: impl FnOnce([Expr<u64>; N]) -> Vec<Output>,
) -> Result<()> {
    let (input, mut outputs) = (t.stream.upload(elements)?, Vec::new());
    let chain = input.iter().map(|words| {
        outputs = make(words);
        assert!(outputs.len() <= OUTPUTS);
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
