//! The right answers.

use std::cmp::Ordering;
use std::hint::black_box;
use std::ops::Range;

use crate::layouts::Layout;
use crate::sample::Sample;

/// Where in the whole data each element of the sorted data comes from.
pub fn sort_order<K: Sample>(
    keys: &[K],
    layout: &Layout,
    descending: bool,
    bits: Option<Range<u32>>,
) -> Vec<usize> {
    let compare = |a: &K, b: &K| match &bits {
        Some(bits) => {
            let field = |key: &K| ((key.int() - K::LOWEST.int()) >> bits.start) % (1 << bits.len());
            field(a).cmp(&field(b))
        }
        None => a.order(b),
    };
    let mut order: Vec<(K, usize)> = keys.iter().copied().zip(0..).collect();
    for range in &layout.ranges {
        order[range.clone()]
            .sort_by(|(a, _), (b, _)| if descending { compare(b, a) } else { compare(a, b) });
    }
    order.into_iter().map(|(_, i)| i).collect()
}

pub fn gather<T: Copy>(data: &[T], order: &[usize]) -> Vec<T> {
    order.iter().map(|&i| data[i]).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Sum,
    Product,
    Min,
    Max,
}

/// A running total. Sums and products are exact for the data that the tests give them.
#[derive(Clone, Copy)]
struct Total<T> {
    int: i128,
    float: f64,
    winner: T,
}

pub fn convert<T: Sample, W: Sample>(x: T) -> W {
    match (size_of::<T>() == size_of::<W>(), W::FLOAT) {
        (true, _) => W::of_bits(x.bits()),
        (false, true) => W::of_float(x.float()),
        (false, false) => W::of_int(x.int()),
    }
}

impl Op {
    pub fn identity<T: Sample>(self) -> T {
        match self {
            Self::Sum => T::of_int(0),
            Self::Product => T::of_int(1),
            Self::Min => T::HIGHEST,
            Self::Max => T::LOWEST,
        }
    }

    fn start<T: Sample>(x: T) -> Total<T> {
        Total { int: x.int(), float: x.float(), winner: x }
    }

    fn beats(self, order: Ordering) -> bool {
        order == if self == Self::Min { Ordering::Less } else { Ordering::Greater }
    }

    fn step<T: Sample>(self, total: Total<T>, x: T) -> Total<T> {
        let Total { int, float, winner } = total;
        match self {
            Self::Sum => Total { int: int.wrapping_add(x.int()), float: float + x.float(), winner },
            Self::Product => {
                Total { int: int.wrapping_mul(x.int()), float: float * x.float(), winner }
            }
            _ if winner.is_nan() => total,
            _ if x.is_nan() => Self::start(x),
            _ if self.beats(x.order(&winner).then(x.float().total_cmp(&winner.float()))) => {
                Self::start(x)
            }
            _ => total,
        }
    }

    fn finish<T: Sample>(self, total: Total<T>) -> T {
        match self {
            Self::Sum | Self::Product if T::FLOAT => T::of_float(total.float),
            Self::Sum | Self::Product => T::of_int(total.int),
            _ => T::NAN.filter(|_| total.winner.is_nan()).unwrap_or(total.winner),
        }
    }

    pub fn scan<T: Sample>(self, data: &[T], layout: &Layout, initial: Option<T>) -> Vec<T> {
        let mut output = data.to_vec();
        for range in &layout.ranges {
            let mut total = initial.map(Self::start);
            for i in range.clone() {
                let next = total.map_or(Self::start(data[i]), |total| self.step(total, data[i]));
                output[i] = self.finish(initial.and(total).unwrap_or(next));
                total = Some(next);
            }
        }
        output
    }

    pub fn reduce<T: Sample>(self, data: &[T]) -> T {
        self.finish(data.iter().fold(Self::start(self.identity()), |total, &x| self.step(total, x)))
    }

    /// The index of the first NaN, or else of the first least or greatest number.
    pub fn arg<T: Sample>(self, data: &[T]) -> Option<usize> {
        let best = (0..data.len())
            .reduce(|best, i| if self.beats(data[i].order(&data[best])) { i } else { best });
        data.iter().position(|x| x.is_nan()).or(best)
    }
}

/// The same number, or the one NaN that stands for all.
pub fn canonical<T: Sample>(x: T) -> T {
    // The compiler would otherwise drop the test after a square root, since it takes any NaN for another.
    T::NAN.filter(|_| black_box(x).is_nan()).unwrap_or(x)
}

/// The nearest 16-bit float, which is the roughly rounded one or a neighbour. Distances are exact.
fn nearest_half<U: Sample>(x: f64, whole: Option<i128>) -> U {
    let near = U::of_float(x);
    if !near.float().is_finite() || near.float() == 0.0 {
        return near;
    }
    let distance = |y: U| {
        whole
            .filter(|x| x.abs() > 1 << 20)
            .map_or((y.float() - x).abs(), |x| (y.int() - x).abs() as f64)
    };
    let candidates = [u64::MAX, 0, 1].map(|step| U::of_bits(near.bits().wrapping_add(step)));
    let closer = |a: &U, b: &U| {
        distance(*a).total_cmp(&distance(*b)).then((a.bits() & 1).cmp(&(b.bits() & 1)))
    };
    candidates.into_iter().min_by(closer).unwrap_or(near)
}

/// Rust's `as`, which rounds once.
pub fn cast<T: Sample, U: Sample>(x: T) -> U {
    match (T::FLOAT, U::FLOAT, U::BITS) {
        _ if std::any::type_name::<T>() == std::any::type_name::<U>() => U::of_bits(x.bits()),
        (_, true, 16) => canonical(nearest_half(x.float(), (!T::FLOAT).then(|| x.int()))),
        (false, true, 32) => U::of_float((x.int() as f32).into()),
        (false, ..) => U::of_int(x.int()),
        (true, ..) => canonical(U::of_float(x.float())),
    }
}

/// `order` as an argsort gives it: an index counts from the start of its segment, or from the start of the data if it
/// is in no segment.
pub fn argsort_of(order: &[usize], layout: &Layout) -> Vec<u32> {
    let mut indices: Vec<u32> = order.iter().map(|&index| index as u32).collect();
    for range in &layout.ranges {
        indices[range.clone()].iter_mut().for_each(|index| *index -= range.start as u32);
    }
    indices
}

/// Compares two keys with every NaN after every number, in either direction.
pub fn nans_last<K: Sample>(a: &K, b: &K, descending: bool) -> Ordering {
    let numbers = if descending { b.partial_cmp(a) } else { a.partial_cmp(b) };
    numbers.unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

/// As [`sort_order`], with the NaNs of each segment at its end.
pub fn order_with_nans_last<K: Sample>(
    keys: &[K],
    layout: &Layout,
    descending: bool,
) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    for range in &layout.ranges {
        order[range.clone()].sort_by(|&i, &j| nans_last(&keys[i], &keys[j], descending));
    }
    order
}

/// The first k keys of each segment in `order`, with their indices. A shorter segment is padded with zeros, whose
/// index is `u32::MAX`.
pub fn padded_top<K: Sample>(
    k: usize,
    keys: &[K],
    layout: &Layout,
    order: &[usize],
) -> (Vec<K>, Vec<u32>) {
    let top_of = |range: &std::ops::Range<usize>| {
        let found = order[range.clone()].iter().map(|&i| (keys[i], (i - range.start) as u32));
        found.chain(std::iter::repeat((K::default(), u32::MAX))).take(k).collect::<Vec<_>>()
    };
    layout.ranges.iter().flat_map(top_of).unzip()
}
