//! Each operation feeding each other, which is where compilers fold wrongly.
//!
//! One closure has every producer of a type, each feeding a different consumer. So no result has two uses, which would keep a
//! compiler from folding it. The next closure moves each producer on to the next consumer.

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::{Stream, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{Sample, edges};

use super::numbers::{Number, Operation};
use super::steps::{Output, Step, check, each_type};
use super::{add_for_each, needs_closures};

pub fn register(suite: &mut Suite) {
    add_for_each!(suite, every_pair_of_operations_is_rusts);
    add_for_each!(suite, a_sample_of_the_pairs_is_rusts);
}

/// Three operands of the type that is tested, and then a number of each type.
const COLUMNS: usize = 3 + 12;
type Element = [u64; COLUMNS];

enum Consumer<T> {
    /// The producer's result is the operand at `position`. The others are inputs: with `shares_an_input`, the producer's
    /// own first one, as in `(-a).eq(a)`.
    Operation {
        operation: Operation<T>,
        position: usize,
        shares_an_input: bool,
    },
    Cast(fn(&Step<T>) -> Output),
}

fn consumers<T: Number>() -> Vec<Consumer<T>> {
    fn cast<T: Number, U: Number>(step: &Step<T>) -> Output {
        step.cast::<U>().output()
    }
    let mut consumers: Vec<Consumer<T>> = each_type!(cast, T).map(Consumer::Cast).into();
    for operation in T::operations() {
        let sharings =
            if operation.operands().count() == 1 { &[false][..] } else { &[false, true] };
        for position in operation.operands() {
            let consumer =
                |&shares_an_input| Consumer::Operation { operation, position, shares_an_input };
            consumers.extend(sharings.iter().map(consumer));
        }
    }
    consumers
}

impl<T: Number> Consumer<T> {
    fn consume(&self, stream: &Stream, produced: &Step<T>, [a, b, c]: [&Step<T>; 3]) -> Output {
        match *self {
            Self::Cast(cast) => cast(produced),
            Self::Operation { operation, position, shares_an_input } => {
                let mut operands = if shares_an_input { [a, a, b] } else { [c, c, a] };
                operands[position] = produced;
                Step::apply(stream, operation, operands).output()
            }
        }
    }
}

/// Each pair of edges comes first, with three others.
fn elements<T: Number>(t: &mut Test) -> Vec<Element> {
    fn edge_words<T: Sample>() -> Vec<u64> {
        edges::<T>().into_iter().map(T::bits).collect()
    }
    let (own, of_each_type) = (edge_words::<T>(), each_type!(edge_words).map(|words| words()));
    let mut elements = Vec::new();
    for (&a, &b) in own.iter().flat_map(|a| own.iter().map(move |b| (a, b))) {
        for c in [a, own[t.rng.usize(..own.len())], own[elements.len() / 3 % own.len()]] {
            let others = of_each_type.iter().map(|words| words[t.rng.usize(..words.len())]);
            let element: Vec<u64> = [a, b, c].into_iter().chain(others).collect();
            elements.push(element.try_into().expect("there is a word for each column"));
        }
    }
    elements
}

/// Producer n feeds the consumer `n + shift`.
fn check_pairs<T: Number>(t: &Test, elements: &[Element], shift: usize) -> Result<()> {
    fn cast_input<T: Number, From: Number>(
        words: [Expr<u64>; COLUMNS],
        elements: &[Element],
        column: usize,
    ) -> Step<T> {
        Step::<From>::input(words, elements, column).cast()
    }
    check(t, elements, |words| {
        let [a, b, c] = [0, 1, 2].map(|column| Step::<T>::input(words, elements, column));
        let results = T::operations()
            .into_iter()
            .map(|operation| Step::apply(&t.stream, operation, [&a, &b, &c]));
        let casts = each_type!(cast_input, T)
            .into_iter()
            .zip(3..)
            .map(|(cast, column)| cast(words, elements, column));
        let consumers = consumers::<T>();
        let pairs = results.chain(casts).zip(consumers.iter().cycle().skip(shift));
        pairs
            .map(|(produced, consumer)| consumer.consume(&t.stream, &produced, [&a, &b, &c]))
            .collect()
    })
}

fn every_pair_of_operations_is_rusts<T: Number>(t: &mut Test) -> Result<()> {
    needs_closures(t).and(t.needs_time())?;
    let elements = elements::<T>(t);
    (0..consumers::<T>().len()).try_for_each(|shift| check_pairs::<T>(t, &elements, shift))
}

fn a_sample_of_the_pairs_is_rusts<T: Number>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (elements, shift) = (elements::<T>(t), t.rng.usize(..consumers::<T>().len()));
    check_pairs::<T>(t, &elements, shift)
}
