//! Reading a buffer from inside a closure.

use std::ops::Range;
use std::sync::Arc;

use super::graph::{Graph, Input};
use super::plumbing::{Leaves, fields_of};
use super::trace::{Trace, with_trace};
use super::{AnyInteger, Expr, Operand, Record};
use crate::backend::program::{Binary, Op, Place};
use crate::element::sealed::Number;
use crate::memory::{Loan, Span};
use crate::storage::{Import, Storage};
use crate::{Buffer, Result, Stream};

/// A view of another library's memory, of which a trace reads a copy.
pub(super) struct Copied {
    view: View,
    input: u32,
    /// The view is not written while the closure runs, so one copy serves all its reads.
    _loan: Loan,
}

#[derive(PartialEq)]
struct View {
    import: Option<Import>,
    addresses: Range<usize>,
    element_size: usize,
}

/// Makes a span an input, once however often it is read, and gives its number.
///
/// # Safety
/// The span is of a `DeviceVec` of `stream`, or within an input of the graph that has no loan.
unsafe fn lend(graph: &mut Graph, stream: &Stream, span: Span<'_>, size: usize) -> u32 {
    let is_same = |input: &Input| input.span.addresses() == span.addresses() && input.size == size;
    if let Some(number) = graph.inputs.iter().position(is_same) {
        return number as u32;
    }
    let loan = Some(Arc::new(Loan::new(stream, span)));
    // SAFETY: the loan keeps a `DeviceVec`'s memory as it is. Any other is borrowed for the graph's life.
    let span = unsafe { span.outliving_its_borrow() };
    graph.push_input(Input { span, size, loan })
}

impl<T: Record, S: Storage> Buffer<T, S> {
    /// Inside a closure: the element at `index`, or `default` if that is negative or past the end. The buffer
    /// must be of the chain's stream. Until the chain ends, it is kept alive and cannot be written.
    ///
    /// A view of another library's memory cannot be kept alive, so it is copied. To read that where it is,
    /// name it first in [`Iter::reading`](crate::iter::Iter::reading).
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
        let table = self.as_input();
        let read = table.and_then(|table| {
            with_trace(|trace| {
                let index = trace.node_of(index)?;
                let len = trace.graph.push(Op::Length(table), u64::TYPE);
                let is_within = trace.graph.push(Op::Binary(Binary::Less, index, len), u8::TYPE);
                let element = trace.graph.read(Place::Table(table, index), &fields?);
                Ok((trace.origin_of(is_within), trace.leaves_of(&element)))
            })
        });
        match read {
            Some((is_within, mut element)) => {
                Expr::new(is_within).select(T::assemble_traced(&mut element), default)
            }
            None => T::assemble_traced(&mut Leaves::default()),
        }
    }

    /// Its number among the inputs of the closure that is running. `None` if that has failed.
    fn as_input(&self) -> Option<u32> {
        if let Some(input) = with_trace(|trace| self.as_input_with_no_copy(trace))? {
            return Some(input);
        }
        // This is outside `with_trace`, since rayon may run another closure on this thread meanwhile.
        let copy = self.to_device_vec();
        with_trace(|trace| {
            // SAFETY: the copy is a `DeviceVec` of this buffer's stream, which was found to be the trace's.
            let input =
                unsafe { lend(&mut trace.graph, &trace.stream, copy?.span(), size_of::<T>()) };
            let loan = Loan::new(&trace.stream, self.span());
            trace.copies.push(Copied { view: self.identity(), input, _loan: loan });
            Ok(input)
        })
    }

    fn as_input_with_no_copy(&self, trace: &mut Trace) -> Result<Option<u32>> {
        let span = self.span_on(&trace.stream, "the buffer of `get_or`")?;
        if self.import().is_none() || trace.graph.borrows(span) {
            // SAFETY: a buffer that is not imported is a `DeviceVec`, or a view of one.
            return Ok(Some(unsafe {
                lend(&mut trace.graph, &trace.stream, span, size_of::<T>())
            }));
        }
        let view = self.identity();
        Ok(trace.copies.iter().find(|copied| copied.view == view).map(|copied| copied.input))
    }

    fn identity(&self) -> View {
        View {
            import: self.import(),
            addresses: self.span().addresses(),
            element_size: size_of::<T>(),
        }
    }
}
