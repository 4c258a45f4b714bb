//! Closures under graph capture.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use anyhow::Result;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::Suite;
use rocprim_tests::runtime::Graph;
use rocprim_tests::sample::{assert_same, noise};

use super::needs_closures;
use crate::runtime::graphs::capturing_test;

pub fn register(suite: &mut Suite) {
    suite.add_apart(a_warm_call_replays_and_a_cold_one_is_refused, &[], 1);
}

fn a_warm_call_replays_and_a_cold_one_is_refused() -> Result<()> {
    const LEN: usize = 6000;
    let mut t = capturing_test()?;
    needs_closures(&t)?;
    let stream = t.stream.clone();
    let (mut data, mut sums, mut odd) =
        (stream.zeros::<u32>(LEN)?, stream.zeros(LEN)?, stream.zeros(LEN)?);
    let (mut count, mut greatest) = (stream.zeros(1)?, stream.zeros(1)?);
    let mut calls = |shift: u32| {
        data.update(|x| x >> shift)?;
        stream.sort().by(&mut data, |a, b| a.lt(b))?;
        data.iter().scan(0, |a, b| a + b).collect_into(&mut sums)?;
        data.iter().filter(|x| (x & 1).eq(1)).collect_into(&mut odd, &mut count)?;
        data.iter().max_into(&mut greatest)
    };
    stream.reserve_scratch(0)?;
    calls(0)?;
    // SAFETY: the graph is launched on this stream, while every buffer of its calls is alive.
    unsafe { stream.fix_scratch() }?;
    let mut spare = stream.zeros::<u8>(1)?;
    let graph = Graph::capture(&stream, || {
        assert_refused!(spare.update(|x| x * x), Capturing, "first call");
        calls(16)
    })?;
    spare.update(|x| x * x)?;

    for _ in 0..2 {
        let input = noise::<u32>(&mut t.rng, LEN);
        data.copy_from_host(&input)?;
        // SAFETY: every buffer of the calls is alive, and the reads below wait.
        unsafe { graph.launch() };
        let mut expected: Vec<u32> = input.iter().map(|x| x >> 16).collect();
        expected.sort_unstable();
        assert_same(&data.to_vec()?, &expected, "sorted");
        assert_eq!(
            (sums.read(LEN - 1)?, greatest.read(0)?),
            (expected.iter().sum(), expected[LEN - 1])
        );
        expected.retain(|x| x & 1 == 1);
        assert_same(&odd.slice(..count.read(0)? as usize).to_vec()?, &expected, "odd");
    }
    Ok(())
}
