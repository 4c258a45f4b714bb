//! Buffers as the back ends get them: untyped, still borrowed, and known to be of the right stream.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use super::Buffer;
use super::storage::{Storage, StorageMut};
use crate::element::Type;
use crate::{Backend, Element, Error, Result, Stream};

/// A `&[u8]` in a stream's memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    address: *mut u8,
    bytes: usize,
    on_host: bool,
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: it is a borrow of plain bytes.
unsafe impl Send for Span<'_> {}
// SAFETY: a shared one only reads.
unsafe impl Sync for Span<'_> {}

/// A `&mut [u8]` in a stream's memory.
pub(crate) struct SpanMut<'a>(Span<'a>, PhantomData<&'a mut [u8]>);

#[allow(dead_code, reason = "only the GPU back end takes addresses")]
impl<'a> Span<'a> {
    pub(crate) fn address(self) -> *const std::ffi::c_void {
        self.address.cast()
    }

    pub(crate) fn bytes(self) -> usize {
        self.bytes
    }

    /// The address, by which to judge its alignment. An empty span has 0, which suits any access.
    pub(crate) fn start(self) -> usize {
        if self.bytes == 0 { 0 } else { self.address.addr() }
    }

    pub(crate) fn addresses(self) -> Range<usize> {
        self.address.addr()..self.address.addr() + self.bytes
    }

    /// # Safety
    /// Whenever the result's elements are read, they are alive, and nothing else is writing them.
    pub(crate) unsafe fn outliving_its_borrow(self) -> Span<'static> {
        let Self { address, bytes, on_host, .. } = self;
        Span { address, bytes, on_host, borrow: PhantomData }
    }

    /// The elements, for the host back end.
    pub(crate) fn host<T: Pod>(self) -> &'a [T] {
        assert!(self.on_host, "the host back end was given GPU memory");
        // SAFETY: the memory of a host stream is initialised host memory with no work pending, and
        // its buffer is borrowed for `'a`.
        bytemuck::cast_slice(unsafe { std::slice::from_raw_parts(self.address, self.bytes) })
    }
}

#[allow(dead_code, reason = "only the GPU back end takes addresses")]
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

    /// The elements, for the host back end.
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

/// A span for numbers to be written to.
pub(crate) struct Results<'a> {
    pub span: SpanMut<'a>,
    pub element: Type,
}

/// Opaque elements, which may have no size, on their way from one buffer to another.
pub(crate) struct Payload<'a> {
    pub input: Span<'a>,
    pub output: SpanMut<'a>,
    pub size: usize,
}

impl<T: Element, S: Storage> Buffer<T, S> {
    /// As [`span_on`](Self::span_on), with the type.
    pub(crate) fn numbers_on(&self, stream: &Stream, operand: &'static str) -> Result<Numbers<'_>> {
        Ok(Numbers { span: self.span_on(stream, operand)?, element: T::TYPE, len: self.len() })
    }
}

impl<T: Element, S: StorageMut> Buffer<T, S> {
    /// As [`span_mut_on`](Self::span_mut_on), with the type, once the length is found `expected`.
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
    /// This buffer's elements, bound for `output`. The two are named in that order.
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

    /// This buffer as an operand, named `operand` in errors, of a call on `stream`.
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

    /// This buffer's stream, and the buffer as an output of a call on it.
    pub(crate) fn stream_and_span_mut(&mut self) -> Result<(&Stream, SpanMut<'_>)> {
        self.stream().loans().check_free(self.span().addresses(), "the buffer")?;
        Ok((self.stream(), SpanMut(self.span(), PhantomData)))
    }
}

/// A view of keys with its type erased, for a builder to hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Held<'a> {
    stream: &'a Stream,
    numbers: Numbers<'a>,
}

impl<'a> Held<'a> {
    pub(crate) fn new<T: Element>(view: super::DeviceSlice<'a, T>) -> Self {
        let Span { address, bytes, on_host, .. } = view.span();
        // A shared view is a borrow for all of `'a`.
        let span = Span { address, bytes, on_host, borrow: PhantomData };
        Self {
            stream: view.stream_for_life(),
            numbers: Numbers { span, element: T::TYPE, len: view.len() },
        }
    }

    pub(crate) fn on(self, stream: &Stream, operand: &'static str) -> Result<Numbers<'a>> {
        if self.stream == stream { Ok(self.numbers) } else { Err(Error::WrongStream { operand }) }
    }
}
