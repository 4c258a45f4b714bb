//! The maps that are timed on a GPU and on the host. Each is written once, for numbers and for `Expr`s.

use std::ops::{Add, BitAnd, BitOr, Mul, Shl, Sub};

/// Ten operations on two inputs.
pub fn blend<X>(a: X, b: X, weight: f32) -> X
where
    X: Copy
        + Add<Output = X>
        + Sub<Output = X>
        + Mul<Output = X>
        + Add<f32, Output = X>
        + Mul<f32, Output = X>,
{
    let mixed = a + (b - a) * weight;
    let squares = a * a + b * b;
    (mixed * squares + 1.0) * 0.5 - b
}

/// Interleaves the low 10 bits of three coordinates.
pub fn morton_code<X>(point: [X; 3]) -> X
where
    X: Copy + BitOr<Output = X> + BitAnd<u32, Output = X> + Shl<u32, Output = X>,
{
    let steps = [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)];
    let spread = |x: X| steps.iter().fold(x & 0x3FF, |x, &(shift, mask)| (x | (x << shift)) & mask);
    let [x, y, z] = point.map(spread);
    x | (y << 1) | (z << 2)
}
