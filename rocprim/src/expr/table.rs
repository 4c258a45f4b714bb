//! Reading a buffer from inside a closure.

use super::plumbing::{Leaves, fields_of};
use super::trace::with_trace;
use super::{AnyInteger, Expr, Operand, Record};
use crate::Buffer;
use crate::backend::program::{Binary, Op, Place};
use crate::element::sealed::Number;
use crate::storage::Storage;

impl<T: Record, S: Storage> Buffer<T, S> {
    /// Inside a closure: the element at `index`, or `default` if that is negative or past the end. The buffer
    /// must be of the chain's stream. Until the chain ends, it is kept alive and cannot be written.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let table = stream.upload(&[7u8, 8])?;
    /// let twice = stream.indices(5).map(|i| table.get_or(i / 2, 0)).collect()?;
    /// assert_eq!(twice.to_vec()?, [7, 7, 8, 8, 0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn get_or(&self, index: impl AnyInteger, default: impl Operand<T>) -> T::Traced {
        // A negative index becomes 2^63 or more.
        let index = index.converted::<u64>().leaf();
        let fields = fields_of::<T>();
        let read = with_trace(|trace| {
            let index = trace.node_of(index)?;
            let table = trace.lend(self)?;
            let len = trace.graph.push(Op::Length(table), u64::TYPE);
            let is_within = trace.graph.push(Op::Binary(Binary::Less, index, len), u8::TYPE);
            let element = trace.graph.read(Place::Table(table, index), &fields?);
            Ok((trace.origin_of(is_within), trace.leaves_of(&element)))
        });
        match read {
            Some((is_within, mut element)) => {
                Expr::new(is_within).select(T::assemble_traced(&mut element), default)
            }
            None => T::assemble_traced(&mut Leaves::default()),
        }
    }
}
