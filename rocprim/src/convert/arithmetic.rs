//! Element-wise arithmetic.

use super::job::{ApplyJob, Function};
use crate::{
    Arithmetic, DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Float, Result, Segments,
    Stream,
};

/// Element-wise arithmetic on two buffers, made by [`Stream::apply`].
///
/// The right operand has one element for each element of the left operand, or a single element that
/// is broadcast. With [`within`](Self::within), it has one element for each segment. No call waits.
///
/// ```
/// # use rocprim::{Arithmetic, Segments, op::Sum};
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (counts, rows) = (stream.upload(&[1.0f32, 3.0, 2.0, 2.0])?, Segments::rows(2, 2)?);
/// let totals = stream.reduce(Sum).within(&rows).run(&counts)?;
/// let shares = stream.apply(Arithmetic::Divide).within(&rows).run(&counts, &totals)?;
/// assert_eq!(shares.to_vec()?, [0.25, 0.75, 0.5, 0.5]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`], [`Error::InvalidSegments`],
/// [`Error::InvalidArgument`] for a division of integers, or [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "arithmetic does nothing until it is given operands"]
pub struct Apply<'a> {
    stream: &'a Stream,
    op: Arithmetic,
    segments: Option<&'a Segments>,
}

/// The errors are listed on [`Apply`].
impl<'a> Apply<'a> {
    /// Uses element `i` of the right operand for all of segment `i` of the left operand. Elements
    /// outside every segment are unchanged.
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { segments: Some(segments), ..self }
    }

    fn write<T: Element>(
        &self,
        left: Option<DeviceSlice<'_, T>>,
        right: DeviceSlice<'_, T>,
        mut output: DeviceSliceMut<'_, T>,
    ) -> Result<()> {
        if self.op == Arithmetic::Divide && !T::TYPE.is_float() {
            return Err(Error::InvalidArgument(format!(
                "division needs floats, not {}",
                T::TYPE.name()
            )));
        }
        let (stream, len) = (self.stream, left.map_or(output.len(), |left| left.len()));
        let segments = Segments::of_call(self.segments, stream, len)?;
        let segments = (self.segments.is_some() || right.len() == 1).then_some(&segments);
        Error::check_len(
            ("right", right.len()),
            segments.map_or(("left", len), |all| ("the list of segments", all.len())),
        )?;
        stream.run(ApplyJob {
            function: Function::Arithmetic(self.op, right.span_on(stream, "right")?, segments),
            left: left.as_ref().map(|left| left.span_on(stream, "left")).transpose()?,
            output: output.results_on(
                stream,
                if left.is_some() { "output" } else { "left" },
                ("left", len),
            )?,
        })
    }

    /// Returns the results in a new buffer.
    pub fn run<'l, 'r, T: Element>(
        &self,
        left: impl Into<DeviceSlice<'l, T>>,
        right: impl Into<DeviceSlice<'r, T>>,
    ) -> Result<DeviceVec<T>> {
        let left = left.into();
        self.stream.produce(left.len(), |output| self.run_into(left, right, output))
    }

    /// Writes the results to a buffer.
    pub fn run_into<'l, 'r, 'o, T: Element>(
        &self,
        left: impl Into<DeviceSlice<'l, T>>,
        right: impl Into<DeviceSlice<'r, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.write(Some(left.into()), right.into(), output.into())
    }

    /// Replaces the left operand with the results.
    pub fn run_in_place<'l, 'r, T: Element>(
        &self,
        left: impl Into<DeviceSliceMut<'l, T>>,
        right: impl Into<DeviceSlice<'r, T>>,
    ) -> Result<()> {
        self.write(None, right.into(), left.into())
    }
}

/// # Convert: arithmetic
///
/// No call waits, and any may give [`Error::LengthMismatch`], [`Error::WrongStream`] or
/// [`Error::OutOfMemory`].
impl Stream {
    /// Starts an element-wise operation on two buffers.
    pub fn apply(&self, op: Arithmetic) -> Apply<'_> {
        Apply { stream: self, op, segments: None }
    }

    /// Returns e to the power of each element. The last bits of a result may differ between back
    /// ends.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.exp(&stream.upload(&[0.0, f32::NEG_INFINITY])?)?.to_vec()?, [1.0, 0.0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn exp<'i, T: Float>(&self, input: impl Into<DeviceSlice<'i, T>>) -> Result<DeviceVec<T>> {
        let input = input.into();
        self.produce(input.len(), |output| self.exp_into(input, output))
    }

    /// Like [`exp`](Self::exp), but writes to `output`.
    pub fn exp_into<'i, 'o, T: Float>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (input, mut output) = (input.into(), output.into());
        let output = output.results_on(self, "output", ("input", input.len()))?;
        self.run(ApplyJob {
            function: Function::Exp,
            left: Some(input.span_on(self, "input")?),
            output,
        })
    }

    /// Like [`exp`](Self::exp), but overwrites `data`.
    pub fn exp_in_place<'d, T: Float>(&self, data: impl Into<DeviceSliceMut<'d, T>>) -> Result<()> {
        let mut data = data.into();
        let len = data.len();
        let output = data.results_on(self, "data", ("itself", len))?;
        self.run(ApplyJob { function: Function::Exp, left: None, output })
    }

    /// Returns each element minus its predecessor, by the rules of [`Arithmetic::Subtract`]. The
    /// first element is copied unchanged.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.adjacent_difference(&stream.upload(&[2i32, 5, 4])?)?.to_vec()?, [2, 3, -1]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn adjacent_difference<'i, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
    ) -> Result<DeviceVec<T>> {
        let input = input.into();
        self.produce(input.len(), |output| self.adjacent_difference_into(input, output))
    }

    /// Like [`adjacent_difference`](Self::adjacent_difference), but writes to `output`.
    pub fn adjacent_difference_into<'i, 'o, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (input, mut output) = (input.into(), output.into());
        input.span_on(self, "input")?;
        output.results_on(self, "output", ("input", input.len()))?;
        let first = input.len().min(1);
        let (later, earlier) = (input.slice(first..), input.slice(..input.len() - first));
        self.apply(Arithmetic::Subtract).run_into(later, earlier, output.slice_mut(first..))?;
        output.slice_mut(..first).copy_from(input.slice(..first))
    }

    /// Like [`adjacent_difference`](Self::adjacent_difference), but overwrites `data`. It needs
    /// scratch for a copy of the data.
    pub fn adjacent_difference_in_place<'d, T: Element>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
    ) -> Result<()> {
        let data = data.into();
        data.span_on(self, "data")?;
        let (len, first) = (data.len(), data.len().min(1));
        let subtract = |input: DeviceSlice<'_, T>, mut output: DeviceSliceMut<'_, T>| {
            self.apply(Arithmetic::Subtract)
                .run_in_place(output.slice_mut(first..), input.slice(..len - first))
        };
        // SAFETY: `rocprim_shim_apply` allows the right operand to overlap the output if there are
        // no segments. `Apply` passes a segment only for a right operand of one element. The
        // operand is then `data[0]` and the output is `data[1]`, which do not overlap.
        unsafe { data.lend_as_input_and_output(subtract) }
    }
}
