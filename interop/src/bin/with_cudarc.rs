//! Sorts cudarc's buffers where they are, with no `unsafe`.

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;
use rocprim::Device;

fn main() -> Result<()> {
    let theirs = CudaContext::new(0)?.new_stream()?;
    let mut scores = theirs.clone_htod(&[0.5f32, 2.0, -1.0])?;
    let mut ids = theirs.clone_htod(&[10u32, 11, 12])?;

    let stream = Device::gpu_of(rocprim::Backend::Cuda, 0)?.stream()?;
    stream.with_cudarc_mut(&mut scores, |scores| {
        stream.with_cudarc_mut(&mut ids, |ids| stream.sort().descending().pairs(scores, ids))
    })?;

    ensure!(theirs.clone_dtoh(&ids)? == [11, 10, 12], "the result is wrong");
    println!("sorted cudarc's buffers on {}", stream.device());
    Ok(())
}
