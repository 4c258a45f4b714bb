//! Users' closures: their kernels, and what a call costs the host.

use std::array;
use std::cmp::Reverse;
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use rocprim::expr::{Expr, MAX_STEPS, Record};
use rocprim::op::Sum;
use rocprim::{Arithmetic, Bins, DeviceSliceMut, DeviceVec, Segments, Stream};

use super::Bench;
use super::baseline::{self, Baseline};
use super::data::{Pattern, ensure_same, make};
use super::timer::{Clock, first_versus_second, time, versus};
use crate::maps::{blend, morton_code};
use crate::report::Timing;

/// Against a device copy that reads and writes `words` 32-bit words in all.
fn versus_copy(
    stream: &Stream,
    words: usize,
    mut ours: impl FnMut() -> rocprim::Result<()>,
) -> Result<Timing> {
    let (source, mut copy) = (stream.zeros::<u32>(words / 2)?, stream.zeros::<u32>(words / 2)?);
    let [ours_ms, baseline_ms] =
        time(stream, Clock::Device, [&mut || Ok(ours()?), &mut || Ok(copy.copy_from(&source)?)])?;
    Ok(Timing { ours_ms, baseline: "device copy".into(), baseline_ms, scratch: None })
}

/// Against the built-in sum of `words` floats.
fn versus_sum(
    stream: &Stream,
    words: usize,
    mut ours: impl FnMut() -> rocprim::Result<()>,
) -> Result<Timing> {
    let (input, mut sum) = (make::<f32>(stream, Pattern::Normal, words, 9)?, stream.zeros(1)?);
    let mut built_in = || Ok(stream.reduce(Sum).run_into(&input, &mut sum)?);
    let [ours_ms, baseline_ms] = time(stream, Clock::Device, [&mut || Ok(ours()?), &mut built_in])?;
    Ok(Timing { ours_ms, baseline: "our built-in sum".into(), baseline_ms, scratch: None })
}

fn map(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let (a, b) = (
        make::<f32>(stream, Pattern::Normal, len, 1)?,
        make::<f32>(stream, Pattern::Normal, len, 2)?,
    );
    let mut output = stream.zeros::<f32>(len)?;
    let call = || a.iter().zip(&b).map(|(a, b)| blend(a, b, 0.3)).collect_into(&mut output);
    let timing = versus_copy(stream, 3 * len, call)?;
    let expected = a.to_vec()?.into_iter().zip(b.to_vec()?).map(|(a, b)| blend(a, b, 0.3));
    ensure!(expected.eq(output.to_vec()?), "the result is wrong");
    Ok(Some(timing))
}

fn morton(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let coordinates = make::<u32>(stream, Pattern::Bits(10), 3 * len, 1)?;
    let (points, mut codes) = (coordinates.view_as::<[u32; 3]>()?, stream.zeros::<u32>(len)?);
    let timing =
        versus_copy(stream, 4 * len, || points.iter().map(morton_code).collect_into(&mut codes))?;
    ensure!(
        points.to_vec()?.into_iter().map(morton_code).eq(codes.to_vec()?),
        "the result is wrong"
    );
    Ok(Some(timing))
}

fn dot_product(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let (a, b) = (
        make::<f32>(stream, Pattern::Sparse, len, 1)?,
        make::<f32>(stream, Pattern::Ties(4), len, 2)?,
    );
    let mut dot = stream.zeros::<f32>(1)?;
    let timing =
        versus_sum(stream, 2 * len, || a.iter().zip(&b).map(|(a, b)| a * b).sum_into(&mut dot))?;
    let expected: f32 = a.to_vec()?.into_iter().zip(b.to_vec()?).map(|(a, b)| a * b).sum();
    ensure!(dot.read(0)? == expected, "the result is wrong");
    Ok(Some(timing))
}

fn bounding_box(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    type Corner = [Expr<f32>; 3];
    let coordinates = make::<f32>(stream, Pattern::Normal, 3 * len, 1)?;
    let (points, mut corners) =
        (coordinates.view_as::<[f32; 3]>()?, stream.zeros::<[[f32; 3]; 2]>(1)?);
    let empty = [[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]];
    let join = |a: [Corner; 2], b: [Corner; 2]| -> [Corner; 2] {
        [array::from_fn(|k| a[0][k].min(b[0][k])), array::from_fn(|k| a[1][k].max(b[1][k]))]
    };
    let call = || points.iter().map(|point| [point; 2]).reduce_into(empty, join, &mut corners);
    let timing = versus_sum(stream, 3 * len, call)?;
    let widen = |[low, high]: [[f32; 3]; 2], point: [f32; 3]| {
        [array::from_fn(|k| low[k].min(point[k])), array::from_fn(|k| high[k].max(point[k]))]
    };
    ensure!(
        corners.read(0)? == points.to_vec()?.into_iter().fold(empty, widen),
        "the result is wrong"
    );
    Ok(Some(timing))
}

/// Half pass. The baseline does not map them.
fn filter_and_map(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let input = make::<f32>(stream, Pattern::Normal, len, 1)?;
    let outputs = || anyhow::Ok((stream.zeros::<f32>(len)?, stream.zeros::<u64>(1)?));
    let (mut ours, mut theirs) = (outputs()?, outputs()?);
    let named = ("vendor select if", baseline::baseline_select_positive as _);
    // SAFETY: the output holds `len` elements, and every buffer outlives the baseline.
    let baseline = unsafe {
        Baseline::new(named, &input, &mut theirs.0, |call| {
            call.count_output = theirs.1.as_mut_ptr().cast()
        })
    };
    let Some(mut baseline) = baseline? else { return Ok(None) };
    let call = || {
        input
            .iter()
            .filter(|x| x.gt(0.0))
            .map(|x| x * x * 3.0)
            .collect_into(&mut ours.0, &mut ours.1)
    };
    let timing = versus(stream, Clock::Device, call, &mut baseline)?;
    theirs.0.update(|x| x * x * 3.0)?;
    ensure_same(&ours.0, &theirs.0).and(ensure_same(&ours.1, &theirs.1))?;
    Ok(Some(timing))
}

/// The factors and the terms are zeros and ones, so every result is exact.
fn recurrence(stream: &Stream, len: usize, row_len: usize) -> Result<Option<Timing>> {
    let (a, b) = (
        make::<f32>(stream, Pattern::Ties(2), len, 1)?,
        make::<f32>(stream, Pattern::Ties(2), len, 2)?,
    );
    let (mut ours, mut theirs) = (stream.zeros::<f32>(len)?, stream.zeros::<f32>(len)?);
    let rows = Segments::rows(len / row_len, row_len)?;
    // SAFETY: all three buffers hold `len` elements, and outlive the baseline.
    let baseline = unsafe {
        Baseline::new(("vendor scan", baseline::baseline_recurrence), &a, &mut theirs, |call| {
            (call.second_input, call.segments) = (b.as_ptr().cast(), rows.len());
        })
    };
    let Some(mut baseline) = baseline? else { return Ok(None) };
    let call = || {
        let steps =
            a.iter().zip(&b).within(&rows).scan((1.0, 0.0), |p, q| (p.0 * q.0, p.1 * q.0 + q.1));
        steps.map(|step| step.1).collect_into(&mut ours)
    };
    let timing = versus(stream, Clock::Device, call, &mut baseline)?;
    ensure_same(&ours, &theirs)?;
    Ok(Some(timing))
}

/// `Record` in `baselines/closures.hpp`.
#[derive(Clone, Copy, Pod, Zeroable, Record)]
#[repr(C)]
struct Scored {
    group: u32,
    score: f32,
    payload: u64,
}

type SortRecords = fn(&Stream, DeviceSliceMut<'_, Scored>) -> rocprim::Result<()>;

/// Both sorts are in place. The time of the copy that restores the input is taken from each.
fn sort_records(stream: &Stream, len: usize, sort: SortRecords) -> Result<Option<Timing>> {
    let (groups, scores) = (
        make::<u32>(stream, Pattern::Bits(16), len, 1)?,
        make::<f32>(stream, Pattern::Normal, len, 2)?,
    );
    let columns = groups.iter().zip(&scores).enumerate();
    let input =
        columns.map(|(payload, (group, score))| ScoredExpr { group, score, payload }).collect()?;
    let words = input.view_as::<u64>()?.to_device_vec()?;
    let [mut ours, mut theirs, mut copy] =
        [words.to_device_vec()?, words.to_device_vec()?, words.to_device_vec()?];
    let named = ("vendor merge sort", baseline::baseline_sort_records as _);
    // SAFETY: the output holds `len` records, and outlives the baseline.
    let baseline = unsafe { Baseline::new(named, &words, &mut theirs, |call| call.len = len) };
    let Some(mut baseline) = baseline? else { return Ok(None) };
    let mut our_sort = || {
        ours.copy_from(&words)?;
        Ok(sort(stream, ours.view_as_mut()?)?)
    };
    let mut their_sort = || {
        theirs.copy_from(&words)?;
        baseline.run()
    };
    let [ours_ms, theirs_ms, copy_ms] = time(
        stream,
        Clock::Device,
        [&mut our_sort, &mut their_sort, &mut || Ok(copy.copy_from(&words)?)],
    )?;
    ensure_same(&ours, &theirs)?;
    let scratch = Some([stream.scratch_bytes(), baseline.scratch()]);
    Ok(Some(Timing {
        ours_ms: ours_ms - copy_ms,
        baseline: baseline.name.into(),
        baseline_ms: theirs_ms - copy_ms,
        scratch,
    }))
}

/// By the host's clock, with the wait.
fn warm_call(stream: &Stream) -> Result<Option<Timing>> {
    let (a, b) = (stream.filled(1024, 1.0f32)?, stream.filled(1024, 2.0f32)?);
    let (mut ours, mut theirs) = (stream.zeros::<f32>(1024)?, stream.zeros::<f32>(1024)?);
    let mut closure =
        || Ok(a.iter().zip(&b).map(|(a, b)| blend(a, b, 0.3)).collect_into(&mut ours)?);
    let mut built_in = || Ok(stream.apply(Arithmetic::Add).run_into(&a, &b, &mut theirs)?);
    let [ours_ms, baseline_ms] = time(stream, Clock::Host, [&mut closure, &mut built_in])?;
    Ok(Some(Timing { ours_ms, baseline: "our built-in add".into(), baseline_ms, scratch: None }))
}

type Call = fn(&mut DeviceVec<i32>) -> rocprim::Result<()>;

/// One for each algorithm. No other case has their programs.
const FIRST_CALLS: [(&str, Call); 8] = [
    ("map", |x| x.update(|x| (x * x + 1).min(9))),
    ("filter", |x| x.iter().filter(|x| x.gt(0)).collect().map(drop)),
    ("reduction", |x| {
        x.iter().map(|x| (x, x)).reduce((0, 0), |a, b| (a.0.min(b.0), a.1 + b.1)).map(drop)
    }),
    ("scan", |x| {
        x.iter()
            .map(|x| (x, x))
            .scan((1, 0), |p, q| (p.0 * q.0, p.1 * q.0 + q.1))
            .collect()
            .map(drop)
    }),
    ("scan in rows", |x| {
        let rows = Segments::rows(2, x.len() / 2)?;
        x.iter()
            .map(|x| (x, x))
            .within(&rows)
            .scan((1, 0), |p, q| (p.0 * q.0, p.1 * q.0 + q.1))
            .collect()
            .map(drop)
    }),
    ("histogram", |x| {
        x.iter().map(|x| x * x).histogram(&Bins::even(x.stream(), 0..9, 3)?).map(drop)
    }),
    ("sort by key", |x| x.stream().clone().sort().by_key(x, |x| x.abs())),
    ("sort by comparison", |x| x.stream().clone().sort().by(x, |a, b| a.abs().lt(b.abs()))),
];

/// Closures that are slow to compile. All but the last have about 200 steps, and that has the most that a chain may.
const LONG_FIRST_CALLS: [(&str, Call); 6] = [
    ("sum of 64 powers", |x| {
        let powers = |x: Expr<f64>| (1..64).fold(x, |sum, k| sum + x.powf(f64::from(k)));
        x.iter().map(|x| powers(x.cast())).sum().map(drop)
    }),
    ("scan of 64 quotients", |x| {
        let quotients = |x: Expr<i64>| (1..64).fold(x, |sum, k| sum + x / k);
        x.iter().map(|x| quotients(x.cast())).scan(0, |a, b| a + b).collect().map(drop)
    }),
    ("dot product of 16 bytes in rows", |x| {
        let vectors = x.view_as::<[i8; 16]>()?;
        let rows = Segments::rows(2, vectors.len() / 2)?;
        let dot = |(a, b): ([Expr<i8>; 16], [Expr<i8>; 16])| {
            (0..16).fold(Expr::from(0), |sum, k| sum + a[k].cast::<i32>() * b[k].cast::<i32>())
        };
        vectors.iter().zip(vectors).within(&rows).map(dot).sum().map(drop)
    }),
    ("reduction by products of 4 x 4 matrices", |x| {
        let product = |a: [[Expr<i32>; 4]; 4], b: [[Expr<i32>; 4]; 4]| {
            a.map(|row| {
                array::from_fn(|j| (1..4).fold(row[0] * b[0][j], |sum, k| sum + row[k] * b[k][j]))
            })
        };
        x.view_as::<[[i32; 4]; 4]>()?.iter().reduce([[1; 4]; 4], product).map(drop)
    }),
    ("sort by a comparison of 96 squares", |x| {
        let hash = |x: Expr<i32>| (0..48).fold(x, |y, _| y * y + x);
        x.stream().clone().sort().by(x, |a, b| hash(a).lt(hash(b)))
    }),
    ("map of 2046 squares", |x| x.update(|x| (0..MAX_STEPS / 2 - 2).fold(x, |y, _| y * y + x))),
];

fn first_call(stream: &Stream, call: Call) -> Result<Option<Timing>> {
    let mut data = stream.zeros::<i32>(1024)?;
    first_versus_second(stream, || {
        call(&mut data)?;
        Ok(())
    })
}

/// Each closure is a sum with a number of steps of its own, so each is a program of its own.
fn first_calls_side_by_side(stream: &Stream) -> Result<Option<Timing>> {
    const THREADS: u64 = 8;
    let first_call = |steps| {
        stream.indices(1024).map(|i| (0..steps).fold(i, |x, _| x ^ (x + i))).sum().map(drop)
    };
    // This call loads the compiler.
    first_call(0)?;
    let start = Instant::now();
    (1..=THREADS).try_for_each(first_call)?;
    let baseline_ms = start.elapsed().as_secs_f64() * 1e3;

    let start = Instant::now();
    thread::scope(|scope| {
        let threads: Vec<_> =
            (1..=THREADS).map(|steps| scope.spawn(move || first_call(THREADS + steps))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("no call panics"))
    })?;
    let ours_ms = start.elapsed().as_secs_f64() * 1e3;
    Ok(Some(Timing { ours_ms, baseline: "one thread".into(), baseline_ms, scratch: None }))
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    for (name, call) in FIRST_CALLS {
        bench.case("first-call", name, |stream| first_call(stream, call))?;
    }
    for (name, call) in LONG_FIRST_CALLS {
        bench.case("long-first-call", name, |stream| first_call(stream, call))?;
    }
    bench.case("parallel-first-call", "8 sums on 8 threads", first_calls_side_by_side)?;
    bench.case("warm-call", "map of ten operations and wait, 1024", warm_call)?;

    let (len, size) = bench.len(26);
    let by_key: SortRecords =
        |stream, records| stream.sort().by_key(records, |r| (r.group, Reverse(r.score)));
    let by_comparison: SortRecords = |stream, records| {
        stream
            .sort()
            .by(records, |a, b| a.group.lt(b.group) | (a.group.eq(b.group) & a.score.gt(b.score)))
    };
    let mut case = |name: &str, measure: &dyn Fn(&Stream) -> Result<Option<Timing>>| {
        bench.case("closures", &format!("{name} {size}"), measure)
    };
    case("map of ten operations", &|stream| map(stream, len))?;
    case("Morton codes", &|stream| morton(stream, len))?;
    case("dot product", &|stream| dot_product(stream, len))?;
    case("bounding box", &|stream| bounding_box(stream, len))?;
    case("filter and map", &|stream| filter_and_map(stream, len))?;
    case("recurrence", &|stream| recurrence(stream, len, len))?;
    case("recurrence in rows of 4096", &|stream| recurrence(stream, len, 4096))?;
    case("16-byte records by key", &|stream| sort_records(stream, len, by_key))?;
    case("16-byte records by comparison", &|stream| sort_records(stream, len, by_comparison))
}
