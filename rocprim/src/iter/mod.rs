//! Chains of closures, which run on the device as one fused algorithm.
//!
//! [`Buffer::iter`] is to a GPU what `par_iter` is to a CPU. Adaptors are lazy and cannot fail. The last call
//! of a chain checks it and runs it. The closures work with [`Expr`](crate::expr::Expr)s.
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
//! On a GPU, the first run of a chain compiles its kernels, which are then kept for the life of the process.
//! `docs/closures.md` is the guide.

mod adaptors;
mod associativity;
mod chain;
mod collect;
mod columns;
mod fold;
mod histogram;
mod reduction;
mod totals;

use std::fmt;
use std::marker::PhantomData;

use chain::Chain;
pub use columns::{Columns, Destination};

use crate::backend::program::{Op, Place};
use crate::element::sealed::Number;
use crate::expr::plumbing::fields_of;
use crate::expr::{Operand, Record};
use crate::storage::{Storage, StorageMut};
use crate::{Buffer, DeviceSlice, Result, Stream};

/// The most items in a chain: 2⁴⁰.
pub const MAX_LEN: usize = 1 << 40;

/// A chain whose items are `T`s. [`Buffer::iter`] and [`Stream::indices`] start one.
///
/// `P` says whether it has [`All`] its items or those [`Kept`] by a filter, and `S` whether it is [`Whole`] or
/// [`Segmented`]. It borrows its buffers, and what its closures capture:
///
/// ```compile_fail,E0502
/// # let stream = rocprim::Device::host().stream()?;
/// let mut data = stream.upload(&[2u32, 1])?;
/// stream.indices(2).map(|i| data.get_or(1 - i, 0)).collect_into(&mut data)?;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// The end of a chain may give [`LengthMismatch`](crate::Error::LengthMismatch),
/// [`WrongStream`](crate::Error::WrongStream), [`InvalidSegments`](crate::Error::InvalidSegments),
/// [`InvalidArgument`](crate::Error::InvalidArgument) for a closure that divides by zero, uses another's
/// `Expr` or is found not to be associative, [`TooLarge`](crate::Error::TooLarge) past a [limit](crate::expr#constants),
/// [`NoCompiler`](crate::Error::NoCompiler) or [`OutOfMemory`](crate::Error::OutOfMemory).
#[must_use = "a chain does nothing until it is ended, by `collect` for one"]
pub struct Iter<'a, T, P = All, S = Whole> {
    chain: Chain<'a>,
    item: PhantomData<fn() -> T>,
    kind: PhantomData<(P, S)>,
}

/// A chain that has an item for each index.
#[derive(Debug)]
pub enum All {}

/// A chain after [`filter`](Iter::filter).
#[derive(Debug)]
pub enum Kept {}

/// A chain whose reductions give one result, on the host.
#[derive(Debug)]
pub enum Whole {}

/// A chain after [`within`](Iter::within), whose reductions give a buffer with a result for each segment.
#[derive(Debug)]
pub enum Segmented {}

impl<'a, T, P, S> Iter<'a, T, P, S> {
    /// The chain's item is the leaves of a `T`, unless it has failed.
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
        // SAFETY: the view is a shared borrow for `'a`, and the graph is a part of a chain of that lifetime.
        let input = unsafe { chain.graph.push_borrowed(view.span(), size_of::<T>()) };
        let fields = chain.graph.unless_failed(fields_of::<T>());
        chain.item = chain.graph.read(Place::Input(input), &fields);
        Self::new(chain)
    }
}

impl<'a, T: Record, S: Storage> From<&'a Buffer<T, S>> for Iter<'a, T> {
    fn from(buffer: &'a Buffer<T, S>) -> Self {
        buffer.slice(..).into()
    }
}

impl<T: Record, S: Storage> Buffer<T, S> {
    /// Starts a [chain](crate::iter) of the elements. `Iter::from(view)` does the same, and borrows the data
    /// and not the view.
    pub fn iter(&self) -> Iter<'_, T> {
        self.into()
    }
}

impl<T: Record, S: StorageMut> Buffer<T, S> {
    /// Replaces each element by what the closure gives for it. It does not wait.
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
    /// Those listed on [`Iter`].
    pub fn update<R: Operand<T>>(&mut self, closure: impl FnOnce(T::Traced) -> R) -> Result<()> {
        let stream = self.stream().clone();
        let mut chain = Chain::new(&stream, self.len());
        chain.item = chain.graph.read(Place::Replaced, &fields_of::<T>()?);
        Iter::<T>::new(chain).map(closure).collect_into(self)
    }
}

impl Stream {
    /// Starts a [chain](crate::iter) of the numbers `0..len`, which takes no memory.
    pub fn indices(&self, len: usize) -> Iter<'_, u64> {
        let mut chain = Chain::new(self, len);
        chain.item = vec![chain.graph.push(Op::Index, u64::TYPE)];
        Iter::new(chain)
    }
}
