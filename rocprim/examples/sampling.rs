//! Draws each text's next token from a language model's logits, with a penalty on the tokens that it has had.

use anyhow::Result;
use rocprim::{Device, DeviceVec, Segments, Stream, bf16};

pub(crate) const PENALTY: f32 = 1.3;

/// The state of some texts.
pub(crate) struct Texts {
    rows: Segments,
    /// For each text and token, whether the text has had it.
    has_had: DeviceVec<u8>,
    penalised: DeviceVec<f32>,
    /// How many tokens each text has, which is the counter of its draws.
    lengths: DeviceVec<u64>,
    /// Where each text's last token is in `has_had`, and a 1 to put there.
    marks: (DeviceVec<u64>, DeviceVec<u8>),
    pub(crate) tokens: DeviceVec<u32>,
}

impl Texts {
    pub(crate) fn new(stream: &Stream, count: usize, vocabulary: usize) -> rocprim::Result<Self> {
        Ok(Self {
            rows: Segments::rows(count, vocabulary)?,
            has_had: stream.zeros(count * vocabulary)?,
            penalised: stream.zeros(count * vocabulary)?,
            lengths: stream.zeros(count)?,
            marks: (stream.zeros(count)?, stream.filled(count, 1)?),
            tokens: stream.zeros(count)?,
        })
    }

    /// It neither waits nor allocates, so it can be captured into a graph.
    pub(crate) fn step(&mut self, logits: &DeviceVec<bf16>) -> rocprim::Result<()> {
        let (stream, vocabulary) = (logits.stream(), self.rows.longest() as u64);
        let each = logits.iter().map(|logit| logit.cast::<f32>()).zip(&self.has_had);
        let penalised = each.map(|(x, had)| had.eq(1).select((x / PENALTY).min(x * PENALTY), x));
        penalised.collect_into(&mut self.penalised)?;

        let sampler = stream.sample(&self.rows).temperature(0.8).top_k(50).top_p(0.9);
        sampler.seed(42).counter(&self.lengths).run_into(&self.penalised, &mut self.tokens)?;

        let positions = self
            .tokens
            .iter()
            .enumerate()
            .map(|(text, token)| text * vocabulary + token.cast::<u64>());
        positions.collect_into(&mut self.marks.0)?;
        stream.scatter_distinct(&self.marks.1, &self.marks.0, &mut self.has_had)?;
        self.lengths.update(|length| length + 1)
    }
}

fn main() -> Result<()> {
    const TEXTS: usize = 8;
    const VOCABULARY: usize = 128_256;
    let (stream, mut rng) = (Device::best()?.stream()?, fastrand::Rng::with_seed(1));
    let logits: Vec<bf16> =
        (0..TEXTS * VOCABULARY).map(|_| bf16::from_f32(-2.0 * (1.0 - rng.f32()).ln())).collect();
    let (logits, mut texts) = (stream.upload(&logits)?, Texts::new(&stream, TEXTS, VOCABULARY)?);
    for _ in 0..4 {
        texts.step(&logits)?;
        println!("{:?}", texts.tokens.to_vec()?);
    }
    println!("drawn on {}", stream.device());
    Ok(())
}
