//! Gather, scatter and reverse.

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
