//! Sorts by several columns.

use anyhow::Result;
use rocprim::{Error, Segments};
use rocprim_tests::for_types;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::oracle::{argsort_of, nans_last};
use rocprim_tests::sample::{Pattern, Sample, assert_same};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [later_columns_break_ties]);
    suite.add_for::<f32, _>(columns_sort_within_segments_with_nans_last);
}

fn later_columns_break_ties<K: Sample>(t: &mut Test) -> Result<()> {
    t.needs::<u32>()?;
    for len in [0, t.scaled(1500, 20_000, 200_000)] {
        let (a, b) = (
            Pattern::Special.make::<K>(&mut t.rng, len),
            Pattern::Ties.make::<u32>(&mut t.rng, len),
        );
        let c = Pattern::Ties.make::<K>(&mut t.rng, len);
        let mut expected: Vec<usize> = (0..len).collect();
        expected.sort_by(|&i, &j| a[j].order(&a[i]).then(b[i].cmp(&b[j])).then(c[j].order(&c[i])));
        let (mut indices, stream) = (Guarded::<u64>::output(t, len)?, &t.stream);
        let (a, b, c) = (stream.upload(&a)?, stream.upload(&b)?, stream.upload(&c)?);
        stream
            .sort_by_columns()
            .descending(&a)
            .ascending(&b)
            .descending(&c)
            .indices_into(indices.view_mut())?;
        assert!(indices.read()?.into_iter().map(|i| i as usize).eq(expected));
    }
    Ok(())
}

fn columns_sort_within_segments_with_nans_last(t: &mut Test) -> Result<()> {
    let lengths = mixed_lengths(t, 40, 700);
    for layout in [Layout::rows(7, 300)?, Layout::of_lengths(t, &lengths)?] {
        let [a, b] = [(); 2].map(|()| Pattern::Special.make::<f32>(&mut t.rng, layout.len));
        let mut order: Vec<usize> = (0..layout.len).collect();
        for range in &layout.ranges {
            order[range.clone()].sort_by(|&i, &j| {
                nans_last(&a[i], &a[j], true).then(nans_last(&b[i], &b[j], false))
            });
        }
        let (a, b) = (t.stream.upload(&a)?, t.stream.upload(&b)?);
        let segments = layout.segments.as_ref().expect("segments");
        let sort =
            t.stream.sort_by_columns().descending(&a).nans_last().ascending(&b).within(segments);
        assert_same(&sort.indices()?.to_vec()?, &argsort_of(&order, &layout), &layout);
    }

    let (column, with_gap) = (t.stream.zeros::<f32>(5)?, Segments::strided_rows(2, 2, 3)?);
    let refusal = t.stream.sort_by_columns().ascending(&column).within(&with_gap).indices();
    assert!(matches!(refusal, Err(Error::InvalidSegments(_))), "{refusal:?}");
    Ok(())
}
