//! The adaptors, the values that they pass on, and the ends that store or count them.

use std::cell::Cell;
use std::cmp::Reverse;
use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use rocprim::expr::{Expr, Record};
use rocprim::iter::Iter;
use rocprim::{Bins, Complex, Device, Stream, f16};
use rocprim_tests::assert_refused;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{Pattern, assert_same, noise};

use super::{Hit, HitExpr, lengths, needs_closures, random_hits};

pub fn register(suite: &mut Suite) {
    suite.add(a_map_of_two_inputs_fills_its_outputs);
    suite.add(update_changes_each_element_in_place);
    suite.add(narrow_elements_are_right_in_aligned_buffers::<1>);
    suite.add(narrow_elements_are_right_in_aligned_buffers::<3>);
    suite.add(narrow_elements_are_right_in_aligned_buffers::<8>);
    suite.add(a_filter_keeps_the_order);
    suite.add(filters_combine_and_leave_their_count_on_the_device);
    suite.add(get_or_reads_within_the_buffer_alone);
    suite.add(records_nest_and_may_be_unaligned);
    suite.add(items_may_have_no_size);
    suite.add(a_histogram_counts_what_is_kept);
    suite.add(a_view_takes_another_type);
    suite.add(a_chain_runs_while_its_thread_exits);
    suite.add(a_repeated_chain_takes_each_calls_values_and_alignment);
}

fn a_map_of_two_inputs_fills_its_outputs(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in lengths(t) {
        let (a, b) = (noise::<u8>(&mut t.rng, len), noise::<i64>(&mut t.rng, len));
        let (left, right) = (Guarded::new(t, &a)?, Guarded::new(t, &b)?);
        let (mut sums, mut flags) =
            (Guarded::<i64>::output(t, len)?, Guarded::<u8>::output(t, len)?);
        let chain = Iter::from(left.view()).zip(right.view()).enumerate();
        let chain = chain.map(|(i, (a, b))| (a.cast::<i64>() + b - i.cast::<i64>(), a.gt(99)));
        chain.clone().collect_into((sums.view_mut(), flags.view_mut()))?;

        let sum = |i: usize| i64::from(a[i]).wrapping_add(b[i]).wrapping_sub(i as i64);
        assert_same(&sums.read()?, &(0..len).map(sum).collect::<Vec<_>>(), len);
        assert_same(&flags.read()?, &a.iter().map(|&a| u8::from(a > 99)).collect::<Vec<_>>(), len);
        let (new_sums, new_flags) = chain.unzip()?;
        assert_eq!((new_sums.to_vec()?, new_flags.to_vec()?), (sums.read()?, flags.read()?));
    }
    Ok(())
}

fn update_changes_each_element_in_place(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in lengths(t) {
        let data = noise::<[u16; 3]>(&mut t.rng, len);
        let mut buffer = Guarded::new(t, &data)?;
        buffer.view_mut().update(|[a, b, c]| [b, a + c, c + 1])?;
        let expected: Vec<_> =
            data.iter().map(|&[a, b, c]| [b, a.wrapping_add(c), c.wrapping_add(1)]).collect();
        assert_same(&buffer.read()?, &expected, len);
    }
    Ok(())
}

/// A GPU reads and writes those several at a time.
fn narrow_elements_are_right_in_aligned_buffers<const SIZE: usize>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in lengths(t) {
        let mut expected = noise::<[u8; SIZE]>(&mut t.rng, len + 20);
        let mut buffer = t.stream.upload(&expected)?;
        buffer.slice_mut(..len).update(|bytes| bytes.map(|byte| byte ^ 5))?;
        expected[..len].as_flattened_mut().iter_mut().for_each(|byte| *byte ^= 5);
        assert_same(&buffer.to_vec()?, &expected, len);

        let view = buffer.slice(..len);
        let totals = view.iter().enumerate().map(|(i, bytes)| bytes[SIZE - 1] + i.cast::<u8>());
        let (totals, copies) = totals.scan(0, |a, b| a + b).zip(view).unzip()?;
        let add = |total: &mut u8, i: usize| {
            *total = total.wrapping_add(expected[i][SIZE - 1]).wrapping_add(i as u8);
            Some(*total)
        };
        assert_same(&totals.to_vec()?, &(0..len).scan(0, add).collect::<Vec<_>>(), len);
        assert_same(&copies.to_vec()?, &expected[..len], len);
    }
    Ok(())
}

fn a_filter_keeps_the_order(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in lengths(t) {
        let hits = random_hits(t, len);
        let input = t.stream.upload(&hits)?;
        for least in [-11.0, 0.0, 9.5, 11.0] {
            let (indices, kept) =
                input.iter().enumerate().filter(|(_, hit)| hit.score.gt(least)).unzip()?;
            let expected = (0u64..).zip(hits.iter().copied()).filter(|(_, hit)| hit.score > least);
            let (expected_indices, expected_hits): (Vec<_>, Vec<_>) = expected.unzip();
            assert_same(&indices.to_vec()?, &expected_indices, (len, least));
            assert_same(&kept.to_vec()?, &expected_hits, (len, least));
        }
    }
    Ok(())
}

fn filters_combine_and_leave_their_count_on_the_device(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in lengths(t) {
        let before = noise::<u8>(&mut t.rng, len);
        let (mut output, mut count) = (Guarded::new(t, &before)?, Guarded::<u64>::output(t, 1)?);
        let chain = t
            .stream
            .indices(len)
            .filter(|i| (i % 3).ne(0))
            .map(|i| i.cast::<u8>())
            .filter(|x| x.lt(200));
        chain.collect_into(output.view_mut(), count.view_mut())?;
        let kept: Vec<u8> =
            (0..len).filter(|i| i % 3 != 0).map(|i| i as u8).filter(|&x| x < 200).collect();
        assert_eq!(count.read()?, [kept.len() as u64]);
        assert_same(&output.read()?, &[&kept, &before[kept.len()..]].concat(), len);
    }
    Ok(())
}

fn get_or_reads_within_the_buffer_alone(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let none = Hit { score: -1.0, id: 7 };
    let indices = [0, 1, 99, 100, -1, 1 << 32, (1 << 61) + 1, i64::MAX, i64::MIN];
    let input = t.stream.upload(&indices)?;
    for len in [0, 1, 100] {
        let hits = random_hits(t, len);
        let table = t.stream.upload(&hits)?;
        let read = |i: Expr<i64>| {
            [table.get_or(i, none), table.get_or(i.cast::<i8>(), none), table.get_or(0, none)]
        };
        let expected =
            |i: i64| usize::try_from(i).ok().and_then(|i| hits.get(i).copied()).unwrap_or(none);
        let expected = indices.map(|i| [i, (i as i8).into(), 0].map(expected));
        assert_same(&input.iter().map(read).collect()?.to_vec()?, &expected, len);
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, Pod, Zeroable, Record)]
#[repr(C, packed)]
struct Packed {
    tag: u8,
    value: f64,
    hit: Hit,
    pair: Wrapper<[i16; 2]>,
    wave: Complex<f16>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable, Record)]
#[repr(transparent)]
struct Wrapper<T>(T)
where
    T: Record;

fn records_nest_and_may_be_unaligned(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data = noise::<Packed>(&mut t.rng, 3000);
    let input = Guarded::new(t, &data)?;
    let changed = Iter::from(input.view()).map(|record| {
        let (Reverse(id), [low, high]) = (Reverse(record.hit.id), record.pair.0);
        let hit = HitExpr { id: id + record.tag.cast::<u32>(), ..record.hit };
        let wave = Complex { re: record.wave.im, im: record.wave.re };
        record
            .tag
            .gt(127)
            .select(PackedExpr { hit, pair: WrapperExpr([high, low]), wave, ..record }, record)
    });
    let change = |&record: &Packed| {
        let Packed { tag, hit, pair: Wrapper([low, high]), wave, .. } = record;
        let hit = Hit { id: hit.id.wrapping_add(tag.into()), ..hit };
        let wave = Complex { re: wave.im, im: wave.re };
        if tag > 127 { Packed { hit, pair: Wrapper([high, low]), wave, ..record } } else { record }
    };
    assert_same(
        &changed.collect()?.to_vec()?,
        &data.iter().map(change).collect::<Vec<_>>(),
        "packed",
    );
    Ok(())
}

fn items_may_have_no_size(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let mut nothing = t.stream.zeros::<[u32; 0]>(5)?;
    let (empty, indices) = nothing.iter().enumerate().map(|(i, empty)| (empty, i)).unzip()?;
    assert_eq!((empty.len(), indices.to_vec()?), (5, vec![0, 1, 2, 3, 4]));
    assert_eq!(nothing.iter().filter(|_| true).collect()?.len(), 5);
    t.stream.sort().by_key(&mut nothing, |empty| empty)?;
    assert_eq!(t.stream.sort().indices_by_key(&nothing, |empty| empty)?.to_vec()?, [0, 1, 2, 3, 4]);
    Ok(())
}

fn a_histogram_counts_what_is_kept(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for (len, count) in
        [(0, 4), (1, 1), (t.scaled(20_000, 100_000, 3_000_000), 16), (30_000, 1 << 16)]
    {
        let data = Pattern::Random.make::<i16>(&mut t.rng, len);
        let (input, bins) =
            (t.stream.upload(&data)?, Bins::even(&t.stream, -8192.0f32..8192.0, count)?);
        let mut counts = Guarded::output(t, count)?;
        let samples = input.iter().filter(|x| (x & 1).eq(0)).map(|x| x.cast::<f32>() / 2.0);
        samples.histogram_into(&bins, counts.view_mut())?;
        let mut expected = vec![0; count];
        for x in data.iter().filter(|&&x| x % 2 == 0 && (-16_384..16_384).contains(&x)) {
            expected[(i64::from(*x) + 16_384) as usize * count / 32_768] += 1;
        }
        assert_same(&counts.read()?, &expected, (len, count));
    }
    let bytes = t.stream.indices(1000).map(|i| (i % 7).cast::<i8>() - 3);
    assert_eq!(bytes.histogram(&Bins::from_edges(&t.stream, &[-3, 0, 3])?)?.to_vec()?, [429, 429]);
    Ok(())
}

fn a_view_takes_another_type(t: &mut Test) -> Result<()> {
    let mut words = t.stream.upload(&[1u32, 2, 3, 4, 5, 6])?;
    assert_eq!(words.view_as::<[u32; 3]>()?.to_vec()?, [[1, 2, 3], [4, 5, 6]]);
    words.view_as_mut::<u64>()?.slice_mut(1..2).fill(9)?;
    assert_eq!(words.to_vec()?, [1, 2, 9, 0, 5, 6]);
    assert!(words.slice(1..1).view_as::<u64>()?.is_empty());
    assert_refused!(words.view_as::<[u32; 4]>(), InvalidArgument, "24 bytes", "16");
    assert_refused!(words.view_as::<()>(), InvalidArgument, "size is 0");
    assert_refused!(words.slice(1..3).view_as::<u64>(), InvalidArgument, "multiple of 8");
    Ok(())
}

/// A thread remembers the program of a chain. The second pass finds each program that the first pass made.
fn a_repeated_chain_takes_each_calls_values_and_alignment(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data: Vec<u32> = (0..1000).collect();
    let input = t.stream.upload(&data)?;
    for (factor, (from, to)) in (2u32..).zip([(0, 0), (1, 0), (0, 1), (4, 4)].repeat(2)) {
        let mut output = t.stream.zeros::<u32>(1000)?;
        let part = input.slice(from..from + 900);
        part.iter().map(move |x| x * factor).collect_into(output.slice_mut(to..to + 900))?;
        let expected: Vec<u32> = data[from..from + 900].iter().map(|x| x * factor).collect();
        assert_same(&output.to_vec()?[to..to + 900], &expected, (from, to));
    }
    Ok(())
}

/// A thread destroys its thread-locals in reverse order, so the crate's are gone by then.
fn a_chain_runs_while_its_thread_exits(_: &mut Test) -> Result<()> {
    struct LastSum(Stream, mpsc::Sender<rocprim::Result<u64>>);
    impl Drop for LastSum {
        fn drop(&mut self) {
            self.1.send(self.0.indices(4).map(|i| i * 2).sum()).expect("the test is waiting");
        }
    }
    thread_local!(static LAST: Cell<Option<LastSum>> = const { Cell::new(None) });

    let (stream, (sender, sums)) = (Device::host().stream()?, mpsc::channel());
    let first = thread::spawn(move || {
        LAST.set(Some(LastSum(stream.clone(), sender)));
        stream.indices(4).map(|i| i + 1).sum()
    });
    assert_eq!((first.join().expect("no panic")?, sums.recv()??), (10, 12));
    Ok(())
}
