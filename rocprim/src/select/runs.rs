//! Runs of equal keys.

use super::job::RunsJob;
use crate::runtime::memory::{Payload, Results};
use crate::{
    Arithmetic, DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Pod, Result,
    Segments, Stream,
};

/// A search for runs of consecutive equal keys, made by [`Stream::runs`].
///
/// Two keys are equal if a sort would tie them, so sorted keys have one run for each distinct key.
/// The key of a run of zeros is +0.
///
/// The rules on [`Select`](crate::Select) for waits, `_into` calls and errors apply here too. A
/// call within segments may also give [`Error::InvalidSegments`].
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (keys, rows) = (stream.upload(&[1u32, 1, 7, 7, 7, 7])?, rocprim::Segments::rows(2, 3)?);
/// let (unique, lengths) = stream.runs().within(&rows).lengths(&keys)?;
/// assert_eq!((unique.to_vec()?, lengths.to_vec()?), (vec![1, 7, 7], vec![2, 1, 3]));
/// assert_eq!(stream.runs().within(&rows).counts(&keys)?.to_vec()?, [2, 1]);
/// # Ok::<(), rocprim::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "it does nothing until it is given keys"]
pub struct Runs<'a> {
    stream: &'a Stream,
    nans_are_equal: bool,
    segments: Option<&'a Segments>,
}

impl<'a> Runs<'a> {
    /// Treats all NaNs as one key, as [`Sort::nans_last`](crate::Sort::nans_last) does. The key of
    /// a run of NaNs has the bits of the run's first NaN.
    pub fn nans_equal(self) -> Self {
        Self { nans_are_equal: true, ..self }
    }

    /// Starts a new run at the start of each segment. An element outside the segments is in no run.
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { segments: Some(segments), ..self }
    }

    /// Returns a job with no outputs. The caller adds the outputs that it needs.
    fn job<'k, K: Element>(&self, keys: &'k DeviceSlice<'_, K>) -> Result<RunsJob<'k>> {
        Error::check_narrow("the number of elements to select from", keys.len())?;
        let checked = |segments| Segments::of_call(Some(segments), self.stream, keys.len());
        Ok(RunsJob {
            keys: keys.numbers_on(self.stream, "keys")?,
            nans_are_equal: self.nans_are_equal,
            segments: self.segments.map(checked).transpose()?,
            unique_keys: None,
            first_values: None,
            starts: None,
            lengths: None,
            runs_per_segment: None,
            count: None,
        })
    }

    /// Runs a job that writes the key of each run and the count of runs, besides the outputs given.
    fn write_runs<K: Element>(
        &self,
        keys: DeviceSlice<'_, K>,
        mut unique_keys: DeviceSliceMut<'_, K>,
        mut count: DeviceSliceMut<'_, u64>,
        lengths: Option<Results<'_>>,
        first_values: Option<Payload<'_>>,
    ) -> Result<()> {
        let (stream, job) = (self.stream, self.job(&keys)?);
        let room = ("keys", keys.len());
        stream.run(RunsJob {
            count: Some(count.results_on(stream, "count", ("a count", 1))?.span),
            unique_keys: Some(unique_keys.results_on(stream, "unique_keys", room)?.span),
            lengths,
            first_values,
            ..job
        })
    }

    /// Returns the key of each run. Waits.
    pub fn keys<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<DeviceVec<K>> {
        let keys = keys.into();
        self.stream.produce_counted(keys.len(), |unique, count| self.keys_into(keys, unique, count))
    }

    /// Writes the key of each run, and the count of runs.
    pub fn keys_into<'k, 'u, 'c, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        self.write_runs(keys.into(), unique_keys.into(), count.into(), None, None)
    }

    /// Like [`keys_into`](Self::keys_into), but writes the runs' keys over the front of `keys`. It
    /// needs scratch for a copy of the keys.
    pub fn keys_in_place<'k, 'c, K: Element>(
        &self,
        keys: impl Into<DeviceSliceMut<'k, K>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        // SAFETY: the two views become the keys and the unique keys of a `RunsJob`, and
        // `rocprim_shim_runs` allows its `run_keys` to equal its input keys.
        unsafe {
            keys.into()
                .lend_as_input_and_output(|input, output| self.keys_into(input, output, count))
        }
    }

    /// Run-length encoding: returns the key and the length of each run. Waits.
    pub fn lengths<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        let keys = keys.into();
        self.stream.produce_two_counted(keys.len(), |unique, lengths, count| {
            self.lengths_into(keys, unique, lengths, count)
        })
    }

    /// Writes the key and the length of each run, and the count of runs. The lengths may have any
    /// integer type.
    pub fn lengths_into<'k, 'u, 'l, 'c, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        lengths: impl Into<DeviceSliceMut<'l, I>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let (keys, mut lengths) = (keys.into(), lengths.into());
        I::TYPE.check_holds(self.segments.map_or(keys.len(), Segments::longest))?;
        let lengths = Some(lengths.results_on(self.stream, "lengths", ("keys", keys.len()))?);
        self.write_runs(keys, unique_keys.into(), count.into(), lengths, None)
    }

    /// Returns the key and the first value of each run. Waits.
    pub fn unique_by_key<'k, 'v, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        values: impl Into<DeviceSlice<'v, V>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<V>)> {
        let keys = keys.into();
        self.stream.produce_two_counted(keys.len(), |unique, first, count| {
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
        let first_values =
            Some(values.payload_on(self.stream, &mut first, ["values", "first_values"])?);
        self.write_runs(keys, unique_keys.into(), count.into(), None, first_values)
    }

    /// Returns the number of runs in each segment, or in the whole buffer if there are no segments.
    /// It does not wait.
    ///
    /// [`Unique::counts`](crate::Unique::counts) has the same name, but says how often each key
    /// occurs. The equivalent for runs is [`lengths`](Self::lengths).
    pub fn counts<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<DeviceVec<u32>> {
        self.stream.produce(self.segments.map_or(1, Segments::len), |counts| {
            self.counts_into(keys, counts)
        })
    }

    /// Like [`counts`](Self::counts), but writes to a buffer of any integer type.
    pub fn counts_into<'k, 'c, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        counts: impl Into<DeviceSliceMut<'c, I>>,
    ) -> Result<()> {
        let (keys, mut counts) = (keys.into(), counts.into());
        I::TYPE.check_holds(self.segments.map_or(keys.len(), Segments::longest))?;
        let result = ("the result", self.segments.map_or(1, Segments::len));
        let runs_per_segment = Some(counts.results_on(self.stream, "counts", result)?);
        self.stream.run(RunsJob { runs_per_segment, ..self.job(&keys)? })
    }

    /// Returns a segment for each run, for example to scan or reduce within the runs. Waits.
    pub fn segments<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<Segments> {
        let (stream, keys) = (self.stream, keys.into());
        let (job, room) = (self.job(&keys)?, ("keys", keys.len()));
        let (starts, mut ends) =
            stream.produce_two_counted::<u32, u32>(keys.len(), |starts, lengths, count| {
                stream.run(RunsJob {
                    starts: Some(starts.results_on(stream, "starts", room)?),
                    lengths: Some(lengths.results_on(stream, "lengths", room)?),
                    count: Some(count.span_mut_on(stream, "count")?),
                    ..job
                })
            })?;
        stream.apply(Arithmetic::Add).run_in_place(&mut ends, &starts)?;
        Segments::from_device_ranges(&starts, &ends)
    }
}

/// # Select: runs
///
/// Shorthands for the runs of equal keys in a whole buffer. [`Runs`] has the rules and the options.
impl Stream {
    /// Starts a search for runs of equal keys. By default it searches the whole buffer.
    pub fn runs(&self) -> Runs<'_> {
        Runs { stream: self, nans_are_equal: false, segments: None }
    }

    /// Returns the key of each run, as `Vec::dedup` would leave them. Waits.
    ///
    /// A key that occurs in several runs is returned once for each run. To find the distinct keys
    /// of unsorted data, use [`Sort::unique`](crate::Sort::unique).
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
        self.runs().keys(keys)
    }

    /// Writes the key of each run, and the count of runs.
    pub fn unique_into<'k, 'u, 'c, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        self.runs().keys_into(keys, unique_keys, count)
    }

    /// Returns the key and the first value of each run. Waits.
    pub fn unique_by_key<'k, 'v, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        values: impl Into<DeviceSlice<'v, V>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<V>)> {
        self.runs().unique_by_key(keys, values)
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
        self.runs().unique_by_key_into(keys, values, unique_keys, first_values, count)
    }

    /// Run-length encoding: returns the key and the length of each run. Waits.
    pub fn run_lengths<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        self.runs().lengths(keys)
    }

    /// Writes the key and the length of each run, and the count of runs. The lengths may have any
    /// integer type.
    pub fn run_lengths_into<'k, 'u, 'l, 'c, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        lengths: impl Into<DeviceSliceMut<'l, I>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        self.runs().lengths_into(keys, unique_keys, lengths, count)
    }
}

impl Segments {
    /// Makes a segment for each run of equal keys, as [`Stream::unique`] finds the runs. Waits.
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
        keys.stream().runs().segments(keys)
    }
}
