//! Device vectors, views and pinned memory.

use std::fmt::Debug;

use anyhow::Result;
use rocprim::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Event, PinnedVec, Pod, Segments, Stream, Transfer,
};
use rocprim_tests::assert_refused;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{assert_same, noise};

pub fn register(suite: &mut Suite) {
    suite.add(elements_of_any_size_are_copied_and_filled);
    suite.add(views_nest_and_check_their_ranges);
    suite.add_for::<u32, _>(calls_take_buffers_and_views_in_every_way);
    suite.add(new_buffers_never_show_old_contents);
    suite.add(impossible_sizes_are_errors);
    suite.add_for::<u32, _>(pinned_copies_run_in_stream_order);
    suite.add(a_dropped_or_forgotten_transfer_is_safe);
    suite.add(only_the_host_views_a_slice_where_it_lies);
}

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<(Stream, Event, Segments, rocprim::Device, rocprim::Error)>();
    shareable::<(DeviceVec<u8>, DeviceSlice<u8>, DeviceSliceMut<u8>, PinnedVec<u8>, Transfer<u8>)>(
    );
};

fn elements_of_any_size_are_copied_and_filled(t: &mut Test) -> Result<()> {
    fn check<T: Pod + Debug>(t: &mut Test) -> Result<()> {
        for len in [0, 1, 2, 2047, 2049] {
            let (data, value) = (noise::<T>(&mut t.rng, len), noise::<T>(&mut t.rng, 1)[0]);
            let (source, mut copy) = (Guarded::new(t, &data)?, Guarded::output(t, len)?);
            copy.view_mut().copy_from(source.view())?;
            assert_same(&copy.read()?, &data, "a copy");
            assert_same(&source.view().to_device_vec()?.to_vec()?, &data, "a new copy");
            copy.view_mut().fill(value)?;
            assert_same(&copy.read()?, &vec![value; len], "a fill");
            copy.view_mut().copy_from_host(&data)?;
            assert_same(&copy.read()?, &data, "an upload");
        }
        Ok(())
    }
    for check in [
        check::<()>,
        check::<u8>,
        check::<u16>,
        check::<[u8; 3]>,
        check::<f32>,
        check::<u64>,
        check::<[u64; 40]>,
    ] {
        check(t)?;
    }
    Ok(())
}

#[expect(clippy::reversed_empty_ranges)]
fn views_nest_and_check_their_ranges(t: &mut Test) -> Result<()> {
    let mut data = t.stream.upload(&[0u16, 1, 2, 3, 4, 5])?;
    assert_eq!(data.slice(1..).slice(1..=2).to_vec()?, [2, 3]);
    assert!(data.slice(6..).is_empty());
    let (mut left, right) = data.split_at_mut(3);
    left.copy_from(right)?;
    data.truncate(5);
    assert_eq!(data.to_vec()?, [3, 4, 5, 3, 4]);
    assert_refused!(data.try_slice(2..6), OutOfRange, "2..6", "5 elements");
    assert_refused!(data.try_slice(3..2), OutOfRange);
    assert_refused!(data.try_slice_mut(..=usize::MAX), OutOfRange);
    assert_refused!(data.try_split_at_mut(6), OutOfRange);
    assert_refused!(data.read(5), OutOfRange);
    Ok(())
}

fn calls_take_buffers_and_views_in_every_way(t: &mut Test) -> Result<()> {
    let (stream, mut data) = (&t.stream, t.stream.upload(&[3u32, 1, 2])?);
    let shared = data.slice(..);
    assert_eq!(
        [stream.sum(&data)?, stream.sum(shared)?, stream.sum(Box::new(shared).as_ref())?],
        [6; 3]
    );
    assert_eq!(stream.sum(&mut data)?, 6);
    let mut view = data.slice_mut(..2);
    stream.sort().keys(&mut view)?;
    assert_eq!((view.to_vec()?, stream.sum(&view)?, stream.sum(view)?), (vec![1, 3], 4, 4));
    stream.sort().keys(data.slice_mut(1..))?;
    assert_eq!(data.to_vec()?, [1, 2, 3]);
    Ok(())
}

fn new_buffers_never_show_old_contents(t: &mut Test) -> Result<()> {
    t.stream.filled(1000, u32::MAX)?;
    t.device().pinned::<u32>(1000)?.fill(7);
    assert_eq!(t.stream.zeros::<u32>(1000)?.to_vec()?, [0; 1000]);
    assert_eq!(*t.device().pinned::<u32>(1000)?, [0; 1000]);
    Ok(())
}

fn impossible_sizes_are_errors(t: &mut Test) -> Result<()> {
    assert_refused!(t.stream.zeros::<u64>(usize::MAX / 2), TooLarge, "bytes");
    assert_refused!(t.device().pinned::<u64>(usize::MAX / 2), TooLarge);
    assert_refused!(t.stream.zeros::<u8>(1 << 60), OutOfMemory, "1152921504606846976 bytes");
    assert_refused!(t.stream.zeros::<u8>(isize::MAX as usize), OutOfMemory);
    assert_eq!(t.stream.zeros::<()>(usize::MAX)?.len(), usize::MAX);
    assert_eq!(t.stream.zeros::<u8>(2)?.to_vec()?, [0, 0]);
    Ok(())
}

fn pinned_copies_run_in_stream_order(t: &mut Test) -> Result<()> {
    let (mut source, target) = (t.device().pinned::<u32>(3000)?, t.device().pinned::<u32>(3000)?);
    source.iter_mut().rev().zip(0..).for_each(|(x, i)| *x = i);
    let mut keys = t.stream.zeros::<u32>(3000)?;
    let refused = keys.slice_mut(1..).copy_from_pinned(source).expect_err("the lengths differ");
    assert_refused!(Err::<(), _>(refused.error), LengthMismatch, "3000", "2999");

    let upload = keys.copy_from_pinned(refused.buffer)?;
    t.stream.sort().keys(&mut keys)?;
    let download = keys.copy_to_pinned(target)?;
    // Neither of these may reach the copy that is already queued.
    keys.fill(9)?;
    upload.wait()?.fill(8);
    assert!(download.wait()?.iter().copied().eq(0..3000));
    Ok(())
}

fn a_dropped_or_forgotten_transfer_is_safe(t: &mut Test) -> Result<()> {
    let mut data = t.stream.zeros::<u8>(1 << 16)?;
    for (value, forget) in [(1, false), (2, true)] {
        let mut host = t.device().pinned(data.len())?;
        host.fill(value);
        let transfer = data.copy_from_pinned(host)?;
        if forget {
            // Still reachable, so that a leak checker has nothing to say.
            static FORGOTTEN: std::sync::OnceLock<Transfer<u8>> = std::sync::OnceLock::new();
            FORGOTTEN.get_or_init(|| transfer);
        } else {
            drop(transfer);
        }
        assert_eq!(data.to_vec()?, [value; 1 << 16]);
    }
    Ok(())
}

fn only_the_host_views_a_slice_where_it_lies(t: &mut Test) -> Result<()> {
    let (input, mut output) = ([3u32, 1, 2], [0u32; 3]);
    if t.device().index().is_some() {
        let refusals = [
            DeviceSlice::from_host(&t.stream, &input).err(),
            DeviceSliceMut::from_host(&t.stream, &mut output).err(),
        ];
        assert!(
            refusals.iter().all(|error| matches!(error, Some(rocprim::Error::WrongDevice { .. }))),
            "{refusals:?}"
        );
        return Ok(());
    }
    let keys = DeviceSlice::from_host(&t.stream, &input)?;
    assert_eq!(keys.as_ptr(), input.as_ptr());
    t.stream.sort().keys_into(keys, DeviceSliceMut::from_host(&t.stream, &mut output)?)?;
    assert_eq!(output, [1, 2, 3]);
    Ok(())
}
