//! Gathers and scatters that never wait, repeats, the in-place twins, and the scratch of any calls.

use std::fmt::Debug;

use anyhow::Result;
use rocprim::{Compare, Pod, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::sample::{assert_same, noise};

pub fn register(suite: &mut Suite) {
    suite.add(an_index_outside_moves_nothing::<u8>);
    suite.add(an_index_outside_moves_nothing::<[u16; 3]>);
    suite.add(an_index_outside_moves_nothing::<u64>);
    suite.add(an_index_outside_moves_nothing::<[u32; 20]>);
    suite.add(rows_are_checked);
    suite.add(a_permutation_has_an_inverse);
    suite.add_for::<u32, _>(the_unchecked_calls_give_what_their_twins_do);
    suite.add(elements_fill_their_segments::<u32>);
    suite.add(elements_fill_their_segments::<[u8; 21]>);
    suite.add(in_place_twins_match);
    suite.add_for::<u32, _>(measured_calls_do_not_run_and_then_fit);
}

fn an_index_outside_moves_nothing<T: Pod + Debug>(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    for (rows, width, count) in [(0, 1, 3), (5, 1, 0), (300, 1, 2500), (7, 16, 40), (3, 700, 40)] {
        let (data, default) =
            (noise::<T>(&mut t.rng, 1 + rows * width), noise::<T>(&mut t.rng, 1)[0]);
        let indices: Vec<i16> = (0..count).map(|_| t.rng.i16(-3..rows as i16 + 3)).collect();
        // The second view is not aligned beyond its type.
        for (skip, default) in [(0, default), (1, T::zeroed())] {
            let row = |&index: &i16| {
                data[skip..].chunks(width).take(rows).nth(index as usize).map(<[T]>::to_vec)
            };
            let expected: Vec<T> = indices
                .iter()
                .flat_map(|index| row(index).unwrap_or(vec![default; width]))
                .collect();
            let input = stream.upload(&data)?;
            let gathered = stream.gather_rows_or(
                input.slice(skip..skip + rows * width),
                width,
                &stream.upload(&indices)?,
                default,
            )?;
            assert_same(&gathered.to_vec()?, &expected, (rows, width));
        }
    }
    // Some are repeated, and some are outside.
    let indices: Vec<i64> = (0..5000).map(|_| t.rng.i64(-50..2500)).collect();
    let (data, mut expected) =
        (noise::<T>(&mut t.rng, indices.len()), noise::<T>(&mut t.rng, 2400));
    let mut output = stream.upload(&expected)?;
    stream.scatter_distinct(&stream.upload(&data)?, &stream.upload(&indices)?, &mut output)?;
    for (&index, &element) in indices.iter().zip(&data) {
        expected.get_mut(index as usize).into_iter().for_each(|place| *place = element);
    }
    assert_same(&output.to_vec()?, &expected, "scattered");
    Ok(())
}

fn rows_are_checked(t: &mut Test) -> Result<()> {
    let (stream, data) = (&t.stream, t.stream.upload(b"abcdef")?);
    assert_eq!(
        stream.gather_rows(&data, 3, &stream.upload(&[1u64, 1, 0])?)?.to_vec()?,
        b"defdefabc"
    );
    let indices = stream.upload(&[0u32, 2])?;
    assert_refused!(stream.gather_rows(&data, 3, &indices), BadIndex, "indices[1] is 2");
    assert_refused!(stream.gather_rows(&data, 4, &indices), InvalidArgument, "rows of 4");
    assert_refused!(stream.gather_rows_or(&data, 0, &indices, 0), InvalidArgument, "rows of 0");
    assert_refused!(stream.gather_rows_or(data.slice(..0), usize::MAX, &indices, 0), TooLarge);
    assert_refused!(
        stream.gather_or_into(&data, &indices, 0, &mut stream.zeros(3)?),
        LengthMismatch
    );
    assert_eq!(
        stream.gather_or(&stream.filled(300, 7u8)?, &stream.upload(&[-1i8, 127])?, 9)?.to_vec()?,
        [9, 7]
    );
    assert_eq!(stream.gather_or(&stream.zeros::<()>(1)?, &indices, ())?.len(), 2);
    Ok(())
}

fn a_permutation_has_an_inverse(t: &mut Test) -> Result<()> {
    let mut permutation: Vec<u32> = (0..t.scaled(5000, 50_000, 5_000_000)).collect();
    t.rng.shuffle(&mut permutation);
    let (stream, input) = (&t.stream, t.stream.upload(&permutation)?);
    let inverse = stream.inverse_permutation(&input)?.to_vec()?;
    assert!(
        permutation.iter().map(|&index| inverse[index as usize]).eq(0..permutation.len() as u32)
    );
    let of_none = stream.inverse_permutation(&stream.upload(&[3i8, -1, 3, 4])?)?.to_vec()?;
    assert_eq!(of_none, [u32::MAX, u32::MAX, u32::MAX, 0]);
    let (mut narrow, mut wide) = (stream.zeros::<i8>(3)?, stream.zeros::<i64>(3)?);
    let repeats = stream.upload(&[2u8, 0, 0])?;
    stream.inverse_permutation_into(&repeats, &mut narrow)?;
    stream.inverse_permutation_into(&repeats, &mut wide)?;
    assert_eq!((narrow.to_vec()?, wide.to_vec()?), (vec![1, -1, 0], vec![1, -1, 0]));
    assert_refused!(
        stream.inverse_permutation_into(&input, &mut stream.zeros::<u8>(input.len())?),
        TooLarge
    );
    Ok(())
}

fn elements_fill_their_segments<T: Pod + Debug>(t: &mut Test) -> Result<()> {
    let mut layouts = assorted(t, 3000)?;
    layouts.push(Layout::on_device(t, &[3, 0, 2500], 3000, 3001)?);
    let stream = &t.stream;
    for layout in &layouts {
        let (data, mut expected) =
            (noise::<T>(&mut t.rng, layout.ranges.len()), noise::<T>(&mut t.rng, layout.len));
        let (input, mut output) = (stream.upload(&data)?, stream.upload(&expected)?);
        stream.repeat_into(&input, layout.segments.as_ref().expect("segments"), &mut output)?;
        layout
            .ranges
            .iter()
            .zip(&data)
            .for_each(|(range, &element)| expected[range.clone()].fill(element));
        assert_same(&output.to_vec()?, &expected, layout);
        let counts =
            stream.upload(&layout.ranges.iter().map(|range| range.len()).collect::<Vec<_>>())?;
        let joined: Vec<T> =
            layout.ranges.iter().flat_map(|range| expected[range.clone()].to_vec()).collect();
        assert_same(&stream.repeat(&input, &counts)?.to_vec()?, &joined, layout);
    }
    let two = stream.zeros::<T>(2)?;
    assert_refused!(stream.repeat(&two, &stream.upload(&[1i64, -1])?), InvalidArgument, "negative");
    assert_refused!(stream.repeat(&two, &stream.filled(2, 1u32 << 31)?), InvalidArgument, "add up");
    assert_refused!(
        stream.repeat_into(&two, &Segments::rows(2, 2)?, &mut stream.zeros(3)?),
        InvalidSegments
    );
    Ok(())
}

fn in_place_twins_match(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    for len in [0, 1, 2, 3, t.scaled(9000, 9000, 3_000_000)] {
        let data: Vec<f32> = (0..len).map(|_| t.rng.f32()).collect();
        let (input, mut count) = (stream.upload(&data)?, stream.zeros(1)?);
        let flags = stream.upload(&data.iter().map(|&x| u8::from(x < 0.7)).collect::<Vec<_>>())?;
        let [mut exp, mut differences, mut kept, mut parted] =
            [(); 4].map(|()| input.to_device_vec().expect("a copy"));
        stream.exp_in_place(&mut exp)?;
        assert_same(&exp.to_vec()?, &stream.exp(&input)?.to_vec()?, len);
        stream.adjacent_difference_in_place(&mut differences)?;
        assert_same(&differences.to_vec()?, &stream.adjacent_difference(&input)?.to_vec()?, len);

        let (passed, rest): (Vec<f32>, Vec<f32>) = data.iter().partition(|&&x| x < 0.7);
        stream.select(&flags).run_in_place(&mut kept, &mut count)?;
        assert_same(&kept.to_vec()?, &[&passed, &data[count.read(0)? as usize..]].concat(), len);
        stream
            .select_where(&input, Compare::Less, 0.7)
            .partition_in_place(&mut parted, &mut count)?;
        assert_same(&parted.to_vec()?, &[passed, rest].concat(), len);
    }
    Ok(())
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

fn the_unchecked_calls_give_what_their_twins_do(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let (letters, indices) = (stream.upload(b"abc")?, stream.upload(&[2u32, 0, 2])?);
    let (first, second) = (stream.upload(&[1u32, 4, 4])?, stream.upload(&[2u32, 4])?);
    let (mut gathered, mut scattered) = (stream.zeros(3)?, stream.upload(b"....")?);
    let (mut keys, mut pair_keys, mut values) =
        (stream.zeros(5)?, stream.zeros(5)?, stream.zeros(5)?);
    // SAFETY: the indices are within both buffers, and the keys are sorted.
    unsafe {
        stream.gather_into_unchecked(&letters, &indices, &mut gathered)?;
        stream.scatter_unchecked(&letters, &indices, &mut scattered)?;
        stream.merge().keys_into_unchecked(&first, &second, &mut keys)?;
        let (second, merged) = ((&second, &stream.upload(b"XY")?), (&mut pair_keys, &mut values));
        stream.merge().pairs_into_unchecked((&first, &letters), second, merged)?;
    }
    assert_eq!((gathered.to_vec()?, scattered.to_vec()?), (b"cac".to_vec(), b"b.c.".to_vec()));
    assert_eq!([keys.to_vec()?, pair_keys.to_vec()?], [[1, 2, 4, 4, 4]; 2]);
    assert_eq!(values.to_vec()?, b"aXbcY");
    Ok(())
}
