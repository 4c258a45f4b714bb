//! The calls that end a chain of `(index, item)` by folding each item into the bin that its index names.
//! Both first store the indices and the items, in one pass.

use super::chain::Chain;
use super::columns::{Outputs, Room};
use super::search::first_above;
use super::{All, Columns, Destination, Iter, Whole};
use crate::closure::expr::trace::trace;
use crate::closure::expr::{Expr, Operand, Value};
use crate::closure::lowering::item::ItemLayout;
use crate::closure::program::{Op, Place};
use crate::op::Operator;
use crate::types::Number;
use crate::{DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Segments, traced};

/// Folds by index. An item is ignored if its index is negative or past the last bin. No call waits, and
/// each takes temporary buffers for the chain's indices and items.
///
/// # Errors
/// The errors listed on [`Iter`]. [`Error::TooLarge`] past [`Segments::LIMIT`] bins, or that many items
/// before any filter. [`Error::TypeNotBuilt`] if `ROCPRIM_TYPES` leaves out `u32`, or the type of a
/// `scatter`'s numbers.
impl<'a, I: Integer, T: Value, P> Iter<'a, (I, T), P, Whole> {
    /// Combines each number into `output[index]`, by the rules of
    /// [`Reduce::scatter`](crate::Reduce::scatter).
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let mut sums = stream.zeros::<u32>(2)?;
    /// stream.indices(5).map(|i| (i % 2, i.cast::<u32>())).scatter(rocprim::op::Sum, &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [6, 4]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn scatter<'o, O: Operator<T>>(
        self,
        operator: O,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        T: Element,
    {
        let (stream, output) = (self.chain.stream, output.into());
        output.span_on(stream, "output")?;
        let (bins, numbers) = Iter::<(u32, T)>::new(self.with_bins(output.len())?).collect()?;
        stream.reduce(operator).scatter(&numbers, &bins, output)
    }

    /// For each of `bins` bins, the fold of `start` and the bin's items, in their order. The operator
    /// follows the rules of [`scan`](Self::scan). If the items are tuples, returns a buffer for each part.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (shops, sales) = (stream.upload(&[1u32, 0, 1])?, stream.upload(&[2.5f32, 4.0, 0.5])?);
    /// let rows = shops.iter().zip(&sales).map(|(shop, sale)| (shop, (sale, 1u32)));
    /// let (sums, counts) = rows.reduce_by_index(2, (0.0, 0), |a, b| (a.0 + b.0, a.1 + b.1))?;
    /// assert_eq!((sums.to_vec()?, counts.to_vec()?), (vec![4.0, 3.0], vec![1, 2]));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn reduce_by_index<R: Operand<T>>(
        self,
        bins: usize,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<T::Buffers>
    where
        T: Columns,
    {
        Error::check_narrow("the number of bins", bins)?;
        let mut buffers = T::allocate(&Room { stream: self.chain.stream, len: bins })?;
        self.reduce_by_index_into(bins, start, operator, &mut buffers)?;
        Ok(buffers)
    }

    /// Like [`reduce_by_index`](Self::reduce_by_index), but overwrites `output`, which has an element for
    /// each bin.
    pub fn reduce_by_index_into<R: Operand<T>>(
        self,
        bins: usize,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
        mut output: impl Destination<T>,
    ) -> Result<()> {
        let (stream, len) = (self.chain.stream, self.chain.len);
        Outputs::of(&mut output, stream, ("the list of bins", bins))?;
        let chain = self.with_bins(bins)?;
        let layout = ItemLayout::of_nodes(&chain.graph, &chain.item[1..]);
        let room = |len| u32::allocate(&Room { stream, len });
        let (mut keys, mut items) = (room(len)?, room(len * layout.bytes / 4)?);
        let mut outputs = Outputs::of::<u32>(&mut keys, stream, ("the chain", len))?;
        outputs.add_words(&mut items, &layout)?;
        chain.collect(outputs)?;

        // The sort is stable, and puts the ignored items after the last bin.
        let mut order = stream.iota::<u32>(len)?;
        stream.sort().bits(0..usize::BITS - bins.leading_zeros()).pairs(&mut keys, &mut order)?;
        let counts = stream.indices(bins).map(|bin| count_in_sorted(&keys, bin)).collect()?;
        let mut segments = Segments::with_capacity(stream, bins, len)?;
        segments.set_lengths(&counts)?;

        let mut sorted = order.iter().chain;
        // SAFETY: `items` outlives the chain, which this function ends, and nothing writes `items` again.
        let input = unsafe { sorted.graph.push_borrowed(items.span(), layout.bytes) };
        let position = sorted.graph.push(Op::Cast(sorted.item[0]), u64::TYPE);
        sorted.item = sorted.graph.read(Place::Table(input, position), &layout.fields);
        Iter::<T, All>::new(sorted).within(&segments).reduce_into(start, operator, output)
    }

    /// The chain with no filter, and with a `u32` for each index. An item that is to be ignored gets
    /// `bin_count`.
    fn with_bins(self, bin_count: usize) -> Result<Chain<'a>> {
        let mut chain = self.chain;
        Error::check_narrow("the number of bins", bin_count)?;
        Error::check_narrow("the number of indices", chain.len)?;
        chain.graph.check()?;
        let is_kept =
            chain.is_kept.take().unwrap_or_else(|| chain.graph.push(Op::Constant(1), u8::TYPE));
        let bin_of = |(index, is_kept): (Expr<I>, Expr<bool>)| {
            let is_counted = is_kept & index.cast::<u64>().lt(bin_count as u64);
            is_counted.select(index.cast::<u32>(), bin_count as u32)
        };
        let bin = trace::<(I, bool), u32, _>(
            &mut chain.graph,
            chain.stream,
            &[chain.item[0], is_kept],
            None,
            bin_of,
        );
        chain.graph.check()?;
        chain.item[0] = bin[0];
        Ok(chain)
    }
}

/// How many of the sorted `keys` equal `key`.
#[traced]
fn count_in_sorted(keys: &DeviceVec<u32>, key: Expr<u64>) -> Expr<u32> {
    let end = first_above(keys, key, 0.into(), keys.len() as u32);
    if key == 0 { end } else { end - first_above(keys, key - 1, 0.into(), end) }
}
