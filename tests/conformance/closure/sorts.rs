//! Sorts by a key and by a comparison.

use std::cmp::{Ordering, Reverse};
use std::fmt::Debug;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use rocprim::expr::{Expr, Record};
use rocprim::{DeviceSlice, DeviceSliceMut, Method, Sort, bf16};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::oracle::{gather, order_with_nans_last};
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise};
use rocprim_tests::{assert_refused, within};

use super::{Hit, needs_closures, random_hits};

pub fn register(suite: &mut Suite) {
    suite.add(a_number_as_a_key_sorts_as_it_does_alone::<i8>);
    suite.add(a_number_as_a_key_sorts_as_it_does_alone::<bf16>);
    suite.add(a_number_as_a_key_sorts_as_it_does_alone::<f32>);
    suite.add(a_number_as_a_key_sorts_as_it_does_alone::<f64>);
    suite.add(a_computed_nan_is_the_greatest_key);
    suite.add(records_sort_by_two_fields);
    suite.add(a_key_may_fill_several_words);
    suite.add(a_key_may_come_from_another_buffer);
    suite.add(a_comparison_sorts_stably);
    suite.add(a_comparison_may_read_wide_records);
    suite.add(a_comparison_that_is_no_order_keeps_the_elements);
    suite.add(a_key_closure_puts_nans_last);
}

fn layouts(t: &mut Test) -> Result<Vec<Layout>> {
    let longest = t.scaled(7000, 40_000, 1_200_000);
    let mut layouts = assorted(t, longest)?;
    layouts.extend([0, 1, 2, 300, 2304, 2305, longest].map(Layout::whole));
    layouts.extend([Layout::rows(4, 2304)?, Layout::rows(3, 2500)?]);
    Ok(layouts)
}

/// Checks a sort in place, and its argsort, in each direction and layout.
fn check<T: Record + Debug>(
    t: &mut Test,
    make: impl Fn(&mut Test, usize) -> Vec<T>,
    order: impl Fn(&T, &T) -> Ordering,
    sort: impl Fn(Sort<'_>, DeviceSliceMut<'_, T>) -> rocprim::Result<()>,
    argsort: impl Fn(Sort<'_>, DeviceSlice<'_, T>, DeviceSliceMut<'_, i64>) -> rocprim::Result<()>,
) -> Result<()> {
    needs_closures(t)?;
    let stream = t.stream.clone();
    for (layout, is_descending) in layouts(t)?.iter().zip([false, true].into_iter().cycle()) {
        let data = make(t, layout.len);
        let mut expected: Vec<usize> = (0..layout.len).collect();
        for range in &layout.ranges {
            let in_direction =
                |ascending: Ordering| if is_descending { ascending.reverse() } else { ascending };
            expected[range.clone()].sort_by(|&i, &j| in_direction(order(&data[i], &data[j])));
        }
        let options =
            within!(if is_descending { stream.sort().descending() } else { stream.sort() }, layout);
        let mut elements = Guarded::new(t, &data)?;
        if !layout.has_gaps() {
            let mut indices = Guarded::output(t, layout.len)?;
            argsort(options, elements.view(), indices.view_mut())?;
            let from_start = |range: &std::ops::Range<usize>| {
                expected[range.clone()].iter().map(|i| (i - range.start) as i64).collect::<Vec<_>>()
            };
            let expected: Vec<i64> = layout.ranges.iter().flat_map(from_start).collect();
            assert_same(&indices.read()?, &expected, (layout, is_descending));
        }
        sort(options, elements.view_mut())?;
        assert_same(&elements.read()?, &gather(&data, &expected), (layout, is_descending));
    }
    Ok(())
}

macro_rules! check_key {
    ($t:expr, $make:expr, $order:expr, $key:expr) => {
        check(
            $t,
            $make,
            $order,
            |sort, data| sort.by_key(data, $key),
            |sort, data, indices| sort.indices_by_key_into(data, $key, indices),
        )
    };
}

macro_rules! check_comparison {
    ($t:expr, $make:expr, $order:expr, $goes_before:expr) => {
        check(
            $t,
            $make,
            $order,
            |sort, data| sort.by(data, $goes_before),
            |sort, data, indices| sort.indices_by_into(data, $goes_before, indices),
        )
    };
}

fn a_number_as_a_key_sorts_as_it_does_alone<T: Sample>(t: &mut Test) -> Result<()> {
    let make = |t: &mut Test, len: usize| {
        let pattern = [Pattern::Special, Pattern::Random][len % 2];
        pattern.make::<T>(&mut t.rng, len)
    };
    check_key!(t, make, T::order, |x: Expr<T>| x)
}

fn a_computed_nan_is_the_greatest_key(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data = t.stream.upload(&[-1.0f32, 4.0, -f32::NAN, f32::INFINITY, f32::NAN, 0.0])?;
    assert_eq!(t.stream.sort().indices_by_key(&data, Expr::sqrt)?.to_vec()?, [5, 1, 3, 0, 2, 4]);
    Ok(())
}

#[derive(Clone, Copy, Debug, Pod, Zeroable, Record)]
#[repr(C)]
struct Trade {
    price: f32,
    day: i16,
    desk: u16,
    volume: u64,
}

fn random_trades(t: &mut Test, len: usize) -> Vec<Trade> {
    let prices = Pattern::Special.make::<f32>(&mut t.rng, len);
    let trade = |price| Trade {
        price,
        day: t.rng.i16(-3..3),
        desk: t.rng.u16(..),
        volume: t.rng.u64(..4) << 62,
    };
    prices.into_iter().map(trade).collect()
}

fn records_sort_by_two_fields(t: &mut Test) -> Result<()> {
    let order = |a: &Trade, b: &Trade| b.price.order(&a.price).then(a.day.cmp(&b.day));
    check_key!(t, random_trades, order, |trade| (Reverse(trade.price), trade.day))?;

    let hits = random_hits(t, 3000);
    let mut expected = hits.clone();
    expected.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.id.cmp(&b.id)));
    for method in [Method::Radix, Method::Network, Method::Distribution] {
        let mut sorted = t.stream.upload(&hits)?;
        t.stream.sort().method(method).by_key(&mut sorted, |hit| (Reverse(hit.score), hit.id))?;
        assert_same(&sorted.to_vec()?, &expected, method);
    }
    Ok(())
}

/// It has 19 bytes, and parts that lie across words.
fn a_key_may_fill_several_words(t: &mut Test) -> Result<()> {
    let order = |a: &Trade, b: &Trade| {
        let first = |x: &Trade| (x.day < 0, Reverse((x.volume, Reverse(x.day))));
        first(a).cmp(&first(b)).then(a.price.order(&b.price)).then((a.desk % 3).cmp(&(b.desk % 3)))
    };
    check_key!(t, random_trades, order, |x| {
        (x.day.lt(0), Reverse((x.volume, Reverse(x.day))), x.price, [x.desk % 3; 2])
    })
}

fn a_key_may_come_from_another_buffer(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (ranks, mut ids) =
        (t.stream.upload(&[30u8, 10, 20])?, t.stream.upload(&[0u32, 9, 1, 2, 1])?);
    assert_eq!(
        t.stream.sort().indices_by_key(&ids, |id| ranks.get_or(id, 0))?.to_vec()?,
        [1, 2, 4, 3, 0]
    );
    let by_rank = |a, b| ranks.get_or(a, 0).lt(ranks.get_or(b, 0));
    assert_eq!(t.stream.sort().indices_by(&ids, by_rank)?.to_vec()?, [1, 2, 4, 3, 0]);
    t.stream.sort().by(&mut ids, by_rank)?;
    assert_eq!(ids.to_vec()?, [9, 1, 1, 2, 0]);
    Ok(())
}

fn a_comparison_sorts_stably(t: &mut Test) -> Result<()> {
    let order = |a: &Hit, b: &Hit| a.score.abs().total_cmp(&b.score.abs());
    check_comparison!(t, random_hits, order, |a, b| a.score.abs().lt(b.score.abs()))
}

fn a_comparison_may_read_wide_records(t: &mut Test) -> Result<()> {
    fn goes_before<const N: usize>(a: [Expr<u32>; N], b: [Expr<u32>; N]) -> Expr<bool> {
        a.into_iter().zip(b).rev().fold(false.into(), |later, (a, b)| a.lt(b) | (a.eq(b) & later))
    }
    fn make<const N: usize>(t: &mut Test, len: usize) -> Vec<[u32; N]> {
        (0..len).map(|_| std::array::from_fn(|_| t.rng.u32(..2))).collect()
    }
    // The widest that are carried through the merges, and ones that are read where they lie.
    check_comparison!(t, make::<8>, Ord::cmp, goes_before)?;
    check_comparison!(t, make::<9>, Ord::cmp, goes_before)
}

fn a_comparison_that_is_no_order_keeps_the_elements(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let stream = t.stream.clone();
    for layout in layouts(t)? {
        // Never, rarely, at random and always, it gives the wrong answer.
        for chance in [0, 1 << 22, 1 << 31, u32::MAX] {
            let data = noise::<u32>(&mut t.rng, layout.len);
            let mut elements = Guarded::new(t, &data)?;
            let erratic =
                |a: Expr<u32>, b| a.lt(b) ^ ((a * 0x9E37_79B9 + b) * 0x85EB_CA6B).lt(chance);
            within!(stream.sort(), layout).by(elements.view_mut(), erratic)?;
            let [got, expected] = [elements.read()?, data].map(|mut all| {
                layout.ranges.iter().for_each(|range| all[range.clone()].sort_unstable());
                all
            });
            assert_same(&got, &expected, (&layout, chance));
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
