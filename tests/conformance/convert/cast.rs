//! Casts between the element types.

use anyhow::Result;
use rocprim::{bf16, f16};
use rocprim_tests::for_types;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle;
use rocprim_tests::sample::{Sample, assert_same, awkward, specials};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [casts_are_rusts_as]);
    for_types!(suite, [f16, bf16, f32, f64], [a_cast_to_the_same_type_keeps_every_bit]);
    suite.add(sixteen_bit_floats_round_once);
}

fn casts_are_rusts_as<T: Sample>(t: &mut Test) -> Result<()> {
    fn check<T: Sample, U: Sample>(data: &[T], input: &Guarded<T>) -> Result<()> {
        let expected = data.iter().map(|&x| oracle::cast::<T, U>(x));
        assert_same(
            &input.view().cast::<U>()?.to_vec()?,
            &expected.collect::<Vec<U>>(),
            std::any::type_name::<U>(),
        );
        Ok(())
    }
    let data = awkward::<T>(&mut t.rng);
    let input = Guarded::new(t, &data)?;
    let integers = [
        check::<T, u8>,
        check::<T, i8>,
        check::<T, u16>,
        check::<T, i16>,
        check::<T, u32>,
        check::<T, i32>,
        check::<T, u64>,
        check::<T, i64>,
    ];
    integers
        .into_iter()
        .chain([check::<T, f16>, check::<T, bf16>, check::<T, f32>, check::<T, f64>])
        .try_for_each(|check| check(&data, &input))
}

/// Each is just past halfway, by less than a wider float on the way could hold.
fn sixteen_bit_floats_round_once(t: &mut Test) -> Result<()> {
    let just_over = t.stream.upload(&[1.0 + 2f64.powi(-11) + 2f64.powi(-40), 65_520.0 - 1e-9])?;
    assert_eq!(just_over.cast::<f16>()?.to_vec()?, [f16::ONE + f16::EPSILON, f16::MAX]);
    let integers = t.stream.upload(&[(1u64 << 63) + (1 << 55) + 1, (1 << 63) + (1 << 39) + 1])?;
    assert_eq!(integers.cast::<bf16>()?.read(0)?.to_f64(), 2f64.powi(63) + 2f64.powi(56));
    assert_eq!(integers.cast::<f32>()?.read(1)?, 2f32.powi(63) + 2f32.powi(40));
    Ok(())
}

fn a_cast_to_the_same_type_keeps_every_bit<T: Sample>(t: &mut Test) -> Result<()> {
    let data = specials::<T>();
    assert_same(&t.stream.upload(&data)?.cast::<T>()?.to_vec()?, &data, "the copy");
    Ok(())
}
