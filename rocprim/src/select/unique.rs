//! The distinct keys of an unsorted buffer.

use super::job::UniqueJob;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Sort};

/// The result of [`Sort::unique`]: the distinct keys of a buffer, and where they occur.
#[derive(Debug)]
#[non_exhaustive]
pub struct Unique<K> {
    /// The distinct keys, in the order of the sort.
    pub keys: DeviceVec<K>,
    /// For each of `keys`, the index of its first occurrence in the input.
    pub first_indices: DeviceVec<u32>,
    /// For each key of the input, its position in `keys`.
    pub inverse: DeviceVec<u32>,
    /// How often each of `keys` occurs in the input. [`Runs::counts`](crate::Runs::counts) has the
    /// same name, but counts the runs in each segment.
    pub counts: DeviceVec<u32>,
}

/// Distinct keys. Two keys are equal if this sort ties them, so with [`nans_last`](Self::nans_last)
/// all NaNs are one key. The two zeros are one key, which is returned as +0. A call takes the time
/// and the scratch of a sort of pairs.
///
/// # Errors
/// The errors listed on [`Sort`], [`Error::TooLarge`] past
/// [`Segments::LIMIT`](crate::Segments::LIMIT) keys or if a count would not fit, and
/// [`Error::InvalidArgument`] with segments or a bit range.
impl Sort<'_> {
    /// Returns the distinct keys with their first indices, inverse and counts, like NumPy's
    /// `unique`. Waits.
    ///
    /// [`Stream::unique`](crate::Stream::unique) has the same name, but does not sort. It drops
    /// only the keys that repeat their neighbour.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let found = stream.sort().unique(&stream.upload(&[7u32, 2, 7, 9])?)?;
    /// assert_eq!((found.keys.to_vec()?, found.counts.to_vec()?), (vec![2, 7, 9], vec![1, 2, 1]));
    /// assert_eq!((found.first_indices.to_vec()?, found.inverse.to_vec()?), (vec![1, 0, 3], vec![1, 0, 1, 2]));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn unique<'k, K: Element>(&self, keys: impl Into<DeviceSlice<'k, K>>) -> Result<Unique<K>> {
        let (stream, input) = (self.stream, keys.into());
        self.check_unique(input.len())?;
        let (mut first_indices, mut inverse) = stream.produce_two(input.len(), |_, _| Ok(()))?;
        let (keys, counts) = stream.produce_two_counted(input.len(), |keys, counts, count| {
            self.unique_into(input, keys, &mut first_indices, &mut inverse, counts, count)
        })?;
        Ok(Unique { first_indices: first_indices.fitted_to(keys.len())?, keys, inverse, counts })
    }

    /// Like [`unique`](Self::unique), but writes to the caller's buffers, and waits only where the
    /// sort waits.
    ///
    /// The number of distinct keys goes to `count`, a buffer of one element. Every other output
    /// must be as long as `keys`. `inverse` is written in full, and the rest are written only up to
    /// the count.
    pub fn unique_into<'k, 'u, 'f, 'i, 'n, 'c, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        first_indices: impl Into<DeviceSliceMut<'f, I>>,
        inverse: impl Into<DeviceSliceMut<'i, I>>,
        counts: impl Into<DeviceSliceMut<'n, I>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let (stream, keys) = (self.stream, keys.into());
        self.check_unique(keys.len())?;
        I::TYPE.check_holds(keys.len())?;
        let room = ("keys", keys.len());
        stream.run(UniqueJob {
            options: self.options::<K>(keys.len())?,
            keys: keys.span_on(stream, "keys")?,
            unique_keys: unique_keys.into().results_on(stream, "unique_keys", room)?.span,
            first_indices: first_indices.into().results_on(stream, "first_indices", room)?,
            inverse: inverse.into().results_on(stream, "inverse", room)?,
            counts: counts.into().results_on(stream, "counts", room)?,
            count: count.into().results_on(stream, "count", ("a count", 1))?.span,
        })
    }

    fn check_unique(&self, len: usize) -> Result<()> {
        if self.segments.is_some() || self.bits.is_some() {
            let why = "`unique` takes no segments and no bit range: sort first, and then see `Stream::runs`";
            return Err(Error::InvalidArgument(why.into()));
        }
        Error::check_narrow("the number of keys", len)
    }
}
