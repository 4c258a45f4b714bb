//! What the fuzz targets share.

/// A small number, or one close to an edge at which arithmetic overflows.
pub fn number((small, kind): (u8, u8)) -> usize {
    let edges = [1 << 31, rocprim::Segments::LIMIT, 1 << 32, 1 << 62, 1 << 63, 0usize];
    match edges.get(usize::from(kind)) {
        Some(edge) => edge.wrapping_add(usize::from(small % 8)).wrapping_sub(4),
        None => usize::from(small % 40),
    }
}
