//! Top-k, beside PyTorch's.

use anyhow::{Result, ensure};
use rocprim::{Method, Segments, Stream, bf16};
use serde_json::json;

use super::Bench;
use super::data::{HARD_PATTERNS, Pattern, Sample, ensure_same, make};
use super::timer::{Clock, time};
use super::torch::Torch;
use crate::report::Timing;

const VOCABULARY: usize = 128_256;

#[derive(Clone, Copy)]
struct Case {
    k: usize,
    rows: usize,
    len: usize,
    pattern: Pattern,
}

impl Case {
    fn measure<K: Sample>(
        self,
        stream: &Stream,
        method: Method,
        torch: &mut Torch,
    ) -> Result<Option<Timing>> {
        let Self { k, rows, len, pattern } = self;
        let (keys, segments) =
            (make::<K>(stream, pattern, rows * len, 1)?, Segments::rows(rows, len)?);
        let Some((baseline_ms, theirs)) =
            torch.time(json!({"shape": [rows, len], "k": k}), &keys)?
        else {
            return Ok(None);
        };
        let (mut best, mut at) = (stream.zeros::<K>(rows * k)?, stream.zeros::<u32>(rows * k)?);
        let sort = stream.sort().descending().within(&segments);
        let [ours_ms] = time(
            stream,
            Clock::Device,
            [&mut || Ok(sort.method(method).top_into(k, &keys, &mut best, &mut at)?)],
        )?;
        ensure!(best.to_vec()? == theirs, "the keys differ from PyTorch's");
        // PyTorch breaks ties in no fixed way, so the indices are checked against a full sort.
        ensure_same(&at, &sort.method(Method::Radix).top(k, &keys)?.1)?;
        Ok(Some(Timing { ours_ms, baseline: "torch.topk".into(), baseline_ms, scratch: None }))
    }

    fn run<K: Sample>(self, bench: &mut Bench<'_>, group: &str, torch: &mut Torch) -> Result<()> {
        let (Self { k, rows, len, pattern }, method) = (self, bench.method);
        let name = format!("top {k} of {rows} x {len} {}, {pattern}", K::NAME);
        bench.case(group, &name, |stream| self.measure::<K>(stream, method, torch))
    }
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    let long = bench.len(26).0;
    let normal = |(k, rows, len)| Case { k, rows, len, pattern: Pattern::Normal };
    let listed = [
        (50, 1, long),
        (1024, 1, long),
        (50, 1, VOCABULARY),
        (50, 8, VOCABULARY),
        (50, 64, VOCABULARY),
    ];
    for case in listed.map(normal) {
        case.run::<f32>(bench, "topk", torch)?;
        case.run::<bf16>(bench, "topk", torch)?;
    }
    for pattern in HARD_PATTERNS {
        for shape in [(1024, 1, long), (50, 1, VOCABULARY), (1024, 64, VOCABULARY)] {
            Case { pattern, ..normal(shape) }.run::<bf16>(bench, "sweep", torch)?;
        }
    }
    let between = [
        (1, 1, VOCABULARY),
        (256, 8, VOCABULARY),
        (1024, 8, 32_000),
        (2048, 8, VOCABULARY),
        (4096, 8, VOCABULARY),
        (1024, 1, 5000),
        (50, 1, 1 << 20),
        (4096, 1, long),
        (4096, 1, 1 << 22),
        (100_000, 1, long),
        (4, 65_536, 64),
        (8, 4096, 1000),
        (8, 4096, 1024),
        (50, 4096, 4096),
    ];
    between.map(normal).into_iter().try_for_each(|case| case.run::<f32>(bench, "sweep", torch))
}
