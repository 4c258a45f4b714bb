//! The values and indices that a sort carries along with its keys.

use std::fmt::Debug;

use anyhow::Result;
use bytemuck::Pod;
use rocprim::{DeviceSliceMut, Method, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::oracle::gather;
use rocprim_tests::sample::{Sample, assert_same, noise};

use super::case::{Case, Form};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [i8, f16, u32, f64],
        [values_of_any_size_follow_their_keys, indices_of_any_integer_type]
    );
    suite.add_for::<u32, _>(word_sized_values_need_no_alignment);
}

#[derive(Clone, Copy, Debug, Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Particle {
    position: [f64; 3],
    mass: f32,
    id: u32,
    tag: [u8; 8],
}

#[derive(Clone, Copy, Debug, Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

fn values_of_any_size_follow_their_keys<K: Sample>(t: &mut Test) -> Result<()> {
    let lengths = mixed_lengths(t, 5, 200);
    for layout in [
        Layout::whole(0),
        Layout::whole(t.scaled(2100, 5000, 2_200_000)),
        Layout::with_gaps(t, &lengths, 3)?,
    ] {
        let case = Case::<K>::random(t, &layout, None);
        for form in [Form::InPlace, Form::Into, Form::WithSpare] {
            case.check_pairs::<()>(t, form)?;
            case.check_pairs::<u8>(t, form)?;
            case.check_pairs::<f16>(t, form)?;
            case.check_pairs::<[u8; 3]>(t, form)?;
            case.check_pairs::<[u32; 3]>(t, form)?;
            case.check_pairs::<u128>(t, form)?;
            case.check_pairs::<Particle>(t, form)?;
            if layout.len < 10_000 {
                case.check_pairs::<CacheLine>(t, form)?;
            }
        }
        // With a spare, only this method takes our own radix sort for all the bits.
        let case = case.by(Method::Radix);
        case.check_pairs::<u8>(t, Form::WithSpare)?;
        case.check_pairs::<Particle>(t, Form::WithSpare)?;
    }
    Ok(())
}

fn indices_of_any_integer_type<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in
        [Layout::whole(128), Layout::rows(3, 128)?, Layout::of_lengths(t, &[0, 128, 1, 90])?]
    {
        let case = Case::<K>::random(t, &layout, None);
        case.check_indices::<i8>(t)?;
        case.check_indices::<u16>(t)?;
        case.check_indices::<i32>(t)?;
        case.check_indices::<i64>(t)?;
    }
    Ok(())
}

/// Arrays of bytes may start at any address, where a word load would fault.
fn word_sized_values_need_no_alignment(t: &mut Test) -> Result<()> {
    fn check<const SIZE: usize>(t: &mut Test, offset: usize) -> Result<()> {
        let layout = Layout::whole(500);
        let case = Case::<u32>::random(t, &layout, None);
        let data = noise::<u8>(&mut t.rng, offset + SIZE * layout.len);
        let (mut keys, mut bytes) = (t.stream.upload(&case.keys)?, t.stream.upload(&data)?);
        let address = bytes.slice_mut(offset..).as_mut_ptr().cast::<[u8; SIZE]>();
        // SAFETY: `bytes` holds that many arrays there, and outlives the sort, which `to_vec` waits for.
        let values = unsafe { DeviceSliceMut::from_raw(&t.stream, address, layout.len) }?;
        case.sort(t).pairs(&mut keys, values)?;
        let expected = gather(bytemuck::cast_slice::<u8, [u8; SIZE]>(&data[offset..]), &case.order);
        assert_same(&bytes.slice(offset..).to_vec()?, expected.as_flattened(), (SIZE, offset));
        Ok(())
    }
    [1, 2, 4].into_iter().try_for_each(|offset| check::<4>(t, offset).and(check::<8>(t, offset)))
}
