//! Buffers as the back ends receive them: untyped, still borrowed, and already checked to belong to
//! the call's stream.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use super::Buffer;
use super::storage::{Storage, StorageMut};
use crate::types::Type;
use crate::{Backend, DeviceSlice, Element, Error, Result, Stream};

/// A `&[u8]` in a stream's memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    address: *mut u8,
    bytes: usize,
    on_host: bool,
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: a `Span` is a borrow of plain bytes, as `&[u8]` is.
unsafe impl Send for Span<'_> {}
// SAFETY: a shared reference to a `Span` allows only reads.
unsafe impl Sync for Span<'_> {}

/// A `&mut [u8]` in a stream's memory.
pub(crate) struct SpanMut<'a>(Span<'a>, PhantomData<&'a mut [u8]>);

impl<'a> Span<'a> {
    pub(crate) fn address(self) -> *const std::ffi::c_void {
        self.address.cast()
    }

    pub(crate) fn bytes(self) -> usize {
        self.bytes
    }

    /// The address, for a check of its alignment. An empty span gives 0, which is aligned for any
    /// access.
    pub(crate) fn start(self) -> usize {
        if self.bytes == 0 { 0 } else { self.address.addr() }
    }

    pub(crate) fn addresses(self) -> Range<usize> {
        self.address.addr()..self.address.addr() + self.bytes
    }

    /// # Safety
    /// Whenever the returned span is read, its memory is still allocated, and nothing is writing
    /// that memory.
    pub(crate) unsafe fn outliving_its_borrow(self) -> Span<'static> {
        let Self { address, bytes, on_host, .. } = self;
        Span { address, bytes, on_host, borrow: PhantomData }
    }

    /// The elements as a slice, for the host back end.
    pub(crate) fn host<T: Pod>(self) -> &'a [T] {
        assert!(self.on_host, "the host back end was given GPU memory");
        // SAFETY: a host stream's memory is initialised host memory, and has no pending work. The
        // span borrows its buffer for `'a`.
        bytemuck::cast_slice(unsafe { std::slice::from_raw_parts(self.address, self.bytes) })
    }
}

impl<'a> SpanMut<'a> {
    pub(crate) fn address(&self) -> *mut std::ffi::c_void {
        self.0.address.cast()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.bytes
    }

    /// As [`Span::start`].
    pub(crate) fn start(&self) -> usize {
        self.0.start()
    }

    /// The elements as a slice, for the host back end.
    pub(crate) fn host<T: Pod>(self) -> &'a mut [T] {
        let Span { address, bytes, on_host, .. } = self.0;
        assert!(on_host, "the host back end was given GPU memory");
        // SAFETY: as for `Span::host`, and the borrow is exclusive.
        bytemuck::cast_slice_mut(unsafe { std::slice::from_raw_parts_mut(address, bytes) })
    }
}

/// A span of keys or numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbers<'a> {
    pub span: Span<'a>,
    pub element: Type,
    pub len: usize,
}

/// An output span for numbers, with their type.
pub(crate) struct Results<'a> {
    pub span: SpanMut<'a>,
    pub element: Type,
}

/// An input and an output for opaque elements of `size` bytes, which an algorithm only moves. The
/// size may be zero.
pub(crate) struct Payload<'a> {
    pub input: Span<'a>,
    pub output: SpanMut<'a>,
    pub size: usize,
}

impl<T: Element, S: Storage> Buffer<T, S> {
    /// As [`span_on`](Self::span_on), but with the element type and the length.
    pub(crate) fn numbers_on(&self, stream: &Stream, operand: &'static str) -> Result<Numbers<'_>> {
        Ok(Numbers { span: self.span_on(stream, operand)?, element: T::TYPE, len: self.len() })
    }
}

impl<T: Element, S: StorageMut> Buffer<T, S> {
    /// As [`span_mut_on`](Self::span_mut_on), but with the element type. It also checks the
    /// buffer's length against `expected`.
    pub(crate) fn results_on(
        &mut self,
        stream: &Stream,
        operand: &'static str,
        expected: (&'static str, usize),
    ) -> Result<Results<'_>> {
        Error::check_len((operand, self.len()), expected)?;
        Ok(Results { span: self.span_mut_on(stream, operand)?, element: T::TYPE })
    }
}

impl<T: Pod, S: Storage> Buffer<T, S> {
    /// A payload with this buffer as its input and `output` as its output. `names` gives the
    /// input's name and then the output's name, for errors.
    pub(crate) fn payload_on<'a>(
        &'a self,
        stream: &Stream,
        output: &'a mut Buffer<T, impl StorageMut>,
        names: [&'static str; 2],
    ) -> Result<Payload<'a>> {
        let (input, output) =
            (self.span_on(stream, names[0])?, output.span_mut_on(stream, names[1])?);
        Ok(Payload { input, output, size: size_of::<T>() })
    }

    /// This buffer as an operand of a call on `stream`. If the buffer belongs to another stream,
    /// the error names it `operand`.
    pub(crate) fn span_on(&self, stream: &Stream, operand: &'static str) -> Result<Span<'_>> {
        if self.stream() != stream {
            return Err(Error::WrongStream { operand });
        }
        Ok(self.span())
    }

    /// This buffer as an operand of a call on its own stream.
    pub(crate) fn span(&self) -> Span<'_> {
        Span {
            address: self.as_ptr().cast_mut().cast(),
            bytes: self.len() * size_of::<T>(),
            on_host: self.stream().device().backend() == Backend::Host,
            borrow: PhantomData,
        }
    }
}

impl<T: Pod, S: StorageMut> Buffer<T, S> {
    /// As [`span_on`](Self::span_on), for an output.
    pub(crate) fn span_mut_on(
        &mut self,
        stream: &Stream,
        operand: &'static str,
    ) -> Result<SpanMut<'_>> {
        let span = self.span_on(stream, operand)?;
        stream.loans().check_free(span.addresses(), operand)?;
        Ok(SpanMut(span, PhantomData))
    }

    /// This buffer's stream, and the buffer as an output of a call on that stream.
    pub(crate) fn stream_and_span_mut(&mut self) -> Result<(&Stream, SpanMut<'_>)> {
        self.stream().loans().check_free(self.span().addresses(), "the buffer")?;
        Ok((self.stream(), SpanMut(self.span(), PhantomData)))
    }
}

/// A view of keys with its type erased, for a builder to hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Held<'a> {
    bytes: DeviceSlice<'a, u8>,
    element: Type,
}

impl<'a> Held<'a> {
    pub(crate) fn new<T: Element>(view: DeviceSlice<'a, T>) -> Self {
        let bytes = Buffer {
            address: view.address.cast(),
            len: view.len * size_of::<T>(),
            storage: view.storage,
        };
        Self { bytes, element: T::TYPE }
    }

    /// The view as an operand of a call on `stream`. If the view belongs to another stream, the
    /// error names it `operand`.
    pub(crate) fn on(self, stream: &Stream, operand: &'static str) -> Result<Numbers<'a>> {
        let Span { address, bytes, on_host, .. } = self.bytes.span_on(stream, operand)?;
        // A shared view borrows its data for all of `'a`, so the span may outlive `self`.
        let span = Span { address, bytes, on_host, borrow: PhantomData };
        Ok(Numbers { span, element: self.element, len: bytes / self.element.size })
    }

    /// As [`on`](Self::on), but returns a typed view. `T` should be the view's original element
    /// type.
    pub(crate) fn typed_on<T: Element>(
        &self,
        stream: &Stream,
        operand: &'static str,
    ) -> Result<DeviceSlice<'_, T>> {
        self.on(stream, operand)?;
        self.bytes.view_as()
    }
}
