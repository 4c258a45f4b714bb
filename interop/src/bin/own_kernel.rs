//! A kernel of the program's own between two calls of the crate, on one stream, with no wait between.
#![cfg_attr(not(gpu), allow(dead_code))]

use std::ffi::{c_int, c_void};

use anyhow::{Result, ensure};
use rocprim::Device;
use rocprim::op::Sum;

unsafe extern "C" {
    fn jumble(data: *mut u32, len: u32, factor: u32, stream: *mut c_void) -> c_int;
}

const LEN: u32 = 20_000;
const FACTOR: u32 = 0x9E37_79B9;

fn run() -> Result<()> {
    let stream = Device::gpu(0)?.stream()?;
    let mut data = stream.filled(LEN as usize, 1u32)?;

    stream.scan(Sum).inclusive_in_place(&mut data)?;
    // SAFETY: the buffer holds `LEN` elements, and the kernel is queued on the buffer's stream.
    let error = unsafe { jumble(data.as_mut_ptr(), LEN, FACTOR, stream.as_raw()) };
    ensure!(error == 0, "the launch failed with error {error}");
    stream.sort().keys(&mut data)?;

    let mut expected: Vec<u32> = (1..=LEN).map(|i| i.wrapping_mul(FACTOR)).collect();
    expected.sort_unstable();
    ensure!(data.to_vec()? == expected, "the result is wrong");
    println!("scanned, ran our own kernel and sorted on {}", stream.device());
    Ok(())
}

fn main() -> Result<()> {
    #[cfg(not(gpu))]
    anyhow::bail!("this needs a GPU compiler: build it with the feature `rocm` or `cuda`");
    #[cfg(gpu)]
    run()
}
