//! Times each operation beside burn's own, by the host's clock, with a wait after each call.

use std::time::{Duration, Instant};

use burn_tensor::{Device, Distribution, Tensor};
use rocprim_burn::{Order, Result};

/// The median, in µs.
fn time(mut call: impl FnMut() -> Result<Tensor<2>>) -> Result<f64> {
    let mut once = || -> Result<Duration> {
        let start = Instant::now();
        let result = call()?;
        result.device().sync().expect("the GPU works");
        Ok(start.elapsed())
    };
    once()?;
    let mut times = Vec::new();
    while times.len() < 3 || times.iter().sum::<Duration>() < Duration::from_millis(100) {
        times.push(once()?);
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1e6)
}

fn main() -> Result<()> {
    let device = Device::default();
    println!("| On {device:?} | Ours, µs | burn, µs |\n|---|---|---|");
    for [count, len] in [[1, 1000], [8192, 64], [1024, 4096], [1, 128_256], [64, 128_256]] {
        let tensor = Tensor::<2>::random([count, len], Distribution::Normal(0.0, 2.0), &device);
        let ours = time(|| rocprim_burn::sort(tensor.clone(), 1, Order::Ascending))?;
        let theirs = time(|| Ok(tensor.clone().sort(1)))?;
        println!("| Sort, {count} × {len} | {ours:.0} | {theirs:.0} |");
        let ours = time(|| rocprim_burn::topk(tensor.clone(), 50, 1))?;
        let theirs = time(|| Ok(tensor.clone().topk(50, 1)))?;
        println!("| Top 50, {count} × {len} | {ours:.0} | {theirs:.0} |");
    }
    Ok(())
}
