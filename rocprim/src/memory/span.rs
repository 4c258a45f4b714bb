//! Buffers as the back ends get them: untyped, still borrowed, and known to be of the right stream.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::Buffer;
use super::storage::{Storage, StorageMut};
use crate::{Backend, Error, Result, Stream};

/// A `&[u8]` in a stream's memory.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    address: *mut u8,
    bytes: usize,
    on_host: bool,
    borrow: PhantomData<&'a [u8]>,
}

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

    /// The elements, for the host back end.
    pub(crate) fn host<T: Pod>(self) -> &'a mut [T] {
        let Span { address, bytes, on_host, .. } = self.0;
        assert!(on_host, "the host back end was given GPU memory");
        // SAFETY: as for `Span::host`, and the borrow is exclusive.
        bytemuck::cast_slice_mut(unsafe { std::slice::from_raw_parts_mut(address, bytes) })
    }
}

impl<T: Pod, S: Storage> Buffer<T, S> {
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
        Ok(SpanMut(self.span_on(stream, operand)?, PhantomData))
    }

    /// This buffer's stream, and the buffer as an output of a call on it.
    pub(crate) fn stream_and_span_mut(&mut self) -> (&Stream, SpanMut<'_>) {
        (self.stream(), SpanMut(self.span(), PhantomData))
    }
}
