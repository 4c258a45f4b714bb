//! Moving elements and rows by index: gather, scatter and reverse.

use std::fmt::Debug;

use anyhow::Result;
use rocprim::{Integer, Pod};
use rocprim_tests::assert_refused;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::gather;
use rocprim_tests::sample::{Sample, assert_same, noise};

pub fn register(suite: &mut Suite) {
    suite.add(elements_move_as_in_a_loop::<(), u32>);
    suite.add(elements_move_as_in_a_loop::<u8, i8>);
    suite.add(elements_move_as_in_a_loop::<u16, u16>);
    suite.add(elements_move_as_in_a_loop::<f32, i32>);
    suite.add(elements_move_as_in_a_loop::<u64, u64>);
    suite.add(elements_move_as_in_a_loop::<[u8; 7], i64>);
    suite.add(elements_move_as_in_a_loop::<[u32; 5], u32>);
    suite.add(elements_move_as_in_a_loop::<[u16; 67], u32>);
    suite.add(a_bad_index_is_named_and_nothing_moves);
    suite.add(an_index_outside_moves_nothing::<u8>);
    suite.add(an_index_outside_moves_nothing::<[u16; 3]>);
    suite.add(an_index_outside_moves_nothing::<u64>);
    suite.add(an_index_outside_moves_nothing::<[u32; 20]>);
    suite.add(rows_are_checked);
}

fn elements_move_as_in_a_loop<T: Pod + Debug, I: Sample + Integer>(t: &mut Test) -> Result<()> {
    // Indices that repeat a lot, and few in a long buffer, of which some repeat.
    for (len, count, distinct) in
        [(0, 0, 0), (1, 5, 1), (100, 9000, 100), (9001, 6000, 6000), (50_000, 3000, 1000)]
    {
        let reach = len.min(I::HIGHEST.int() as usize);
        let choices: Vec<usize> = (0..distinct).map(|_| t.rng.usize(..reach)).collect();
        let at: Vec<usize> = (0..count).map(|_| choices[t.rng.usize(..distinct)]).collect();
        let (mut data, moved) = (noise::<T>(&mut t.rng, len), noise::<T>(&mut t.rng, count));
        let indices =
            Guarded::new(t, &at.iter().map(|&i| I::of_int(i as i128)).collect::<Vec<I>>())?;
        let (mut buffer, mut other) = (Guarded::new(t, &data)?, Guarded::new(t, &moved)?);

        t.stream.scatter(other.view(), indices.view(), buffer.view_mut())?;
        at.iter().zip(&moved).for_each(|(&i, &x)| data[i] = x);
        assert_same(&buffer.read()?, &data, ("scatter", len));
        t.stream.gather_into(buffer.view(), indices.view(), other.view_mut())?;
        assert_same(&other.read()?, &gather(&data, &at), ("gather", len));
        data.reverse();
        assert_same(&t.stream.reverse(buffer.view())?.to_vec()?, &data, ("reverse", len));
        t.stream.reverse_in_place(buffer.view_mut())?;
        assert_same(&buffer.read()?, &data, ("reverse in place", len));
    }
    Ok(())
}

fn a_bad_index_is_named_and_nothing_moves(t: &mut Test) -> Result<()> {
    let (stream, mut data, mut three) =
        (&t.stream, t.stream.filled(300, 1u8)?, t.stream.filled(3, 2u8)?);
    let (negative, past) = (stream.upload(&[0i8, -1, -2])?, stream.upload(&[299u64, 0, 1 << 32])?);
    assert_refused!(
        stream.gather_into(&data, &negative, &mut three),
        BadIndex,
        "indices[1] is -1",
        "0..300"
    );
    assert_refused!(stream.scatter(&three, &past, &mut data), BadIndex, "indices[2] is 4294967296");
    assert_refused!(stream.gather(data.slice(..299), past.slice(..1)), BadIndex, "is 299");
    assert_refused!(stream.gather(data.slice(..0), negative.slice(..1)), BadIndex);
    assert_refused!(
        stream.gather_into(&data, past.slice(..2), &mut three),
        LengthMismatch,
        "output"
    );
    assert_refused!(stream.scatter(&three, past.slice(..2), &mut data), LengthMismatch, "data");
    assert_refused!(stream.reverse_into(&data, &mut three), LengthMismatch);
    assert_refused!(t.device().stream()?.reverse_in_place(&mut three), WrongStream);
    assert_eq!((data.to_vec()?, three.to_vec()?), (vec![1; 300], vec![2; 3]));
    Ok(())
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
    assert_refused!(stream.gather(&stream.zeros::<()>(2)?, &indices), BadIndex, "indices[1] is 2");
    // Wide rows that repeat are gathered in slabs.
    let (wide, repeated) = (stream.zeros::<u32>(1024)?, stream.upload(&[0u32, 1, 1, 2, 0])?);
    assert_refused!(stream.gather_rows(&wide, 512, &repeated), BadIndex, "indices[3] is 2");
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
