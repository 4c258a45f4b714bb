//! The scratch that calls say they need is enough for them.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Method, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(measured_calls_do_not_run_and_then_fit);
    suite.add_for::<u32, _>(the_scratch_asked_for_is_enough);
}

fn measured_calls_do_not_run_and_then_fit(t: &mut Test) -> Result<()> {
    const LEN: usize = 5000;
    let (stream, other) = (&t.stream, t.device().stream()?);
    let data: Vec<u32> = (0..LEN).map(|_| t.rng.u32(..LEN as u32)).collect();
    let (keys, mut count, mut elsewhere) =
        (stream.upload(&data)?, stream.zeros(1)?, other.zeros::<u8>(1)?);
    let [mut a, mut b, mut c, mut d] =
        [(); 4].map(|()| stream.zeros::<u32>(LEN).expect("a buffer"));
    let mut calls = |a: &mut rocprim::DeviceVec<u32>| {
        a.copy_from(&keys)?;
        a.slice_mut(..1).fill(1)?;
        stream.scatter(&keys, &keys, &mut *a)?;
        stream.reduce(rocprim::op::Sum).scatter(&keys, &keys, &mut *a)?;
        stream.sort().unique_into(&keys, a, &mut b, &mut c, &mut d, &mut count)
    };
    let bytes = stream.scratch_for(|| calls(&mut a).and(elsewhere.fill(1)))?;
    assert_eq!(a.to_vec()?, [0; LEN]);
    assert_eq!((bytes > 8 * LEN, elsewhere.read(0)? == 1), (t.is_gpu(), t.is_gpu()));
    stream.reserve_scratch(bytes)?;
    let reserved = stream.scratch_bytes();
    calls(&mut a)?;
    assert_eq!((stream.scratch_bytes(), Some(&a.read(0)?)), (reserved, data.iter().min()));
    if t.is_gpu() {
        assert_refused!(
            stream.scratch_for(|| stream.sum(&keys).map(drop)),
            InvalidArgument,
            "_into"
        );
        assert_refused!(
            stream.scratch_for(|| stream.sort().keys_into(&keys, a.slice_mut(1..))),
            LengthMismatch
        );
        assert_eq!(stream.sum(&keys)?, data.iter().sum::<u32>());
    }
    Ok(())
}

fn the_scratch_asked_for_is_enough(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    let (stream, len) = (&t.stream, t.scaled(6000, 0, 3_000_000));
    let fits = |bytes: usize, call: &mut dyn FnMut() -> rocprim::Result<()>| -> Result<()> {
        stream.trim()?;
        stream.reserve_scratch(bytes)?;
        let reserved = stream.scratch_bytes();
        call()?;
        assert_eq!(stream.scratch_bytes(), reserved);
        assert!(reserved <= bytes + bytes / 32 + 512);
        Ok(())
    };
    let (mut a, mut b, mut wide) =
        (stream.zeros::<u32>(len)?, stream.zeros::<u32>(len)?, stream.zeros::<[u8; 12]>(len)?);
    let mut indices = stream.zeros::<i64>(len)?;
    let rows = Segments::rows(3, len / 3)?;
    for sort in [
        stream.sort(),
        stream.sort().method(Method::Merge),
        stream.sort().descending().within(&rows),
    ] {
        fits(sort.scratch_for_keys::<u32>(len)?, &mut || {
            sort.keys(&mut a).and(sort.keys_into(&a, &mut b))
        })?;
        fits(sort.scratch_for_pairs::<u32, u32>(len)?, &mut || sort.pairs(&mut a, &mut b))?;
        fits(sort.scratch_for_pairs::<u32, [u8; 12]>(len)?, &mut || sort.pairs(&mut a, &mut wide))?;
        fits(sort.scratch_for_spare::<u32, ()>(len)?, &mut || {
            sort.keys_with_spare(&mut a, &mut b)
        })?;
        fits(sort.scratch_for_indices::<u32, i64>(len)?, &mut || {
            sort.indices_into(&a, &mut indices)
        })?;
    }
    let (scan, reduce) = (stream.scan(Sum), stream.reduce(Max));
    fits(scan.scratch_for::<u32>(len)?, &mut || {
        scan.inclusive_in_place(&mut a).and(scan.exclusive_in_place(&mut a, 0))
    })?;
    fits(reduce.scratch_for::<u32>(len)?, &mut || reduce.run(&a).and(reduce.arg(&a)).map(drop))?;
    for bytes in [scan.scratch_for::<u32>(1 << 30)?, reduce.scratch_for::<u32>(1 << 30)?] {
        assert!(bytes < (4 << 30) / 100, "{bytes}");
    }
    Ok(())
}
