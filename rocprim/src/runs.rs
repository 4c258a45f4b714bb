//! Runs of equal keys.

use crate::backend::jobs::{SelectJob, Test};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Pod, Result, Segments, Stream,
};

/// Runs of equal keys. Keys are equal when a sort ties them, so sorting first gives one run for each
/// key. A run of zeros has the key +0.
///
/// Waits, the `_into` twins and errors are as for a [`Select`](crate::Select).
impl Stream {
    fn runs<'a, K: Element>(
        &self,
        keys: &'a DeviceSlice<'_, K>,
        unique: &'a mut DeviceSliceMut<'_, K>,
        count: &'a mut DeviceSliceMut<'_, u64>,
    ) -> Result<SelectJob<'a>> {
        let job = SelectJob::new(self, keys.numbers_on(self, "keys")?, Test::RunStart, count)?;
        Ok(SelectJob {
            keys: Some(unique.results_on(self, "unique_keys", ("keys", keys.len()))?.span),
            ..job
        })
    }

    /// The key of each run. Waits.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let keys = stream.upload(&[7u32, 7, 2, 7])?;
    /// assert_eq!(stream.unique(&keys)?.to_vec()?, [7, 2, 7]);
    /// assert_eq!(stream.unique_by_key(&keys, &stream.upload(b"abcd")?)?.1.to_vec()?, b"acd");
    /// assert_eq!(stream.run_lengths(&keys)?.1.to_vec()?, [2, 1, 1]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn unique<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<DeviceVec<K>> {
        let keys = keys.into();
        self.produce_counted(keys.len(), |unique, count| self.unique_into(keys, unique, count))
    }

    /// Writes the key of each run, and the count of runs.
    pub fn unique_into<'k, 'u, 'c, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        self.run(self.runs(&keys.into(), &mut unique_keys.into(), &mut count.into())?)
    }

    /// The key and the first value of each run. Waits.
    pub fn unique_by_key<'k, 'v, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        values: impl Into<DeviceSlice<'v, V>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<V>)> {
        let keys = keys.into();
        self.produce_two_counted(keys.len(), |unique, first, count| {
            self.unique_by_key_into(keys, values, unique, first, count)
        })
    }

    /// Writes the key and the first value of each run, and the count of runs.
    pub fn unique_by_key_into<'k, 'v, 'u, 'f, 'c, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        values: impl Into<DeviceSlice<'v, V>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        first_values: impl Into<DeviceSliceMut<'f, V>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let (keys, values, mut first) = (keys.into(), values.into(), first_values.into());
        Error::check_len(("values", values.len()), ("keys", keys.len()))?;
        Error::check_len(("first_values", first.len()), ("keys", keys.len()))?;
        let payload = Some(values.payload_on(self, &mut first, ["values", "first_values"])?);
        self.run(SelectJob {
            payload,
            ..self.runs(&keys, &mut unique_keys.into(), &mut count.into())?
        })
    }

    /// Run-length encoding: the key and the length of each run. Waits.
    pub fn run_lengths<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        let keys = keys.into();
        self.produce_two_counted(keys.len(), |unique, lengths, count| {
            self.run_lengths_into(keys, unique, lengths, count)
        })
    }

    /// Writes the key and the length, in any integer type, of each run, and the count of runs.
    pub fn run_lengths_into<'k, 'u, 'l, 'c, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        lengths: impl Into<DeviceSliceMut<'l, I>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let (keys, mut lengths) = (keys.into(), lengths.into());
        I::TYPE.check_holds(keys.len())?;
        let lengths = Some(lengths.results_on(self, "lengths", ("keys", keys.len()))?);
        self.run(SelectJob {
            lengths,
            ..self.runs(&keys, &mut unique_keys.into(), &mut count.into())?
        })
    }
}

impl Segments {
    /// A segment for each run of equal keys, as [`Stream::unique`] finds them. Waits.
    ///
    /// ```
    /// # use rocprim::{Segments, op::Max};
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let groups = Segments::from_runs(&stream.upload(&[7u32, 7, 2])?)?;
    /// let values = stream.upload(&[0.5f32, 1.0, 4.0])?;
    /// assert_eq!(stream.reduce(Max).within(&groups).run(&values)?.to_vec()?, [1.0, 4.0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`LIMIT`](Self::LIMIT) keys, or [`Error::OutOfMemory`].
    pub fn from_runs<'k, K: Element>(keys: impl Into<DeviceSlice<'k, K>>) -> Result<Self> {
        let keys = keys.into();
        let (stream, len) = (keys.stream(), keys.len());
        let offsets = stream.produce::<u32>(len + 1, |offsets| {
            let runs = stream.counted(|count| {
                let (mut count, mut starts) = (count.into(), offsets.slice_mut(..len));
                let job = SelectJob::new(
                    stream,
                    keys.numbers_on(stream, "keys")?,
                    Test::RunStart,
                    &mut count,
                )?;
                let indices = Some(starts.results_on(stream, "starts", ("keys", len))?);
                stream.run(SelectJob { indices, ..job })
            })?;
            offsets.truncate(runs + 1);
            offsets.slice_mut(runs..).fill(len as u32)
        })?;
        Self::from_device_offsets(&offsets)
    }
}
