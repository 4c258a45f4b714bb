//! Scans, reductions and searches within segments whose lengths stay on the device.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::{Op, gather, sort_order};
use rocprim_tests::sample::{Pattern, assert_same};

use crate::segments::device_lengths::{layouts, segments_of};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(folds_and_searches_leave_the_rest);
}

fn folds_and_searches_leave_the_rest(t: &mut Test) -> Result<()> {
    for layout in &layouts(t)? {
        let (stream, segments) = (&t.stream, segments_of(layout));
        let data = Pattern::Random.make::<u32>(&mut t.rng, layout.len);
        let (input, parts) =
            (stream.upload(&data)?, || layout.ranges.iter().map(|range| &data[range.clone()]));
        let scan = stream.scan(Sum).within(segments);
        assert_same(
            &scan.exclusive(&input, 5)?.to_vec()?,
            &Op::Sum.scan(&data, layout, Some(5)),
            layout,
        );
        let sums: Vec<u32> = parts().map(|part| Op::Sum.reduce(part)).collect();
        assert_same(&stream.reduce(Sum).within(segments).run(&input)?.to_vec()?, &sums, layout);
        let peaks: Vec<u32> =
            parts().map(|part| Op::Max.arg(part).map_or(u32::MAX, |i| i as u32)).collect();
        assert_same(&stream.reduce(Max).within(segments).arg(&input)?.0.to_vec()?, &peaks, layout);
        assert_same(
            &stream.sort().descending().within(segments).nth(0, &input)?.1.to_vec()?,
            &peaks,
            layout,
        );

        let sorted = gather(&data, &sort_order(&data, layout, false, None));
        let mut positions = vec![0; layout.len];
        for range in &layout.ranges {
            range.clone().for_each(|i| {
                positions[i] = sorted[range.clone()].partition_point(|&key| key < data[i]) as u32
            });
        }
        let found = stream
            .search()
            .within(segments, segments)
            .lower_bound(&stream.upload(&sorted)?, &input)?;
        assert_same(&found.to_vec()?, &positions, layout);
    }
    Ok(())
}
