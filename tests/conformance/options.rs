//! NaNs that go last, padded top-k, reversed scans, and bins that hold their upper edge.

use std::cmp::Ordering;

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Bins, Method, Segments, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::oracle::{Op, gather, sort_order};
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types, within};

use crate::closures::needs_closures;

pub fn register(suite: &mut Suite) {
    for_types!(suite, [f16, bf16, f32, f64], [nans_go_last_with_their_bits]);
    for_types!(suite, [i32, f32], [searches_and_merges_take_nans_last]);
    suite.add(a_key_closure_puts_nans_last);
    for_types!(suite, [u8, bf16, u32, f64], [short_segments_are_padded]);
    for_types!(suite, [u8, bf16, u32, f64], [a_reversed_scan_starts_from_the_end]);
    for_types!(suite, [u8, i32, f32], [the_last_bin_can_hold_its_edge]);
}

pub fn nans_last<K: Sample>(a: &K, b: &K, descending: bool) -> Ordering {
    let numbers = if descending { b.partial_cmp(a) } else { a.partial_cmp(b) };
    numbers.unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

fn order_with_nans_last<K: Sample>(keys: &[K], layout: &Layout, descending: bool) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    for range in &layout.ranges {
        order[range.clone()].sort_by(|&i, &j| nans_last(&keys[i], &keys[j], descending));
    }
    order
}

/// The first k of each segment of the order, filled up.
fn padded_top<K: Sample>(
    k: usize,
    keys: &[K],
    layout: &Layout,
    order: &[usize],
) -> (Vec<K>, Vec<u32>) {
    let top_of = |range: &std::ops::Range<usize>| {
        let found = order[range.clone()].iter().map(|&i| (keys[i], (i - range.start) as u32));
        found.chain(std::iter::repeat((K::default(), u32::MAX))).take(k).collect::<Vec<_>>()
    };
    layout.ranges.iter().flat_map(top_of).unzip()
}

fn nans_go_last_with_their_bits<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 40_000, 9_000_000);
    let layouts = [
        Layout::whole(0),
        Layout::whole(1),
        Layout::whole(long),
        Layout::rows(9, 33)?,
        Layout::with_gaps(t, &[0, 700, 1, 40], 30)?,
        Layout::on_device(t, &[5, 300, 0], 400, 400)?,
    ];
    for (layout, descending) in layouts.iter().flat_map(|layout| [(layout, false), (layout, true)])
    {
        let data = Pattern::Special.make::<K>(&mut t.rng, layout.len);
        let (stream, order) = (&t.stream, order_with_nans_last(&data, layout, descending));
        let sort = within!(stream.sort().nans_last(), layout);
        let sort = if descending { sort.descending() } else { sort };
        let (mut keys, mut values) = (stream.upload(&data)?, stream.iota::<u32>(layout.len)?);
        assert_same(&sort.sorted_keys(&keys)?.to_vec()?, &gather(&data, &order), layout);
        let k = layout.len.min(650);
        let (top, expected) = (sort.top_padded(k, &keys)?, padded_top(k, &data, layout, &order));
        assert_same(&top.0.to_vec()?, &expected.0, layout);
        assert_same(&top.1.to_vec()?, &expected.1, layout);
        let order_u32: Vec<u32> = order.iter().map(|&i| i as u32).collect();
        if layout.segments.is_none() {
            assert_same(&sort.indices(&keys)?.to_vec()?, &order_u32, layout);
        }
        sort.pairs(&mut keys, &mut values)?;
        assert_same(&keys.to_vec()?, &gather(&data, &order), layout);
        assert_same(&values.to_vec()?, &order_u32, layout);
        assert!(sort.is_sorted(&keys)?);
    }
    Ok(())
}

fn searches_and_merges_take_nans_last<K: Sample>(t: &mut Test) -> Result<()> {
    for descending in [false, true] {
        let compare = |a: &K, b: &K| nans_last(a, b, descending);
        let [first, second] = [3000, 700].map(|len| {
            let mut keys = Pattern::Special.make::<K>(&mut t.rng, len);
            keys.sort_by(compare);
            keys
        });
        let (a, b) = (t.stream.upload(&first)?, t.stream.upload(&second)?);
        let (search, merge) = (t.stream.search().nans_last(), t.stream.merge().nans_last());
        let (search, merge) =
            if descending { (search.descending(), merge.descending()) } else { (search, merge) };
        let bounds = |is_before: fn(Ordering) -> bool| -> Vec<u32> {
            second
                .iter()
                .map(|needle| first.partition_point(|key| is_before(compare(key, needle))) as u32)
                .collect()
        };
        assert_eq!(search.lower_bound(&a, &b)?.to_vec()?, bounds(Ordering::is_lt));
        assert_eq!(search.upper_bound(&a, &b)?.to_vec()?, bounds(Ordering::is_le));
        let mut merged = [first, second].concat();
        merged.sort_by(compare);
        assert_same(&merge.keys(&a, &b)?.to_vec()?, &merged, descending);
        if K::FLOAT {
            assert_refused!(t.stream.merge().keys(&a, &b), NotSorted);
        }
    }
    Ok(())
}

fn a_key_closure_puts_nans_last(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (data, layout) = (Pattern::Special.make::<f32>(&mut t.rng, 500), Layout::whole(500));
    let (mut keys, sort) = (t.stream.upload(&data)?, t.stream.sort().nans_last().descending());
    sort.by_key(&mut keys, |x| x)?;
    assert_same(
        &keys.to_vec()?,
        &gather(&data, &order_with_nans_last(&data, &layout, true)),
        layout,
    );
    assert_refused!(sort.by(&mut keys, |a, b| a.lt(b)), InvalidArgument, "nans_last");
    Ok(())
}

fn short_segments_are_padded<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 20_000, 130_000);
    let layouts = [
        Layout::whole(0),
        Layout::rows(3, 0)?,
        Layout::rows(40, 7)?,
        Layout::with_gaps(t, &[0, 1, 15, 16, 300, 0, long, 2], 9)?,
        Layout::of_lengths(t, &[long, 0, 40, long, 1000])?,
        Layout::on_device(t, &[3, 0, 200], 300, 310)?,
        Layout::on_device(t, &[3, long, 0], 2 * long, 2 * long)?,
    ];
    for layout in &layouts {
        for (k, method) in [
            (0, Method::Auto),
            (2, Method::Auto),
            (16, Method::Select),
            (500, Method::Select),
            (50, Method::Radix),
        ] {
            let data =
                [Pattern::Random, Pattern::Special][k % 3 % 2].make::<K>(&mut t.rng, layout.len);
            let sort = within!(t.stream.sort().descending().method(method), layout);
            let expected = padded_top(k, &data, layout, &sort_order(&data, layout, true, None));
            let (best, at) = sort.top_padded(k, &t.stream.upload(&data)?)?;
            assert_same(&at.to_vec()?, &expected.1, (layout, k));
            assert_same(&best.to_vec()?, &expected.0, (layout, k));
        }
    }
    let (keys, mut at) = (t.stream.zeros::<K>(256)?, t.stream.zeros::<u8>(257)?);
    assert_refused!(
        t.stream.sort().top_padded_into(257, &keys, &mut t.stream.zeros(257)?, &mut at),
        TooLarge
    );
    assert_refused!(
        t.stream.sort().within(&Segments::rows(2, 128)?).top_padded(usize::MAX, &keys),
        TooLarge
    );
    Ok(())
}

fn a_reversed_scan_starts_from_the_end<T: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(7000, 40_000, 5_000_000);
    let mut layouts = assorted(t, long)?;
    layouts.extend([
        Layout::whole(long),
        Layout::on_device(t, &[3, 0, long], 2 * long, 2 * long + 1)?,
    ]);
    for layout in &layouts {
        // Sums of these are exact in every type.
        let data: Vec<T> =
            (0..layout.len).map(|_| T::of_int((t.rng.usize(..layout.len) < 100).into())).collect();
        let mirrored = |mut data: Vec<T>| {
            layout.ranges.iter().for_each(|range| data[range.clone()].reverse());
            data
        };
        let expected =
            |op: Op, initial| mirrored(op.scan(&mirrored(data.clone()), layout, initial));
        let mut input = t.stream.upload(&data)?;
        let peaks = within!(t.stream.scan(Max).reverse(), layout).inclusive(&input)?;
        assert_same(&peaks.to_vec()?, &expected(Op::Max, None), layout);
        if !layout.has_gaps() {
            let numbers = layout
                .ranges
                .iter()
                .enumerate()
                .flat_map(|(number, range)| range.clone().map(move |_| number));
            let keys = t
                .stream
                .upload(&numbers.map(|number| T::of_int(number as i128)).collect::<Vec<_>>())?;
            let by_key = t.stream.scan(Sum).reverse().by_key(&keys).inclusive(&input)?;
            assert_same(&by_key.to_vec()?, &expected(Op::Sum, None), layout);
        }
        within!(t.stream.scan(Sum).reverse(), layout)
            .exclusive_in_place(&mut input, T::of_int(3))?;
        assert_same(&input.to_vec()?, &expected(Op::Sum, Some(T::of_int(3))), layout);
    }
    Ok(())
}

fn the_last_bin_can_hold_its_edge<T: Sample>(t: &mut Test) -> Result<()> {
    let numbers =
        |values: &[i128]| values.iter().map(|&value| T::of_int(value)).collect::<Vec<T>>();
    let (stream, samples) = (&t.stream, t.stream.upload(&numbers(&[0, 1, 4, 4, 5, 3]))?);
    let counts = |bins: Bins<T>| {
        stream.histogram(&samples, &bins.including_last().including_last())?.to_vec()
    };
    let from_edges = |edges: &[i128]| counts(Bins::from_edges(stream, &numbers(edges))?);
    assert_eq!(from_edges(&[0, 1, 4])?, [1, 4]);
    assert_eq!(from_edges(&[1, 4, 4, 4])?, [2, 0, 2]);
    assert_eq!(from_edges(&[0, 0])?, [1]);
    assert_eq!(counts(Bins::even(stream, T::of_int(0)..T::of_int(4), 2)?)?, [2, 3]);
    assert_eq!(counts(Bins::even(stream, T::of_int(3)..T::of_int(4), 3)?)?, [1, 0, 2]);
    assert_eq!(counts(Bins::even(stream, T::of_int(0)..=T::of_int(4), 1)?)?, [5]);
    Ok(())
}
