//! Copies to and from ordinary host memory, beside those of pinned memory.

use anyhow::{Context, Result, ensure};
use rocprim::Stream;

use super::Bench;
use super::data::{Sample, make};
use super::timer::{Clock, time};
use crate::report::Timing;

fn measure(stream: &Stream, len: usize, upload: bool) -> Result<Option<Timing>> {
    let mut ours = make::<u32>(stream, u32::RANDOM, len, 1)?;
    let (mut theirs, mut pinned) =
        (ours.to_device_vec()?, Some(stream.device().pinned::<u32>(len)?));
    let mut host: Vec<u32> = (0..len as u32).collect();
    let mut plain =
        || Ok(if upload { ours.copy_from_host(&host) } else { ours.copy_to_host(&mut host) }?);
    let mut baseline = || {
        let buffer = pinned.take().context("a copy failed")?;
        let copy =
            if upload { theirs.copy_from_pinned(buffer) } else { theirs.copy_to_pinned(buffer) };
        pinned = Some(copy?.wait()?);
        Ok(())
    };
    let [ours_ms, baseline_ms] = time(stream, Clock::Host, [&mut plain, &mut baseline])?;
    ensure!(ours.to_vec()? == host, "the copy is wrong");
    Ok(Some(Timing { ours_ms, baseline: "pinned copy".into(), baseline_ms, scratch: None }))
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    let (len, size) = bench.len(26);
    bench.case("transfer", &format!("upload u32 {size}"), |stream| measure(stream, len, true))?;
    bench
        .case("transfer", &format!("download u32 {size}"), |stream| measure(stream, len, false))?;
    // The shortest copy that is staged, and the longest that is not.
    for (direction, upload, least_staged) in
        [("upload", true, 1 << 21), ("download", false, 1 << 22)]
    {
        for len in [least_staged - 1, least_staged] {
            let case = format!("{direction} of {len} u32");
            bench.case("staging-edge", &case, |stream| measure(stream, len, upload))?;
        }
    }
    Ok(())
}
