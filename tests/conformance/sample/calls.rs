//! Calls of the sampler, with its options in buffers or as host values.

use anyhow::Result;
use rocprim::{Logit, Sample, Segments, Stream};

use super::reference::Options;

/// Calls `call` with a sampler of which every option is a buffer.
pub fn with_sampler<R>(
    stream: &Stream,
    rows: &Segments,
    options: &[Options],
    call: impl FnOnce(Sample<'_>) -> rocprim::Result<R>,
) -> Result<R> {
    let column =
        |field: fn(&Options) -> f32| stream.upload(&options.iter().map(field).collect::<Vec<_>>());
    let (temperature, top_p, min_p) =
        (column(|o| o.temperature)?, column(|o| o.top_p)?, column(|o| o.min_p)?);
    let top_k = stream.upload(&options.iter().map(|o| o.top_k).collect::<Vec<_>>())?;
    let sampler =
        stream.sample(rows).temperature(&temperature).top_k(&top_k).top_p(&top_p).min_p(&min_p);
    Ok(call(sampler)?)
}

pub fn tokens<T: Logit>(
    stream: &Stream,
    rows: &Segments,
    logits: &[T],
    options: &[Options],
    draws: &[f32],
) -> Result<Vec<u32>> {
    with_sampler(stream, rows, options, |sampler| {
        sampler.run(&stream.upload(logits)?, &stream.upload(draws)?)?.to_vec()
    })
}

/// Every option is a host value.
pub fn token_alone<T: Logit>(
    stream: &Stream,
    logits: &[T],
    options: Options,
    draw: f32,
) -> Result<u32> {
    let (row, Options { temperature, top_k, top_p, min_p }) =
        (Segments::rows(1, logits.len())?, options);
    let sampler =
        stream.sample(&row).temperature(temperature).top_k(top_k).top_p(top_p).min_p(min_p);
    Ok(sampler.run(&stream.upload(logits)?, &stream.upload(&[draw])?)?.read(0)?)
}
