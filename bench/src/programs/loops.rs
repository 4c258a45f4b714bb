//! The Mandelbrot set, and a binary search for each item.

use anyhow::Result;
use rocprim::{DeviceVec, Stream};

use super::{Input, Program, fill_by_index, twice};

twice! {
    fn escape_time(pixel: u32; width: u32, scale: f32) -> u32 {
        let (cx, cy) = ((pixel % width) as f32 * scale - 2.0, (pixel / width) as f32 * scale - 1.25);
        let (mut x, mut y, mut count) = (0.0f32, 0.0f32, 0);
        while count < 256 && x * x + y * y <= 4.0 {
            (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
            count += 1;
        }
        count
    }
}

twice! {
    fn count_below(needle: u32, [keys: u32]) -> u32 {
        let (mut low, mut high) = (0, keys.len() as u32);
        while low < high {
            let middle = (low + high) / 2;
            if keys[middle as usize] < needle {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}
pub(super) use count_below::traced as traced_count_below;

pub struct Mandelbrot {
    pub width: u32,
    pub scale: f32,
    counts: DeviceVec<u32>,
}

impl Mandelbrot {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        let width = len.isqrt() as u32;
        Ok(Self { width, scale: 2.5 / width as f32, counts: stream.zeros(len)? })
    }
}

impl Program for Mandelbrot {
    fn run(&mut self) -> Result<()> {
        let (stream, len) = (self.counts.stream().clone(), self.counts.len());
        let counts = stream
            .indices(len)
            .map(|pixel| escape_time::traced(pixel.cast(), self.width, self.scale));
        Ok(counts.collect_into(&mut self.counts)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let (width, scale) = (self.width, self.scale);
        fill_by_index(result, |pixel| escape_time::plain(pixel, width, scale));
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.counts
    }
}

pub struct BinarySearch {
    pub keys: Input<u32>,
    pub needles: Input<u32>,
    positions: DeviceVec<u32>,
}

impl BinarySearch {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(1);
        let [mut keys, needles] =
            [(); 2].map(|()| (0..len).map(|_| rng.u32(..)).collect::<Vec<_>>());
        keys.sort_unstable();
        let (keys, needles) = (Input::upload(stream, keys)?, Input::upload(stream, needles)?);
        Ok(Self { keys, needles, positions: stream.zeros(len)? })
    }
}

impl Program for BinarySearch {
    fn run(&mut self) -> Result<()> {
        let positions = self.needles.iter().map(|needle| count_below::traced(needle, &self.keys));
        Ok(positions.collect_into(&mut self.positions)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let (keys, needles) = (&self.keys.host, &self.needles.host);
        fill_by_index(result, |i| count_below::plain(needles[i as usize], keys));
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.positions
    }
}
