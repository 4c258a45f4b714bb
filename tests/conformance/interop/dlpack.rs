//! DLPack tensors, in and out.

use anyhow::Result;
use dlpark::ffi::{DLDataTypeCode, DLDeviceType, DLTensor};
use dlpark::{DlpackFlags, legacy, versioned};
use rocprim::op::Sum;
use rocprim::{Backend, DeviceSlice, DeviceSliceMut, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{Sample, assert_same, noise};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [a_tensor_comes_back_with_no_copy]);
    suite.add(an_export_describes_itself_as_others_expect);
    suite.add(a_wrong_type_device_or_stride_is_named);
    suite.add(rows_may_have_a_stride);
    suite.add(deleting_a_tensor_releases_its_buffer);
    suite.add(a_deleted_tensor_is_not_reused_under_its_consumer);
}

fn a_tensor_comes_back_with_no_copy<T: Sample>(t: &mut Test) -> Result<()> {
    for shape in [&[][..], &[0, 3], &[6], &[2, 1, 3]] {
        let mut data = noise::<T>(&mut t.rng, shape.iter().product());
        let buffer = t.stream.upload(&data)?;
        let (address, mut tensor): (_, legacy::Dlpack) =
            (buffer.as_ptr(), buffer.into_dlpack(shape)?);
        // SAFETY: nothing else uses the tensor, and it outlives the read, which waits.
        let mut view = unsafe { DeviceSliceMut::<T>::from_dlpack(&t.stream, &mut tensor) }?;
        t.stream.sort().keys(&mut view)?;
        data.sort_by(T::order);
        assert_same(&view.to_vec()?, &data, shape);
        assert_eq!(view.as_ptr(), address);
    }
    Ok(())
}

fn an_export_describes_itself_as_others_expect(t: &mut Test) -> Result<()> {
    let tensor: versioned::Dlpack = t.stream.zeros::<bf16>(24)?.into_dlpack(&[2, 3, 4])?;
    let view = tensor.validate_export()?;
    assert_eq!((view.shape(), view.strides()), (&[2, 3, 4][..], Some(&[12, 4, 1][..])));
    let device = match t.device().backend() {
        Backend::Host => 1,
        Backend::Cuda => 2,
        _ => 10,
    };
    assert_eq!(
        (view.device().device_type.0, view.dtype().code.0, view.dtype().bits),
        (device, 4, 16)
    );
    Ok(())
}

fn a_wrong_type_device_or_stride_is_named(t: &mut Test) -> Result<()> {
    let export =
        |shape: &[usize]| t.stream.iota::<f16>(6)?.into_dlpack(shape).map_err(rocprim::Error::from);
    // SAFETY: a change leaves the tensor within its memory, and the read waits.
    let import = |shape: &[usize], change: unsafe fn(&mut DLTensor)| unsafe {
        let tensor: versioned::Dlpack = export(shape)?;
        change(&mut (*tensor.as_ptr()).dl_tensor);
        DeviceSlice::<f16>::from_dlpack(&t.stream, &tensor)?.to_vec()
    };
    assert_refused!(export(&[2, 2]), LengthMismatch, "the shape has 4");
    assert_refused!(export(&[usize::MAX, 0]), InvalidArgument, "overflows");
    assert_refused!(
        import(&[6], |t| t.dtype.code = DLDataTypeCode::BFLOAT),
        InvalidArgument,
        "bf16, not f16"
    );
    assert_refused!(
        import(&[6], |t| t.device.device_type = DLDeviceType::METAL),
        WrongDevice,
        "type 8"
    );
    assert_refused!(import(&[6], |t| t.device.device_id = 5), WrongDevice);
    // SAFETY: each tensor has those dimensions, and each change is as `import` needs.
    unsafe {
        assert_refused!(
            import(&[2, 3], |t| *t.strides.cast() = [1i64, 2]),
            InvalidArgument,
            "[1, 2]",
            "[3, 1]"
        );
        assert_eq!(import(&[1, 6], |t| *t.strides = 99)?.len(), 6);
        assert_eq!(import(&[6], |t| (*t.shape, t.byte_offset) = (1, 10))?, [f16::from_f32(5.0)]);
        let mut tensor: versioned::Dlpack = export(&[6])?;
        *tensor.flags_mut() = DlpackFlags::READ_ONLY;
        assert_refused!(
            DeviceSliceMut::<f16>::from_dlpack(&t.stream, &mut tensor),
            InvalidArgument,
            "read-only"
        );
    }
    Ok(())
}

fn rows_may_have_a_stride(t: &mut Test) -> Result<()> {
    // Of 24 numbers that count up, from the fourth on.
    let sums_and_sorted_rows = |shape: &[i64], strides: &[i64]| -> rocprim::Result<_> {
        let mut ones = vec![1; shape.len()];
        ones[0] = 24;
        let mut tensor: versioned::Dlpack = t.stream.iota::<u32>(24)?.into_dlpack(&ones)?;
        // SAFETY: the tensor has that many dimensions, those that are taken stay within it, and the reads wait.
        let (mut view, rows) = unsafe {
            let raw = &mut (*tensor.as_ptr()).dl_tensor;
            raw.shape.copy_from(shape.as_ptr(), shape.len());
            raw.strides.copy_from(strides.as_ptr(), shape.len());
            raw.byte_offset = 12;
            DeviceSliceMut::<u32>::from_dlpack_rows(&t.stream, &mut tensor)
        }?;
        t.stream.sort().descending().within(&rows).keys(&mut view)?;
        Ok((t.stream.reduce(Sum).within(&rows).run(&view)?.to_vec()?, view.to_vec()?))
    };
    let expected = (vec![12, 30], vec![5, 4, 3, 6, 7, 8, 11, 10, 9]);
    assert_eq!(sums_and_sorted_rows(&[2, 3], &[6, 1])?, expected);
    assert_eq!(sums_and_sorted_rows(&[2, 1, 3], &[6, 99, 1])?, expected);
    assert_eq!(sums_and_sorted_rows(&[2, 2, 2], &[8, 4, 1])?.0, [7, 15, 23, 31]);
    assert_eq!(sums_and_sorted_rows(&[3, 1], &[5, 7])?.0, [3, 8, 13]);
    assert_eq!(sums_and_sorted_rows(&[2], &[1])?, (vec![7], vec![4, 3]));
    assert_eq!(sums_and_sorted_rows(&[2, 0], &[6, 1])?, (vec![0, 0], vec![]));
    for (shape, strides) in [
        (&[2, 3][..], &[1, 2][..]),
        (&[2, 3], &[0, 1]),
        (&[2, 3], &[-3, 1]),
        (&[2, 2, 2], &[9, 4, 1]),
    ] {
        assert_refused!(sums_and_sorted_rows(shape, strides), InvalidArgument, "evenly apart");
    }
    Ok(())
}

fn deleting_a_tensor_releases_its_buffer(t: &mut Test) -> Result<()> {
    t.needs_cache()?;
    let tensor: versioned::Dlpack = t.stream.zeros::<u8>(4096)?.into_dlpack(&[4096])?;
    assert_eq!(t.stream.cached_bytes(), 0);
    std::thread::spawn(|| drop(tensor)).join().expect("it does not panic");
    assert_eq!(t.stream.cached_bytes(), 4096);
    Ok(())
}

/// As PyTorch does, the consumer deletes the tensor with its work still queued.
fn a_deleted_tensor_is_not_reused_under_its_consumer(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    let (consumer, len) = (t.device().stream()?, t.scaled(4096, 0, 1 << 26));
    for is_trimmed in [false, true] {
        let tensor: versioned::Dlpack = t.stream.filled(len, 1u8)?.into_dlpack(&[len])?;
        let mut copy = consumer.zeros::<u8>(len)?;
        // SAFETY: `into_dlpack` keeps the memory until work that was queued before the deletion is done.
        let view = unsafe { DeviceSlice::<u8>::from_dlpack(&consumer, &tensor) }?;
        for _ in 0..t.scaled(1, 0, 100) {
            copy.copy_from(view)?;
        }
        drop(tensor);
        if is_trimmed {
            t.stream.trim()?;
        }
        assert_eq!(t.stream.filled(len, 2u8)?.read(0)?, 2);
        assert_eq!(copy.read(len - 1)?, 1);
    }
    Ok(())
}
