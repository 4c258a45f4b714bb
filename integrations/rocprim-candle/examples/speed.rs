//! Times each operation beside candle's own, by the host's clock, with a wait after each call.

use std::time::{Duration, Instant};

use candle_core::{D, Device, Result, Tensor};
use rocprim_candle::{Sampler, cumsum_last_dim, sort_last_dim, top_k};

/// The median in µs, or why the call fails.
fn time(device: &Device, mut call: impl FnMut() -> Result<Tensor>) -> String {
    let mut times = Vec::new();
    while times.len() < 5 || times.iter().sum::<Duration>() < Duration::from_millis(100) {
        let start = Instant::now();
        if let Err(error) = call().and_then(|_| device.synchronize()) {
            return format!("fails: {error}");
        }
        times.push(start.elapsed());
    }
    times.sort();
    format!("{:.0}", times[times.len() / 2].as_secs_f64() * 1e6)
}

fn main() -> Result<()> {
    let device = Device::cuda_if_available(0)?;
    println!("| On {:?} | Ours, µs | candle, µs |\n|---|---|---|", device.location());
    for (count, len) in [(1, 1000), (8192, 64), (1024, 4096), (1, 128_256), (64, 128_256)] {
        let tensor = Tensor::randn(0.0f32, 2.0, (count, len), &device)?;
        let report = |name: &str, ours: String, theirs: String| {
            println!("| {name}, {count} × {len} | {ours} | {theirs} |");
        };
        report(
            "Sort",
            time(&device, || Ok(sort_last_dim(&tensor, true)?.0)),
            time(&device, || Ok(tensor.sort_last_dim(true)?.0)),
        );
        report(
            "Top 50",
            time(&device, || Ok(top_k(&tensor, 50)?.0)),
            time(&device, || tensor.sort_last_dim(false)?.0.narrow(D::Minus1, 0, 50)),
        );
        // Its cumsum multiplies by a square matrix, which would take 66 GB for the long rows.
        let theirs = (len <= 4096).then(|| time(&device, || tensor.cumsum(D::Minus1)));
        report(
            "Cumsum",
            time(&device, || cumsum_last_dim(&tensor)),
            theirs.unwrap_or("not run".into()),
        );
        let mut sampler = Sampler::new(0).top_k(50).top_p(0.9);
        // It samples on the CPU, so it takes at least the time of this copy.
        let copy = time(&device, || tensor.to_device(&Device::Cpu));
        report("Sample", time(&device, || sampler.sample(&tensor)), format!("over {copy}"));
    }
    Ok(())
}
