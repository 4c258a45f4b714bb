//! Each operation beside burn's own, on GPU 0.

use burn_tensor::{DType, Device, Float, FloatDType, Int, IntDType, Tensor, TensorData, s};
use rocprim_burn::{
    Error, Kind, Order, Result, argsort, sort, sort_with_indices, topk, topk_with_indices,
};

fn device() -> Device {
    #[cfg(feature = "rocm")]
    return Device::rocm(0);
    #[cfg(not(feature = "rocm"))]
    return Device::cuda(0);
}

/// The numbers from 0 in a random order. Burn's sort is not stable, so the tests that compare with it have no ties.
fn shuffled<const D: usize, K: Kind>(shape: [usize; D], dtype: DType) -> Tensor<D, K> {
    let mut numbers: Vec<i32> = (0..shape.iter().product::<usize>() as i32).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut numbers);
    Tensor::from_data(TensorData::new(numbers, shape), (&device(), dtype))
}

#[track_caller]
fn assert_same<const D: usize, K: Kind>(ours: Tensor<D, K>, theirs: Tensor<D, K>) {
    ours.into_data().assert_eq(&theirs.into_data(), true);
}

fn check<const D: usize, K: Kind>(tensor: Tensor<D, K>, dim: usize) -> Result<()> {
    let (values, indices) = tensor.clone().sort_with_indices(dim);
    assert_same(sort(tensor.clone(), dim, Order::Ascending)?, values);
    // For integers, burn's indices have the tensor's own type.
    assert_same(argsort(tensor.clone(), dim, Order::Ascending)?, indices.cast(IntDType::I32));

    let (values, indices) = tensor.clone().sort_descending_with_indices(dim);
    let indices = indices.cast(IntDType::I32);
    let ours = sort_with_indices(tensor.clone(), dim, Order::Descending)?;
    assert_same(ours.0, values.clone());
    assert_same(ours.1, indices.clone());
    let ours = topk_with_indices(tensor, 2, dim)?;
    assert_same(ours.0, values.narrow(dim, 0, 2));
    assert_same(ours.1, indices.narrow(dim, 0, 2));
    Ok(())
}

#[test]
fn results_match_for_every_type() -> Result<()> {
    use DType::*;
    for dtype in [F16, BF16, F32, F64] {
        check(shuffled::<2, Float>([3, 41], dtype), 1)?;
    }
    for dtype in [I8, I16, I32, I64, U8, U16, U32, U64] {
        check(shuffled::<2, Int>([3, 41], dtype), 1)?;
    }
    Ok(())
}

#[test]
fn results_match_along_any_dimension_of_any_view() -> Result<()> {
    let tensor = shuffled::<3, Float>([4, 5, 100], DType::F32);
    for dim in 0..3 {
        check(tensor.clone(), dim)?;
    }
    check(tensor.clone().permute([2, 0, 1]), 2)?;
    check(tensor.clone().slice(s![1.., .., 7..50]), 2)?;
    check(tensor.clone().slice(s![2..3, 3..4, ..]).expand([2, 3, 100]), 2)?;
    assert_same(topk(tensor.clone(), 3, -1)?, tensor.topk(3, 2));
    Ok(())
}

#[test]
fn work_that_burn_has_put_off_comes_first() -> Result<()> {
    let tensor = shuffled::<2, Float>([2, 128_256], DType::F32);
    let best = topk(tensor.clone().neg().mul_scalar(2.0), 1, 1)?;
    assert_same(best, tensor.min_dim(1).mul_scalar(-2.0));
    Ok(())
}

#[test]
fn a_tensor_may_come_from_another_thread() -> Result<()> {
    let make = || shuffled::<1, Int>([100_000], DType::I32).add_scalar(1);
    let tensor = std::thread::spawn(make).join().expect("no panic");
    assert_same(sort(tensor, 0, Order::Ascending)?, Tensor::arange(1..100_001, &device()));
    Ok(())
}

#[test]
fn ties_keep_their_order() -> Result<()> {
    let tensor = Tensor::<1>::from_data([1.0, 2.0, 1.0, 2.0], &device());
    assert_same(argsort(tensor, 0, Order::Descending)?, Tensor::from_data([1, 3, 0, 2], &device()));
    Ok(())
}

#[test]
fn gradients_reach_the_chosen_elements() -> Result<()> {
    let tensor = Tensor::<1>::from_data([1.0, 9.0, 3.0], &device().autodiff()).require_grad();
    let gradients = topk(tensor.clone(), 2, 0)?.square().sum().backward();
    let expected = Tensor::from_data([0.0, 18.0, 6.0], &device());
    assert_same(tensor.grad(&gradients).expect("a gradient"), expected);
    Ok(())
}

#[test]
fn empty_results_are_empty() -> Result<()> {
    assert_eq!(topk(shuffled::<2, Float>([3, 4], DType::F32), 0, 1)?.dims(), [3, 0]);
    assert_eq!(sort(Tensor::<2>::empty([0, 4], &device()), 1, Order::Ascending)?.dims(), [0, 4]);
    Ok(())
}

/// A device's types are set once in a process, so this one starts itself again.
#[test]
fn indices_that_do_not_fit_the_devices_type_are_refused() -> Result<()> {
    if std::env::var_os("NARROW_INDICES").is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().expect("a path"));
        let status = again.arg("indices_that_do_not_fit").env("NARROW_INDICES", "1").status();
        assert!(status.expect("it starts").success());
        return Ok(());
    }
    device().configure((FloatDType::F32, IntDType::I8)).expect("it is not set yet");
    let tensor = shuffled::<1, Float>([129], DType::F32);
    let refused = argsort(tensor.clone(), 0, Order::Ascending);
    assert!(matches!(refused, Err(Error::IndicesDoNotFit { len: 129, dtype: DType::I8 })));
    assert_eq!(argsort(tensor.clone().narrow(0, 0, 128), 0, Order::Ascending)?.dtype(), DType::I8);
    let in_order = TensorData::new((0..129).map(|i| i as f32).collect(), [129]);
    sort(tensor, 0, Order::Ascending)?.into_data().assert_eq(&in_order, true);
    Ok(())
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let tensor = shuffled::<2, Float>([3, 4], DType::F32);
    assert!(matches!(topk(tensor.clone(), 4, 0), Err(Error::TooShort { k: 4, len: 3 })));
    assert!(matches!(sort(tensor, 2, Order::Ascending), Err(Error::NoSuchDimension(_))));
}
