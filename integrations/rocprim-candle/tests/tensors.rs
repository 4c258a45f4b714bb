//! Each operation beside candle's own, on the CPU, or with the feature `cuda` on both kinds of CUDA device.

use std::cell::Cell;
use std::sync::mpsc::{Sender, channel};

use candle_core::{D, DType, Device, IndexOp, Result, Tensor, Var};
use rocprim_candle::{Sampler, arg_sort_last_dim, cumsum, cumsum_last_dim, sort_last_dim, top_k};

const VOCABULARY: usize = 128_256;

fn devices() -> Result<Vec<Device>> {
    if cfg!(feature = "cuda") {
        return Ok(vec![Device::new_cuda(0)?, Device::new_cuda_with_stream(0)?]);
    }
    Ok(vec![Device::Cpu])
}

/// Whole numbers below `bound`, on the CPU.
fn random(shape: &[usize], bound: u32, dtype: DType) -> Result<Tensor> {
    let mut generator = fastrand::Rng::with_seed(shape.len() as u64);
    let numbers = (0..shape.iter().product()).map(|_| generator.u32(..bound)).collect();
    Tensor::from_vec(numbers, shape, &Device::Cpu)?.to_dtype(dtype)
}

#[track_caller]
fn assert_same(ours: &Tensor, theirs: &Tensor) -> Result<()> {
    let numbers = |tensor: &Tensor| {
        tensor.to_device(&Device::Cpu)?.to_dtype(DType::F64)?.flatten_all()?.to_vec1::<f64>()
    };
    assert_eq!((ours.dims(), ours.dtype()), (theirs.dims(), theirs.dtype()));
    assert!(numbers(ours)? == numbers(theirs)?, "{ours}\nis not\n{theirs}");
    Ok(())
}

/// `reference` has the same elements, on the CPU, where candle's sort is stable.
fn check_sorts(tensor: &Tensor, reference: &Tensor) -> Result<()> {
    let reference = reference.contiguous()?;
    for ascending in [true, false] {
        let (values, indices) = reference.sort_last_dim(ascending)?;
        assert_same(&arg_sort_last_dim(tensor, ascending)?, &indices)?;
        let ours = sort_last_dim(tensor, ascending)?;
        assert_same(&ours.0, &values)?;
        assert_same(&ours.1, &indices)?;
        if !ascending {
            let ours = top_k(tensor, 3)?;
            assert_same(&ours.0, &values.narrow(D::Minus1, 0, 3)?)?;
            assert_same(&ours.1, &indices.narrow(D::Minus1, 0, 3)?)?;
        }
    }
    Ok(())
}

#[test]
fn sorts_match_for_every_type() -> Result<()> {
    use DType::*;
    for device in devices()? {
        for dtype in [U8, U32, I16, I32, I64, F16, BF16, F32, F64] {
            let reference = random(&[2, 3, 333], 200, dtype)?;
            check_sorts(&reference.to_device(&device)?, &reference)?;
        }
    }
    Ok(())
}

#[test]
fn rows_may_be_as_long_as_a_vocabulary() -> Result<()> {
    let reference = random(&[2, VOCABULARY], 100, DType::F32)?;
    for device in devices()? {
        let tensor = reference.to_device(&device)?;
        check_sorts(&tensor, &reference)?;
        assert_same(&cumsum_last_dim(&tensor)?.i((.., VOCABULARY - 1))?, &reference.sum(1)?)?;
    }
    Ok(())
}

#[test]
fn any_layout_is_taken() -> Result<()> {
    let views: [fn(&Tensor) -> Result<Tensor>; 7] = [
        |tensor| tensor.i((.., 4)),
        |tensor| tensor.i((2, .., 5..20)),
        |tensor| tensor.i((1, 2)),
        |tensor| tensor.i((.., .., 7)),
        |tensor| tensor.i((1..2, 4)),
        |tensor| tensor.transpose(0, 2),
        |tensor| tensor.i((3, 3..4))?.broadcast_as((6, 40)),
    ];
    let whole = random(&[4, 5, 40], 50, DType::F32)?;
    for device in devices()? {
        for view in views {
            let (tensor, reference) = (view(&whole.to_device(&device)?)?, view(&whole)?);
            check_sorts(&tensor, &reference)?;
            let packed = reference.force_contiguous()?;
            assert_same(&cumsum_last_dim(&tensor)?, &packed.cumsum(D::Minus1)?)?;
            for dim in 0..packed.rank() {
                assert_same(&cumsum(&tensor, dim)?, &packed.cumsum(dim)?)?;
            }
            assert!(cumsum(&tensor, packed.rank()).is_err());
            let sample = |logits| Sampler::new(1).temperature(20.0).sample(logits);
            assert_same(&sample(&tensor)?, &sample(&packed)?)?;
        }
    }
    Ok(())
}

#[test]
fn gradients_match() -> Result<()> {
    let input = Var::from_tensor(&random(&[3, 20], 1000, DType::F32)?)?;
    let weights = random(&[3, 20, 1], 9, DType::F32)?.squeeze(2)?;
    let gradient = |input: &Var, output: Tensor| {
        let loss = output.mul(&weights.to_device(input.device())?)?.sum_all()?;
        Ok::<_, candle_core::Error>(loss.backward()?.remove(input).expect("a gradient"))
    };
    let of_sort = gradient(&input, input.sort_last_dim(true)?.0)?;
    let of_cumsum = gradient(&input, input.cumsum(1)?)?;
    let of_columns = gradient(&input, input.cumsum(0)?)?;
    for device in devices()? {
        let input = Var::from_tensor(&input.detach().to_device(&device)?)?;
        assert_same(&gradient(&input, sort_last_dim(&input, true)?.0)?, &of_sort)?;
        assert_same(&gradient(&input, cumsum_last_dim(&input)?)?, &of_cumsum)?;
        assert_same(&gradient(&input, cumsum(&input, 0)?)?, &of_columns)?;
    }
    Ok(())
}

#[test]
fn a_sampler_makes_new_draws_among_the_tokens_that_it_keeps() -> Result<()> {
    let reference = random(&[4, VOCABULARY], 1 << 20, DType::F32)?.affine(1e-5, 0.0)?;
    let kept = top_k(&reference, 5)?.1.to_vec2::<u32>()?;
    for device in devices()? {
        let logits = reference.to_device(&device)?;
        let mut samplers = [Sampler::new(7).top_k(5), Sampler::new(7).top_k(5)];
        let mut seen = std::collections::BTreeSet::new();
        for _ in 0..40 {
            let tokens = samplers[0].sample(&logits)?;
            assert_same(&tokens, &samplers[1].sample(&reference)?)?;
            let tokens = tokens.to_vec1::<u32>()?;
            assert!(tokens.iter().zip(&kept).all(|(token, kept)| kept.contains(token)));
            seen.insert(tokens[0]);
        }
        assert_eq!(seen.len(), 5);
        assert_same(&Sampler::new(0).temperature(0.0).sample(&logits)?, &reference.argmax(1)?)?;
    }
    Ok(())
}

#[test]
fn empty_tensors_give_empty_results() -> Result<()> {
    for device in devices()? {
        for shape in [[0, 4], [4, 0]] {
            let empty = Tensor::zeros(&shape, DType::F32, &device)?;
            assert_eq!(sort_last_dim(&empty, true)?.0.dims(), shape);
            assert_eq!(arg_sort_last_dim(&empty, true)?.dims(), shape);
            assert_eq!(cumsum_last_dim(&empty)?.dims(), shape);
            assert_eq!(top_k(&empty, 0)?.1.dims(), [shape[0], 0]);
        }
    }
    Ok(())
}

#[test]
fn bad_input_is_refused_with_its_cause() -> Result<()> {
    let message = |result: Result<Tensor>| result.expect_err("a refusal").to_string();
    for device in devices()? {
        let row = Tensor::new(&[1.0f32, 2.0], &device)?;
        assert!(message(top_k(&row, 3).map(|top| top.0)).contains("only 2 elements"));
        assert!(message(arg_sort_last_dim(&row.i(0)?, true)).contains("out of range"));
        assert!(message(Sampler::new(0).top_p(2.0).sample(&row)).contains("top_p is 2"));
        assert!(message(Sampler::new(0).sample(&Tensor::new(&[1u32], &device)?)).contains("U32"));
    }
    Ok(())
}

/// Candle's default device has a stream for each thread, and so has this crate.
#[test]
fn threads_share_a_device() -> Result<()> {
    let reference = random(&[8, 20_000], 5000, DType::F32)?;
    for device in devices()? {
        let work = || check_sorts(&(reference.to_device(&device)? * 1.0)?, &reference);
        std::thread::scope(|scope| {
            let threads = [(); 4].map(|()| scope.spawn(work));
            threads.into_iter().try_for_each(|thread| thread.join().expect("no panic"))
        })?;
    }
    Ok(())
}

/// The thread's first call comes after `LAST` is set, so the crate's thread-locals are destroyed first.
#[test]
fn a_thread_may_sort_as_it_exits() -> Result<()> {
    struct SortOnDrop(Tensor, Sender<Result<Vec<u32>>>);
    impl Drop for SortOnDrop {
        fn drop(&mut self) {
            let order = arg_sort_last_dim(&self.0, true).and_then(|order| order.to_vec1());
            #[cfg(feature = "cuda")]
            rocprim_candle::trim();
            self.1.send(order).expect("the test is waiting");
        }
    }
    thread_local!(static LAST: Cell<Option<SortOnDrop>> = const { Cell::new(None) });

    for device in devices()? {
        let (sender, receiver) = channel();
        let thread = std::thread::spawn(move || {
            let row = Tensor::new(&[3.0f32, 1.0, 2.0], &device)?;
            LAST.set(Some(SortOnDrop(row.clone(), sender)));
            arg_sort_last_dim(&row, true).map(drop)
        });
        thread.join().expect("no panic")?;
        assert_eq!(receiver.recv().expect("the destructor ran")?, [1, 2, 0]);
    }
    Ok(())
}
