//! What every other module builds on: element types, the order of keys, and errors.

mod element;
mod error;
mod order;
mod short_floats;

pub(crate) use element::sealed::{Kind, Number, Type};
pub use element::{Element, Float, Integer, Offset};
pub(crate) use element::{Word, with_type};
pub(crate) use error::LENGTH_LIMIT;
pub use error::{Error, Fault, Refused, Result};
pub(crate) use order::Order;
