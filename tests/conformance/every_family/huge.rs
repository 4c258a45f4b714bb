//! Lengths past 2^31 and 2^32. They take tens of gigabytes, so they run one at a time, on a card.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use rocprim::op::{Max, Sum};
use rocprim::{DeviceVec, Method, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::sample::Sample;

pub fn register(suite: &mut Suite) {
    suite.add_for::<u8, _>(scans_wrap_and_widen);
    suite.add_for::<u8, _>(reductions_reach_the_end);
    suite.add_for::<u32, _>(keys_sort_in_both_directions);
    suite.add_for::<u8, _>(narrow_values_follow_their_keys);
    suite.add_for::<u8, _>(indices_pass_32_bits);
    suite.add_for::<u8, _>(the_last_32_bit_index_is_reached);
    suite.add_for::<u8, _>(rows_sort_and_scan_in_batches);
    suite.add_for::<u8, _>(over_two_to_the_24_segments_are_all_sorted);
}

const LEN: usize = (1 << 32) + 1000;

/// The card to one test, and its memory back afterwards.
struct Turn(rocprim::Stream, #[expect(dead_code)] MutexGuard<'static, ()>);

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.trim().expect("the test's work succeeded");
    }
}

fn turn(t: &Test, gibibytes: usize) -> Result<Turn> {
    static CARD: Mutex<()> = Mutex::new(());
    let turn = Turn(t.stream.clone(), CARD.lock().unwrap_or_else(PoisonError::into_inner));
    let free = t.device().memory()?.map_or(0, |memory| memory.free);
    needs(
        t.is_card() && free >= gibibytes << 30,
        &format!("a real GPU with {gibibytes} GiB free"),
    )?;
    Ok(turn)
}

/// Element i is `(i + 1) * step`, wrapped.
fn multiples<T: Sample>(t: &Test, len: usize, step: T) -> Result<DeviceVec<T>> {
    let mut data = t.stream.filled(len, step)?;
    t.stream.scan(Sum).inclusive_in_place(&mut data)?;
    Ok(data)
}

fn check_all<T: Sample>(
    t: &Test,
    data: &DeviceVec<T>,
    expected: impl Fn(usize) -> usize + Sync,
) -> Result<()> {
    const STEP: usize = 1 << 26;
    let mut host = t.device().pinned::<T>(STEP)?;
    for start in (0..data.len()).step_by(STEP) {
        let part = &mut host[..STEP.min(data.len() - start)];
        data.slice(start..start + part.len()).copy_to_host(part)?;
        let first_wrong = |(chunk, elements): (usize, &[T])| {
            let mut numbered = elements.iter().zip(start + (chunk << 16)..);
            numbered.find(|&(x, i)| *x != T::of_int(expected(i) as i128)).map(|(&x, i)| (i, x))
        };
        let wrong = part.par_chunks(1 << 16).enumerate().find_map_first(first_wrong);
        assert_eq!(wrong, None);
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/167086>
fn scans_wrap_and_widen(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 42)?;
    t.needs::<u64>()?;
    for len in [(1 << 30) + 1, (1 << 32) + 1] {
        check_all(t, &multiples(t, len, 1u8)?, |i| i + 1)?;
        let mut data = t.stream.filled(len, 1u8)?;
        t.stream.scan(Sum).exclusive_in_place(&mut data, 0)?;
        check_all(t, &data, |i| i)?;
    }
    check_all(
        t,
        &t.stream.scan(Sum.widen::<u64>()).exclusive(&t.stream.filled(LEN, 3u8)?, 5)?,
        |i| 3 * i + 5,
    )
}

fn reductions_reach_the_end(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 5)?;
    t.needs::<u64>()?;
    let (stream, mut data) = (&t.stream, t.stream.filled(LEN, 1u8)?);
    data.slice_mut(LEN - 2..).fill(9)?;
    assert_eq!((stream.sum(&data)?, stream.max(&data)?), ((LEN + 16) as u8, Some(9)));
    assert_eq!(stream.reduce(Sum.widen::<u64>()).run(&data)?.read(0)?, LEN as u64 + 16);
    assert_eq!(stream.argmax(&data)?, Some((LEN - 2, 9)));
    assert_refused!(stream.reduce(Max).arg(&data), TooLarge, "u32");
    assert_refused!(stream.sort().indices(&data), TooLarge, "u32");
    Ok(())
}

fn keys_sort_in_both_directions(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 36)?;
    // The multiples of an odd number are each u32 once. Then come 1000 more zeros.
    let mut keys = multiples(t, LEN, 2_654_435_761u32)?;
    keys.slice_mut(1 << 32..).fill(0)?;
    t.stream.sort().method(Method::Merge).keys(&mut keys)?;
    check_all(t, &keys, |i| i.saturating_sub(1000))?;
    t.stream.sort().descending().keys(&mut keys)?;
    check_all(t, &keys, |i| (u32::MAX as usize).saturating_sub(i))
}

/// In `multiples(2^32 + 256, 1u8)`, each byte occurs this often.
const RUN: usize = (1 << 24) + 1;

fn narrow_values_follow_their_keys(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 18)?;
    let (mut keys, mut values) = (multiples(t, 256 * RUN, 1u8)?, multiples(t, 256 * RUN, 3u8)?);
    t.stream.sort().pairs(&mut keys, &mut values)?;
    check_all(t, &keys, |i| i / RUN)?;
    check_all(t, &values, |i| i / RUN * 3)
}

fn indices_pass_32_bits(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 77)?;
    let (keys, mut indices) = (multiples(t, 256 * RUN, 1u8)?, t.stream.zeros::<u64>(256 * RUN)?);
    t.stream.sort().indices_into(&keys, &mut indices)?;
    check_all(t, &indices, |i| i % RUN * 256 + (i / RUN + 255) % 256)
}

fn the_last_32_bit_index_is_reached(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 46)?;
    let indices = t.stream.sort().indices(&multiples(t, 1 << 32, 1u8)?)?;
    check_all(t, &indices, |i| i % (1 << 24) * 256 + ((i >> 24) + 255) % 256)
}

fn rows_sort_and_scan_in_batches(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 10)?;
    let (len, stride, count) = (1 << 16, (1 << 16) + 256, 66_000);
    let (mut data, rows) =
        (multiples(t, count * stride, 1u8)?, Segments::strided_rows(count, len, stride)?);
    assert!(data.len() > 1 << 32);
    t.stream.sort().within(&rows).keys(&mut data)?;
    check_all(t, &data, |i| if i % stride < len { i % stride / 256 } else { i + 1 })?;
    assert_eq!(t.stream.reduce(Max).within(&rows).arg(&data)?.0.to_vec()?, vec![255 * 256; count]);
    data.fill(1)?;
    t.stream.scan(Sum).within(&rows).inclusive_in_place(&mut data)?;
    check_all(t, &data, |i| if i % stride < len { i % stride + 1 } else { 1 })
}

fn over_two_to_the_24_segments_are_all_sorted(t: &mut Test) -> Result<()> {
    let _turn = turn(t, 1)?;
    let rows = Segments::rows((1 << 24) + 1, 2)?;
    for method in [Method::Auto, Method::Radix] {
        let mut keys = multiples(t, 2 * rows.len(), 128u8)?;
        t.stream.sort().method(method).within(&rows).keys(&mut keys)?;
        check_all(t, &keys, |i| i % 2 * 128)?;
    }
    Ok(())
}
