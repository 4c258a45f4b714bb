//! Transpositions, beside the vendor's BLAS and PyTorch.

use anyhow::{Result, ensure};
use rocprim::{Complex, DeviceVec, Pod, Stream};
use serde_json::json;

use super::Bench;
use super::blas::Blas;
use super::data::{Pattern, ensure_same, make};
use super::timer::{Clock, time};
use super::torch::Torch;
use crate::report::Timing;

fn single<T: Pod>(stream: &Stream, [rows, columns]: [usize; 2]) -> Result<Option<Timing>> {
    let Some(blas) = Blas::open(stream)? else { return Ok(None) };
    let floats = make::<f32>(stream, Pattern::Normal, rows * columns * size_of::<T>() / 4, 1)?;
    let input: DeviceVec<T> = stream.upload(bytemuck::cast_slice(&floats.to_vec()?))?;
    let (mut ours, mut theirs) = (stream.zeros(input.len())?, stream.zeros(input.len())?);
    let [ours_ms, baseline_ms] = time(
        stream,
        Clock::Device,
        [
            &mut || Ok(stream.transpose(rows, columns).run_into(&input, &mut ours)?),
            &mut blas.transposer([rows, columns], &input, &mut theirs)?,
        ],
    )?;
    ensure_same(&ours, &theirs)?;
    Ok(Some(Timing {
        ours_ms,
        baseline: format!("{} geam", blas.name),
        baseline_ms,
        scratch: None,
    }))
}

fn batch(stream: &Stream, count: usize, side: usize, torch: &mut Torch) -> Result<Option<Timing>> {
    let input = make::<f32>(stream, Pattern::Normal, count * side * side, 1)?;
    let Some((baseline_ms, theirs)) =
        torch.time(json!({"op": "transpose", "shape": [count, side, side]}), &input)?
    else {
        return Ok(None);
    };
    let (transpose, mut ours) =
        (stream.transpose(side, side).batch(count), stream.zeros(input.len())?);
    let [ours_ms] =
        time(stream, Clock::Device, [&mut || Ok(transpose.run_into(&input, &mut ours)?)])?;
    ensure!(ours.to_vec()? == theirs, "the results differ");
    Ok(Some(Timing { ours_ms, baseline: "torch copy".into(), baseline_ms, scratch: None }))
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    let (side, count) = (8192 >> (bench.shrink / 2), bench.len(16).0);
    for shape in [[side, side], [side / 2 + 1, side / 2 + 3]] {
        bench.case("transpose", &format!("f32 {} x {}", shape[0], shape[1]), |stream| {
            single::<f32>(stream, shape)
        })?;
    }
    bench.case("transpose", &format!("complex {side} x {side}"), |stream| {
        single::<Complex<f32>>(stream, [side, side])
    })?;
    bench.case("transpose", &format!("f32 {count} x 32 x 32"), |stream| {
        batch(stream, count, 32, torch)
    })
}
