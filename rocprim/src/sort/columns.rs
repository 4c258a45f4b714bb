//! Argsort by several columns.

use crate::runtime::memory::Held;
use crate::{
    Arithmetic, DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Segments,
    Sort, Stream,
};

/// A column of keys, with its type erased. This struct has no destructor, so the borrow of the
/// column ends at the builder's last use.
#[derive(Clone, Copy, Debug)]
struct Column<'a> {
    keys: Held<'a>,
    len: usize,
    is_descending: bool,
    refine: fn(Held<'_>, Sort<'_>, &mut DeviceVec<u32>) -> Result<()>,
}

/// Stably sorts `order`, a permutation of the rows, by each row's key in `column`.
fn refine<K: Element>(column: Held<'_>, sort: Sort<'_>, order: &mut DeviceVec<u32>) -> Result<()> {
    let column = column.typed_on::<K>(sort.stream, "a column")?;
    let mut keys = sort.stream.gather_or(column, &*order, K::default())?;
    sort.pairs(&mut keys, order)
}

/// A stable argsort of the rows of a table, made by [`Stream::sort_by_columns`].
///
/// Rows are ordered by the first column given, ties are broken by the next column, and so on. Each
/// column has its own type and direction. Its keys compare as in a [`Sort`].
///
/// A call runs one sort of pairs for each column, and waits only where those sorts wait. It
/// allocates temporary buffers of about the size of two columns, even in its `_into` form.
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
/// The errors listed on [`Sort`], [`Error::InvalidArgument`] if there is no column, and
/// [`Error::TooLarge`] past 2³² rows or if an index would not fit.
#[derive(Clone, Debug)]
#[must_use = "a sort does nothing until its indices are asked for"]
pub struct SortByColumns<'a> {
    /// The options that all the columns share.
    sort: Sort<'a>,
    columns: Vec<Column<'a>>,
}

/// # Sort: by several columns
impl Stream {
    /// Starts an argsort by several columns. Add at least one column to it.
    pub fn sort_by_columns(&self) -> SortByColumns<'_> {
        SortByColumns { sort: self.sort(), columns: Vec::new() }
    }
}

/// The errors are listed on [`SortByColumns`].
impl<'a> SortByColumns<'a> {
    fn then<K: Element>(mut self, keys: DeviceSlice<'a, K>, is_descending: bool) -> Self {
        self.columns.push(Column {
            keys: Held::new(keys),
            len: keys.len(),
            is_descending,
            refine: refine::<K>,
        });
        self
    }

    /// Adds a column in ascending order. It breaks the ties that the earlier columns leave.
    pub fn ascending<K: Element>(self, column: impl Into<DeviceSlice<'a, K>>) -> Self {
        self.then(column.into(), false)
    }

    /// Adds a column in descending order. It breaks the ties that the earlier columns leave.
    pub fn descending<K: Element>(self, column: impl Into<DeviceSlice<'a, K>>) -> Self {
        self.then(column.into(), true)
    }

    /// Puts the NaNs of every column last, as [`Sort::nans_last`] does.
    pub fn nans_last(self) -> Self {
        Self { sort: self.sort.nans_last(), ..self }
    }

    /// Sorts the rows of each segment separately. Every row must be in a segment. An index then
    /// counts from the start of its segment, as in [`Sort::indices`].
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { sort: self.sort.within(segments), ..self }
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

    /// Returns the indices of the rows in sorted order, as [`Sort::indices`] does for one column.
    pub fn indices(&self) -> Result<DeviceVec<u32>> {
        let (stream, rows) = (self.sort.stream, self.rows()?);
        let segments = Segments::of_call(self.sort.segments, stream, rows)?;
        segments.check_cover("rows", rows)?;
        let mut order = stream.iota(rows)?;
        for column in self.columns.iter().rev() {
            (column.refine)(
                column.keys,
                Sort { descending: column.is_descending, ..self.sort },
                &mut order,
            )?;
        }
        if self.sort.segments.is_some() {
            let begins = segments.begins::<u32>(stream)?;
            stream
                .apply(Arithmetic::Subtract)
                .within(&segments)
                .run_in_place(&mut order, &begins)?;
        }
        Ok(order)
    }

    /// Like [`indices`](Self::indices), but writes to a buffer of any integer type.
    pub fn indices_into<'i, I: Integer>(
        &self,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        let (mut indices, rows) = (indices.into(), self.rows()?);
        I::TYPE
            .check_holds(self.sort.segments.map_or(rows, Segments::longest).saturating_sub(1))?;
        indices.results_on(self.sort.stream, "indices", ("a column", rows))?;
        self.indices()?.cast_into(indices)
    }
}
