//! Costs that have no vendor baseline: how time and scratch grow, and what making `Segments` takes.

use anyhow::{Result, ensure};
use rocprim::{Method, Segments, Stream, f16};

use super::Bench;
use super::data::{Sample, ensure_same, make};
use super::shapes::Shape;
use super::timer::{Clock, time};
use crate::report::Timing;

#[derive(Clone, Copy)]
enum Work {
    Sort(Option<Shape>),
    Top(usize),
}

/// The milliseconds and the scratch, on a stream that holds none yet.
fn cost<K: Sample>(stream: &Stream, work: Work, len: usize) -> Result<(f64, usize)> {
    let shape = if let Work::Sort(shape) = work { shape } else { None };
    let segments = shape.map(|shape| shape.segments(stream, &shape.offsets(len))).transpose()?;
    let sort = segments.as_ref().map_or(stream.sort(), |segments| stream.sort().within(segments));
    let keys = make::<K>(stream, K::RANDOM, len, 1)?;
    let (mut sorted, mut at) = match work {
        Work::Sort(_) => (stream.zeros::<K>(len)?, stream.zeros::<u32>(0)?),
        Work::Top(k) => (stream.zeros(k)?, stream.zeros(k)?),
    };
    let mut call = || {
        Ok(match work {
            Work::Sort(_) => sort.keys_into(&keys, &mut sorted),
            Work::Top(k) => sort.top_into(k, &keys, &mut sorted, &mut at),
        }?)
    };
    let [ms] = time(stream, Clock::Device, [&mut call])?;
    let scratch = stream.scratch_bytes();
    stream.trim()?;
    match shape {
        None => ensure_same(
            &sorted,
            sort.method(Method::Radix).sorted_keys(&keys)?.slice(..sorted.len()),
        )?,
        // The vendor's sort would take minutes.
        Some(_) => ensure!(sort.is_sorted(&sorted)?, "the keys are not sorted"),
    }
    Ok((ms, scratch))
}

fn grow<K: Sample>(bench: &mut Bench<'_>, work: Work) -> Result<()> {
    let ((short, base), (long, size)) = (bench.len(26), bench.len(30));
    let name = match work {
        Work::Sort(None) => format!("sort {} {size}", K::NAME),
        Work::Sort(Some(shape)) => format!("sort {} {size}, {}", K::NAME, shape.name()),
        Work::Top(k) => format!("top {k} of {size} {}", K::NAME),
    };
    bench.case("scale", &name, |stream| {
        let (short_ms, short_scratch) = cost::<K>(&stream.device().stream()?, work, short)?;
        let (ours_ms, scratch) = cost::<K>(stream, work, long)?;
        let (baseline, scratch) =
            (format!("16 times ours at {base}"), Some([scratch, 16 * short_scratch]));
        Ok(Some(Timing { ours_ms, baseline, baseline_ms: 16.0 * short_ms, scratch }))
    })
}

/// Checking and binning offsets that are on the device, beside one sort of pairs within them.
fn plan(stream: &Stream, shape: Shape, len: usize) -> Result<Option<Timing>> {
    let offsets = stream.upload(&shape.offsets(len))?;
    let (segments, keys) =
        (Segments::from_device_offsets(&offsets)?, make::<u32>(stream, u32::RANDOM, len, 1)?);
    let (sort, mut sorted) =
        (stream.sort().within(&segments), (stream.zeros(len)?, stream.zeros(len)?));
    let [ours_ms, baseline_ms] = time(
        stream,
        Clock::Host,
        [&mut || Ok(Segments::from_device_offsets(&offsets).map(drop)?), &mut || {
            Ok(sort.pairs_into(&keys, &keys, &mut sorted.0, &mut sorted.1)?)
        }],
    )?;
    ensure!(sort.is_sorted(&sorted.0)?, "the keys are not sorted");
    Ok(Some(Timing { ours_ms, baseline: "our sort".into(), baseline_ms, scratch: None }))
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    let len = bench.len(26).0;
    for shape in
        [Shape::Rows(8), Shape::Between(1, 8), Shape::Pareto(1.0, 1), Shape::Pareto(1.5, 8)]
    {
        bench.case("plan", &shape.name(), |stream| plan(stream, shape, len))?;
    }
    grow::<f16>(bench, Work::Sort(None))?;
    grow::<u64>(bench, Work::Sort(None))?;
    grow::<u32>(bench, Work::Sort(Some(Shape::Rows(256))))?;
    grow::<u32>(bench, Work::Sort(Some(Shape::Pareto(1.5, 8))))?;
    grow::<f32>(bench, Work::Top(50))
}
