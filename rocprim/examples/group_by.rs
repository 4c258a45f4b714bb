//! The sum, the count and the maximum for each key of a table. The full size is `group_by 100000000`.

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::op::{Max, Sum};
use rocprim::{Device, Segments};

#[derive(Parser)]
struct Arguments {
    /// The number of rows.
    #[arg(default_value_t = 2_000_000)]
    rows: u32,
}

fn main() -> Result<()> {
    let (count, mut rng) = (Arguments::parse().rows, fastrand::Rng::with_seed(1));
    // A few keys are very common, and most are rare.
    let distinct = count as usize / 100 + 1;
    let keys: Vec<u32> = (0..count).map(|_| (rng.f64().powi(4) * distinct as f64) as u32).collect();
    let amounts: Vec<i32> = (0..count).map(|_| rng.i32(..)).collect();

    let stream = Device::best()?.stream()?;
    let timed = || -> Result<_> {
        let mut table = (stream.upload(&keys)?, stream.upload(&amounts)?);
        let start = stream.record()?;
        stream.sort().pairs(&mut table.0, &mut table.1)?;
        let (names, counts) = stream.run_lengths(&table.0)?;
        let groups = Segments::from_runs(&table.0)?;
        let sums = stream.reduce(Sum.widen::<i64>()).within(&groups).run(&table.1)?;
        let peaks = stream.reduce(Max).within(&groups).run(&table.1)?;
        Ok((names, counts, sums, peaks, stream.record()?.duration_since(&start)?))
    };
    // The first run also loads kernels and allocates.
    timed()?;
    let (names, counts, sums, peaks, took) = timed()?;

    let mut totals = vec![(0i64, (0u32, i32::MIN)); distinct];
    for (&key, &amount) in keys.iter().zip(&amounts) {
        let (sum, (count, peak)) = &mut totals[key as usize];
        (*sum, *count, *peak) = (*sum + i64::from(amount), *count + 1, amount.max(*peak));
    }
    let expected = (0..).zip(totals).filter(|(_, (_, (count, _)))| *count > 0);
    let columns = sums.to_vec()?.into_iter().zip(counts.to_vec()?.into_iter().zip(peaks.to_vec()?));
    ensure!(names.to_vec()?.into_iter().zip(columns).eq(expected), "the groups differ");
    println!(
        "{count} rows to {} groups in {took:?} on {}; all match the host",
        names.len(),
        stream.device()
    );
    Ok(())
}
