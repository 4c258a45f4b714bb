//! Transposing batches of matrices.

use super::job::{Matrices, TransposeJob};
use crate::storage::{Storage, StorageMut};
use crate::{
    Buffer, Complex, DeviceSlice, DeviceSliceMut, DeviceVec, Error, Float, Pod, Result, Stream,
};

/// An out-of-place transposition of row-major matrices, made by [`Stream::transpose`].
///
/// Element (`r`, `c`) of input matrix `b` is at `b * stride + r * leading_dimension + c`. It moves
/// to (`c`, `r`) of output matrix `b`. By default, rows and matrices follow one another with no
/// padding. Strides and leading dimensions count elements, and a complex number is one element.
///
/// Padding is neither read nor written. In a new buffer the padding is zero, and the last matrix is
/// padded like the others. Complex numbers are not conjugated. No call waits.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let padded = stream.upload(b"abc_def_")?;
/// let transposed = stream.transpose(2, 3).input_leading_dimension(4).run(&padded)?;
/// assert_eq!(transposed.to_vec()?, b"adbecf");
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// [`Error::InvalidArgument`] if rows overlap, output matrices overlap, or a layout overflows or
/// ends past its buffer; [`Error::WrongStream`]; [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a transposition does nothing until it is given matrices"]
pub struct Transpose<'a> {
    stream: &'a Stream,
    batch: usize,
    input: Side,
    output: Side,
}

/// The layout of the input or the output. Its sizes are computed in saturating `u128` arithmetic,
/// so they cannot wrap.
#[derive(Clone, Copy, Debug)]
struct Side {
    name: &'static str,
    rows: usize,
    columns: usize,
    leading: usize,
    stride: Option<usize>,
}

impl Side {
    fn stride(self) -> u128 {
        self.stride.map_or(self.rows as u128 * self.leading as u128, |stride| stride as u128)
    }

    /// One past the last element of `batch` matrices.
    fn end(self, batch: usize) -> u128 {
        if batch == 0 || self.rows == 0 || self.columns == 0 {
            return 0;
        }
        let matrix = (self.rows as u128 - 1) * self.leading as u128 + self.columns as u128;
        self.stride().saturating_mul(batch as u128 - 1).saturating_add(matrix)
    }

    fn refuse<T>(self, why: std::fmt::Arguments<'_>) -> Result<T> {
        Err(Error::InvalidArgument(format!("the {} layout {why}", self.name)))
    }

    /// Checks that the layout fits planes of `len` elements, and converts its steps to bytes.
    fn matrices<S>(
        self,
        batch: usize,
        size: usize,
        len: usize,
        planes: (S, Option<S>),
    ) -> Result<Matrices<S>> {
        let Self { rows, columns, leading, .. } = self;
        if leading < columns {
            return self.refuse(format_args!(
                "has a leading dimension of {leading}, less than a row of {columns}"
            ));
        }
        let end = self.end(batch);
        if end > len as u128 {
            return self.refuse(format_args!("needs {end} elements but its buffer has {len}"));
        }
        // A step that is never taken has not been bounded by the check above, so use 0 for it.
        let step = |elements: u128, count: usize| {
            if count > 1 && end > 0 { elements as usize * size } else { 0 }
        };
        Ok(Matrices {
            planes,
            element_step: size,
            row_step: step(leading as u128, rows),
            matrix_step: step(self.stride(), batch),
        })
    }
}

/// # Movement: transpose
impl Stream {
    /// Starts a transposition. By default the input is one dense matrix of `rows` × `columns`
    /// elements.
    pub fn transpose(&self, rows: usize, columns: usize) -> Transpose<'_> {
        let side =
            |name, rows, columns| Side { name, rows, columns, leading: columns, stride: None };
        Transpose {
            stream: self,
            batch: 1,
            input: side("input", rows, columns),
            output: side("output", columns, rows),
        }
    }
}

/// Options.
impl Transpose<'_> {
    /// Sets the number of matrices.
    pub fn batch(self, count: usize) -> Self {
        Self { batch: count, ..self }
    }

    /// Sets the distance from one input row to the next.
    pub fn input_leading_dimension(self, elements: usize) -> Self {
        Self { input: Side { leading: elements, ..self.input }, ..self }
    }

    /// Sets the distance from one input matrix to the next. Input matrices may overlap.
    pub fn input_batch_stride(self, elements: usize) -> Self {
        Self { input: Side { stride: Some(elements), ..self.input }, ..self }
    }

    /// Sets the distance from one output row to the next.
    pub fn output_leading_dimension(self, elements: usize) -> Self {
        Self { output: Side { leading: elements, ..self.output }, ..self }
    }

    /// Sets the distance from one output matrix to the next. Output matrices must lie one after
    /// another, or side by side within the leading dimension.
    pub fn output_batch_stride(self, elements: usize) -> Self {
        Self { output: Side { stride: Some(elements), ..self.output }, ..self }
    }
}

type Planes<B> = (B, Option<B>);

/// Transposing. The errors are listed on [`Transpose`].
impl Transpose<'_> {
    fn check_output_is_disjoint(&self) -> Result<()> {
        let (side, stride) = (self.output, self.output.stride());
        let one_row = Side { rows: 1, stride: Some(stride as usize), ..side };
        let side_by_side =
            stride >= side.columns as u128 && one_row.end(self.batch) <= side.leading as u128;
        if self.batch > 1 && stride < side.end(1) && !side_by_side {
            return side
                .refuse(format_args!("has a stride of {stride}, at which its matrices overlap"));
        }
        Ok(())
    }

    /// Allocates an output buffer, which is zeroed if the layout has padding. Fails before
    /// allocating if the input layout does not fit `input_len` elements.
    fn allocate<T: Pod>(&self, input_len: usize) -> Result<DeviceVec<T>> {
        self.input.matrices(self.batch, 0, input_len, ((), None))?;
        let Side { rows, columns, .. } = self.output;
        let len = self
            .output
            .end(self.batch)
            .max(self.output.stride().saturating_mul(self.batch as u128));
        let Ok(len) = usize::try_from(len) else {
            return self.output.refuse(format_args!("needs {len} elements, which overflows"));
        };
        let dense = rows.checked_mul(columns).and_then(|matrix| matrix.checked_mul(self.batch))
            == Some(len);
        if dense { self.stream.produce(len, |_| Ok(())) } else { self.stream.zeros(len) }
    }

    /// Transposes matrices whose elements each have `parts` parts. The input and the output each
    /// either interleave the parts in one plane, or keep them in two planes.
    fn write<I: Pod, O: Pod>(
        &self,
        parts: usize,
        input: Planes<Buffer<I, impl Storage>>,
        mut output: Planes<Buffer<O, impl StorageMut>>,
    ) -> Result<()> {
        let (stream, batch) = (self.stream, self.batch);
        let input_len = input.1.iter().fold(input.0.len(), |len, plane| len.min(plane.len()));
        let output_len = output.1.iter().fold(output.0.len(), |len, plane| len.min(plane.len()));
        let part_size = size_of::<I>() / if input.1.is_some() { 1 } else { parts };
        let from = (
            input.0.span_on(stream, "input")?,
            input.1.as_ref().map(|p| p.span_on(stream, "input")).transpose()?,
        );
        let to = (
            output.0.span_mut_on(stream, "output")?,
            output.1.as_mut().map(|p| p.span_mut_on(stream, "output")).transpose()?,
        );
        let input = self.input.matrices(batch, size_of::<I>(), input_len, from)?;
        let output = self.output.matrices(batch, size_of::<O>(), output_len, to)?;
        self.check_output_is_disjoint()?;
        if part_size == 0 || self.input.end(batch) == 0 {
            return Ok(());
        }
        let Side { rows, columns, .. } = self.input;
        stream.run(TransposeJob { rows, columns, batch, part_size, parts, input, output })
    }

    /// Returns the transposed matrices in a new buffer. The elements may have any type. For
    /// [`Complex`] elements, both the input and the output are interleaved.
    pub fn run<'i, T: Pod>(&self, input: impl Into<DeviceSlice<'i, T>>) -> Result<DeviceVec<T>> {
        let input = input.into();
        let mut output = self.allocate(input.len())?;
        self.run_into(input, &mut output).map(|()| output)
    }

    /// Like [`run`](Self::run), but writes to `output`.
    pub fn run_into<'i, 'o, T: Pod>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.write(1, (input.into(), None), (output.into(), None))
    }

    /// Transposes complex matrices from planar to planar form. A planar operand is a tuple of its
    /// real plane and its imaginary plane, which have the same layout.
    pub fn planar<'i, T: Float>(
        &self,
        input: (impl Into<DeviceSlice<'i, T>>, impl Into<DeviceSlice<'i, T>>),
    ) -> Result<(DeviceVec<T>, DeviceVec<T>)> {
        let input = (input.0.into(), input.1.into());
        let len = input.0.len().min(input.1.len());
        let (mut re, mut im) = (self.allocate(len)?, self.allocate(len)?);
        self.planar_into(input, (&mut re, &mut im)).map(|()| (re, im))
    }

    /// Like [`planar`](Self::planar), but writes to `output`.
    pub fn planar_into<'i, 'o, T: Float>(
        &self,
        input: (impl Into<DeviceSlice<'i, T>>, impl Into<DeviceSlice<'i, T>>),
        output: (impl Into<DeviceSliceMut<'o, T>>, impl Into<DeviceSliceMut<'o, T>>),
    ) -> Result<()> {
        self.write(
            2,
            (input.0.into(), Some(input.1.into())),
            (output.0.into(), Some(output.1.into())),
        )
    }

    /// Transposes complex matrices from interleaved to planar form.
    ///
    /// ```
    /// # use rocprim::Complex;
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let matrix = stream.upload(&[1.0f32, 2.0, 3.0, 4.0].map(|x| Complex::new(x, -x)))?;
    /// let (re, im) = stream.transpose(2, 2).to_planar(&matrix)?;
    /// assert_eq!(im.to_vec()?, [-1.0, -3.0, -2.0, -4.0]);
    /// assert_eq!(stream.transpose(2, 2).to_interleaved((&re, &im))?.to_vec()?, matrix.to_vec()?);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn to_planar<'i, T: Float>(
        &self,
        input: impl Into<DeviceSlice<'i, Complex<T>>>,
    ) -> Result<(DeviceVec<T>, DeviceVec<T>)> {
        let input = input.into();
        let (mut re, mut im) = (self.allocate(input.len())?, self.allocate(input.len())?);
        self.to_planar_into(input, (&mut re, &mut im)).map(|()| (re, im))
    }

    /// Like [`to_planar`](Self::to_planar), but writes to `output`.
    pub fn to_planar_into<'i, 'o, T: Float>(
        &self,
        input: impl Into<DeviceSlice<'i, Complex<T>>>,
        output: (impl Into<DeviceSliceMut<'o, T>>, impl Into<DeviceSliceMut<'o, T>>),
    ) -> Result<()> {
        self.write(2, (input.into(), None), (output.0.into(), Some(output.1.into())))
    }

    /// Transposes complex matrices from planar to interleaved form.
    pub fn to_interleaved<'i, T: Float>(
        &self,
        input: (impl Into<DeviceSlice<'i, T>>, impl Into<DeviceSlice<'i, T>>),
    ) -> Result<DeviceVec<Complex<T>>> {
        let input = (input.0.into(), input.1.into());
        let len = input.0.len().min(input.1.len());
        let mut output = self.allocate(len)?;
        self.to_interleaved_into(input, &mut output).map(|()| output)
    }

    /// Like [`to_interleaved`](Self::to_interleaved), but writes to `output`.
    pub fn to_interleaved_into<'i, 'o, T: Float>(
        &self,
        input: (impl Into<DeviceSlice<'i, T>>, impl Into<DeviceSlice<'i, T>>),
        output: impl Into<DeviceSliceMut<'o, Complex<T>>>,
    ) -> Result<()> {
        self.write(2, (input.0.into(), Some(input.1.into())), (output.into(), None))
    }
}
