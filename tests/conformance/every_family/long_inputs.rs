//! Inputs so long that the host back end cuts them into parts, and shares the parts among threads.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Arithmetic, Bins, Compare, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{self, Op};
use rocprim_tests::sample::{Pattern, Sample, assert_same};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, f16, u32, f64], [ranks_and_extremes_span_parts, runs_span_parts]);
    suite.add_for::<u32, _>(sums_and_counts_span_parts);
    suite.add_for::<u32, _>(moves_span_parts);
}

fn long(t: &Test) -> usize {
    t.scaled(1001, 300_007, 300_007)
}

/// Segments with gaps: a long one, short and empty ones, and another long one.
fn uneven(t: &mut Test) -> Result<Layout> {
    let len = long(t);
    let short: Vec<usize> = (0..len / 40).map(|_| t.rng.usize(..9)).collect();
    Layout::with_gaps(t, &[&[len][..], &short, &[len / 2]].concat(), 3)
}

fn ranks_and_extremes_span_parts<T: Sample>(t: &mut Test) -> Result<()> {
    let len = long(t);
    for pattern in [Pattern::Random, Pattern::Ties, Pattern::Reversed] {
        let keys: Vec<T> = pattern.make(&mut t.rng, len);
        let order = oracle::sort_order(&keys, &Layout::whole(len), false, None);
        let (stream, input) = (&t.stream, t.stream.upload(&keys)?);
        let first: Vec<u32> = order[..100].iter().map(|&index| index as u32).collect();
        assert_same(&stream.sort().top(100, &input)?.1.to_vec()?, &first, pattern);
        for n in [65, len / 2, len - 1] {
            assert_eq!(stream.sort().nth(n, &input)?.1.read(0)? as usize, order[n], "{pattern:?}");
        }
        assert_eq!(stream.argmax(&input)?.map(|(at, _)| at), Op::Max.arg(&keys), "{pattern:?}");
        assert_same(&stream.reduce(Max).run(&input)?.to_vec()?, &[Op::Max.reduce(&keys)], pattern);

        let (front, back) = (
            stream.sort().sorted_keys(input.slice(..len / 3))?,
            stream.sort().sorted_keys(input.slice(len / 3..))?,
        );
        let sorted = stream.merge().keys(&front, &back)?;
        assert_same(&sorted.to_vec()?, &oracle::gather(&keys, &order), pattern);
        let is_sorted = keys.is_sorted_by(|a, b| a.order(b).is_le());
        assert_eq!(stream.sort().is_sorted(&input)?, is_sorted);
        let below =
            |needle: &T| order.partition_point(|&index| keys[index].order(needle).is_lt()) as u32;
        let expected: Vec<u32> = keys[..len / 30].iter().map(below).collect();
        assert_same(
            &stream.search().lower_bound(&sorted, input.slice(..len / 30))?.to_vec()?,
            &expected,
            pattern,
        );
    }
    Ok(())
}

fn runs_span_parts<T: Sample>(t: &mut Test) -> Result<()> {
    let layout = uneven(t)?;
    let mut keys = Vec::new();
    while keys.len() < layout.len {
        let longest = if t.rng.usize(..3000) == 0 { layout.len / 8 } else { 5 };
        keys.extend(std::iter::repeat_n(T::of_int(t.rng.i128(1..50)), t.rng.usize(1..longest)));
    }
    keys.truncate(layout.len);
    let runs = layout.ranges.iter().flat_map(|range| keys[range.clone()].chunk_by(|a, b| a == b));
    let (run_keys, lengths): (Vec<T>, Vec<u32>) =
        runs.map(|run| (run[0], run.len() as u32)).unzip();
    let (stream, input) = (&t.stream, t.stream.upload(&keys)?);
    let found =
        stream.runs().within(layout.segments.as_ref().expect("it has gaps")).lengths(&input)?;
    assert_same(&found.0.to_vec()?, &run_keys, "keys");
    assert_same(&found.1.to_vec()?, &lengths, "lengths");

    let (low, high): (Vec<T>, Vec<T>) = keys.iter().partition(|&&key| key < T::of_int(20));
    let (parted, count) =
        stream.select_where(&input, Compare::Less, T::of_int(20)).partition(&input)?;
    assert_eq!(count, low.len());
    assert_same(&parted.to_vec()?, &[low, high].concat(), "partition");
    Ok(())
}

fn sums_and_counts_span_parts(t: &mut Test) -> Result<()> {
    let layout = uneven(t)?;
    let (segments, data) = (
        layout.segments.as_ref().expect("it has gaps"),
        Pattern::Random.make::<u32>(&mut t.rng, layout.len),
    );
    let (stream, input) = (&t.stream, t.stream.upload(&data)?);
    let sums: Vec<u32> =
        layout.ranges.iter().map(|range| Op::Sum.reduce(&data[range.clone()])).collect();
    let on_device = stream.reduce(Sum).within(segments).run(&input)?;
    assert_same(&on_device.to_vec()?, &sums, "sums");
    let scanned = stream.scan(Sum).within(segments).exclusive(&input, 7)?;
    assert_same(&scanned.to_vec()?, &Op::Sum.scan(&data, &layout, Some(7)), "scan");
    let backwards: Vec<u32> = data.iter().rev().copied().collect();
    let scanned = stream.reverse(&stream.scan(Sum).reverse().inclusive(&input)?)?;
    assert_same(
        &scanned.to_vec()?,
        &Op::Sum.scan(&backwards, &Layout::whole(data.len()), None),
        "reversed",
    );

    let mut expected = data.clone();
    for (range, sum) in layout.ranges.iter().zip(sums) {
        expected[range.clone()].iter_mut().for_each(|element| *element = element.wrapping_sub(sum));
    }
    let differences =
        stream.apply(Arithmetic::Subtract).within(segments).run(&input, &on_device)?;
    assert_same(&differences.to_vec()?, &expected, "differences");

    for bits in [4, 17] {
        let indices: Vec<u32> = data.iter().map(|element| element >> (32 - bits)).collect();
        let (mut counts, mut sums) = (vec![0u64; 1 << bits], vec![0u32; 1 << bits]);
        for (&index, &element) in indices.iter().zip(&data) {
            counts[index as usize] += 1;
            sums[index as usize] = sums[index as usize].wrapping_add(element);
        }
        let bins = Bins::even(stream, 0..=u32::MAX, 1 << bits)?;
        assert_same(&stream.histogram(&input, &bins)?.to_vec()?, &counts, bits);
        let by_index =
            stream.reduce(Sum).run_by_index(&stream.upload(&indices)?, &input, 1 << bits)?;
        assert_same(&by_index.to_vec()?, &sums, bits);
    }
    Ok(())
}

fn moves_span_parts(t: &mut Test) -> Result<()> {
    let len = long(t);
    let data = Pattern::Random.make::<u32>(&mut t.rng, len);
    let mut indices: Vec<usize> = (0..len).map(|_| t.rng.usize(..len)).collect();
    let narrow = |indices: &[usize]| {
        t.stream.upload(&indices.iter().map(|&index| index as u32).collect::<Vec<_>>())
    };
    let (stream, input) = (&t.stream, t.stream.upload(&data)?);
    assert_same(
        &stream.gather(&input, &narrow(&indices)?)?.to_vec()?,
        &oracle::gather(&data, &indices),
        "gather",
    );
    (indices[len - 2], indices[len / 2]) = (len, len);
    let refused = stream.gather(&input, &narrow(&indices)?).map(drop);
    assert!(
        matches!(refused, Err(rocprim::Error::BadIndex { at, .. }) if at == len / 2),
        "{refused:?}"
    );

    let counts: Vec<usize> = data.iter().map(|&element| element as usize % 4).collect();
    let repeated: Vec<u32> =
        data.iter().zip(&counts).flat_map(|(&element, &count)| vec![element; count]).collect();
    assert_same(&stream.repeat(&input, &narrow(&counts)?)?.to_vec()?, &repeated, "repeat");

    let (batch, rows) = (3, 7);
    let columns = len / (batch * rows);
    let source = |index: usize| {
        index / (rows * columns) * rows * columns + index % rows * columns + index / rows % columns
    };
    let expected: Vec<u32> = (0..batch * rows * columns).map(|index| data[source(index)]).collect();
    let transposed =
        stream.transpose(rows, columns).batch(batch).run(input.slice(..expected.len()))?;
    assert_same(&transposed.to_vec()?, &expected, "transpose");
    Ok(())
}
