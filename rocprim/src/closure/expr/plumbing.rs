//! Support for the code that `#[derive(Record)]` generates. This module is not a part of the API.
//!
//! The *leaves* of a value are the numbers that it is made of. A value is flattened into its
//! leaves, and assembled from them.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{MAX_VALUE_BYTES, Operand, Value};
use crate::closure::program::Id;
use crate::types::Type;
use crate::{Error, Result};

/// The type of a leaf, and its byte offset within its value.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub ty: Type,
    pub offset: usize,
    /// Whether the leaf sorts in the opposite direction as a part of a key, because it is wrapped
    /// in `Reverse`.
    pub is_reversed: bool,
}

impl Field {
    pub(crate) fn new(ty: Type, offset: usize) -> Self {
        Self { ty, offset, is_reversed: false }
    }
}

pub(crate) type FieldList = SmallVec<[Field; 2]>;

/// The fields of a type, one for each leaf, in order.
#[derive(Default)]
pub struct Fields(pub(super) FieldList);

/// The fields of a type, checked to lie within the type.
pub(crate) fn fields_of<T: Value>() -> Result<FieldList> {
    Error::check_limit(
        "the size in bytes of a closure's value",
        size_of::<T>() as u128,
        MAX_VALUE_BYTES as u128,
    )?;
    let mut fields = Fields::default();
    T::describe(&mut fields, 0);
    let is_within = |field: &Field| field.offset.saturating_add(field.ty.size) <= size_of::<T>();
    if fields.0.iter().all(is_within) { Ok(fields.0) } else { Err(misdescribed()) }
}

/// The type of each leaf of a type.
pub(super) fn types_of<T: Value>() -> Result<SmallVec<[Type; 4]>> {
    Ok(fields_of::<T>()?.iter().map(|field| field.ty).collect())
}

/// Like [`fields_of`], for a type that is to be written to a buffer. It also checks that the fields
/// cover every byte, so that no byte is left uninitialised.
pub(crate) fn fields_filling<T: Value>() -> Result<FieldList> {
    let fields = fields_of::<T>()?;
    let mut is_written = vec![false; size_of::<T>()];
    for field in &fields {
        is_written[field.offset..][..field.ty.size].fill(true);
    }
    if is_written.contains(&false) { Err(misdescribed()) } else { Ok(fields) }
}

/// Assembles a host value from these fields of `bytes`.
pub(crate) fn value_from_bytes<T: Value>(bytes: &[u8], fields: &[Field]) -> T {
    let leaf = |&Field { ty, offset, .. }: &Field| {
        let mut word = [0; 8];
        word[..ty.size].copy_from_slice(&bytes[offset..][..ty.size]);
        Leaf { origin: Origin::Host(u64::from_le_bytes(word)), ty }
    };
    T::assemble(&mut Leaves(fields.iter().map(leaf).collect()))
}

pub(crate) fn misdescribed() -> Error {
    Error::InvalidArgument("a type does not match its description: use `#[derive(Record)]`".into())
}

/// Where a number comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// The bits of a host value.
    Host(u64),
    /// The bits of an [`Op::Constant`](crate::closure::program::Op::Constant).
    Constant(u64),
    Node {
        trace: u64,
        id: Id,
    },
    /// The number was computed outside any closure, or in a closure whose trace has failed.
    Nowhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaf {
    pub origin: Origin,
    pub ty: Type,
}

/// The leaves of a value, in order.
#[derive(Default)]
pub struct Leaves(pub(crate) VecDeque<Leaf>);

impl Leaves {
    pub(super) fn of<T>(operand: impl Operand<T>) -> Self {
        let mut leaves = Self::default();
        operand.flatten(&mut leaves);
        leaves
    }

    pub(super) fn zeros(types: &[Type]) -> Self {
        Self(types.iter().map(|&ty| Leaf { origin: Origin::Constant(0), ty }).collect())
    }

    /// Removes the first leaf, and returns its origin. Returns `Nowhere` if the leaf is missing or
    /// has another type.
    pub(super) fn take(&mut self, ty: Type) -> Origin {
        self.0.pop_front().filter(|leaf| leaf.ty == ty).map_or(Origin::Nowhere, |leaf| leaf.origin)
    }
}
