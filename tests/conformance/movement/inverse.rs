//! The inverse of a permutation.

use anyhow::Result;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add(a_permutation_has_an_inverse);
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
