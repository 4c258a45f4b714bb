//! The operation that every public function is built on: finding the indices of the first k
//! elements in sorted order.

use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use burn_tensor::{DType, Int, Tensor};
use rocprim::{Element, Segments, bf16, f16};

use crate::kind::sealed::Resolve;
use crate::{Error, Kind, Order, Result, cube};

struct Ranking {
    rows: Segments,
    row_len: usize,
    k: usize,
    order: Order,
}

type Rank = fn(&Ranking, &CubeTensor, &CubeTensor) -> Result<()>;

impl Ranking {
    fn for_type(dtype: DType) -> Result<Rank> {
        Ok(match dtype {
            DType::F64 => Self::run::<f64>,
            DType::F32 | DType::Flex32 => Self::run::<f32>,
            DType::F16 => Self::run::<f16>,
            DType::BF16 => Self::run::<bf16>,
            DType::I64 => Self::run::<i64>,
            DType::I32 => Self::run::<i32>,
            DType::I16 => Self::run::<i16>,
            DType::I8 => Self::run::<i8>,
            DType::U64 => Self::run::<u64>,
            DType::U32 => Self::run::<u32>,
            DType::U16 => Self::run::<u16>,
            DType::U8 => Self::run::<u8>,
            other => return Err(Error::UnsupportedType(other)),
        })
    }

    /// Fills `indices`, which nothing else may be using yet.
    fn run<T: Element>(&self, keys: &CubeTensor, indices: &CubeTensor) -> Result<()> {
        cube::lend::<T, i32>(keys, indices, |stream, keys, indices| {
            let sort = stream.sort().within(&self.rows);
            let sort = if self.order == Order::Descending { sort.descending() } else { sort };
            if self.k == self.row_len {
                return sort.indices_into(keys, indices);
            }
            sort.top_into(self.k, keys, &mut stream.zeros::<T>(indices.len())?, indices)
        })
    }
}

/// The `i32` indices of the first `k` elements along `dim`, in sorted order.
pub(crate) fn first_indices<const D: usize, K: Kind>(
    tensor: Tensor<D, K>,
    dim: usize,
    k: usize,
    order: Order,
) -> Result<Tensor<D, Int>> {
    let rank = Ranking::for_type(tensor.dtype())?;
    let rows = tensor.without_autodiff().swap_dims(dim, D - 1);
    let (device, mut shape) = (rows.device(), rows.dims());
    let row_len = std::mem::replace(&mut shape[D - 1], k);
    if k > row_len {
        return Err(Error::TooShort { k, len: row_len });
    }
    let row_count: usize = shape[..D - 1].iter().product();
    if row_count * k == 0 {
        return Ok(Tensor::<D, Int>::empty(shape, (&device, DType::I32)).swap_dims(dim, D - 1));
    }

    // Flatten the tensor, since CubeCL may pad the rows of a tensor that has more than one
    // dimension.
    let keys = into_contiguous(K::resolve(rows.reshape([row_count * row_len]))?);
    let indices = Tensor::<1, Int>::empty([row_count * k], (&device, DType::I32));
    let ranking = Ranking { rows: Segments::rows(row_count, row_len)?, row_len, k, order };
    rank(&ranking, &keys, &Int::resolve(indices.clone())?)?;
    Ok(indices.reshape(shape).swap_dims(dim, D - 1))
}
