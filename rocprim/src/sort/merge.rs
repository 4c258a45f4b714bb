//! Merging sorted buffers.

use super::job::MergeJob;
use crate::runtime::check::Check;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Pod, Result, Sort, Stream};

/// A stable merge of two sorted buffers, made by [`Stream::merge`].
///
/// Keys compare as in a [`Sort`]. Among equal keys, the keys of the first buffer come first.
///
/// A call checks that both inputs are sorted, and waits for the result of that check. The
/// `_unchecked` calls neither check nor wait.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (a, b) = (stream.upload(&[1u32, 4, 6])?, stream.upload(&[2u32, 4])?);
/// assert_eq!(stream.merge().keys(&a, &b)?.to_vec()?, [1, 2, 4, 4, 6]);
///
/// let (x, y) = (stream.upload(b"ace")?, stream.upload(b"BD")?);
/// let (_, values) = stream.merge().pairs((&a, &x), (&b, &y))?;
/// assert_eq!(values.to_vec()?, b"aBcDe");
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Any call may give [`Error::NotSorted`], [`Error::LengthMismatch`], [`Error::WrongStream`],
/// [`Error::TooLarge`] past [`Segments::LIMIT`](crate::Segments::LIMIT) keys in all,
/// [`Error::TypeNotBuilt`] or [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a merge does nothing until it is given keys"]
pub struct Merge<'a> {
    order: Sort<'a>,
}

/// # Sort: merge
impl Stream {
    /// Starts a merge. By default the inputs and the result are ascending.
    pub fn merge(&self) -> Merge<'_> {
        Merge { order: self.sort() }
    }
}

/// The errors are listed on [`Merge`].
impl Merge<'_> {
    /// Merges inputs that have the greatest key first. The result has the same order.
    pub fn descending(self) -> Self {
        Self { order: self.order.descending() }
    }

    /// Merges inputs that are in the order of [`Sort::nans_last`]. The result has the same order.
    pub fn nans_last(self) -> Self {
        Self { order: self.order.nans_last() }
    }

    /// Returns the merged keys in a new buffer. Waits.
    pub fn keys<'a, 'b, K: Element>(
        &self,
        first: impl Into<DeviceSlice<'a, K>>,
        second: impl Into<DeviceSlice<'b, K>>,
    ) -> Result<DeviceVec<K>> {
        let (first, second) = (first.into(), second.into());
        self.order.stream.produce(first.len() + second.len(), |keys| {
            let merge = || self.keys_into_unchecked(first, second, keys);
            self.order.order_check([(first, "first"), (second, "second")]).run_around(merge)
        })
    }

    /// Writes the merged keys to a buffer. Waits.
    pub fn keys_into<'a, 'b, 'o, K: Element>(
        &self,
        first: impl Into<DeviceSlice<'a, K>>,
        second: impl Into<DeviceSlice<'b, K>>,
        merged: impl Into<DeviceSliceMut<'o, K>>,
    ) -> Result<()> {
        let (first, second) = (first.into(), second.into());
        self.order.order_check([(first, "first"), (second, "second")]).run()?;
        self.keys_into_unchecked(first, second, merged)
    }

    /// Like [`keys_into`](Self::keys_into), but does not check the order and does not wait.
    ///
    /// An unsorted input is memory-safe, but gives a meaningless result. Each output element is
    /// then some element of the inputs, and elements may be repeated or missing.
    pub fn keys_into_unchecked<'a, 'b, 'o, K: Element>(
        &self,
        first: impl Into<DeviceSlice<'a, K>>,
        second: impl Into<DeviceSlice<'b, K>>,
        merged: impl Into<DeviceSliceMut<'o, K>>,
    ) -> Result<()> {
        let (first, second, merged) = (first.into(), second.into(), merged.into());
        // Merge pairs whose values are `()`. Zero-sized values take no memory and no time.
        let [a, b, all] =
            [first.len(), second.len(), merged.len()].map(|len| self.order.stream.zeros::<()>(len));
        self.pairs_into_unchecked((first, &a?), (second, &b?), (merged, &mut all?))
    }

    /// Returns the merged keys and their values in new buffers. Each input is a tuple of keys and
    /// values. Waits.
    pub fn pairs<'a, 'b, 'c, 'd, K: Element, V: Pod>(
        &self,
        first: (impl Into<DeviceSlice<'a, K>>, impl Into<DeviceSlice<'b, V>>),
        second: (impl Into<DeviceSlice<'c, K>>, impl Into<DeviceSlice<'d, V>>),
    ) -> Result<(DeviceVec<K>, DeviceVec<V>)> {
        let (first, second) = ((first.0.into(), first.1), (second.0.into(), second.1));
        let len = first.0.len() + second.0.len();
        let operands = [(first.0, "first"), (second.0, "second")];
        self.order.stream.produce_two(len, |keys, values| {
            let merge = || self.pairs_into_unchecked(first, second, (keys, values));
            self.order.order_check(operands).run_around(merge)
        })
    }

    /// Writes the merged keys and their values to buffers. Waits.
    pub fn pairs_into<'a, 'b, 'c, 'd, 'e, 'f, K: Element, V: Pod>(
        &self,
        first: (impl Into<DeviceSlice<'a, K>>, impl Into<DeviceSlice<'b, V>>),
        second: (impl Into<DeviceSlice<'c, K>>, impl Into<DeviceSlice<'d, V>>),
        merged: (impl Into<DeviceSliceMut<'e, K>>, impl Into<DeviceSliceMut<'f, V>>),
    ) -> Result<()> {
        let (first, second) = ((first.0.into(), first.1), (second.0.into(), second.1));
        self.order.order_check([(first.0, "first"), (second.0, "second")]).run()?;
        self.pairs_into_unchecked(first, second, merged)
    }

    /// Like [`pairs_into`](Self::pairs_into), but does not check the order and does not wait.
    ///
    /// An unsorted input is memory-safe, but gives a meaningless result. Each output element is
    /// then some element of the inputs, and elements may be repeated or missing.
    pub fn pairs_into_unchecked<'a, 'b, 'c, 'd, 'e, 'f, K: Element, V: Pod>(
        &self,
        first: (impl Into<DeviceSlice<'a, K>>, impl Into<DeviceSlice<'b, V>>),
        second: (impl Into<DeviceSlice<'c, K>>, impl Into<DeviceSlice<'d, V>>),
        merged: (impl Into<DeviceSliceMut<'e, K>>, impl Into<DeviceSliceMut<'f, V>>),
    ) -> Result<()> {
        let (a, b) = ((first.0.into(), first.1.into()), (second.0.into(), second.1.into()));
        let (stream, mut keys, mut values) = (self.order.stream, merged.0.into(), merged.1.into());
        let total = ("the result", a.0.len() + b.0.len());
        stream.device().check_supports::<K>()?;
        Error::check_narrow("the number of keys to merge", total.1)?;
        Error::check_len(("the first values", a.1.len()), ("first", a.0.len()))?;
        Error::check_len(("the second values", b.1.len()), ("second", b.0.len()))?;
        let keys = keys.results_on(stream, "merged", total)?.span;
        Error::check_len(("the merged values", values.len()), total)?;
        let job = MergeJob {
            descending: self.order.descending,
            nans_last: self.order.nans_last,
            inputs: [
                (a.0.numbers_on(stream, "first")?, a.1.span_on(stream, "the first values")?),
                (b.0.numbers_on(stream, "second")?, b.1.span_on(stream, "the second values")?),
            ],
            keys,
            values: values.span_mut_on(stream, "the merged values")?,
            value_size: size_of::<V>(),
        };
        stream.run(job)
    }
}
