//! Counts each point's neighbours, in a uniform grid whose cells are as wide as the radius.

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::{DeviceVec, Stream, expr};

use super::loops::traced_count_below;
use super::{Input, Program, fill_by_index, points_in_unit_cube, twice};

const POINTS_PER_CELL: f64 = 3.0;

twice! {
    fn neighbours(p: [f32; 3], [points: [f32; 3]], [starts: u32]; side: i32, squared_radius: f32) -> u32 {
        let cell = |coordinate: f32| ((coordinate * side as f32) as i32).min(side - 1);
        let (x, y, z) = (cell(p[0]), cell(p[1]), cell(p[2]));
        let mut count = 0;
        for layer in (z - 1).max(0)..(z + 2).min(side) {
            for line in (y - 1).max(0)..(y + 2).min(side) {
                let row = (layer * side + line) * side;
                for j in starts[(row + (x - 1).max(0)) as usize]..starts[(row + (x + 2).min(side)) as usize] {
                    let q = points[j as usize];
                    let (dx, dy, dz) = (q[0] - p[0], q[1] - p[1], q[2] - p[2]);
                    if dx * dx + dy * dy + dz * dz < squared_radius {
                        count += 1;
                    }
                }
            }
        }
        count
    }
}

pub struct Neighbours {
    pub points: DeviceVec<[f32; 3]>,
    /// The number of cells along each axis.
    pub side: i32,
    pub squared_radius: f32,
    /// The points in the order of their cells, and where each cell's points start.
    sorted: Input<[f32; 3]>,
    starts: Input<u32>,
    counts: DeviceVec<u32>,
}

fn sort_into_cells(
    points: &DeviceVec<[f32; 3]>,
    side: i32,
) -> Result<(DeviceVec<[f32; 3]>, DeviceVec<u32>)> {
    let stream = points.stream();
    let cell = expr!(|coordinate: f32| ((coordinate * side as f32) as i32).min(side - 1));
    let key =
        |[x, y, z]: [Expr<f32>; 3]| ((cell(z) * side + cell(y)) * side + cell(x)).cast::<u32>();
    let (mut keys, mut order) =
        (points.iter().map(key).collect()?, stream.iota::<u32>(points.len())?);
    stream.sort().pairs(&mut keys, &mut order)?;
    let sorted = order.iter().map(expr!(|i| points[i])).collect()?;
    let cells = stream.indices(side.pow(3) as usize + 1);
    Ok((sorted, cells.map(|cell| traced_count_below(cell.cast(), &keys)).collect()?))
}

impl Neighbours {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        let points = stream.upload(&points_in_unit_cube(len))?;
        let side = (len as f64 / POINTS_PER_CELL).cbrt().ceil() as i32;
        let (sorted, starts) = sort_into_cells(&points, side)?;
        let (sorted, starts) = (Input::download(sorted)?, Input::download(starts)?);
        let squared_radius = (side as f32).powi(-2);
        Ok(Self { points, side, squared_radius, sorted, starts, counts: stream.zeros(len)? })
    }
}

impl Program for Neighbours {
    fn prepare(&mut self) -> Result<()> {
        (self.sorted.device, self.starts.device) = sort_into_cells(&self.points, self.side)?;
        Ok(())
    }

    fn run(&mut self) -> Result<()> {
        let count =
            |p| neighbours::traced(p, &self.sorted, &self.starts, self.side, self.squared_radius);
        Ok(self.sorted.iter().map(count).collect_into(&mut self.counts)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let (points, starts, side, squared_radius) =
            (&self.sorted.host, &self.starts.host, self.side, self.squared_radius);
        fill_by_index(result, |i| {
            neighbours::plain(points[i as usize], points, starts, side, squared_radius)
        });
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.counts
    }
}
