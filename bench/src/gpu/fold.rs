//! Scans and reductions.

use anyhow::{Result, ensure};
use rocprim::op::{Max, Sum};
use rocprim::{Segments, Stream};

use super::baseline::{self, Baseline, Named};
use super::data::{Pattern, Sample, ensure_same, make};
use super::shapes::{SHAPES, Shape};
use super::timer::{Clock, time, versus};
use super::{Bench, for_common_types};
use crate::report::Timing;

#[derive(Clone, Copy, PartialEq)]
enum Fold {
    Scan,
    Sum,
    Argmax,
}

fn whole<T: Sample>(stream: &Stream, fold: Fold, len: usize) -> Result<Option<Timing>> {
    let named: Named = match fold {
        Fold::Scan => ("vendor inclusive sum", baseline::baseline_inclusive_sum),
        Fold::Sum => ("vendor sum", baseline::baseline_sum),
        Fold::Argmax => ("vendor argmax", baseline::baseline_argmax),
    };
    let input =
        make::<T>(stream, if fold == Fold::Argmax { T::RANDOM } else { Pattern::Sparse }, len, 1)?;
    let outputs = || {
        anyhow::Ok((
            stream.zeros::<T>(if fold == Fold::Scan { len } else { 1 })?,
            stream.zeros::<u32>(1)?,
        ))
    };
    let (mut ours, mut theirs) = (outputs()?, outputs()?);
    // SAFETY: the outputs have the lengths that each baseline writes, and outlive it.
    let baseline = unsafe {
        Baseline::new(named, &input, &mut theirs.0, |call| {
            call.second_output = theirs.1.as_mut_ptr().cast()
        })
    };
    let Some(mut baseline) = baseline? else { return Ok(None) };
    let call = || match fold {
        Fold::Scan => stream.scan(Sum).inclusive_into(&input, &mut ours.0),
        Fold::Sum => stream.reduce(Sum).run_into(&input, &mut ours.0),
        Fold::Argmax => stream.reduce(Max).arg_into(&input, &mut ours.1, &mut ours.0),
    };
    let timing = versus(stream, Clock::Device, call, &mut baseline)?;
    ensure_same(&ours.0, &theirs.0).and(ensure_same(&ours.1, &theirs.1))?;
    Ok(Some(timing))
}

fn vendor<T: Sample>(bench: &mut Bench<'_>, power: u32) -> Result<()> {
    let (len, size) = bench.len(power);
    for (name, fold) in [("scan", Fold::Scan), ("reduce", Fold::Sum), ("argmax", Fold::Argmax)] {
        bench.case("vendor", &format!("{name} {} {size}", T::NAME), |stream| {
            whole::<T>(stream, fold, len)
        })?;
    }
    Ok(())
}

/// Against a device copy that moves as many bytes, so that the ratio is the share of its bandwidth.
fn segmented(stream: &Stream, fold: Fold, shape: Shape, len: usize) -> Result<Option<Timing>> {
    let offsets = shape.offsets(len);
    let (segments, len) = (shape.segments(stream, &offsets)?, offsets[offsets.len() - 1] as usize);
    let input = make::<u32>(stream, u32::RANDOM, len, 1)?;
    let mut output = stream.zeros::<u32>(if fold == Fold::Scan { len } else { segments.len() })?;
    let mut copy = stream.zeros::<u32>((len + output.len()) / 2)?;
    let mut ours = || {
        Ok(match fold {
            Fold::Scan => stream.scan(Sum).within(&segments).inclusive_into(&input, &mut output),
            _ => stream.reduce(Sum).within(&segments).run_into(&input, &mut output),
        }?)
    };
    let source = input.slice(..copy.len());
    let [ours_ms, baseline_ms] =
        time(stream, Clock::Device, [&mut ours, &mut || Ok(copy.copy_from(source)?)])?;

    let mut expected = input.to_vec()?;
    for bounds in offsets.windows(2) {
        (bounds[0] as usize + 1..bounds[1] as usize)
            .for_each(|i| expected[i] = expected[i].wrapping_add(expected[i - 1]));
    }
    if fold != Fold::Scan {
        expected = offsets[1..].iter().map(|&end| expected[end as usize - 1]).collect();
    }
    ensure!(output.to_vec()? == expected, "the result is wrong");
    Ok(Some(Timing { ours_ms, baseline: "device copy".into(), baseline_ms, scratch: None }))
}

/// Against the newest CUB's call for the same segments.
fn segmented_beside_peer(
    stream: &Stream,
    fold: Fold,
    shape: Shape,
    len: usize,
) -> Result<Option<Timing>> {
    let named: Named = match fold {
        Fold::Scan => ("newest CUB segmented scan", baseline::newest_segmented_scan),
        _ => ("newest CUB segmented sum", baseline::newest_segmented_sum),
    };
    let offsets = shape.offsets(len);
    let (segments, len) = (shape.segments(stream, &offsets)?, offsets[offsets.len() - 1] as usize);
    let (input, offsets) = (make::<u32>(stream, u32::RANDOM, len, 1)?, stream.upload(&offsets)?);
    let mut ours = stream.zeros::<u32>(if fold == Fold::Scan { len } else { segments.len() })?;
    let mut theirs = ours.to_device_vec()?;
    // SAFETY: the offsets lie within the input, the output has the length that each baseline writes, and
    // all outlive it.
    let baseline = unsafe {
        Baseline::new(named, &input, &mut theirs, |call| {
            (call.offsets, call.segments) = (offsets.as_ptr(), segments.len())
        })
    };
    let Some(mut baseline) = baseline? else { return Ok(None) };
    let call = || match fold {
        Fold::Scan => stream.scan(Sum).within(&segments).inclusive_into(&input, &mut ours),
        _ => stream.reduce(Sum).within(&segments).run_into(&input, &mut ours),
    };
    let timing = versus(stream, Clock::Device, call, &mut baseline)?;
    ensure_same(&ours, &theirs)?;
    Ok(Some(timing))
}

/// Against a device copy. The sums are exact, so the scan within segments can check them.
fn scan_beside_copy<T: Sample>(bench: &mut Bench<'_>) -> Result<()> {
    let (len, size) = bench.len(28);
    let name = format!("sum {} {size}", T::NAME);
    bench.case("scan", &name, |stream| {
        let input = make::<T>(stream, Pattern::Sparse, len, 1)?;
        let (mut output, mut copy) = (stream.zeros::<T>(len)?, stream.zeros::<T>(len)?);
        let mut ours = || Ok(stream.scan(Sum).inclusive_into(&input, &mut output)?);
        let [ours_ms, baseline_ms] =
            time(stream, Clock::Device, [&mut ours, &mut || Ok(copy.copy_from(&input)?)])?;
        let empty_and_whole = Segments::from_offsets(stream, &[0, 0, len])?;
        ensure_same(&output, &stream.scan(Sum).within(&empty_and_whole).inclusive(&input)?)?;
        Ok(Some(Timing { ours_ms, baseline: "device copy".into(), baseline_ms, scratch: None }))
    })
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    for power in [24, 28] {
        for_common_types!(vendor(bench, power));
    }
    let len = bench.len(26).0;
    for (name, fold) in [("scan", Fold::Scan), ("reduce", Fold::Sum)] {
        for shape in SHAPES {
            let case = format!("{name} u32, {}", shape.name());
            bench.case("bandwidth", &case, |stream| segmented(stream, fold, shape, len))?;
            bench.case("segmented-fold", &case, |stream| {
                segmented_beside_peer(stream, fold, shape, len)
            })?;
        }
    }
    scan_beside_copy::<u32>(bench)?;
    scan_beside_copy::<f32>(bench)?;
    scan_beside_copy::<u64>(bench)
}
