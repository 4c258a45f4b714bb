//! Element types as the tests see them, and data of every awkward kind.

use std::cmp::Ordering;

use fastrand::Rng;
use rocprim::{Element, Pod, bf16, f16};

pub trait Sample: Element {
    const FLOAT: bool;
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// The ends of the numbers: for floats, the infinities.
    const LOWEST: Self;
    const HIGHEST: Self;
    /// The value that min and max give for a NaN.
    const NAN: Option<Self>;

    /// Wraps for an integer, and rounds for a float.
    fn of_int(value: i128) -> Self;
    fn of_float(value: f64) -> Self;
    fn int(self) -> i128;
    fn float(self) -> f64;

    fn of_bits(bits: u64) -> Self {
        bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<Self>()])
    }

    fn bits(self) -> u64 {
        bytemuck::bytes_of(&self).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    fn top_bit(self) -> bool {
        self.bits() >> (Self::BITS - 1) == 1
    }

    /// The order of a sort.
    fn order(&self, other: &Self) -> Ordering {
        let place = |x: Self| match (x.is_nan(), x.top_bit()) {
            (true, true) => -i128::from(x.bits()),
            (true, false) => i128::from(x.bits()),
            (false, _) => 0,
        };
        self.partial_cmp(other).unwrap_or_else(|| place(*self).cmp(&place(*other)))
    }
}

macro_rules! integers {
    ($($t:ty),*) => {$(
        impl Sample for $t {
            const FLOAT: bool = false;
            const LOWEST: Self = <$t>::MIN;
            const HIGHEST: Self = <$t>::MAX;
            const NAN: Option<Self> = None;
            fn of_int(value: i128) -> Self { value as $t }
            fn of_float(value: f64) -> Self { value as $t }
            fn int(self) -> i128 { self.into() }
            fn float(self) -> f64 { self as f64 }
        }
    )*};
}
integers!(u8, i8, u16, i16, u32, i32, u64, i64);

macro_rules! floats {
    ($($t:ty: $round:expr),*) => {$(
        impl Sample for $t {
            const FLOAT: bool = true;
            const LOWEST: Self = <$t>::NEG_INFINITY;
            const HIGHEST: Self = <$t>::INFINITY;
            const NAN: Option<Self> = Some(<$t>::NAN);
            fn of_int(value: i128) -> Self { Self::of_float(value as f64) }
            fn of_float(value: f64) -> Self { $round(value) }
            fn int(self) -> i128 { self.float() as i128 }
            fn float(self) -> f64 { self.into() }
        }
    )*};
}
floats!(f16: |x| f16::from_f32(x as f32), bf16: |x| bf16::from_f32(x as f32), f32: |x| x as f32, f64: |x| x);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Any bits, so floats include NaNs.
    Random,
    /// The extremes, both zeros, the smallest numbers, and NaNs of both signs and several payloads.
    Special,
    /// A few small numbers.
    Ties,
    Equal,
    Sorted,
    Reversed,
}

pub const PATTERNS: [Pattern; 6] = [
    Pattern::Random,
    Pattern::Special,
    Pattern::Ties,
    Pattern::Equal,
    Pattern::Sorted,
    Pattern::Reversed,
];

pub fn specials<T: Sample>() -> Vec<T> {
    let (top, infinity) = (1 << (T::BITS - 1), T::HIGHEST.bits());
    let positive = [0, 1, infinity, infinity.wrapping_add(1), top - 1, T::of_int(1).bits()];
    positive
        .iter()
        .flat_map(|&bits| [T::of_bits(bits), T::of_bits(bits ^ top)])
        .chain(T::NAN)
        .collect()
}

/// The numbers at which an operation is most likely to go wrong, each once.
pub fn edges<T: Sample>() -> Vec<T> {
    let (least, greatest) = (T::LOWEST.bits(), T::HIGHEST.bits());
    let beside_the_ends =
        if T::FLOAT { [least - 1, greatest - 1] } else { [least + 1, greatest - 1] };
    let mut edges = specials::<T>();
    edges.extend(beside_the_ends.map(T::of_bits));
    edges.extend([-3, -2, -1, 2, 3, i128::from(T::BITS) - 1, T::BITS.into()].map(T::of_int));
    if T::FLOAT {
        // Ties, and the ends of the integer types.
        let ends = [7, 8, 15, 16, 31, 32, 63, 64].map(|bits| 2f64.powi(bits));
        edges.extend([0.5, -0.5, 2.5, -ends[0], -ends[2], -ends[4], -ends[6]].map(T::of_float));
        edges.extend(ends.map(T::of_float));
    } else {
        // The ends of each narrower type, and the first whole numbers that a float cannot hold.
        let powers = [7, 8, 11, 15, 16, 24, 31, 32, 53].into_iter().filter(|&bits| bits < T::BITS);
        edges.extend(
            powers.flat_map(|bits| [(1 << bits) - 1, (1 << bits) + 1, -(1 << bits)]).map(T::of_int),
        );
    }
    edges.sort_by_key(|edge| edge.bits());
    edges.dedup_by_key(|edge| edge.bits());
    edges
}

impl Pattern {
    pub fn make<T: Sample>(self, rng: &mut Rng, len: usize) -> Vec<T> {
        let (specials, constant) = (specials::<T>(), T::of_bits(rng.u64(..)));
        let mut data: Vec<T> = (0..len)
            .map(|_| match self {
                Self::Special => specials[rng.usize(..specials.len())],
                Self::Ties => T::of_int(rng.i128(-3..=3)),
                Self::Equal => constant,
                _ => T::of_bits(rng.u64(..)),
            })
            .collect();
        match self {
            Self::Sorted => data.sort_by(T::order),
            Self::Reversed => data.sort_by(|a, b| b.order(a)),
            _ => {}
        }
        data
    }
}

/// Numbers at the ends of the other types' ranges, and some of each unsorted pattern.
pub fn awkward<T: Sample>(rng: &mut Rng) -> Vec<T> {
    let edges = [
        0.5,
        127.9,
        128.0,
        255.9,
        256.0,
        65_519.0,
        65_520.0,
        2f64.powi(31),
        2f64.powi(32),
        2f64.powi(63),
        2f64.powi(64),
    ];
    let mut data: Vec<T> = edges.iter().flat_map(|&x| [x, -x]).map(T::of_float).collect();
    data.extend(
        [Pattern::Random, Pattern::Special, Pattern::Ties]
            .iter()
            .flat_map(|pattern| pattern.make::<T>(rng, 900)),
    );
    data
}

/// Random bytes, as elements.
pub fn noise<V: Pod>(rng: &mut Rng, len: usize) -> Vec<V> {
    let mut values = vec![V::zeroed(); len];
    values.iter_mut().for_each(|value| rng.fill(bytemuck::bytes_of_mut(value)));
    values
}

/// Asserts that the elements have the same bytes.
#[track_caller]
pub fn assert_same<T: Pod + std::fmt::Debug>(
    got: &[T],
    expected: &[T],
    case: impl std::fmt::Debug,
) {
    assert_eq!(got.len(), expected.len(), "the length in {case:?}");
    let bytes = bytemuck::bytes_of::<T>;
    if let Some(i) = (0..got.len()).find(|&i| bytes(&got[i]) != bytes(&expected[i])) {
        let (a, b) = (&got[i], &expected[i]);
        panic!(
            "at {i} of {}: got {a:?} {:x?}, expected {b:?} {:x?}, in {case:?}",
            got.len(),
            bytes(a),
            bytes(b)
        );
    }
}
