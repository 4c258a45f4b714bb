//! What `#[derive(Record)]` needs. It is not a part of the API.
//!
//! A value is taken apart into its numbers, which are its leaves, and put together from them.

use std::collections::VecDeque;

use super::{MAX_VALUE_BYTES, Value};
use crate::backend::program::Id;
use crate::element::Type;
use crate::{Error, Result};

/// Where a leaf lies in its value.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub ty: Type,
    pub offset: usize,
    /// As a key, it sorts from the greatest.
    pub is_reversed: bool,
}

impl Field {
    pub(crate) fn new(ty: Type, offset: usize) -> Self {
        Self { ty, offset, is_reversed: false }
    }
}

/// The leaves of a type, in order.
#[derive(Default)]
pub struct Fields(pub(super) Vec<Field>);

/// The leaves of a type, each of which is within it.
pub(crate) fn fields_of<T: Value>() -> Result<Vec<Field>> {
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

/// The leaves of a type that is to be written, which leave none of its bytes as they were.
pub(crate) fn fields_filling<T: Value>() -> Result<Vec<Field>> {
    let fields = fields_of::<T>()?;
    let mut is_written = vec![false; size_of::<T>()];
    for field in &fields {
        is_written[field.offset..][..field.ty.size].fill(true);
    }
    if is_written.contains(&false) { Err(misdescribed()) } else { Ok(fields) }
}

/// The host value whose leaves are these fields of `bytes`.
pub(crate) fn value_from_bytes<T: Value>(bytes: &[u8], fields: &[Field]) -> T {
    let leaf = |&Field { ty, offset, .. }: &Field| {
        let mut word = [0; 8];
        word[..ty.size].copy_from_slice(&bytes[offset..][..ty.size]);
        Leaf { origin: Origin::Host(u64::from_le_bytes(word)), ty }
    };
    T::assemble(&mut Leaves(fields.iter().map(leaf).collect()))
}

pub(super) fn misdescribed() -> Error {
    Error::InvalidArgument("a type does not match its description: use `#[derive(Record)]`".into())
}

/// Where a number comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// A host value's word.
    Host(u64),
    /// As [`Op::Constant`](crate::backend::program::Op::Constant).
    Constant(u64),
    Node {
        trace: u64,
        id: Id,
    },
    /// It was computed outside a closure, or in one that has failed.
    Nowhere,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub origin: Origin,
    pub ty: Type,
}

/// The leaves of a value, in order.
#[derive(Default)]
pub struct Leaves(pub(crate) VecDeque<Leaf>);

impl Leaves {
    /// Takes the first, which should have this type.
    pub(super) fn take(&mut self, ty: Type) -> Origin {
        self.0.pop_front().filter(|leaf| leaf.ty == ty).map_or(Origin::Nowhere, |leaf| leaf.origin)
    }
}
