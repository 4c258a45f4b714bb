//! The steps of the examples `sampling` and `routing`, replayed as graphs.
#![cfg(any(feature = "rocm", feature = "cuda"))]

#[allow(dead_code, reason = "its `main` is not run")]
#[path = "../../../rocprim/examples/routing.rs"]
mod routing;
#[allow(dead_code, reason = "its `main` is not run")]
#[path = "../../../rocprim/examples/sampling.rs"]
mod sampling;

use anyhow::Result;
use rocprim::{Device, bf16};
use rocprim_tests::harness::{Suite, Test};

use crate::closure::needs_closures;
use crate::runtime::graphs::{capture, capturing_test};

pub fn register(suite: &mut Suite) {
    suite.add_apart(sampling_replays_on_new_logits, &[], 1);
    suite.add_apart(routing_replays_on_new_scores, &[], 1);
}

fn start() -> Result<Test> {
    let t = capturing_test()?;
    needs_closures(&t).and(t.needs::<f32>()).and(t.needs::<u32>()).map(|()| t)
}

fn sampling_replays_on_new_logits() -> Result<()> {
    let mut t = start()?;
    let (count, vocabulary) = t.scaled((2, 9000), (0, 0), (8, 128_256));
    let host = Device::host().stream()?;
    let mut texts = sampling::Texts::new(&t.stream, count, vocabulary)?;
    let mut on_host = sampling::Texts::new(&host, count, vocabulary)?;
    let mut logits = t.stream.zeros(count * vocabulary)?;
    let graph = capture(&t.stream, || texts.step(&logits))?;
    let mut drawn = Vec::new();
    for step in 0..4 {
        let mut data: Vec<bf16> =
            (0..logits.len()).map(|_| bf16::from_f32(t.rng.f32() * 9.0)).collect();
        if step < 2 {
            // The first wins, until its penalty puts it behind the second.
            data[..2].copy_from_slice(&[100.0, 120.0 / sampling::PENALTY].map(bf16::from_f32));
        }
        logits.copy_from_host(&data)?;
        // SAFETY: every buffer of the step is alive, and the read below waits.
        unsafe { graph.launch() };
        on_host.step(&host.upload(&data)?)?;
        assert_eq!(texts.tokens.to_vec()?, on_host.tokens.to_vec()?);
        drawn.push(texts.tokens.read(0)?);
    }
    assert_eq!(drawn[..2], [0, 1]);
    Ok(())
}

fn routing_replays_on_new_scores() -> Result<()> {
    let mut t = start()?;
    let shape = routing::Shape { tokens: t.scaled(300, 0, 8192), experts: 60, k: 3, width: 24 };
    let mut router = routing::Router::new(&t.stream, shape)?;
    let mut scores = t.stream.zeros(shape.tokens * shape.experts)?;
    let mut rows = t.stream.zeros(shape.tokens * shape.width)?;
    let graph = capture(&t.stream, || router.step(&scores, &rows))?;
    for distinct_scores in [1000, 2] {
        let new_scores: Vec<f32> =
            (0..scores.len()).map(|_| t.rng.u32(..distinct_scores) as f32).collect();
        let new_rows: Vec<bf16> = (0..rows.len()).map(|_| bf16::from_f32(t.rng.f32())).collect();
        scores.copy_from_host(&new_scores).and(rows.copy_from_host(&new_rows))?;
        // SAFETY: every buffer of the step is alive, and the check waits.
        unsafe { graph.launch() };
        router.check(&new_scores, &new_rows)?;
    }
    Ok(())
}
