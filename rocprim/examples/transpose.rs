//! Transposes a padded batch of complex matrices from interleaved to planar, as between the passes of
//! a 2-D FFT, and back. The full size is `transpose 1000`.

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::{Complex, Device};

const ROWS: usize = 500;
const COLUMNS: usize = 300;
const LEADING: usize = 320;
const STRIDE: usize = ROWS * LEADING + 64;
const PLANAR_LEADING: usize = 512;

#[derive(Parser)]
struct Arguments {
    /// The number of matrices.
    #[arg(default_value_t = 16)]
    batch: u16,
}

fn main() -> Result<()> {
    let (batch, mut rng) = (usize::from(Arguments::parse().batch), fastrand::Rng::with_seed(1));
    let data: Vec<_> = (0..batch * STRIDE).map(|_| Complex::new(rng.f32(), rng.f32())).collect();
    let padding = Complex::new(-1.0, -1.0);

    let stream = Device::best()?.stream()?;
    let (input, mut back) = (stream.upload(&data)?, stream.filled(data.len(), padding)?);
    let there = stream
        .transpose(ROWS, COLUMNS)
        .batch(batch)
        .input_leading_dimension(LEADING)
        .input_batch_stride(STRIDE);
    let home = stream
        .transpose(COLUMNS, ROWS)
        .batch(batch)
        .output_leading_dimension(LEADING)
        .output_batch_stride(STRIDE);
    let mut round_trip = || -> Result<_> {
        let (re, im) = there.output_leading_dimension(PLANAR_LEADING).to_planar(&input)?;
        home.input_leading_dimension(PLANAR_LEADING).to_interleaved_into((&re, &im), &mut back)?;
        Ok((re, im))
    };
    // The first run also loads kernels and allocates.
    round_trip()?;
    let start = stream.record()?;
    let (re, im) = round_trip()?;
    let took = stream.record()?.duration_since(&start)?;

    let (re, im, back) = (re.to_vec()?, im.to_vec()?, back.to_vec()?);
    for (i, &z) in data.iter().enumerate() {
        let (matrix, row, column) = (i / STRIDE, i % STRIDE / LEADING, i % STRIDE % LEADING);
        if row < ROWS && column < COLUMNS {
            let at = (matrix * COLUMNS + column) * PLANAR_LEADING + row;
            ensure!(Complex::new(re[at], im[at]) == z && back[i] == z, "element {i} differs");
        } else {
            ensure!(back[i] == padding, "the padding at {i} was written");
        }
    }
    println!(
        "{batch} x {ROWS} x {COLUMNS} there and back in {took:?} on {}; all match the host",
        stream.device()
    );
    Ok(())
}
