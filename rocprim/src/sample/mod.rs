//! Drawing a token from each row of a language model's logits, with temperature, top-k, top-p and
//! min-p. [`Stream::sample`] starts a sampler.

#[cfg(gpu)]
mod gpu;
mod host;
mod job;

use std::ops::RangeInclusive;

use self::job::{Distributions, Draws, Outcome, SampleJob, Setting};
use crate::runtime::memory::Held;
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

/// An option of a [`Sample`]: one host value for all the rows, or a buffer with a value for each
/// row.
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

/// A sampler, made by [`Stream::sample`]. It draws a token from each row of logits, and returns the
/// token's position in its row.
///
/// 1. Each token gets the weight exp((logit − the row's greatest logit) / temperature). A logit of
///    NaN or −∞ has no weight. If a row has logits of +∞, those tokens share all its weight. [The
///    guide](crate::guide::results) gives the precision.
/// 2. The tokens are put in the order of a stable descending sort, and three filters apply in turn.
///    Top-k keeps the first k tokens. Top-p keeps the shortest prefix that has the fraction p of
///    the remaining weight, and at least one token. Min-p keeps the tokens whose weight is at least
///    p times the first token's. Top-p and min-p allow for rounding: a weight that falls short of
///    its threshold by 2⁻²⁰ of the threshold counts as reaching it.
/// 3. The kept tokens divide [0, 1) among them, in that order and in proportion to their weights.
///    The row's *draw*, a random number in [0, 1), picks the token whose interval it falls in.
///
/// A row in which no token has weight gives `u32::MAX`. A row's token depends only on that row's
/// inputs. It does not vary with the rest of the batch, from call to call, or between back ends.
///
/// Each option is off by default. An option's value in a buffer is clamped to the option's range,
/// and a NaN in a buffer turns the option off for that row.
///
/// No call waits or sorts. The scratch is under a byte for each logit, up to 36 bytes for each row,
/// and a few MiB.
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
/// Any call may give [`Error::InvalidArgument`] for a host value outside its range,
/// [`Error::LengthMismatch`], [`Error::WrongStream`], [`Error::InvalidSegments`],
/// [`Error::TooLarge`] for a row past [`Segments::LIMIT`], [`Error::TypeNotBuilt`] or
/// [`Error::OutOfMemory`].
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

/// # Sample
impl Stream {
    /// Starts a sampler for these rows of logits. The rows may differ in length.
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
    /// Sets the temperature, which divides the logits. It must be finite and not negative. A
    /// temperature of 0 is greedy: it picks the first greatest logit.
    pub fn temperature(self, temperature: impl Into<PerRow<'a, f32>>) -> Self {
        Self { temperature: temperature.into(), ..self }
    }

    /// Keeps the `k` tokens with the greatest logits. A `k` of 0 keeps all the tokens.
    pub fn top_k(self, k: impl Into<PerRow<'a, u32>>) -> Self {
        Self { top_k: k.into(), ..self }
    }

    /// Keeps the fewest tokens that together have the fraction `p` of the weight. `p` must be from
    /// 0 to 1.
    pub fn top_p(self, p: impl Into<PerRow<'a, f32>>) -> Self {
        Self { top_p: p.into(), ..self }
    }

    /// Keeps the tokens whose weight is at least `p` times the greatest weight. `p` must be from 0
    /// to 1.
    pub fn min_p(self, p: impl Into<PerRow<'a, f32>>) -> Self {
        Self { min_p: p.into(), ..self }
    }

    /// Generates the draws from a seed, with a counter-based random number generator.
    ///
    /// With one host seed for all the rows, each row still gets a different draw. With a buffer of
    /// seeds, a row's draw depends only on the row's seed and counter.
    pub fn seed(self, seed: impl Into<PerRow<'a, u64>>) -> SeededSample<'a> {
        SeededSample { sample: self, seed: seed.into(), counter: 0.into() }
    }

    /// Returns the token of each row in a new buffer. `draws` holds a random number in [0, 1) for
    /// each row. A number outside that range is clamped.
    pub fn run<'l, 'd, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
        draws: impl Into<DeviceSlice<'d, f32>>,
    ) -> Result<DeviceVec<u32>> {
        self.stream.produce(self.rows.len(), |tokens| self.run_into(logits, draws, tokens))
    }

    /// Like [`run`](Self::run), but writes to `tokens`.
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

    /// Returns, for each logit, the chance that [`run`](Self::run) picks its token. A token that a filter
    /// drops has the chance 0, and so does a logit outside the rows. A row's chances add up to 1, unless no
    /// token of the row has weight.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (logits, row) = (stream.upload(&[3.0f32, 1.0, 3.0])?, rocprim::Segments::rows(1, 3)?);
    /// assert_eq!(stream.sample(&row).top_k(2).probabilities(&logits)?.to_vec()?, [0.5, 0.0, 0.5]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn probabilities<'l, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
    ) -> Result<DeviceVec<f32>> {
        let logits = logits.into();
        self.stream
            .produce(logits.len(), |probabilities| self.probabilities_into(logits, probabilities))
    }

    /// Like [`probabilities`](Self::probabilities), but writes to a buffer.
    pub fn probabilities_into<'l, 'p, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
        probabilities: impl Into<DeviceSliceMut<'p, f32>>,
    ) -> Result<()> {
        let (logits, mut probabilities) = (logits.into(), probabilities.into());
        let distributions = self.distributions(&logits)?;
        let output =
            probabilities.results_on(self.stream, "probabilities", ("logits", logits.len()))?;
        self.stream.run(SampleJob(distributions, Outcome::Probabilities(output.span)))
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
        let distributions = self.distributions(&logits)?;
        let tokens = tokens.results_on(self.stream, "tokens", self.row_count())?.span;
        self.stream.run(SampleJob(distributions, Outcome::Tokens(draws, tokens)))
    }

    fn distributions<'l, T: Logit>(
        &self,
        logits: &'l DeviceSlice<'_, T>,
    ) -> Result<Distributions<'l>>
    where
        'a: 'l,
    {
        let stream = self.stream;
        stream.device().check_supports::<T>()?;
        let rows = Segments::of_call(Some(self.rows), stream, logits.len())?;
        Error::check_narrow("the length of a row to sample from", rows.longest())?;
        Ok(Distributions {
            stream: stream.clone(),
            logits: logits.numbers_on(stream, "logits")?,
            rows,
            temperature: self.setting_within("temperature", self.temperature, 0.0..=f32::MAX)?,
            top_k: self.setting("top_k", self.top_k)?,
            top_p: self.setting_within("top_p", self.top_p, 0.0..=1.0)?,
            min_p: self.setting_within("min_p", self.min_p, 0.0..=1.0)?,
        })
    }
}

/// A [`Sample`] that generates its own draws, made by [`Sample::seed`]. The same seed and counter
/// give the same draw.
#[derive(Clone, Copy, Debug)]
#[must_use = "a sampler does nothing until it is given logits"]
pub struct SeededSample<'a> {
    sample: Sample<'a>,
    seed: PerRow<'a, u64>,
    counter: PerRow<'a, u64>,
}

/// The errors are listed on [`Sample`].
impl<'a> SeededSample<'a> {
    /// Sets the counter, which chooses one of the seed's draws. A typical counter is the token's
    /// position in its text. The default is 0.
    ///
    /// A captured graph replays the same host value at every launch, so pass a buffer under graph
    /// capture.
    pub fn counter(self, counter: impl Into<PerRow<'a, u64>>) -> Self {
        Self { counter: counter.into(), ..self }
    }

    /// Returns the token of each row in a new buffer.
    pub fn run<'l, T: Logit>(
        &self,
        logits: impl Into<DeviceSlice<'l, T>>,
    ) -> Result<DeviceVec<u32>> {
        self.sample.stream.produce(self.sample.rows.len(), |tokens| self.run_into(logits, tokens))
    }

    /// Like [`run`](Self::run), but writes to `tokens`.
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
