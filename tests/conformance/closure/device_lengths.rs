//! Closures within segments whose lengths stay on the device.

use anyhow::Result;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::{Op, argsort_of, gather, sort_order};
use rocprim_tests::sample::{Pattern, assert_same};

use super::needs_closures;
use crate::segments::device_lengths::{layouts, segments_of};

pub fn register(suite: &mut Suite) {
    suite.add(closures_leave_the_rest);
}

fn closures_leave_the_rest(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for layout in &layouts(t)? {
        let (stream, segments) = (&t.stream, segments_of(layout));
        let data = Pattern::Random.make::<u32>(&mut t.rng, layout.len);
        let (mut input, order) = (stream.upload(&data)?, sort_order(&data, layout, false, None));
        let scanned = input.iter().within(segments).scan(0, |a, b| a + b).collect()?;
        assert_same(&scanned.to_vec()?, &Op::Sum.scan(&data, layout, None), layout);
        let sums: Vec<u32> =
            layout.ranges.iter().map(|range| Op::Sum.reduce(&data[range.clone()])).collect();
        assert_same(&input.iter().within(segments).sum()?.to_vec()?, &sums, layout);
        let sort = stream.sort().within(segments);
        assert_eq!(
            sort.indices_by(&input, |a, b| a.lt(b))?.to_vec()?,
            argsort_of(&order, layout),
            "{layout:?}"
        );
        sort.by_key(&mut input, |x| x)?;
        assert_same(&input.to_vec()?, &gather(&data, &order), layout);
    }
    Ok(())
}
