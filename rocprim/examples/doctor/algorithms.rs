//! Checks and times each algorithm.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Element, Method, Segments, Stream, bf16, f16};

use crate::ROW;
use crate::report::Report;

/// The indices that sort each run of `row` numbers.
fn argsort(numbers: &[u8], row: usize) -> Vec<u32> {
    let sort = |part: &[u8]| {
        let mut order: Vec<u32> = (0..part.len() as u32).collect();
        order.sort_by_key(|&i| part[i as usize]);
        order
    };
    numbers.chunks(row).flat_map(sort).collect()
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
    for (what, method) in [
        ("sort", Method::Auto),
        ("radix sort", Method::Radix),
        ("merge sort", Method::Merge),
        ("network sort", Method::Network),
        ("distribution sort", Method::Distribution),
    ] {
        report.check(&name(what), stream, &order, || stream.sort().method(method).indices(&data));
    }
    let sorted: Vec<T> = order.iter().map(|&i| convert(numbers[i as usize])).collect();
    report.check(&name("sort of keys"), stream, &sorted, || stream.sort().sorted_keys(&data));
    let order = argsort(numbers, ROW);
    for (what, method) in [("row sort", Method::Auto), ("row radix sort", Method::Radix)] {
        report.check(&name(what), stream, &order, || {
            stream.sort().method(method).within(&rows).indices(&data)
        });
    }
    let running = |part: &[u8]| {
        part.iter()
            .scan(0, |max, &x| {
                *max = x.max(*max);
                Some(convert(*max))
            })
            .collect::<Vec<T>>()
    };
    report
        .check(&name("max scan"), stream, &running(numbers), || stream.scan(Max).inclusive(&data));
    let by_row: Vec<T> = numbers.chunks(ROW).flat_map(running).collect();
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
    let sums: Vec<u32> = words
        .iter()
        .scan(0u32, |sum, &x| {
            *sum = sum.wrapping_add(x);
            Some(*sum)
        })
        .collect();
    report.check("sum scan, u32", stream, &sums, || stream.scan(Sum).inclusive(&data));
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
