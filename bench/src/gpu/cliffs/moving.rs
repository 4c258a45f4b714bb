//! Scatters to one place or to every place, and moves of wide elements.

use anyhow::{Result, ensure};
use rocprim::{DeviceVec, Stream, bf16};
use serde_json::json;

use super::{GROUP, POWER, beside};
use crate::gpu::Bench;
use crate::gpu::data::{Pattern, Sample, ensure_same, make};
use crate::gpu::timer::{Clock, time};
use crate::gpu::torch::Torch;
use crate::report::Timing;

const ROW_LEN: usize = 4096;
type Row = [bf16; ROW_LEN];

#[derive(Clone, Copy, Debug)]
enum Move {
    Gather,
    Scatter,
    Select,
}

fn permutation(stream: &Stream, len: usize) -> Result<DeviceVec<u32>> {
    Ok(stream.sort().indices(&make::<u32>(stream, u32::RANDOM, len, 3)?)?)
}

fn scatter_to_zero(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let data = stream.iota::<u32>(len)?;
    let [crowded, random] = [Pattern::HalfZero, Pattern::Ties]
        .map(|pattern| make::<u32>(stream, pattern(len as u32), len, 1));
    let (crowded, random) = (crowded?, random?);
    let (mut output, mut other) = (stream.zeros::<u32>(len)?, stream.zeros::<u32>(len)?);
    let timing = beside(
        stream,
        || stream.scatter(&data, &crowded, &mut output),
        "random indices",
        || stream.scatter(&data, &random, &mut other),
    )?;
    let mut expected = vec![0; len];
    crowded.to_vec()?.into_iter().zip(0..).for_each(|(index, i)| expected[index as usize] = i);
    ensure!(output.to_vec()? == expected, "the result is wrong");
    Ok(Some(timing))
}

fn scatter_by_permutation(
    stream: &Stream,
    len: usize,
    torch: &mut Torch,
) -> Result<Option<Timing>> {
    let (data, indices) =
        (make::<f32>(stream, Pattern::Normal, len, 1)?, permutation(stream, len)?);
    let case = json!({"op": "scatter", "shape": [len]});
    let Some((baseline_ms, theirs)) = torch.time_with_indices(case, &data, &indices.to_vec()?)?
    else {
        return Ok(None);
    };
    let mut output = stream.zeros::<f32>(len)?;
    let [ours_ms] =
        time(stream, Clock::Device, [&mut || Ok(stream.scatter(&data, &indices, &mut output)?)])?;
    ensure_same(&output, &stream.upload(&theirs)?)?;
    Ok(Some(Timing { ours_ms, baseline: "torch scatter".into(), baseline_ms, scratch: None }))
}

/// Each moves every row once, and is beside PyTorch's gather of them.
fn move_rows(
    stream: &Stream,
    count: usize,
    how: Move,
    torch: &mut Torch,
) -> Result<Option<Timing>> {
    let (numbers, order) =
        (make::<bf16>(stream, Pattern::Normal, count * ROW_LEN, 1)?, permutation(stream, count)?);
    let case = json!({"op": "gather", "shape": [count, ROW_LEN]});
    let Some((baseline_ms, theirs)) = torch.time_with_indices(case, &numbers, &order.to_vec()?)?
    else {
        return Ok(None);
    };
    let rows = stream.upload(bytemuck::cast_slice::<_, Row>(&numbers.to_vec()?))?;
    let gathered = stream.upload(bytemuck::cast_slice::<_, Row>(&theirs))?;
    let (all, mut selected) = (stream.filled(count, 1u8)?, stream.zeros::<u64>(1)?);
    let mut output = stream.zeros::<Row>(count)?;
    let mut call = || {
        Ok(match how {
            Move::Gather => stream.gather_into(&rows, &order, &mut output),
            Move::Scatter => stream.scatter(&gathered, &order, &mut output),
            Move::Select => stream.select(&all).run_into(&rows, &mut output, &mut selected),
        }?)
    };
    let [ours_ms] = time(stream, Clock::Device, [&mut call])?;
    ensure_same(&output, if matches!(how, Move::Gather) { &gathered } else { &rows })?;
    Ok(Some(Timing { ours_ms, baseline: "torch.index_select".into(), baseline_ms, scratch: None }))
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    let (len, (longer, size), rows) = (bench.len(POWER).0, bench.len(POWER + 1), bench.len(14).0);
    bench.case(GROUP, "scatter with half its indices 0", |stream| scatter_to_zero(stream, len))?;
    bench.case(GROUP, &format!("scatter by a permutation of {size}"), |stream| {
        scatter_by_permutation(stream, longer, torch)
    })?;
    for how in [Move::Gather, Move::Scatter, Move::Select] {
        let name = format!("{how:?} of {rows} rows of {ROW_LEN} bf16").to_lowercase();
        bench.case(GROUP, &name, |stream| move_rows(stream, rows, how, torch))?;
    }
    Ok(())
}
