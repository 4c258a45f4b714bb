//! Top-k, beside the quickest of PyTorch's, FlashInfer's and the newest CUB's.

use anyhow::{Result, ensure};
use rocprim::{Method, Segments, Stream, bf16};
use serde_json::json;

use super::Bench;
use super::baseline::{self, Baseline, Named};
use super::data::{HARD_PATTERNS, Pattern, Sample, ensure_same, make};
use super::timer::{Clock, time, versus};
use super::torch::Torch;
use crate::report::Timing;

pub const VOCABULARY: usize = 128_256;

/// A peer, and the number of its variants.
type Peer = (Named, usize);

const SORTED_PEER: Peer = (("FlashInfer sorted top-k", baseline::flashinfer_top), 1);
const ALL_PEERS: [Peer; 4] = [
    SORTED_PEER,
    (("newest CUB top-k, unsorted", baseline::newest_top), 1),
    (("newest CUB batched top-k, unsorted", baseline::newest_batched_top), 1),
    (("FlashInfer cluster top-k, unsorted", baseline::flashinfer_cluster_top), 8),
];
/// This group has the cases of `topk`, beside only the peers that sort their results as we do.
const SORTED_GROUP: &str = "topk-sorted";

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
        peers: &[Peer],
        torch: &mut Torch,
    ) -> Result<Option<Timing>> {
        let Self { k, rows, len, pattern } = self;
        let (keys, segments) =
            (make::<K>(stream, pattern, rows * len, 1)?, Segments::rows(rows, len)?);
        let (mut best, mut at) = (stream.zeros::<K>(rows * k)?, stream.zeros::<u32>(rows * k)?);
        let sort = stream.sort().descending().within(&segments);
        let expected = sort.method(Method::Radix).top(k, &keys)?;
        // That sort's scratch is not ours to report.
        stream.trim()?;
        let mut ours = || sort.method(method).top_into(k, &keys, &mut best, &mut at);

        // The peers break ties in no fixed way, so only their keys are checked.
        let mut timings = Vec::new();
        for (peer, variant) in peers
            .iter()
            .flat_map(|&(peer, variants)| (0..variants).map(move |variant| (peer, variant)))
        {
            let mut theirs = (stream.zeros::<K>(rows * k)?, stream.zeros::<u32>(rows * k)?);
            // SAFETY: the keys are `rows` rows, the outputs hold k for each, and all outlive the baseline.
            let baseline = unsafe {
                Baseline::new(peer, &keys, &mut theirs.0, |call| {
                    (call.segments, call.k, call.variant) = (rows, k, variant);
                    call.second_output = theirs.1.as_mut_ptr().cast();
                })
            };
            let Some(mut baseline) = baseline? else { continue };
            timings.push(versus(stream, Clock::Device, &mut ours, &mut baseline)?);
            stream.sort().descending().within(&Segments::rows(rows, k)?).keys(&mut theirs.0)?;
            ensure_same(&theirs.0, &expected.0)?;
        }
        let [ours_ms] = time(stream, Clock::Device, [&mut || Ok(ours()?)])?;
        if let Some((baseline_ms, theirs)) =
            torch.time(json!({"op": "topk", "shape": [rows, len], "k": k}), &keys)?
        {
            ensure!(expected.0.to_vec()? == theirs, "the keys differ from PyTorch's");
            timings.push(Timing {
                ours_ms,
                baseline: "torch.topk".into(),
                baseline_ms,
                scratch: None,
            });
        }
        ensure_same(&best, &expected.0).and(ensure_same(&at, &expected.1))?;
        Ok(Timing::against_quickest(timings))
    }

    fn run<K: Sample>(self, bench: &mut Bench<'_>, group: &str, torch: &mut Torch) -> Result<()> {
        let (Self { k, rows, len, pattern }, method) = (self, bench.method);
        let name = format!("top {k} of {rows} x {len} {}, {pattern}", K::NAME);
        let peers: &[Peer] = if group == SORTED_GROUP { &[SORTED_PEER] } else { &ALL_PEERS };
        bench.case(group, &name, |stream| self.measure::<K>(stream, method, peers, torch))
    }
}

fn normal((k, rows, len): (usize, usize, usize)) -> Case {
    Case { k, rows, len, pattern: Pattern::Normal }
}

fn main_cases(bench: &mut Bench<'_>, group: &str, torch: &mut Torch) -> Result<()> {
    let long = bench.len(26).0;
    let listed = [
        (50, 1, long),
        (1024, 1, long),
        (50, 1, VOCABULARY),
        (50, 8, VOCABULARY),
        (50, 64, VOCABULARY),
    ];
    for case in listed.map(normal) {
        case.run::<f32>(bench, group, torch)?;
        case.run::<bf16>(bench, group, torch)?;
    }
    let mut more = vec![(100_000, 1, long)];
    for k in [256, 1024, 2048, 4096] {
        more.extend(
            [1, 8, 64].into_iter().flat_map(|rows| [(k, rows, 32_000), (k, rows, VOCABULARY)]),
        );
    }
    more.extend([(2, 8192, 64), (8, 8192, 64), (2, 8192, 256), (8, 8192, 256)]);
    for shape in more {
        normal(shape).run::<f32>(bench, group, torch)?;
    }
    Ok(())
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    main_cases(bench, "topk", torch)?;
    main_cases(bench, SORTED_GROUP, torch)?;
    let long = bench.len(26).0;
    for pattern in HARD_PATTERNS {
        for shape in [(1024, 1, long), (50, 1, VOCABULARY), (1024, 64, VOCABULARY)] {
            Case { pattern, ..normal(shape) }.run::<bf16>(bench, "sweep", torch)?;
        }
    }
    let between = [
        (1, 1, VOCABULARY),
        (1024, 1, 5000),
        (50, 1, 1 << 20),
        (4096, 1, long),
        (4096, 1, 1 << 22),
        (4, 65_536, 64),
        (8, 4096, 1000),
        (8, 4096, 1024),
        (50, 4096, 4096),
    ];
    between.map(normal).into_iter().try_for_each(|case| case.run::<f32>(bench, "sweep", torch))
}
