//! Sorts batches on two streams, so that one batch's copies overlap the other's sort.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::{Device, DeviceVec, PinnedVec, Transfer};

/// Uploads, sorts and downloads batches of keys, on one stream and then on two.
#[derive(Parser)]
struct Arguments {
    /// The keys in a batch.
    #[arg(default_value_t = 1 << 18)]
    len: usize,
}

const BATCHES: usize = 8;

/// Gives the sorted batches, which go to the `outputs`, and the time. Nothing waits until the end.
fn sort_all(
    lanes: &mut [DeviceVec<u32>],
    inputs: Vec<PinnedVec<u32>>,
    outputs: Vec<PinnedVec<u32>>,
) -> Result<(Vec<PinnedVec<u32>>, Duration)> {
    let (start, mut uploads, mut downloads) = (Instant::now(), Vec::new(), Vec::new());
    for (batch, (input, output)) in inputs.into_iter().zip(outputs).enumerate() {
        let keys = &mut lanes[batch % lanes.len()];
        // Dropping a transfer would wait for it.
        uploads.push(keys.copy_from_pinned(input)?);
        keys.stream().clone().sort().keys(&mut *keys)?;
        downloads.push(keys.copy_to_pinned(output)?);
    }
    let sorted = downloads.into_iter().map(Transfer::wait).collect::<Result<_, _>>()?;
    Ok((sorted, start.elapsed()))
}

fn main() -> Result<()> {
    let (len, device) = (Arguments::parse().len, Device::best()?);
    println!("{device}");
    let pinned = || (0..BATCHES).map(|_| device.pinned::<u32>(len)).collect::<Result<Vec<_>, _>>();
    let mut lanes = [device.stream()?.zeros(len)?, device.stream()?.zeros(len)?];
    for lane in &mut lanes {
        // The first sort on a stream allocates its scratch.
        lane.stream().clone().sort().keys(lane)?;
    }
    for streams in [1, 2] {
        let mut inputs = pinned()?;
        inputs.iter_mut().for_each(|batch| batch.fill_with(|| fastrand::u32(..)));
        let mut expected: Vec<Vec<u32>> = inputs.iter().map(|batch| batch.to_vec()).collect();
        expected.iter_mut().for_each(|batch| batch.sort_unstable());
        let (sorted, time) = sort_all(&mut lanes[..streams], inputs, pinned()?)?;
        ensure!(
            sorted.iter().zip(&expected).all(|(got, expected)| **got == **expected),
            "a batch is wrong"
        );
        println!(
            "{BATCHES} batches of {len} keys on {streams} of 2 streams: {time:.1?}, and all are right"
        );
    }
    Ok(())
}
