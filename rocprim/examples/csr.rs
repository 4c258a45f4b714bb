//! Builds a compressed sparse row matrix from unordered triples, adding up duplicates. The full size
//! is `csr 50000000`.

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::op::Sum;
use rocprim::{Device, DeviceVec, Stream};

#[derive(Parser)]
struct Arguments {
    /// The number of (row, column, value) triples.
    #[arg(default_value_t = 1_000_000)]
    triples: u32,
}

/// The row offsets, the columns and the values of a matrix of `side` × `side`.
fn to_csr(
    stream: &Stream,
    side: usize,
    (rows, columns, mut values): (DeviceVec<u32>, DeviceVec<u32>, DeviceVec<f32>),
) -> Result<(DeviceVec<u32>, DeviceVec<u32>, DeviceVec<f32>)> {
    // A cell's key has the row in its upper half and the column in its lower.
    let places = rows.iter().zip(&columns);
    let mut cells =
        places.map(|(row, column)| (row.cast::<u64>() << 32) | column.cast::<u64>()).collect()?;

    stream.sort().pairs(&mut cells, &mut values)?;
    let (cells, values) = stream.reduce(Sum).run_by_key(&cells, &values)?;
    let row_starts = stream.indices(side + 1).map(|row| row << 32).collect()?;
    Ok((stream.search().lower_bound(&cells, &row_starts)?, cells.cast()?, values))
}

fn main() -> Result<()> {
    let (count, mut rng) = (Arguments::parse().triples, fastrand::Rng::with_seed(1));
    // A band, so that many triples share a cell. The values add up exactly.
    let side = count / 20 + 1;
    let rows: Vec<u32> = (0..count).map(|_| rng.u32(..side)).collect();
    let columns: Vec<u32> = rows.iter().map(|row| (row + rng.u32(..40)) % side).collect();
    let values: Vec<f32> = (0..count).map(|_| f32::from(rng.i8(..)) / 4.0).collect();

    let stream = Device::best()?.stream()?;
    let timed = || -> Result<_> {
        let triples = (stream.upload(&rows)?, stream.upload(&columns)?, stream.upload(&values)?);
        let start = stream.record()?;
        let csr = to_csr(&stream, side as usize, triples)?;
        Ok((csr, stream.record()?.duration_since(&start)?))
    };
    // The first run also loads kernels and allocates.
    timed()?;
    let (csr, took) = timed()?;

    let mut sorted: Vec<_> = rows.into_iter().zip(columns).zip(values).collect();
    sorted.sort_unstable_by_key(|triple| triple.0);
    let (mut offsets, mut columns, mut values) =
        (vec![0; side as usize + 1], Vec::new(), Vec::new());
    for cell in sorted.chunk_by(|a, b| a.0 == b.0) {
        let (row, column) = cell[0].0;
        offsets[row as usize + 1] += 1;
        columns.push(column);
        values.push(cell.iter().map(|triple| triple.1).sum::<f32>());
    }
    (1..offsets.len()).for_each(|row| offsets[row] += offsets[row - 1]);
    ensure!(csr.0.to_vec()? == offsets, "the row offsets differ");
    ensure!(csr.1.to_vec()? == columns && csr.2.to_vec()? == values, "the entries differ");
    println!(
        "{count} triples to {} entries in {took:?} on {}; all match the host",
        values.len(),
        stream.device()
    );
    Ok(())
}
