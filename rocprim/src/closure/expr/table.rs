//! Reading a buffer from inside a closure.

use std::sync::Arc;

use super::graph::{Graph, Input};
use super::plumbing::{Origin, fields_of};
use super::trace::{Copied, Owned, Trace, View, with_trace};
use super::{AnyInteger, Expr, Operand, Record};
use crate::closure::program::{Binary, Op, Place};
use crate::runtime::memory::{Loan, Span};
use crate::storage::Storage;
use crate::types::Number;
use crate::{Buffer, Result, Stream};

/// Adds a span to the graph's inputs under a loan, and returns its input number. A span that is
/// already an input is not added again.
///
/// # Safety
/// The span must be memory of a `DeviceVec` of `stream`, or must lie within an input of the graph
/// that has no loan.
unsafe fn lend(graph: &mut Graph, stream: &Stream, span: Span<'_>, size: usize) -> u32 {
    let is_same = |input: &Input| input.span.addresses() == span.addresses() && input.size == size;
    if let Some(number) = graph.inputs.iter().position(is_same) {
        return number as u32;
    }
    let loan = Some(Arc::new(Loan::new(stream, span)));
    // SAFETY: if the span is a `DeviceVec`'s memory, the loan stops it being written, moved or
    // freed. Otherwise the caller promises that it lies within an input that is borrowed for the
    // graph's life.
    let span = unsafe { span.outliving_its_borrow() };
    graph.push_input(Input { span, size, loan })
}

impl<T: Record, S: Storage> Buffer<T, S> {
    /// Inside a closure, gives the element at `index`, or `default` if the index is negative or
    /// past the end. The buffer must belong to the chain's stream. Until the chain ends, the buffer
    /// is kept alive and cannot be written. The same holds for `buffer[index]` inside
    /// [`expr!`](crate::expr!), which fails the chain instead of giving a default.
    ///
    /// A view of another library's memory cannot be kept alive, so it is copied. To read such a
    /// view without a copy, first pass it to [`Iter::reading`](crate::iter::Iter::reading).
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let table = stream.upload(&[7u8, 8])?;
    /// let twice = stream.indices(5).map(|i| table.get_or(i / 2, 0)).collect()?;
    /// assert_eq!(twice.to_vec()?, [7, 7, 8, 8, 0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn get_or(&self, index: impl AnyInteger, default: impl Operand<T>) -> T::Traced {
        let (is_within, element) = self.read_within(index, drop);
        is_within.select(element, default)
    }

    /// Returns whether `index` is within the buffer, and the element there, which is zeros if it is
    /// not. `before_read` is given the first result before the element is read.
    pub(super) fn read_within(
        &self,
        index: impl AnyInteger,
        before_read: impl FnOnce(Expr<bool>),
    ) -> (Expr<bool>, T::Traced) {
        // A comparison of 32 bits is quicker, and serves unless the index or the buffer is too long.
        let narrow = index.narrowed().filter(|_| i32::try_from(self.len()).is_ok());
        let index = narrow.map_or_else(|| index.converted::<u64>().leaf(), Expr::leaf);
        let table = self.as_input();
        let compared = Owned::new(|trace| {
            let table = table.expect("the trace has not failed");
            let position = trace.node_of(index)?;
            // Elements of no size do not show their number.
            let len = match size_of::<T>() {
                0 => trace.graph.push_host_value(self.len() as u64, index.ty),
                _ => trace.graph.push(Op::Length(table), index.ty),
            };
            let is_within = trace.graph.push(Op::Binary(Binary::Less, position, len), u8::TYPE);
            Ok((Place::Table(table, position), is_within))
        });
        let is_within = compared.with(|trace, &(_, is_within)| Ok(trace.origin_of(is_within)));
        let is_within = Expr::new(is_within.unwrap_or(Origin::Nowhere));
        before_read(is_within);
        let fields = fields_of::<T>();
        let element = compared.with(|trace, &(place, _)| {
            let element = trace.graph.read(place, &fields?);
            Ok(trace.leaves_of(&element))
        });
        (is_within, T::assemble_traced(&mut element.unwrap_or_default()))
    }

    /// Makes this buffer an input of the closure that is running, and returns its input number.
    /// Returns `None` if no closure is running, or if its trace has failed.
    fn as_input(&self) -> Option<u32> {
        if let Some(input) = with_trace(|trace| self.as_input_with_no_copy(trace))? {
            return Some(input);
        }
        // The copy is made outside `with_trace`, since rayon may trace another closure on this
        // thread in the meantime.
        let copy = self.to_device_vec();
        with_trace(|trace| {
            // SAFETY: the copy is a `DeviceVec` of this buffer's stream, and
            // `as_input_with_no_copy` checked that this is the trace's stream.
            let input =
                unsafe { lend(&mut trace.graph, &trace.stream, copy?.span(), size_of::<T>()) };
            let loan = Loan::new(&trace.stream, self.span());
            trace.copies.push(Copied { view: self.identity(), input, _loan: loan });
            Ok(input)
        })
    }

    fn as_input_with_no_copy(&self, trace: &mut Trace) -> Result<Option<u32>> {
        let span = self.span_on(&trace.stream, "a buffer that a closure reads")?;
        if self.import().is_none() || trace.graph.borrows(span) {
            // SAFETY: `span_on` checked the stream. A buffer that is not imported is a `DeviceVec`,
            // or a view of one. An imported buffer gets here only if it lies within an input that
            // has no loan.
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
