//! The axis of an array along which a scan or a reduction works.

use crate::{Error, Result};

/// A shape and an axis as the user gave them. Products of dimensions saturate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Along {
    dimensions: usize,
    axis: usize,
    /// The products of the dimensions before the axis and after it.
    outer: u128,
    inner: u128,
    len: usize,
}

/// `outer` row-major matrices, each of `len` rows and `inner` columns. A fold takes each column.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub outer: usize,
    pub len: usize,
    pub inner: usize,
}

impl Along {
    pub(super) fn new(shape: &[usize], axis: usize) -> Self {
        let product = |dimensions: &[usize]| {
            dimensions.iter().fold(1u128, |all, &len| all.saturating_mul(len as u128))
        };
        let (before, rest) = shape.split_at(axis.min(shape.len()));
        let (&len, after) = rest.split_first().unwrap_or((&0, &[]));
        Self { dimensions: shape.len(), axis, outer: product(before), inner: product(after), len }
    }

    /// Checks the shape against a buffer of `buffer_len` elements.
    pub(super) fn checked(self, buffer_len: usize) -> Result<Axis> {
        let Self { dimensions, axis, outer, inner, len } = self;
        if axis >= dimensions {
            return Err(Error::InvalidArgument(format!(
                "there is no axis {axis} in a shape of {dimensions} dimensions"
            )));
        }
        let columns = outer.saturating_mul(inner);
        let elements = columns.saturating_mul(len as u128);
        if elements != buffer_len as u128 {
            return Err(Error::InvalidArgument(format!(
                "the shape has {elements} elements, but the input has {buffer_len}"
            )));
        }
        Error::check_limit("the product of the other dimensions", columns, isize::MAX as u128)?;
        let (outer, inner) = if columns == 0 { (0, 1) } else { (outer as usize, inner as usize) };
        Ok(Axis { outer, len, inner })
    }
}
