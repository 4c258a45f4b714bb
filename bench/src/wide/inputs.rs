//! Makes a case's inputs on the host.

use fastrand::Rng;
use rayon::prelude::*;
use rocprim::Element;

use super::case::{Call, Case, Kind};

/// An element type, and how a number from -1 to 1 becomes one.
pub trait Number: Element {
    fn of_share(share: f64) -> Self;
}

macro_rules! numbers {
    ($($t:ty: $convert:expr;)*) => {$(
        impl Number for $t {
            fn of_share(share: f64) -> Self {
                $convert(share)
            }
        }
    )*};
}
numbers! {
    u8: |share: f64| (share * 127.0 + 128.0) as u8;
    i32: |share: f64| (share * 2e9) as i32;
    i64: |share: f64| (share * 9e18) as i64;
    rocprim::f16: |share: f64| rocprim::f16::from_f64(4.0 * share);
    rocprim::bf16: |share: f64| rocprim::bf16::from_f64(4.0 * share);
    f32: |share: f64| 4.0 * share as f32;
    f64: |share: f64| 4.0 * share;
}

/// The arrays that a case may take. An array that the case does not take is empty.
pub struct Inputs<T> {
    pub x: Vec<T>,
    pub y: Vec<T>,
    pub indices: Vec<i64>,
}

/// `len` numbers of a kind, each made from a number in `0.0..1.0`.
fn of_kind<T: Send + Copy + Default>(
    kind: Kind,
    len: usize,
    seed: u64,
    make: impl Fn(f64) -> T + Sync,
) -> Vec<T> {
    const CHUNK_LEN: usize = 1 << 16;
    const MEAN_RUN_LEN: u32 = 20;
    let mut numbers = vec![T::default(); len];
    numbers.par_chunks_mut(CHUNK_LEN).enumerate().for_each(|(chunk, numbers)| {
        let mut rng = Rng::with_seed(seed ^ Rng::with_seed(chunk as u64).u64(..));
        let mut share = rng.f64();
        for (number, index) in numbers.iter_mut().zip(chunk * CHUNK_LEN..) {
            share = match kind {
                Kind::Uniform => rng.f64(),
                Kind::FewValues => (f64::from(rng.u8(..16)) + 0.37) / 16.0,
                Kind::Skewed => rng.f64().powi(4),
                Kind::Rising => index as f64 / len as f64,
                Kind::Runs if rng.u32(..MEAN_RUN_LEN) == 0 => rng.f64(),
                Kind::Runs => share,
            };
            *number = make(share);
        }
    });
    numbers
}

/// A random permutation of `0..len`, by the order of random keys.
fn permutation(len: usize, seed: u64) -> Vec<i64> {
    let mut keyed = of_kind(Kind::Uniform, len, seed, |share| ((share * 2e9) as i64) << 32);
    keyed.par_iter_mut().enumerate().for_each(|(index, key)| *key |= index as i64);
    keyed.par_sort_unstable();
    keyed.into_par_iter().map(|key| key & 0xFFFF_FFFF).collect()
}

impl<T: Number> Inputs<T> {
    pub fn of(case: &Case) -> Self {
        use Call::*;
        let Case { call, kind, count, seed, .. } = *case;
        let len = case.len();
        let numbers =
            |kind, len, seed| of_kind(kind, len, seed, |share| T::of_share(2.0 * share - 1.0));
        let indices_below = |kind, len, end: usize| {
            of_kind(kind, len, !seed, move |share| (share * end as f64) as i64)
        };
        let x = match call {
            Bincount | Invert | Iota => Vec::new(),
            Merge | IsSorted | Search => numbers(Kind::Rising, len, seed),
            Repeat => numbers(kind, count, seed),
            _ => numbers(kind, len, seed),
        };
        let y = match call {
            SortPairs | SortByColumns | Add | Map | Dot => numbers(Kind::Uniform, len, !seed),
            Merge => numbers(Kind::Rising, count, seed),
            Search => numbers(kind, count, seed),
            MultiplyRows => numbers(Kind::Uniform, case.rows, !seed),
            _ => Vec::new(),
        };
        let indices = match call {
            SumByIndex | MaxByIndex | Bincount => indices_below(kind, len, count),
            SumByKey => indices_below(Kind::Rising, len, count),
            Gather => indices_below(kind, len, len),
            GatherRows => indices_below(kind, case.rows, case.rows),
            SumRowsByIndex => indices_below(kind, case.rows, count),
            NthEach => indices_below(Kind::Uniform, case.rows, case.row_len),
            Scatter | Invert => permutation(len, seed),
            // The offsets of `count` segments of random lengths, none of them empty.
            RaggedSum | Repeat => {
                let mut cuts = indices_below(Kind::Uniform, count - 1, len - count + 1);
                cuts.par_sort_unstable();
                let inner =
                    cuts.into_iter().zip(1..).map(|(cut, segments_before)| cut + segments_before);
                [0].into_iter().chain(inner).chain([len as i64]).collect()
            }
            _ => Vec::new(),
        };
        Self { x, y, indices }
    }
}
