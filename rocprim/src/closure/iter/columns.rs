//! The buffers that a chain's results go to.

use crate::closure::expr::plumbing::{Field, fields_filling};
use crate::closure::expr::{Record, Value, for_tuples};
use crate::closure::lowering::call::Output;
use crate::closure::lowering::item::ItemLayout;
use crate::closure::program::{Id, Write, Writes};
use crate::storage::StorageMut;
use crate::{Buffer, DeviceVec, Error, Result, Stream};

/// An item type that can be stored in buffers. A [`Record`](trait@Record) is stored in one buffer.
/// A `bool` is stored in a buffer of `u8`s that are 0 or 1. A tuple is stored in a tuple of
/// buffers.
#[diagnostic::on_unimplemented(
    message = "no buffer can hold `{Self}`",
    note = "make it a tuple, or a `Record`"
)]
pub trait Columns: Value {
    /// The buffers that `collect` returns for this item type.
    type Buffers: Destination<Self>;

    #[doc(hidden)]
    fn allocate(room: &Room<'_>) -> Result<Self::Buffers>;
    #[doc(hidden)]
    fn shorten(buffers: Self::Buffers, room: &Room<'_>) -> Result<Self::Buffers>;
}

/// A place to write items of type `T`: a mutable reference to a buffer, or a mutable view. If `T`
/// is a tuple, its destination is a tuple of destinations.
#[diagnostic::on_unimplemented(message = "items of `{T}` cannot be written to `{Self}`")]
pub trait Destination<T> {
    #[doc(hidden)]
    fn add_to<'o>(&'o mut self, outputs: &mut Outputs<'o>) -> Result<()>;
}

/// The stream and the length of buffers that are to be allocated. Those buffers are uninitialised,
/// so only this crate may construct a `Room`.
pub struct Room<'a> {
    pub(super) stream: &'a Stream,
    pub(super) len: usize,
}

/// The output buffers, once checked, and the place in them of each of an item's leaves.
pub struct Outputs<'o> {
    stream: &'o Stream,
    /// The length that each buffer must have, with the name that an error gives that length.
    expected: (&'static str, usize),
    pub(super) buffers: Vec<Output<'o>>,
    /// For each leaf, the number of its buffer, and its field in that buffer's element.
    fields: Vec<(u32, Field)>,
}

impl<'o> Outputs<'o> {
    pub(super) fn of<T>(
        destination: &'o mut impl Destination<T>,
        stream: &'o Stream,
        expected: (&'static str, usize),
    ) -> Result<Self> {
        let mut outputs = Self { stream, expected, buffers: Vec::new(), fields: Vec::new() };
        destination.add_to(&mut outputs)?;
        Ok(outputs)
    }

    /// An output of a single item, which takes up all of `words`.
    pub(super) fn single(
        words: &'o mut DeviceVec<u32>,
        stream: &'o Stream,
        layout: &ItemLayout,
    ) -> Result<Self> {
        let mut outputs =
            Self { stream, expected: ("the result", 1), buffers: Vec::new(), fields: Vec::new() };
        outputs.add_words(words, layout)?;
        Ok(outputs)
    }

    /// Adds an output whose elements are items with this layout.
    pub(super) fn add_words(
        &mut self,
        words: &'o mut DeviceVec<u32>,
        layout: &ItemLayout,
    ) -> Result<()> {
        assert_eq!(4 * words.len(), self.expected.1 * layout.bytes);
        let number = self.buffers.len() as u32;
        self.fields.extend(layout.fields.iter().map(|&field| (number, field)));
        self.buffers
            .push(Output { span: words.span_mut_on(self.stream, "output")?, size: layout.bytes });
        Ok(())
    }

    fn add<T: Record>(&mut self, buffer: &'o mut Buffer<T, impl StorageMut>) -> Result<()> {
        Error::check_len(("output", buffer.len()), self.expected)?;
        let span = buffer.span_mut_on(self.stream, "output")?;
        let number = self.buffers.len() as u32;
        self.fields.extend(fields_filling::<T>()?.into_iter().map(|field| (number, field)));
        if size_of::<T>() != 0 {
            self.buffers.push(Output { span, size: size_of::<T>() });
        }
        Ok(())
    }

    /// The writes that store each node to the corresponding field.
    pub(super) fn writes(&self, nodes: &[Id]) -> Writes {
        let write = |(&node, &(output, field)): (&Id, &(u32, Field))| Write {
            node,
            output,
            offset: field.offset as u32,
        };
        nodes.iter().zip(&self.fields).map(write).collect()
    }
}

impl<T: Record> Columns for T {
    type Buffers = DeviceVec<T>;

    fn allocate(room: &Room<'_>) -> Result<Self::Buffers> {
        room.stream.produce(room.len, |_| Ok(()))
    }

    fn shorten(buffer: Self::Buffers, room: &Room<'_>) -> Result<Self::Buffers> {
        buffer.fitted_to(room.len)
    }
}

impl Columns for bool {
    type Buffers = DeviceVec<u8>;

    fn allocate(room: &Room<'_>) -> Result<Self::Buffers> {
        u8::allocate(room)
    }

    fn shorten(buffer: Self::Buffers, room: &Room<'_>) -> Result<Self::Buffers> {
        buffer.fitted_to(room.len)
    }
}

impl<T: Record, S: StorageMut> Destination<T> for Buffer<T, S> {
    fn add_to<'o>(&'o mut self, outputs: &mut Outputs<'o>) -> Result<()> {
        outputs.add(self)
    }
}

impl<S: StorageMut> Destination<bool> for Buffer<u8, S> {
    fn add_to<'o>(&'o mut self, outputs: &mut Outputs<'o>) -> Result<()> {
        outputs.add(self)
    }
}

impl<T, D: Destination<T>> Destination<T> for &mut D {
    fn add_to<'o>(&'o mut self, outputs: &mut Outputs<'o>) -> Result<()> {
        (**self).add_to(outputs)
    }
}

macro_rules! tuple_columns {
    ($($T:ident $D:ident $index:tt,)*) => {
        impl<$($T: Columns),*> Columns for ($($T,)*) {
            type Buffers = ($($T::Buffers,)*);

            fn allocate(room: &Room<'_>) -> Result<Self::Buffers> {
                Ok(($($T::allocate(room)?,)*))
            }

            fn shorten(buffers: Self::Buffers, room: &Room<'_>) -> Result<Self::Buffers> {
                Ok(($($T::shorten(buffers.$index, room)?,)*))
            }
        }

        impl<$($T, $D: Destination<$T>),*> Destination<($($T,)*)> for ($($D,)*) {
            fn add_to<'o>(&'o mut self, outputs: &mut Outputs<'o>) -> Result<()> {
                $(self.$index.add_to(outputs)?;)*
                Ok(())
            }
        }
    };
}
for_tuples!(tuple_columns);
