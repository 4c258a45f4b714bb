//! Sort, argsort and top-k.

use candle_core::{D, Result, Tensor};
use rocprim::{Segments, Sort, Stream};

use crate::dispatch;
use crate::rows::{Operands, Widths, with_type};

fn sorter<'a>(stream: &'a Stream, rows: &'a Segments, ascending: bool) -> Sort<'a> {
    let sort = stream.sort().within(rows);
    if ascending { sort } else { sort.descending() }
}

/// The `u32` indices that sort each row, like `Tensor::arg_sort_last_dim`.
pub fn arg_sort_last_dim(tensor: &Tensor, ascending: bool) -> Result<Tensor> {
    // rocprim's argsort does not allow gaps between rows.
    let tensor = tensor.detach().contiguous()?;
    let widths = Widths { values: 0, indices: tensor.dim(D::Minus1)? };
    let (_, indices) = with_type!("argsort", tensor, T => dispatch::run(&tensor, widths, |on: Operands<'_, T>| {
        sorter(on.stream, on.rows, ascending).indices_into(on.input, on.indices)
    }))?;
    Ok(indices)
}

/// The sorted rows and their `u32` indices, like `Tensor::sort_last_dim`.
pub fn sort_last_dim(tensor: &Tensor, ascending: bool) -> Result<(Tensor, Tensor)> {
    first_in_order(tensor, tensor.dim(D::Minus1)?, ascending)
}

/// The `k` greatest values of each row, in descending order, and their `u32` indices. It is an
/// error if the rows are shorter than `k`.
pub fn top_k(tensor: &Tensor, k: usize) -> Result<(Tensor, Tensor)> {
    let len = tensor.dim(D::Minus1)?;
    if k > len {
        candle_core::bail!("k is {k}, but a row has only {len} elements");
    }
    first_in_order(tensor, k, false)
}

fn first_in_order(tensor: &Tensor, k: usize, ascending: bool) -> Result<(Tensor, Tensor)> {
    let widths = Widths { values: k, indices: k };
    let (values, indices) = with_type!("sort", tensor, T => dispatch::run(tensor, widths, |on: Operands<'_, T>| {
        sorter(on.stream, on.rows, ascending).top_into(k, on.input, on.values, on.indices)
    }))?;
    if tensor.track_op() {
        // Gather the same values again, because candle's `gather` has a gradient.
        return Ok((tensor.contiguous()?.gather(&indices, D::Minus1)?, indices));
    }
    Ok((values, indices))
}
