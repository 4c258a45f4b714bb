//! Segments are accepted exactly when they are valid, and then sort and sum as plain ranges do.
#![no_main]

use std::ops::Range;

use rocprim::op::Sum;
use rocprim::{Device, Result, Segments, Stream};
use rocprim_fuzz::number;

type Ranges = Vec<Range<usize>>;

/// What the crate makes of the numbers, and the ranges that they mean if those are valid and few.
fn make(
    stream: &Stream,
    form: u8,
    numbers: &[usize],
) -> Option<(Result<Segments>, Option<Ranges>)> {
    let valid = |ranges: Ranges| {
        let bounds: Vec<usize> = ranges.iter().flat_map(|range| [range.start, range.end]).collect();
        (bounds.is_sorted() && bounds.iter().all(|&bound| bound <= Segments::LIMIT))
            .then_some(ranges)
    };
    let of_offsets = |all: &[usize]| {
        valid(all.windows(2).map(|pair| pair[0]..pair[1]).collect())
            .filter(|_| all.first().is_some_and(|&at| at <= Segments::LIMIT))
    };
    Some(match (form % 4, numbers) {
        (0, _) => (Segments::from_offsets(stream, numbers), of_offsets(numbers)),
        (1, _) => {
            let narrow: Vec<i32> = numbers.iter().map(|&n| n as i32).collect();
            (
                Segments::from_offsets(stream, &narrow),
                of_offsets(&narrow.iter().map(|&n| n as usize).collect::<Vec<_>>()),
            )
        }
        (2, _) => {
            let (begins, ends): (Vec<i64>, Vec<i64>) =
                numbers.chunks_exact(2).map(|pair| (pair[0] as i64, pair[1] as i64)).unzip();
            (
                Segments::from_ranges(stream, &begins, &ends),
                valid(numbers.chunks_exact(2).map(|pair| pair[0]..pair[1]).collect()),
            )
        }
        (_, &[count, len, stride, ..]) => {
            let rows = Segments::strided_rows(count, len, stride);
            if (100..=Segments::LIMIT).contains(&count) {
                return None;
            }
            let end = |row: usize| {
                row.checked_mul(stride)?.checked_add(len).filter(|&end| end <= isize::MAX as usize)
            };
            let ranges = (0..count.min(100))
                .map(|row| end(row).map(|end| end - len..end))
                .collect::<Option<Vec<_>>>();
            (rows, ranges.filter(|_| count < 100 && len <= stride))
        }
        _ => return None,
    })
}

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Vec<(u8, u8)>)| {
    let (stream, numbers) =
        (Device::host().stream().unwrap(), input.2.into_iter().map(number).collect::<Vec<_>>());
    let Some((segments, ranges)) = make(&stream, input.0, &numbers) else { return };
    assert_eq!(segments.is_ok(), ranges.is_some(), "{numbers:?}: {segments:?}");
    let (Ok(segments), Some(ranges)) = (segments, ranges) else { return };

    let mut data: Vec<u32> = (0..u32::from(input.1)).map(|i| i * 37 % 101).collect();
    let mut buffer = stream.upload(&data).unwrap();
    let sorted = stream.sort().within(&segments).keys(&mut buffer);
    assert_eq!(sorted.is_ok(), ranges.iter().all(|range| range.end <= data.len()), "{numbers:?}");
    if sorted.is_ok() {
        let sums: Vec<u32> = ranges.iter().map(|range| data[range.clone()].iter().sum()).collect();
        assert_eq!(
            stream.reduce(Sum).within(&segments).run(&buffer).unwrap().to_vec().unwrap(),
            sums
        );
        ranges.into_iter().for_each(|range| data[range].sort_unstable());
    }
    assert_eq!(buffer.to_vec().unwrap(), data);
});
