//! Counts each point's neighbours within a radius, by a uniform grid. The full size is
//! `neighbours 10000000`.

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::expr::Expr;
use rocprim::{Device, DeviceVec, expr, traced};

#[derive(Parser)]
struct Arguments {
    /// The number of points, which lie in the unit cube.
    #[arg(default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(..=1 << 30))]
    points: u32,
}

type Point = [f32; 3];

/// The cell that holds a coordinate, if each axis has `side` cells.
#[traced]
fn cell_of(coordinate: Expr<f32>, side: i32) -> Expr<i32> {
    ((coordinate * side as f32) as i32).min(side - 1)
}

/// For each point, the number of other points nearer than `radius`. A cell must be wider than that.
fn count_neighbours(points: &DeviceVec<Point>, side: i32, radius: f32) -> Result<DeviceVec<u32>> {
    let stream = points.stream();
    let cells = points.iter().map(expr!(|[x, y, z]| {
        ((cell_of(z, side) * side + cell_of(y, side)) * side + cell_of(x, side)) as u32
    }));
    let (mut cells, mut sorted) = (cells.collect()?, points.to_device_vec()?);
    stream.sort().pairs(&mut cells, &mut sorted)?;
    let every_cell = stream.iota::<u32>(side.pow(3) as usize + 1)?;
    let starts = stream.search().lower_bound(&cells, &every_cell)?;

    let counts = points.iter().map(expr!(|point| {
        let [x, y, z] = point.map(|coordinate| cell_of(coordinate, side));
        let mut count = 0u32;
        for layer in (z - 1).max(0)..(z + 2).min(side) {
            for line in (y - 1).max(0)..(y + 2).min(side) {
                // The three cells of a line are consecutive.
                let row = (layer * side + line) * side;
                for j in starts[row + (x - 1).max(0)]..starts[row + (x + 2).min(side)] {
                    let other = sorted[j];
                    let (dx, dy, dz) =
                        (other[0] - point[0], other[1] - point[1], other[2] - point[2]);
                    if dx * dx + dy * dy + dz * dz < radius * radius {
                        count += 1;
                    }
                }
            }
        }
        // The point itself was counted too.
        count - 1
    }));
    Ok(counts.collect()?)
}

fn main() -> Result<()> {
    let (count, mut rng) = (Arguments::parse().points as usize, fastrand::Rng::with_seed(1));
    let points: Vec<Point> = (0..count).map(|_| [(); 3].map(|()| rng.f32())).collect();
    let side = (count as f32 / 3.0).cbrt() as i32 + 1;
    let radius = 0.99 / side as f32;

    let stream = Device::best()?.stream()?;
    let on_device = stream.upload(&points)?;
    // The first run also compiles the closures.
    count_neighbours(&on_device, side, radius)?;
    let start = stream.record()?;
    let counts = count_neighbours(&on_device, side, radius)?;
    let took = stream.record()?.duration_since(&start)?;

    // Plain Rust tries every other point, for about a hundred of the points.
    let counts = counts.to_vec()?;
    for (point, &found) in points.iter().zip(&counts).step_by(count / 100 + 1) {
        let squared_distance = |other: &Point| {
            (0..3).map(|k| (other[k] - point[k]) * (other[k] - point[k])).sum::<f32>()
        };
        let near = points.iter().filter(|other| squared_distance(other) < radius * radius);
        ensure!(near.count() == found as usize + 1, "the count for {point:?} differs");
    }
    let pairs: u64 = counts.into_iter().map(u64::from).sum::<u64>() / 2;
    println!(
        "{count} points make {pairs} near pairs, found in {took:?} on {}; a sample matches the host",
        stream.device()
    );
    Ok(())
}
