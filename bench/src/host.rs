//! The host back end beside rayon's stable sort and its loops, by the host's clock.

use std::cmp::Ordering;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rocprim::expr::{Operand, Record};
use rocprim::{Device, Element};

use crate::maps::{blend, morton_code};
use crate::programs::graph::{MatrixProduct, SearchLevel};
use crate::programs::grid::Neighbours;
use crate::programs::loops::{BinarySearch, Mandelbrot};
use crate::programs::rows::{Normalisation, NormalisedRows};
use crate::programs::tree::{Hierarchy, Walk};
use crate::programs::{Program, ROW_LENS, lengths};
use crate::report::{Report, Timing, median};

fn sort<T: Element>(
    data: &[T],
    compare: impl Fn(&T, &T) -> Ordering + Sync,
) -> Result<Option<Timing>> {
    let stream = Device::host().stream()?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        let (mut keys, mut copy) = (stream.upload(data)?, data.to_vec());
        let start = Instant::now();
        stream.sort().keys(&mut keys)?;
        let middle = Instant::now();
        copy.par_sort_by(&compare);
        theirs.push(middle.elapsed().as_secs_f64() * 1e3);
        ours.push((middle - start).as_secs_f64() * 1e3);
        ensure!(keys.to_vec()? == copy, "the results differ");
    }
    let baseline = format!("rayon par_sort, {} threads", rayon::current_num_threads());
    Ok(Some(Timing { ours_ms: median(ours), baseline, baseline_ms: median(theirs), scratch: None }))
}

/// Both write to memory that is already there.
fn map<T: Record + Sync, U: Element, R: Operand<U>>(
    data: &[T],
    traced: impl Fn(T::Traced) -> R,
    plain: impl Fn(T) -> U + Sync,
) -> Result<Option<Timing>> {
    let stream = Device::host().stream()?;
    let (input, mut output) = (stream.upload(data)?, stream.zeros::<U>(data.len())?);
    let mut expected = vec![U::default(); data.len()];
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..9 {
        let start = Instant::now();
        input.iter().map(&traced).collect_into(&mut output)?;
        let middle = Instant::now();
        expected.par_iter_mut().zip(data).for_each(|(result, &element)| *result = plain(element));
        theirs.push(middle.elapsed().as_secs_f64() * 1e3);
        ours.push((middle - start).as_secs_f64() * 1e3);
    }
    ensure!(output.to_vec()? == expected, "the results differ");
    let baseline = format!("rayon par_iter, {} threads", rayon::current_num_threads());
    Ok(Some(Timing { ours_ms: median(ours), baseline, baseline_ms: median(theirs), scratch: None }))
}

fn program(mut program: impl Program) -> Result<Option<Timing>> {
    const BUDGET_MS: f64 = 200.0;
    let mut expected = vec![0; program.result().len()];
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    while ours.len() < 9 && ours.iter().sum::<f64>() < BUDGET_MS {
        let start = Instant::now();
        program.run()?;
        let middle = Instant::now();
        program.run_plain(&mut expected);
        theirs.push(middle.elapsed().as_secs_f64() * 1e3);
        ours.push((middle - start).as_secs_f64() * 1e3);
    }
    program.check(&expected)?;
    let baseline = format!("rayon par_iter, {} threads", rayon::current_num_threads());
    Ok(Some(Timing { ours_ms: median(ours), baseline, baseline_ms: median(theirs), scratch: None }))
}

fn programs(report: &mut Report, len: usize) -> Result<()> {
    let (device, stream) = (Device::host(), &Device::host().stream()?);
    let mut case = |name: &str, measure: &dyn Fn() -> Result<Option<Timing>>| {
        report.case(&device, "host-programs", &format!("{name} {len}"), measure)
    };
    case("neighbours", &|| program(Neighbours::new(stream, len)?))?;
    case("LBVH build", &|| program(Hierarchy::new(stream, len)?))?;
    case("LBVH walk", &|| program(Walk::new(stream, len)?))?;
    case("Mandelbrot", &|| program(Mandelbrot::new(stream, len)?))?;
    case("binary search", &|| program(BinarySearch::new(stream, len)?))?;
    case("sparse product", &|| program(MatrixProduct::new(stream, len)?))?;
    case("BFS level", &|| program(SearchLevel::new(stream, len)?))?;
    for normalisation in [Normalisation::Softmax, Normalisation::LayerNorm] {
        for row_len in ROW_LENS {
            let name = format!("{normalisation:?} in rows of {row_len},");
            case(&name, &|| program(NormalisedRows::new(stream, len, row_len, normalisation)?))?;
        }
    }
    Ok(())
}

pub fn run(report: &mut Report, shrink: u32) -> Result<()> {
    let (device, power) = (Device::host(), 24 - shrink);
    let random = || {
        let mut rng = fastrand::Rng::with_seed(1);
        (0..1usize << power).map(move |_| rng.u64(..))
    };
    let name = |element: &str| format!("sort {element} 2^{power}");
    report.case(&device, "host", &name("u32"), || {
        sort(&random().map(|x| x as u32).collect::<Vec<_>>(), u32::cmp)
    })?;
    report.case(&device, "host", &name("u64"), || sort(&random().collect::<Vec<_>>(), u64::cmp))?;
    report.case(&device, "host", &name("f32"), || {
        sort(&random().map(|x| x as i64 as f32).collect::<Vec<_>>(), f32::total_cmp)
    })?;

    report.case(&device, "host-closures", &format!("map of ten operations 2^{power}"), || {
        let pairs: Vec<[f32; 2]> =
            random().map(|x| [x as u16, (x >> 16) as u16].map(f32::from)).collect();
        map(&pairs, |[a, b]| blend(a, b, 0.3), |[a, b]| blend(a, b, 0.3))
    })?;
    report.case(&device, "host-closures", &format!("Morton codes 2^{power}"), || {
        let points: Vec<[u32; 3]> =
            random().map(|x| [x, x >> 10, x >> 20].map(|x| x as u32)).collect();
        map(&points, morton_code, morton_code)
    })?;
    lengths(shrink).into_iter().try_for_each(|len| programs(report, len))
}
