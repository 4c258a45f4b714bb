//! Argsort by several columns.

use crate::backend::jobs::{GatherJob, Promise};
use crate::memory::{Held, Payload};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Sort, Stream,
};

/// A column of any type. It has no destructor, so its borrow ends with its last use.
#[derive(Clone, Copy, Debug)]
struct Column<'a> {
    keys: Held<'a>,
    len: usize,
    sort: Sort<'a>,
    refine: fn(Column<'_>, &mut DeviceVec<u32>) -> Result<()>,
}

/// Sorts `order`, which is a permutation of the rows, stably by a column of `K`.
fn refine<K: Element>(column: Column<'_>, order: &mut DeviceVec<u32>) -> Result<()> {
    let stream = column.sort.stream;
    let input = column.keys.on(stream, "a column")?.span;
    let mut keys = stream.produce::<K>(order.len(), |keys| {
        let payload =
            Payload { input, output: keys.span_mut_on(stream, "keys")?, size: size_of::<K>() };
        let indices = order.numbers_on(stream, "order")?;
        // SAFETY: a permutation of the rows is within the column.
        let indices_are_within_input = unsafe { Promise::new() };
        stream.run(GatherJob { indices, payload, indices_are_within_input })
    })?;
    column.sort.pairs(&mut keys, order)
}

/// A stable argsort of rows, made by [`Stream::sort_by_columns`]. It orders by the first column
/// given, then by the next, and so on. Each has its own type and direction, and the order of a
/// [`Sort`].
///
/// It costs a sort of pairs for each column, and waits only where that does. It
/// allocates two columns' worth of buffers, in its `_into` form too.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (year, score) = (stream.upload(&[2020u32, 1999, 2020])?, stream.upload(&[0.5f32, 0.1, 0.9])?);
/// let order = stream.sort_by_columns().ascending(&year).descending(&score).indices()?;
/// assert_eq!(order.to_vec()?, [1, 2, 0]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Those listed on [`Sort`], [`Error::InvalidArgument`] with no column, and [`Error::TooLarge`] past
/// 2³² rows or if an index would not fit.
#[derive(Clone, Debug)]
#[must_use = "a sort does nothing until its indices are asked for"]
pub struct SortByColumns<'a> {
    stream: &'a Stream,
    columns: Vec<Column<'a>>,
}

impl Stream {
    /// An argsort with no column yet.
    pub fn sort_by_columns(&self) -> SortByColumns<'_> {
        SortByColumns { stream: self, columns: Vec::new() }
    }
}

/// The errors are listed on [`SortByColumns`].
impl<'a> SortByColumns<'a> {
    fn then<K: Element>(mut self, keys: DeviceSlice<'a, K>, sort: Sort<'a>) -> Self {
        self.columns.push(Column {
            keys: Held::new(keys),
            len: keys.len(),
            sort,
            refine: refine::<K>,
        });
        self
    }

    /// Breaks the ties that are left by this column, least first.
    pub fn ascending<K: Element>(self, column: impl Into<DeviceSlice<'a, K>>) -> Self {
        let sort = self.stream.sort();
        self.then(column.into(), sort)
    }

    /// Breaks the ties that are left by this column, greatest first.
    pub fn descending<K: Element>(self, column: impl Into<DeviceSlice<'a, K>>) -> Self {
        let sort = self.stream.sort().descending();
        self.then(column.into(), sort)
    }

    fn rows(&self) -> Result<usize> {
        let none = || {
            Error::InvalidArgument(
                "there is no column to sort by: add one with `ascending` or `descending`".into(),
            )
        };
        let rows = self.columns.first().ok_or_else(none)?.len;
        for column in &self.columns {
            Error::check_len(("a later column", column.len), ("the first", rows))?;
        }
        Ok(rows)
    }

    /// The row that comes at each place.
    pub fn indices(&self) -> Result<DeviceVec<u32>> {
        let mut order = self.stream.iota(self.rows()?)?;
        for &column in self.columns.iter().rev() {
            (column.refine)(column, &mut order)?;
        }
        Ok(order)
    }

    /// As [`indices`](Self::indices), to a buffer of any integer type.
    pub fn indices_into<'i, I: Integer>(
        &self,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        let (mut indices, rows) = (indices.into(), self.rows()?);
        I::TYPE.check_holds(rows.saturating_sub(1))?;
        indices.results_on(self.stream, "indices", ("a column", rows))?;
        self.indices()?.cast_into(indices)
    }
}
