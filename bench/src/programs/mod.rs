//! Programs with branches and loops, as users write them. `gpu/programs.rs` times them beside hand-written
//! kernels, and `host.rs` beside the same loops on rayon.

pub mod graph;
pub mod grid;
pub mod loops;
pub mod rows;
pub mod tree;

use std::ops::Deref;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rocprim::{DeviceVec, Pod, Stream};

/// A program with its input. Its result is 32-bit words.
pub trait Program {
    /// The steps before the program's main loop, such as a sort. They have been run once already.
    #[cfg_attr(not(gpu), allow(dead_code, reason = "the host times only the main loop"))]
    fn prepare(&mut self) -> Result<()> {
        Ok(())
    }

    fn run(&mut self) -> Result<()>;
    /// The main loop in plain Rust, on rayon.
    fn run_plain(&self, result: &mut [u32]);
    fn result(&self) -> &DeviceVec<u32>;

    /// Whether the result is `f32`s that depend on the order of a sum.
    fn is_rounded(&self) -> bool {
        false
    }

    fn check(&self, expected: &[u32]) -> Result<()> {
        let is_close = |(&got, &expected): (&u32, &u32)| {
            let (got, expected) = (f32::from_bits(got), f32::from_bits(expected));
            (got - expected).abs() <= 2e-3 * expected.abs().max(got.abs()) + 1e-4
        };
        let got = self.result().to_vec()?;
        let is_right = if self.is_rounded() {
            got.iter().zip(expected).all(is_close)
        } else {
            got == expected
        };
        ensure!(is_right && got.len() == expected.len(), "the results differ");
        Ok(())
    }
}

/// An input, on the host and on the device.
pub struct Input<T: Pod> {
    pub host: Vec<T>,
    device: DeviceVec<T>,
}

impl<T: Pod> Input<T> {
    fn upload(stream: &Stream, host: Vec<T>) -> Result<Self> {
        Ok(Self { device: stream.upload(&host)?, host })
    }

    fn download(device: DeviceVec<T>) -> Result<Self> {
        Ok(Self { host: device.to_vec()?, device })
    }
}

impl<T: Pod> Deref for Input<T> {
    type Target = DeviceVec<T>;

    fn deref(&self) -> &DeviceVec<T> {
        &self.device
    }
}

/// Defines a module with the same function twice: `plain` for the host, and `traced` for a closure. The first
/// parameter is the item, and those in brackets are buffers.
macro_rules! twice {
    (fn $name:ident($item:ident: $item_type:ty $(, [$buffer:ident: $element:ty])* $(; $($host:ident: $host_type:ty),*)?) -> $result:ty { $($body:tt)* }) => {
        mod $name {
            use rocprim::expr::Traced;

            pub fn plain($item: $item_type, $($buffer: &[$element],)* $($($host: $host_type),*)?) -> $result { $($body)* }

            #[rocprim::traced]
            pub fn traced($item: Traced<$item_type>, $($buffer: &rocprim::DeviceVec<$element>,)* $($($host: $host_type),*)?) -> Traced<$result> { $($body)* }
        }
    };
}
use twice;

/// Sets each result from its index, on rayon.
fn fill_by_index<T: Send>(results: &mut [T], function: impl Fn(u32) -> T + Sync) {
    results.par_iter_mut().enumerate().for_each(|(index, result)| *result = function(index as u32));
}

fn points_in_unit_cube(len: usize) -> Vec<[f32; 3]> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..len).map(|_| [(); 3].map(|()| rng.f32())).collect()
}

pub const ROW_LENS: [usize; 5] = [3, 17, 101, 1001, 50_257];

/// The numbers of items, less what `--shrink` takes.
pub fn lengths(shrink: u32) -> [usize; 2] {
    [100_000, 10_000_000].map(|len| (len >> shrink).max(100))
}
