//! Each case as a user of the crate writes it: the plain call, which allocates its result.

use std::cell::RefCell;

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{
    Arithmetic, Bins, Compare, DeviceVec, Element, Logit, Segments, SliceSorter, Stream, expr,
};

use super::case::{Call, Case};
use super::inputs::{Inputs, Number};

/// A call's first result, which is compared with the peers'.
pub trait Outcome {
    fn len(&self) -> usize;
    /// Every `step`-th number.
    fn numbers(&self, stream: &Stream, step: usize) -> Result<Vec<f64>>;
}

impl<T: Element> Outcome for DeviceVec<T> {
    fn len(&self) -> usize {
        DeviceVec::len(self)
    }

    fn numbers(&self, stream: &Stream, step: usize) -> Result<Vec<f64>> {
        let positions: Vec<u64> = (0..Outcome::len(self) as u64).step_by(step).collect();
        Ok(stream.gather(self, &stream.upload(&positions)?)?.cast::<f64>()?.to_vec()?)
    }
}

impl<T: Element> Outcome for Vec<T> {
    fn len(&self) -> usize {
        Vec::len(self)
    }

    fn numbers(&self, stream: &Stream, step: usize) -> Result<Vec<f64>> {
        stream.upload(&self.iter().copied().step_by(step).collect::<Vec<T>>())?.numbers(stream, 1)
    }
}

fn boxed(outcome: impl Outcome + 'static) -> Box<dyn Outcome> {
    Box::new(outcome)
}

/// A case's inputs on the device.
pub struct Ours<'a, T: Number> {
    case: &'a Case,
    host: &'a [T],
    x: DeviceVec<T>,
    y: DeviceVec<T>,
    indices: DeviceVec<i64>,
    segments: Segments,
    /// The lengths of ragged segments.
    lengths: DeviceVec<i64>,
    /// The copy of `host` that the next call sorts in place.
    unsorted: RefCell<Vec<T>>,
}

impl<'a, T: Number> Ours<'a, T> {
    pub fn new(stream: &Stream, case: &'a Case, inputs: &'a Inputs<T>) -> Result<Self> {
        let is_ragged = matches!(case.call, Call::RaggedSum | Call::Repeat);
        let offsets = if is_ragged { &inputs.indices[..] } else { &[] };
        let lengths: Vec<i64> = offsets.windows(2).map(|pair| pair[1] - pair[0]).collect();
        Ok(Self {
            case,
            host: &inputs.x,
            x: stream.upload(&inputs.x)?,
            y: stream.upload(&inputs.y)?,
            indices: stream.upload(&inputs.indices)?,
            segments: match is_ragged {
                true => Segments::from_offsets(stream, offsets)?,
                false => Segments::rows(case.rows, case.row_len)?,
            },
            lengths: stream.upload(&lengths)?,
            unsorted: RefCell::default(),
        })
    }

    /// Restores the input that a call changes. Each `run` needs this first.
    pub fn prepare(&self) {
        if self.case.call == Call::SortSlice {
            self.unsorted.replace(self.host.to_vec());
        }
    }

    pub fn run(&self) -> Result<Box<dyn Outcome>> {
        let Self { case, host, x, y, indices, segments, lengths, unsorted } = self;
        let (stream, count, shape) = (x.stream(), case.count, [case.rows, case.row_len]);
        let sort = if case.is_descending { stream.sort().descending() } else { stream.sort() };
        let sort = if case.rows == 1 { sort } else { sort.within(segments) };
        let positive = stream.select_where(x, Compare::Greater, T::of_share(0.0));
        Ok(match case.call {
            Call::Sort => boxed(sort.sorted_keys(x)?),
            Call::SortPairs => boxed(sort.sorted_pairs(x, y)?.1),
            Call::Argsort => boxed(sort.indices(x)?),
            Call::SortByColumns => {
                boxed(stream.sort_by_columns().ascending(x).ascending(y).indices()?)
            }
            Call::Merge => boxed(stream.merge().keys(x, y)?),
            Call::IsSorted => boxed(vec![u8::from(sort.is_sorted(x)?)]),
            Call::Top => boxed(sort.top(count, x)?.0),
            Call::Nth => boxed(sort.nth(count - 1, x)?.0),
            Call::NthEach => boxed(sort.nth_each(indices, x)?.0),
            Call::Sum | Call::RaggedSum => boxed(stream.reduce(Sum).within(segments).run(x)?),
            Call::Max => boxed(stream.reduce(Max).within(segments).run(x)?),
            Call::Argmax => boxed(stream.reduce(Max).within(segments).arg(x)?.0),
            Call::RunningSum => boxed(stream.scan(Sum).within(segments).inclusive(x)?),
            Call::RunningMax => boxed(stream.scan(Max).within(segments).inclusive(x)?),
            Call::SumByKey => boxed(stream.reduce(Sum).run_by_key(indices, x)?.1),
            Call::SumByIndex => boxed(stream.reduce(Sum).run_by_index(indices, x, count)?),
            Call::MaxByIndex => {
                let mut peaks = stream.zeros::<T>(count)?;
                stream.reduce(Max).scatter(x, indices, &mut peaks)?;
                boxed(peaks)
            }
            Call::SumRowsByIndex => {
                let mut sums = stream.zeros::<T>(count * case.row_len)?;
                stream.reduce(Sum).scatter_rows(x, case.row_len, indices, &mut sums)?;
                boxed(sums)
            }
            Call::SumColumns => boxed(stream.reduce(Sum).along(&shape, 0).run(x)?),
            Call::ArgmaxColumns => boxed(stream.reduce(Max).along(&shape, 0).arg(x)?.0),
            Call::RunningSumColumns => boxed(stream.scan(Sum).along(&shape, 0).inclusive(x)?),
            Call::Select => boxed(positive.run(x)?),
            Call::SelectIndices => boxed(positive.indices()?),
            Call::Partition => boxed(positive.partition(x)?.0),
            Call::RunKeys => boxed(stream.unique(x)?),
            Call::RunLengths => boxed(stream.run_lengths(x)?.1),
            Call::Unique => boxed(sort.unique(x)?.counts),
            Call::Search => boxed(stream.search().lower_bound(x, y)?),
            Call::Histogram => {
                let bins = Bins::even(stream, T::of_share(-1.0)..=T::of_share(1.0), count)?;
                boxed(stream.histogram(x, &bins)?)
            }
            Call::Bincount => boxed(stream.bincount(indices, count)?),
            Call::Gather => boxed(stream.gather(x, indices)?),
            Call::GatherRows => boxed(stream.gather_rows(x, case.row_len, indices)?),
            Call::Scatter => {
                let mut output = stream.zeros(x.len())?;
                stream.scatter(x, indices, &mut output)?;
                boxed(output)
            }
            Call::Invert => boxed(stream.inverse_permutation(indices)?),
            Call::Repeat => boxed(stream.repeat(x, lengths)?),
            Call::Reverse => boxed(stream.reverse(x)?),
            Call::Transpose => boxed(stream.transpose(case.rows, case.row_len).run(x)?),
            Call::Cast if case.ty == "f32" => boxed(x.cast::<rocprim::f16>()?),
            Call::Cast => boxed(x.cast::<f32>()?),
            Call::Add => boxed(stream.apply(Arithmetic::Add).run(x, y)?),
            Call::MultiplyRows => {
                boxed(stream.apply(Arithmetic::Multiply).within(segments).run(x, y)?)
            }
            Call::Difference => boxed(stream.adjacent_difference(x)?),
            Call::Iota => boxed(stream.iota::<i64>(case.len())?),
            Call::Upload => boxed(stream.upload(host)?),
            Call::Download => boxed(x.to_vec()?),
            Call::SortSlice => {
                let mut keys = unsorted.take();
                SliceSorter::new(std::slice::from_ref(stream.device())).sort(&mut keys)?;
                boxed(keys)
            }
            Call::Exp if case.ty == "f64" => boxed(stream.exp(x.view_as::<f64>()?)?),
            Call::Exp | Call::Sample | Call::Probabilities => match case.ty {
                "f16" => self.run_on_logits::<rocprim::f16>()?,
                "bf16" => self.run_on_logits::<rocprim::bf16>()?,
                _ => self.run_on_logits::<f32>()?,
            },
            Call::Map | Call::Dot | Call::FilterCount | Call::Softmax => self.run_closure()?,
        })
    }

    fn run_on_logits<L: Logit>(&self) -> Result<Box<dyn Outcome>> {
        let (stream, x) = (self.x.stream(), self.x.view_as::<L>()?);
        let sampler = stream.sample(&self.segments).top_k(self.case.count as u32);
        Ok(match self.case.call {
            Call::Sample => boxed(sampler.seed(1).run(x)?),
            Call::Probabilities => boxed(sampler.probabilities(x)?),
            _ => boxed(stream.exp(x)?),
        })
    }

    fn run_closure(&self) -> Result<Box<dyn Outcome>> {
        let (x, y) = (self.x.view_as::<f32>()?, self.y.view_as::<f32>()?);
        Ok(match self.case.call {
            Call::Map => boxed(x.iter().zip(y).map(|(x, y)| x * y + 1.5).collect()?),
            Call::Dot => boxed(vec![x.iter().zip(y).map(|(x, y)| x * y).sum()?]),
            Call::FilterCount => boxed(vec![x.iter().filter(expr!(|x| x > 0.5)).count()? as u64]),
            _ => {
                let with_tops = x.iter().within(&self.segments).with_total(
                    f32::NEG_INFINITY,
                    |x| x,
                    |a, b| a.max(b),
                );
                let weights = with_tops.map(|(x, top)| (x - top).exp());
                boxed(
                    weights
                        .with_total(0.0, |weight| weight, |a, b| a + b)
                        .map(|(weight, sum)| weight / sum)
                        .collect()?,
                )
            }
        })
    }
}
