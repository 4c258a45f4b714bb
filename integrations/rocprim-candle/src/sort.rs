//! Sort, argsort and top-k.

use candle_core::{D, Result, Tensor};
use rocprim::{Segments, Sort, Stream};

use crate::rows::{self, Operands, Widths, with_type};

fn sorter<'a>(stream: &'a Stream, rows: &'a Segments, ascending: bool) -> Sort<'a> {
    let sort = stream.sort().within(rows);
    if ascending { sort } else { sort.descending() }
}

/// The `u32` indices that sort each row, as `Tensor::arg_sort_last_dim` gives.
pub fn arg_sort_last_dim(tensor: &Tensor, ascending: bool) -> Result<Tensor> {
    // An argsort has no place for the gaps between rows.
    let tensor = tensor.detach().contiguous()?;
    let widths = Widths { values: 0, indices: tensor.dim(D::Minus1)? };
    let (_, indices) = with_type!("argsort", tensor, T => rows::run(&tensor, widths, |on: Operands<'_, T>| {
        sorter(on.stream, on.rows, ascending).indices_into(on.input, on.indices)
    }))?;
    Ok(indices)
}

/// The sorted rows and their `u32` indices, as `Tensor::sort_last_dim` gives.
pub fn sort_last_dim(tensor: &Tensor, ascending: bool) -> Result<(Tensor, Tensor)> {
    first_in_order(tensor, tensor.dim(D::Minus1)?, ascending)
}

/// The `k` greatest of each row, from the greatest down, and their `u32` indices. A shorter row is an error.
pub fn top_k(tensor: &Tensor, k: usize) -> Result<(Tensor, Tensor)> {
    let len = tensor.dim(D::Minus1)?;
    if k > len {
        candle_core::bail!("k is {k}, but a row has only {len} elements");
    }
    first_in_order(tensor, k, false)
}

fn first_in_order(tensor: &Tensor, k: usize, ascending: bool) -> Result<(Tensor, Tensor)> {
    let widths = Widths { values: k, indices: k };
    let (values, indices) = with_type!("sort", tensor, T => rows::run(tensor, widths, |on: Operands<'_, T>| {
        sorter(on.stream, on.rows, ascending).top_into(k, on.input, on.values, on.indices)
    }))?;
    if tensor.track_op() {
        // The same values, by an operation that has a gradient.
        return Ok((tensor.contiguous()?.gather(&indices, D::Minus1)?, indices));
    }
    Ok((values, indices))
}
