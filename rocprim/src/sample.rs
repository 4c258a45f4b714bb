//! Drawing a token from each row of logits.

use std::ops::RangeInclusive;

use crate::backend::jobs::{Draws, SampleJob, Setting};
use crate::memory::Held;
use crate::storage::Storage;
use crate::{
    Buffer, DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Float, Result, Segments,
    Stream, bf16, f16,
};

/// A type of logits: `f32`, [`f16`](struct@f16) or [`bf16`].
pub trait Logit: Float {}

impl Logit for f16 {}
impl Logit for bf16 {}
impl Logit for f32 {}

/// An option of a [`Sample`]: a host value for all the rows, or a buffer with one for each.
#[derive(Clone, Copy, Debug)]
pub struct PerRow<'a, T>(Source<'a, T>);

#[derive(Clone, Copy, Debug)]
enum Source<'a, T> {
    Host(T),
    Device(Held<'a>),
}

impl<T: Element> From<T> for PerRow<'_, T> {
    fn from(value: T) -> Self {
        Self(Source::Host(value))
    }
}

impl<'a, T: Element> From<DeviceSlice<'a, T>> for PerRow<'a, T> {
    fn from(values: DeviceSlice<'a, T>) -> Self {
        Self(Source::Device(Held::new(values)))
    }
}

impl<'a, T: Element, S: Storage> From<&'a Buffer<T, S>> for PerRow<'a, T> {
    fn from(values: &'a Buffer<T, S>) -> Self {
        values.slice(..).into()
    }
}

/// A sampler, made by [`Stream::sample`]. It draws a token from each row of logits, and gives its position there.
///
/// 1. A token weighs exp((logit − the row's greatest) / temperature). NaN and −∞ weigh nothing. If a row holds +∞, those
///    tokens share all its weight. `docs/results.md` gives the precision.
/// 2. In the order of a stable descending sort, top-k keeps the first k. Of those, top-p keeps the fewest whose weight
///    reaches p of theirs, and at least one. Of those, min-p keeps the ones that weigh at least p of the first.
///    Both allow for rounding: a weight that falls short of p by 2⁻²⁰ of p has reached it.
/// 3. The kept tokens share [0, 1) in that order, in proportion to their weights, and the draw picks one.
///
/// A row with no weight gives `u32::MAX`. A token depends on its row alone: not on the batch, the run or the back end.
/// Each option is off unless it is given. A value in a buffer is clamped to its range, and a NaN there turns the
/// option off.
///
/// No call waits or sorts. The scratch is an eighth of a byte for each logit, 8 bytes for each row, and a few MiB.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let logits = stream.upload(&[1.0f32, 3.0, 3.0, 0.0, 9.0, 2.0])?;
/// let rows = rocprim::Segments::rows(2, 3)?;
/// let sampler = stream.sample(&rows).temperature(0.8).top_k(2).top_p(0.9);
/// assert_eq!(sampler.run(&logits, &stream.upload(&[0.7f32, 0.7])?)?.to_vec()?, [2, 1]);
/// assert_eq!(sampler.seed(42).counter(7).run(&logits)?.read(1)?, 1);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Any call may give [`Error::InvalidArgument`] for a host value outside its range, [`Error::LengthMismatch`],
/// [`Error::WrongStream`], [`Error::InvalidSegments`], [`Error::TooLarge`] for a row past [`Segments::LIMIT`],
/// [`Error::TypeNotBuilt`] or [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sampler does nothing until it is given logits"]
pub struct Sample<'a> {
    stream: &'a Stream,
    rows: &'a Segments,
    temperature: PerRow<'a, f32>,
    top_k: PerRow<'a, u32>,
    top_p: PerRow<'a, f32>,
    min_p: PerRow<'a, f32>,
}

impl Stream {
    /// A sampler for these rows, which may differ in length.
    pub fn sample<'a>(&'a self, rows: &'a Segments) -> Sample<'a> {
        Sample {
            stream: self,
            rows,
            temperature: 1.0.into(),
            top_k: 0.into(),
            top_p: 1.0.into(),
            min_p: 0.0.into(),
        }
    }
}

/// The errors are listed on [`Sample`].
impl<'a> Sample<'a> {
    /// Divides the logits. It is finite and not negative, and 0 picks the first greatest logit.
    pub fn temperature(self, temperature: impl Into<PerRow<'a, f32>>) -> Self {
        Self { temperature: temperature.into(), ..self }
    }

    /// Keeps the k greatest. 0 keeps all.
    pub fn top_k(self, k: impl Into<PerRow<'a, u32>>) -> Self {
        Self { top_k: k.into(), ..self }
    }

    /// Keeps the fewest that reach this share of the weight, which is from 0 to 1.
    pub fn top_p(self, p: impl Into<PerRow<'a, f32>>) -> Self {
        Self { top_p: p.into(), ..self }
    }

    /// Keeps those that weigh at least this share of the greatest, which is from 0 to 1.
    pub fn min_p(self, p: impl Into<PerRow<'a, f32>>) -> Self {
        Self { min_p: p.into(), ..self }
    }

    /// Makes the draws by a counter-based generator. Rows that share a host value get different draws. With a buffer,
    /// a row's draw depends only on its seed and its counter.
    pub fn seed(self, seed: impl Into<PerRow<'a, u64>>) -> SeededSample<'a> {
        SeededSample { sample: self, seed: seed.into(), counter: 0.into() }
    }

    /// The token of each row, in a new buffer. `draws` has a number in [0, 1) for each row, and any other is clamped.
    pub fn run<'l, 'd, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
        draws: impl Into<DeviceSlice<'d, f32>>,
    ) -> Result<DeviceVec<u32>> {
        self.stream.produce(self.rows.len(), |tokens| self.run_into(logits, draws, tokens))
    }

    /// As [`run`](Self::run), to a buffer.
    pub fn run_into<'l, 'd, 't, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
        draws: impl Into<DeviceSlice<'d, f32>>,
        tokens: impl Into<DeviceSliceMut<'t, u32>>,
    ) -> Result<()> {
        let draws = draws.into();
        Error::check_len(("draws", draws.len()), self.row_count())?;
        self.write(logits.into(), Draws::Given(draws.span_on(self.stream, "draws")?), tokens.into())
    }

    fn row_count(&self) -> (&'static str, usize) {
        ("the list of rows", self.rows.len())
    }

    fn setting<T: Element>(
        &self,
        name: &'static str,
        option: PerRow<'a, T>,
    ) -> Result<Setting<'a, T>> {
        match option.0 {
            Source::Host(value) => Ok(Setting::ForAll(value)),
            Source::Device(values) => {
                let values = values.on(self.stream, name)?;
                Error::check_len((name, values.len), self.row_count())?;
                Ok(Setting::ForEach(values.span))
            }
        }
    }

    fn setting_within(
        &self,
        name: &'static str,
        option: PerRow<'a, f32>,
        range: RangeInclusive<f32>,
    ) -> Result<Setting<'a, f32>> {
        match option.0 {
            Source::Host(value) if !range.contains(&value) => Err(Error::InvalidArgument(format!(
                "{name} is {value}, which is not within {range:?}"
            ))),
            _ => self.setting(name, option),
        }
    }

    fn write<T: Logit>(
        &self,
        logits: DeviceSlice<'_, T>,
        draws: Draws<'_>,
        mut tokens: DeviceSliceMut<'_, u32>,
    ) -> Result<()> {
        let stream = self.stream;
        stream.device().check_supports::<T>()?;
        let rows = Segments::of_call(Some(self.rows), stream, logits.len())?;
        Error::check_narrow("the length of a row to sample from", rows.longest())?;
        stream.run(SampleJob {
            logits: logits.numbers_on(stream, "logits")?,
            rows,
            temperature: self.setting_within("temperature", self.temperature, 0.0..=f32::MAX)?,
            top_k: self.setting("top_k", self.top_k)?,
            top_p: self.setting_within("top_p", self.top_p, 0.0..=1.0)?,
            min_p: self.setting_within("min_p", self.min_p, 0.0..=1.0)?,
            draws,
            tokens: tokens.results_on(stream, "tokens", self.row_count())?.span,
        })
    }
}

/// A [`Sample`] that makes its own draws, from [`Sample::seed`]. The same seed and counter give the same draw.
#[derive(Clone, Copy, Debug)]
#[must_use = "a sampler does nothing until it is given logits"]
pub struct SeededSample<'a> {
    sample: Sample<'a>,
    seed: PerRow<'a, u64>,
    counter: PerRow<'a, u64>,
}

/// The errors are listed on [`Sample`].
impl<'a> SeededSample<'a> {
    /// Which of the seed's draws to take, such as the token's position in its text. It starts as 0. A graph keeps a
    /// host value, so give a graph a buffer.
    pub fn counter(self, counter: impl Into<PerRow<'a, u64>>) -> Self {
        Self { counter: counter.into(), ..self }
    }

    /// The token of each row, in a new buffer.
    pub fn run<'l, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
    ) -> Result<DeviceVec<u32>> {
        self.sample.stream.produce(self.sample.rows.len(), |tokens| self.run_into(logits, tokens))
    }

    /// As [`run`](Self::run), to a buffer.
    pub fn run_into<'l, 't, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
        tokens: impl Into<DeviceSliceMut<'t, u32>>,
    ) -> Result<()> {
        let draws = Draws::Seeded {
            seed: self.sample.setting("seed", self.seed)?,
            counter: self.sample.setting("counter", self.counter)?,
        };
        self.sample.write(logits.into(), draws, tokens.into())
    }
}
