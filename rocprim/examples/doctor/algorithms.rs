//! Checks and times each algorithm.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{DeviceVec, Element, Method, Segments, Sort, Stream, bf16, f16};

use crate::ROW;
use crate::report::{Report, checked_time};

/// The indices that sort each run of `row` numbers.
fn argsort(numbers: &[u8], row: usize) -> Vec<u32> {
    let sort = |part: &[u8]| {
        let mut order: Vec<u32> = (0..part.len() as u32).collect();
        order.sort_by_key(|&i| part[i as usize]);
        order
    };
    numbers.chunks(row).flat_map(sort).collect()
}

/// The inclusive scan of `numbers`.
fn running<T: Copy + Default>(numbers: &[T], combine: fn(T, T) -> T) -> Vec<T> {
    let step = |total: &mut T, &x| {
        *total = combine(*total, x);
        Some(*total)
    };
    numbers.iter().scan(T::default(), step).collect()
}

/// The outcome names the method that ran, which is not always the one that was asked for.
fn check_argsort<T: Element>(
    stream: &Stream,
    sort: Sort<'_>,
    data: &DeviceVec<T>,
    expected: &[u32],
) -> Result<String> {
    let ms = checked_time(stream, expected, || sort.indices(data))?;
    let method = sort.method_for_indices::<T, u32>(data.len())?;
    let by_method = method.map(|method| format!(" by {method:?}")).unwrap_or_default();
    Ok(format!("{ms:>10.3} ms{by_method}"))
}

/// Sums of zeros and ones are exact in any order.
fn check_float_sums(report: &mut Report, stream: &Stream, words: &[u32]) -> Result<()> {
    let bits: Vec<f64> = words.iter().map(|&word| f64::from(word & 1)).collect();
    let data = stream.upload(&bits)?;
    let running_sums = |row: usize| -> Vec<f64> {
        bits.chunks(row).flat_map(|part| running(part, |sum, x| sum + x)).collect()
    };
    let sums = running_sums(bits.len());
    report.check("sum scan, f64", stream, &sums, || stream.scan(Sum).inclusive(&data));
    let rows = Segments::rows(bits.len() / ROW, ROW)?;
    report.check("row sum scan, f64", stream, &running_sums(ROW), || {
        stream.scan(Sum).within(&rows).inclusive(&data)
    });
    Ok(())
}

/// Every type holds the `numbers` exactly, so one answer serves them all.
fn check_type<T: Element>(
    report: &mut Report,
    stream: &Stream,
    numbers: &[u8],
    convert: fn(u8) -> T,
) -> Result<()> {
    let name = |what: &str| {
        format!("{what}, {}", std::any::type_name::<T>().rsplit(':').next().unwrap_or(""))
    };
    let converted = |numbers: &[u8]| numbers.iter().copied().map(convert).collect::<Vec<T>>();
    let data = stream.upload(&converted(numbers))?;
    let rows = Segments::rows(numbers.len() / ROW, ROW)?;

    let order = argsort(numbers, numbers.len());
    for method in [
        Method::Auto,
        Method::Radix,
        Method::Merge,
        Method::Network,
        Method::Distribution,
        Method::SampleSort,
    ] {
        let outcome = check_argsort(stream, stream.sort().method(method), &data, &order);
        report.outcome(&name(&format!("{method:?} sort")), outcome);
    }
    let sorted: Vec<T> = order.iter().map(|&i| convert(numbers[i as usize])).collect();
    report.check(&name("sort of keys"), stream, &sorted, || stream.sort().sorted_keys(&data));
    let order = argsort(numbers, ROW);
    for method in [Method::Auto, Method::Radix] {
        let sort = stream.sort().method(method).within(&rows);
        let outcome = check_argsort(stream, sort, &data, &order);
        report.outcome(&name(&format!("{method:?} row sort")), outcome);
    }
    let running_max = |part: &[u8]| converted(&running(part, u8::max));
    report.check(&name("max scan"), stream, &running_max(numbers), || {
        stream.scan(Max).inclusive(&data)
    });
    let by_row: Vec<T> = numbers.chunks(ROW).flat_map(running_max).collect();
    report.check(&name("row max scan"), stream, &by_row, || {
        stream.scan(Max).within(&rows).inclusive(&data)
    });
    let peaks: Vec<T> = by_row.chunks(ROW).map(|row| row[ROW - 1]).collect();
    report.check(&name("row max"), stream, &peaks, || stream.reduce(Max).within(&rows).run(&data));
    let first = (0..numbers.len()).rev().max_by_key(|&i| numbers[i]).unwrap_or(0) as u32;
    report.check(&name("argmax"), stream, &[first], || Ok(stream.reduce(Max).arg(&data)?.0));
    Ok(())
}

pub fn check(report: &mut Report, stream: &Stream, len: usize) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers: Vec<u8> = (0..len).map(|i| rng.u8(..=(55 + 200 * i / len) as u8)).collect();

    let words: Vec<u32> = (0..len).map(|_| rng.u32(..)).collect();
    let data = stream.upload(&words)?;
    report.check("copy", stream, &words, || data.to_device_vec());
    let sums = running(&words, u32::wrapping_add);
    report.check("sum scan, u32", stream, &sums, || stream.scan(Sum).inclusive(&data));
    check_float_sums(report, stream, &words)?;
    report.check("sum, u32", stream, &sums[len - 1..], || stream.reduce(Sum).run(&data));
    report
        .check("scan by a closure", stream, &sums, || data.iter().scan(0, |a, b| a + b).collect());
    let odd: Vec<u32> = words.iter().copied().filter(|x| x & 1 == 1).collect();
    report.check("filter by a closure", stream, &odd, || {
        data.iter().filter(|x| (x & 1).eq(1)).collect()
    });
    let flags = stream.upload(&words.iter().map(|&x| (x & 1) as u8).collect::<Vec<_>>())?;
    report.check("select by flags", stream, &odd, || stream.select(&flags).run(&data));

    check_type(report, stream, &numbers, u32::from)?;
    check_type(report, stream, &numbers, f64::from)?;
    check_type(report, stream, &numbers, f16::from)?;
    check_type(report, stream, &numbers, bf16::from)
}
