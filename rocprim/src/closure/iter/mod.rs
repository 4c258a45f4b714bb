//! Chains of closures, which run on the device as one fused algorithm.
//!
//! [`Buffer::iter`] is to a GPU what `par_iter` is to a CPU. Adaptors are lazy and cannot fail. The
//! last call of a chain checks the chain and runs it. The closures work with
//! [`Expr`](crate::expr::Expr)s.
//!
//! ```
//! # let stream = rocprim::Device::best()?.stream()?;
//! let (a, b) = (stream.upload(&[1.0f32, 2.0, 3.0])?, stream.upload(&[4.0f32, 0.0, 2.0])?);
//! assert_eq!(a.iter().zip(&b).map(|(a, b)| a * b).sum()?, 10.0);
//!
//! let large = b.iter().enumerate().filter(|(_, b)| b.gt(1.0)).map(|(i, _)| i).collect()?;
//! assert_eq!(large.to_vec()?, [0, 2]);
//! # Ok::<(), rocprim::Error>(())
//! ```
//!
//! On a GPU, the first run of a chain compiles its kernels, which are then kept for the life of the
//! process. [The guide](crate::guide::closures) has more.

mod adaptors;
mod by_index;
mod chain;
mod collect;
mod columns;
mod expand;
mod histogram;
mod passes;
mod reduction;
mod search;
mod segment;
mod steps;
mod totals;

use std::fmt;
use std::marker::PhantomData;

use self::chain::Chain;
use self::sealed::EveryIndex;
use super::expr::{Operand, Record};
use crate::storage::{Storage, StorageMut};
use crate::{Buffer, DeviceSlice, Result, Stream};

pub use columns::{Columns, Destination};

/// The most items in a chain: 2⁴⁰.
pub const MAX_LEN: usize = 1 << 40;

/// A chain whose items are `T`s. [`Buffer::iter`], [`Stream::indices`] and [`Stream::expand`] start a chain.
///
/// `P` says whether the chain has [`All`] its items, or only the items [`Kept`] by a filter. `S`
/// says whether the chain is [`Whole`] or [`Segmented`]. A chain borrows its buffers, and whatever
/// its closures capture:
///
/// ```compile_fail,E0502
/// # let stream = rocprim::Device::host().stream()?;
/// let mut data = stream.upload(&[2u32, 1])?;
/// stream.indices(2).map(|i| data.get_or(1 - i, 0)).collect_into(&mut data)?;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// The call that ends a chain may give [`LengthMismatch`](crate::Error::LengthMismatch),
/// [`WrongStream`](crate::Error::WrongStream), [`InvalidSegments`](crate::Error::InvalidSegments),
/// [`NoCompiler`](crate::Error::NoCompiler) or [`OutOfMemory`](crate::Error::OutOfMemory). It gives
/// [`TooLarge`](crate::Error::TooLarge) if the chain exceeds a [limit](mod@crate::expr#constants). It
/// gives [`InvalidArgument`](crate::Error::InvalidArgument) if a closure divides an integer by a
/// host value of zero, uses another closure's `Expr`, or is an operator that is found not to be
/// associative.
///
/// A closure that meets a [`Fault`](crate::Fault) on the device fails the call that ends the chain, if that
/// call waits. Otherwise the stream's next wait gives the error.
#[must_use = "a chain does nothing until it is ended, by `collect` for one"]
pub struct Iter<'a, T, P = All, S = Whole> {
    chain: Chain<'a>,
    item: PhantomData<fn() -> T>,
    kind: PhantomData<(P, S)>,
}

/// Marks a chain that has an item for each index.
#[derive(Debug)]
pub enum All {}

mod sealed {
    #[diagnostic::on_unimplemented(
        message = "this call needs an item at each index, so it cannot follow `filter`",
        label = "the chain is already filtered",
        note = "move this call before `filter`; or to number the kept items, `collect` them and start a new chain"
    )]
    pub trait EveryIndex {}

    #[diagnostic::do_not_recommend]
    impl EveryIndex for super::All {}
}

/// Marks a chain after [`filter`](Iter::filter).
#[derive(Debug)]
pub enum Kept {}

/// Marks a chain without segments. Its reductions give one result, on the host.
#[derive(Debug)]
pub enum Whole {}

/// Marks a chain after [`within`](Iter::within). Its reductions give a buffer with one result for
/// each segment.
#[derive(Debug)]
pub enum Segmented {}

impl<'a, T, P, S> Iter<'a, T, P, S> {
    /// `chain.item` must hold the leaves of a `T`, unless the chain has failed.
    fn new(chain: Chain<'a>) -> Self {
        Self { chain, item: PhantomData, kind: PhantomData }
    }
}

impl<T, P, S> Clone for Iter<'_, T, P, S> {
    fn clone(&self) -> Self {
        Self::new(self.chain.clone())
    }
}

impl<T, P, S> fmt::Debug for Iter<'_, T, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter")
            .field("item", &std::any::type_name::<T>())
            .field("len", &self.chain.len)
            .field("stream", self.chain.stream)
            .finish()
    }
}

impl<'a, T: Record> From<DeviceSlice<'a, T>> for Iter<'a, T> {
    fn from(view: DeviceSlice<'a, T>) -> Self {
        let mut chain = Chain::new(view.stream_for_life(), view.len());
        // SAFETY: the view is a shared borrow for `'a`, so nothing frees or writes its elements
        // during `'a`. The graph stays inside a chain that cannot outlive `'a`.
        let input = unsafe { chain.graph.push_borrowed(view.span(), size_of::<T>()) };
        chain.read_input::<T>(input);
        Self::new(chain)
    }
}

impl<'a, T: Record, S: Storage> From<&'a Buffer<T, S>> for Iter<'a, T> {
    fn from(buffer: &'a Buffer<T, S>) -> Self {
        buffer.slice(..).into()
    }
}

impl<T: Record, S: Storage> Buffer<T, S> {
    /// Starts a [chain](crate::iter) of the elements. `Iter::from(view)` does the same, but borrows
    /// only the view's data, so the chain can outlive the view.
    pub fn iter(&self) -> Iter<'_, T> {
        self.into()
    }
}

impl<T: Record, S: StorageMut> Buffer<T, S> {
    /// Replaces each element with the closure's result for that element. The call does not wait.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let mut x = stream.upload(&[1.5, f32::NAN])?;
    /// x.update(|x| x.is_nan().select(0.0, x))?;
    /// assert_eq!(x.to_vec()?, [1.5, 0.0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// The errors listed on [`Iter`].
    pub fn update<R: Operand<T>>(&mut self, closure: impl FnOnce(T::Traced) -> R) -> Result<()> {
        let stream = self.stream().clone();
        let mut chain = Chain::new(&stream, self.len());
        chain.read_replaced::<T>()?;
        Iter::<T>::new(chain).map(closure).collect_into(self)
    }
}

/// # Closure
impl Stream {
    /// Starts a [chain](crate::iter) of the numbers `0..len`. The numbers take no memory. For the
    /// indices that sort some keys, see [`Sort::indices`](crate::Sort::indices).
    pub fn indices(&self, len: usize) -> Iter<'_, u64> {
        let mut chain = Chain::new(self, len);
        chain.put_index_first();
        Iter::new(chain)
    }
}
