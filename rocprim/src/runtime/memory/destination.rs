//! Host memory that a copy fills.

use std::mem::MaybeUninit;

use bytemuck::Pod;

use super::bytes_of_mut;
use crate::runtime::host::Split;

/// Bytes that can only be written, and so need not be initialised.
pub(crate) struct Destination<'a>(&'a mut [MaybeUninit<u8>]);

impl<'a> Destination<'a> {
    pub(crate) fn of<T: Pod>(elements: &'a mut [T]) -> Self {
        let bytes = bytes_of_mut(elements);
        // SAFETY: the two types have one layout, and a `Destination` writes only initialised bytes.
        Self(unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len()) })
    }

    pub(crate) fn of_uninitialised<T: Pod>(elements: &'a mut [MaybeUninit<T>]) -> Self {
        let bytes = size_of_val(elements);
        // SAFETY: the elements have that many bytes, and any bytes are valid for both types.
        Self(unsafe { std::slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), bytes) })
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[cfg(gpu)]
    pub(crate) fn address(self) -> *mut std::ffi::c_void {
        self.0.as_mut_ptr().cast()
    }

    pub(crate) fn chunks(self, bytes: usize) -> impl Iterator<Item = Self> {
        self.0.chunks_mut(bytes).map(Self)
    }

    /// Writes every byte.
    ///
    /// # Panics
    /// If the sizes differ.
    pub(crate) fn write(self, from: &[u8]) {
        assert_eq!(from.len(), self.len());
        // SAFETY: the sizes are equal, and an exclusive borrow does not overlap a shared borrow.
        unsafe { from.as_ptr().copy_to_nonoverlapping(self.0.as_mut_ptr().cast(), from.len()) };
    }
}

impl Split for Destination<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (left, right) = self.0.split_at_mut(at);
        (Self(left), Self(right))
    }
}
