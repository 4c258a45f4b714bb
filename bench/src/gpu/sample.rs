//! Sampling, beside the quickest of FlashInfer's samplers.

use anyhow::{Context, Result, ensure};
use rocprim::{Arithmetic, Device, DeviceVec, Logit, Segments, Stream, bf16};

use super::Bench;
use super::baseline::{self, Baseline, Named};
use super::data::{Pattern, Sample, make};
use super::timer::{Clock, versus};
use super::top::VOCABULARY;
use crate::report::Timing;

/// `baselines/peers/flashinfer_sampling.cpp` has the same.
const TEMPERATURE: f32 = 0.8;
const TOP_P: f32 = 0.9;

const PEERS: [Named; 3] = [
    ("FlashInfer softmax and sampler", baseline::flashinfer_sample),
    ("FlashInfer sampler, top-k first", baseline::flashinfer_sample_top_k_first),
    ("FlashInfer air top-p and sampler", baseline::flashinfer_sample_by_air_top_p),
];

#[derive(Clone, Copy)]
enum TopK {
    Of(u32),
    Off,
    UpTo(u32),
}

#[derive(Clone, Copy)]
struct Case {
    rows: usize,
    top_k: TopK,
    /// The standard deviation of the logits, which are normal.
    spread: f32,
}

impl Case {
    fn sample<T: Logit>(
        self,
        logits: &DeviceVec<T>,
        each_k: &DeviceVec<u32>,
        counter: u64,
        tokens: &mut DeviceVec<u32>,
    ) -> rocprim::Result<()> {
        let rows = Segments::rows(self.rows, VOCABULARY)?;
        let sampler = logits.stream().sample(&rows).temperature(TEMPERATURE).top_p(TOP_P);
        let sampler = match self.top_k {
            TopK::Of(k) => sampler.top_k(k),
            TopK::Off => sampler,
            TopK::UpTo(_) => sampler.top_k(each_k),
        };
        sampler.seed(1).counter(counter).run_into(logits, tokens)
    }

    /// Checks that each of a peer's tokens is in its row, and that top-k keeps the token.
    fn ensure_within_top_k<T: Logit>(
        self,
        logits: &DeviceVec<T>,
        each_k: &[u32],
        tokens: &[u32],
    ) -> Result<()> {
        let logits = logits.cast::<f32>()?.to_vec()?;
        for ((row, &own_k), &token) in logits.chunks(VOCABULARY).zip(each_k).zip(tokens) {
            let drawn = row.get(token as usize).context("the peer gave no token")?;
            let k = match self.top_k {
                TopK::Of(k) => k as usize,
                TopK::Off => VOCABULARY,
                TopK::UpTo(_) => own_k as usize,
            };
            ensure!(
                row.iter().filter(|&logit| logit > drawn).count() < k,
                "the peer's token is past the top k"
            );
        }
        Ok(())
    }

    fn measure<T: Sample + Logit>(self, stream: &Stream) -> Result<Option<Timing>> {
        let mut normal = make::<f32>(stream, Pattern::Normal, self.rows * VOCABULARY, 1)?;
        stream
            .apply(Arithmetic::Multiply)
            .run_in_place(&mut normal, &stream.filled(1, self.spread)?)?;
        let logits = normal.cast::<T>()?;
        let (most_k, mut rng) =
            (if let TopK::UpTo(k) = self.top_k { k } else { 1 }, fastrand::Rng::with_seed(1));
        // The first row has the greatest.
        let each_k: Vec<u32> =
            (0..self.rows).map(|row| if row == 0 { most_k } else { rng.u32(1..=most_k) }).collect();
        let on_device = stream.upload(&each_k)?;
        let mut ours = stream.zeros(self.rows)?;
        let mut counter = 0;
        let mut timings = Vec::new();
        for peer in PEERS {
            let mut theirs = stream.filled(self.rows, u32::MAX)?;
            let mut unused = stream.zeros::<T>(0)?;
            // SAFETY: the logits are rows, the other buffers have an element for each, and all outlive the baseline.
            let baseline = unsafe {
                Baseline::new(peer, &logits, &mut unused, |call| {
                    (call.segments, call.second_output) = (self.rows, theirs.as_mut_ptr().cast());
                    match self.top_k {
                        TopK::Of(k) => call.k = k as usize,
                        TopK::Off => {}
                        TopK::UpTo(_) => call.offsets = on_device.as_ptr().cast(),
                    }
                })
            };
            let Some(mut baseline) = baseline? else { continue };
            let call = || {
                counter += 1;
                self.sample(&logits, &on_device, counter, &mut ours)
            };
            timings.push(versus(stream, Clock::Device, call, &mut baseline)?);
            self.ensure_within_top_k(&logits, &each_k, &theirs.to_vec()?)?;
        }
        let Some(timing) = Timing::against_quickest(timings) else { return Ok(None) };

        // The peers have other draws, so our tokens are compared with the host's.
        let host = Device::host().stream()?;
        let mut expected = host.zeros(self.rows)?;
        self.sample(
            &host.upload(&logits.to_vec()?)?,
            &host.upload(&each_k)?,
            counter,
            &mut expected,
        )?;
        ensure!(ours.to_vec()? == expected.to_vec()?, "the tokens differ from the host's");
        Ok(Some(timing))
    }

    fn run<T: Sample + Logit>(self, bench: &mut Bench<'_>, group: &str) -> Result<()> {
        let filter = match self.top_k {
            TopK::Of(k) => format!("top-k {k} and top-p"),
            TopK::Off => "top-p".into(),
            TopK::UpTo(k) => format!("k up to {k} and top-p"),
        };
        let name = format!("{} x {VOCABULARY} {}, {filter}", self.rows, T::NAME);
        bench.case(group, &name, |stream| self.measure::<T>(stream))
    }
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    for top_k in [TopK::Of(50), TopK::Off, TopK::UpTo(1024)] {
        for rows in [1, 8, 64, 256] {
            let peaked = Case { rows, top_k, spread: 3.0 };
            peaked.run::<f32>(bench, "sample")?;
            peaked.run::<bf16>(bench, "sample")?;
            Case { spread: 0.5, ..peaked }.run::<f32>(bench, "sample-flat")?;
        }
    }
    Ok(())
}
