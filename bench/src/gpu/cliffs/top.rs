//! Top-k of short, uneven or tied segments, and the middle and last keys.

use anyhow::{Result, ensure};
use rocprim::{DeviceVec, Method, Segments, Stream};
use serde_json::json;

use super::{GROUP, POWER, beside};
use crate::gpu::Bench;
use crate::gpu::data::{Pattern, ensure_same, make};
use crate::gpu::shapes::Shape;
use crate::gpu::timer::{Clock, time};
use crate::gpu::top::VOCABULARY;
use crate::gpu::torch::Torch;
use crate::report::Timing;

/// The k greatest of each segment, with the buffers for them.
struct Top {
    k: usize,
    segments: Segments,
    keys: DeviceVec<f32>,
    results: (DeviceVec<f32>, DeviceVec<u32>),
}

impl Top {
    fn new(
        stream: &Stream,
        k: usize,
        segments: Segments,
        len: usize,
        pattern: Pattern,
    ) -> Result<Self> {
        let results = (stream.zeros(k * segments.len())?, stream.zeros(k * segments.len())?);
        Ok(Self { k, segments, keys: make(stream, pattern, len, 1)?, results })
    }

    fn of_rows(
        stream: &Stream,
        k: usize,
        [rows, len]: [usize; 2],
        pattern: Pattern,
    ) -> Result<Self> {
        Self::new(stream, k, Segments::rows(rows, len)?, rows * len, pattern)
    }

    fn of_offsets(stream: &Stream, k: usize, offsets: &[i32]) -> Result<Self> {
        let len = offsets[offsets.len() - 1] as usize;
        Self::new(stream, k, Segments::from_offsets(stream, offsets)?, len, Pattern::Normal)
    }

    fn run(&mut self) -> rocprim::Result<()> {
        let sort = self.keys.stream().sort().descending().within(&self.segments);
        sort.top_into(self.k, &self.keys, &mut self.results.0, &mut self.results.1)
    }

    fn check(&self) -> Result<()> {
        let sort = self.keys.stream().sort().descending().within(&self.segments);
        let expected = sort.method(Method::Network).top(self.k, &self.keys)?;
        ensure_same(&self.results.0, &expected.0).and(ensure_same(&self.results.1, &expected.1))
    }

    fn beside(mut self, name: &str, mut other: Self) -> Result<Option<Timing>> {
        let stream = self.keys.stream().clone();
        let timing = beside(&stream, || self.run(), name, || other.run())?;
        self.check().map(|()| Some(timing))
    }
}

fn with_one_long_segment(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let mut offsets = Shape::Between(16, 48).offsets(len);
    // The last may have been cut short.
    offsets.pop();
    let even = Top::of_offsets(stream, 8, &offsets)?;
    offsets.push(offsets[offsets.len() - 1] + 1024);
    Top::of_offsets(stream, 8, &offsets)?.beside("without that one", even)
}

fn short_rows(stream: &Stream, k: usize, shape: [usize; 2]) -> Result<Option<Timing>> {
    let (mut top, sorted) = (
        Top::of_rows(stream, k, shape, Pattern::Normal)?,
        Top::of_rows(stream, k, shape, Pattern::Normal)?,
    );
    let mut order = stream.zeros::<u32>(sorted.keys.len())?;
    let sort = stream.sort().descending().within(&sorted.segments);
    let timing = beside(
        stream,
        || top.run(),
        "a full argsort",
        || sort.indices_into(&sorted.keys, &mut order),
    )?;
    top.check().map(|()| Some(timing))
}

fn large_k(
    stream: &Stream,
    k: usize,
    shape: [usize; 2],
    torch: &mut Torch,
) -> Result<Option<Timing>> {
    let mut top = Top::of_rows(stream, k, shape, Pattern::Normal)?;
    let Some((baseline_ms, theirs)) =
        torch.time(json!({"op": "topk", "shape": shape, "k": k}), &top.keys)?
    else {
        return Ok(None);
    };
    let [ours_ms] = time(stream, Clock::Device, [&mut || Ok(top.run()?)])?;
    ensure!(top.results.0.to_vec()? == theirs, "the keys differ from PyTorch's");
    Ok(Some(Timing { ours_ms, baseline: "torch.topk".into(), baseline_ms, scratch: None }))
}

fn nth(stream: &Stream, n: usize, len: usize) -> Result<Option<Timing>> {
    let (keys, mut sorted) =
        (make::<f64>(stream, Pattern::Normal, len, 1)?, stream.zeros::<f64>(len)?);
    let (mut key, mut at) = (stream.zeros::<f64>(1)?, stream.zeros::<u32>(1)?);
    let sort = stream.sort();
    let timing = beside(
        stream,
        || sort.nth_into(n, &keys, &mut key, &mut at),
        "a sort",
        || sort.keys_into(&keys, &mut sorted),
    )?;
    ensure_same(&key, sorted.slice(n..=n))?;
    Ok(Some(timing))
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    let (len, (longer, size)) = (bench.len(POWER).0, bench.len(POWER + 1));
    bench.case(GROUP, "top 8 of segments of 16 to 48, and one of 1024", |stream| {
        with_one_long_segment(stream, len)
    })?;
    for (k, row_len) in [(2, 8), (8, 8), (2, 256), (8, 256)] {
        bench.case(GROUP, &format!("top {k} of rows of {row_len}"), |stream| {
            short_rows(stream, k, [len / row_len, row_len])
        })?;
    }
    bench.case(GROUP, "top 4096 of 64 x 128256", |stream| {
        large_k(stream, 4096, [64, VOCABULARY], torch)
    })?;
    for pattern in [Pattern::Equal, Pattern::Sorted] {
        bench.case(GROUP, &format!("top 2048 of 261 x 128256, {pattern}"), |stream| {
            let top = |pattern| Top::of_rows(stream, 2048, [261, VOCABULARY], pattern);
            top(pattern)?.beside("random keys", top(Pattern::Normal)?)
        })?;
    }
    for (name, n) in [("middle", longer / 2), ("last", longer - 1)] {
        bench.case(GROUP, &format!("the {name} of {size} f64"), |stream| nth(stream, n, longer))?;
    }
    Ok(())
}
