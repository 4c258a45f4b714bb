//! Segments whose lengths stay on the device, in every algorithm that takes segments.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Arithmetic, Method, Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};
use rocprim_tests::oracle::{Op, gather, sort_order};
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise};
use rocprim_tests::{assert_refused, for_types};

use crate::closures::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(lengths_are_cut_at_the_capacity);
    suite.add(any_segments_give_their_begins_and_lengths);
    suite.add(bad_lengths_are_refused);
    for_types!(suite, [u8, u32, i64, bf16, f32], [sorts_leave_the_rest]);
    suite.add_for::<u32, _>(folds_and_searches_leave_the_rest);
    suite.add(closures_leave_the_rest);
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    suite.add_apart(a_graph_follows_new_lengths, &[], 1);
}

/// The data is as long as the capacity.
pub fn layouts(t: &mut Test) -> Result<Vec<Layout>> {
    let long = t.scaled(7000, 40_000, 700_000);
    let mixed = mixed_lengths(t, 30, long);
    let cases: [(&[usize], usize); 7] = [
        (&[0], 0),
        (&[0, 0], 50),
        (&[33], 33),
        (&[3, 0, 9], 2 * long),
        (&[long], 2 * long),
        (&mixed, 2 * long),
        (&[40, 5000, 7], 4000),
    ];
    cases
        .iter()
        .map(|&(lengths, capacity)| Layout::on_device(t, lengths, capacity, capacity))
        .collect()
}

fn segments_of(layout: &Layout) -> &Segments {
    layout.segments.as_ref().expect("segments")
}

/// From the start of each segment, and past the last from that of the data.
fn argsort_of(order: &[usize], layout: &Layout) -> Vec<u32> {
    let mut indices: Vec<u32> = order.iter().map(|&index| index as u32).collect();
    for range in &layout.ranges {
        indices[range.clone()].iter_mut().for_each(|index| *index -= range.start as u32);
    }
    indices
}

fn lengths_are_cut_at_the_capacity(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let state = |segments: &Segments| {
        anyhow::Ok((segments.lengths::<u32>(stream)?.to_vec()?, segments.overflowed()?))
    };
    let mut segments = Segments::with_capacity(stream, 3, 10)?;
    assert_eq!(state(&segments)?, (vec![0, 0, 0], false));
    segments.set_lengths(&stream.upload(&[4u32, 7, 1])?)?;
    assert_eq!(state(&segments)?, (vec![4, 6, 0], true));
    segments.set_lengths(&stream.upload(&[4u64, 0, 6])?)?;
    assert_eq!(state(&segments)?, (vec![4, 0, 6], false));
    segments.set_lengths(&stream.upload(&[1, 1u64 << 32, u64::MAX])?)?;
    assert_eq!(state(&segments)?, (vec![1, 9, 0], true));
    segments.set_lengths(&stream.upload(&[2i32, -1, 1])?)?;
    assert_eq!(state(&segments)?, (vec![2, 8, 0], true));

    let mut many = Segments::with_capacity(stream, 20_000, Segments::LIMIT)?;
    many.set_lengths(&stream.filled(20_000, 1u32 << 30)?)?;
    let mut expected = vec![1 << 30, Segments::LIMIT as u32 - (1 << 30)];
    expected.resize(20_000, 0);
    assert_eq!(state(&many)?, (expected, true));
    many.set_lengths(&stream.iota::<u32>(20_000)?)?;
    assert_eq!(state(&many)?, ((0..20_000).collect(), false));

    let mut none = Segments::with_capacity(stream, 0, 5)?;
    none.set_lengths(&stream.zeros::<u32>(0)?)?;
    assert_eq!(state(&none)?, (vec![], false));
    Ok(())
}

fn any_segments_give_their_begins_and_lengths(t: &mut Test) -> Result<()> {
    for layout in assorted(t, 300)?.iter().chain(&layouts(t)?) {
        let (begins, lengths): (Vec<i64>, Vec<u32>) =
            layout.ranges.iter().map(|range| (range.start as i64, range.len() as u32)).unzip();
        assert_eq!(segments_of(layout).begins::<i64>(&t.stream)?.to_vec()?, begins, "{layout:?}");
        assert_eq!(segments_of(layout).lengths::<u32>(&t.stream)?.to_vec()?, lengths, "{layout:?}");
    }
    assert_refused!(Segments::rows(2, 256)?.lengths::<u8>(&t.stream), TooLarge);
    Ok(())
}

fn bad_lengths_are_refused(t: &mut Test) -> Result<()> {
    let (stream, lengths) = (&t.stream, t.stream.upload(&[1u32, 2])?);
    let mut segments = Segments::with_capacity(stream, 2, 4)?;
    assert_refused!(Segments::with_capacity(stream, 1, Segments::LIMIT + 1), TooLarge, "capacity");
    assert_refused!(Segments::rows(2, 2)?.set_lengths(&lengths), InvalidArgument, "with_capacity");
    assert_refused!(segments.set_lengths(lengths.slice(1..)), LengthMismatch);
    assert_refused!(segments.set_lengths(&t.device().stream()?.zeros::<u32>(2)?), WrongStream);
    let clone = segments.clone();
    assert_refused!(segments.set_lengths(&lengths), InvalidArgument, "clone");
    drop(clone);
    segments.set_lengths(&lengths)?;
    let add = stream.apply(Arithmetic::Add).within(&segments);
    assert_refused!(add.run(&stream.zeros::<u32>(3)?, &lengths), InvalidSegments, "capacity is 4");
    assert_eq!(add.run(&stream.zeros::<u32>(5)?, &lengths)?.to_vec()?, [1, 2, 2, 0, 0]);
    Ok(())
}

fn sorts_leave_the_rest<K: Sample>(t: &mut Test) -> Result<()> {
    for (number, layout) in layouts(t)?.iter().enumerate() {
        let (stream, descending) = (&t.stream, number % 2 == 1);
        let data = [Pattern::Random, Pattern::Special, Pattern::Ties][number % 3]
            .make::<K>(&mut t.rng, layout.len);
        let (wide, order) =
            (noise::<[u8; 3]>(&mut t.rng, layout.len), sort_order(&data, layout, descending, None));
        let sort = stream
            .sort()
            .within(segments_of(layout))
            .method([Method::Auto, Method::Radix][number / 4]);
        let sort = if descending { sort.descending() } else { sort };
        let mut keys = stream.upload(&data)?;
        assert!(sort.is_sorted(&keys)? == order.iter().copied().eq(0..layout.len), "{layout:?}");
        assert_eq!(sort.indices(&keys)?.to_vec()?, argsort_of(&order, layout), "{layout:?}");
        assert_same(&sort.sorted_keys(&keys)?.to_vec()?, &gather(&data, &order), layout);
        let mut values = stream.upload(&wide)?;
        sort.pairs(&mut keys, &mut values)?;
        assert_same(&keys.to_vec()?, &gather(&data, &order), layout);
        assert_same(&values.to_vec()?, &gather(&wide, &order), layout);
        assert!(sort.is_sorted(&keys)?);
    }
    Ok(())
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

#[cfg(any(feature = "rocm", feature = "cuda"))]
fn a_graph_follows_new_lengths() -> Result<()> {
    const LEN: usize = 9000;
    let mut t = crate::graphs::capturing_test()?;
    t.needs::<u32>()?;
    let stream = t.stream.clone();
    let (mut data, mut kept, mut count) =
        (stream.zeros::<u32>(LEN)?, stream.zeros(LEN)?, stream.zeros::<u64>(1)?);
    let (mut live, mut total) = (Segments::with_capacity(&stream, 1, LEN)?, stream.zeros(1)?);
    let graph = crate::jobs::capture(&stream, || {
        stream
            .select_where(&data, rocprim::Compare::Less, 1000)
            .run_into(&data, &mut kept, &mut count)?;
        live.set_lengths(&count)?;
        stream.sort().within(&live).keys(&mut kept)?;
        stream.reduce(Sum).within(&live).run_into(&kept, &mut total)
    })?;
    for end in [1100, 8000, u32::MAX] {
        let mut expected: Vec<u32> = (0..LEN).map(|_| t.rng.u32(..end)).collect();
        data.copy_from_host(&expected)?;
        // SAFETY: every buffer of the calls is alive, and the reads below wait.
        unsafe { graph.launch() };
        expected.retain(|&x| x < 1000);
        expected.sort_unstable();
        assert_eq!(
            (kept.slice(..expected.len()).to_vec()?, total.read(0)?),
            (expected.clone(), expected.iter().sum())
        );
    }
    Ok(())
}
