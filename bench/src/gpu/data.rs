//! Data that is made and compared on the device, by `baselines/data.cpp`.

use std::ffi::c_void;
use std::fmt;

use anyhow::{Result, ensure};
use rocprim::{DeviceSlice, DeviceVec, Element, Pod, Stream, bf16, f16};

pub trait Sample: Element {
    const NAME: &str;
    /// `Format` in `data.cpp`.
    const FORMAT: u32;
    /// Uniform for an integer, normal for a float.
    const RANDOM: Pattern = if Self::FORMAT < 2 {
        Pattern::Bits(8 * size_of::<Self>() as u32)
    } else {
        Pattern::Normal
    };
}

macro_rules! samples {
    ($($t:ident = $format:expr),*) => {$(
        impl Sample for $t {
            const NAME: &str = stringify!($t);
            const FORMAT: u32 = $format;
        }
    )*};
}
samples!(u8 = 0, u16 = 0, u32 = 0, u64 = 0, i32 = 1, i64 = 1, f16 = 2, bf16 = 3, f32 = 4, f64 = 5);

/// In the order of `Pattern` in `data.cpp`, and laid out as that with its parameter.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Pattern {
    /// This many low bits are random.
    Bits(u32),
    Normal,
    /// Zeros and some 64 ones, whose sums are exact in any order, even in a 16-bit accumulator.
    Sparse,
    Equal,
    Sorted,
    /// One in 4096 is normal, and the rest are -inf, or 0.
    MostlyLowest,
    /// This many distinct values.
    Ties(u32),
    /// This many distinct upper halves, over random lower ones.
    Prefixes(u32),
    /// One in this many share their upper half.
    LongRun(u32),
    /// Whole numbers below this, of which n is about 1 / (n + 1) times as likely as 0.
    Zipf(u32),
    /// Half are 0, and the rest are whole numbers below this.
    HalfZero(u32),
    /// Runs of about this length.
    Runs(u32),
    /// Half are any 32 bits, and half are among this many neighbouring values.
    HotBucket(u32),
    /// Half are normal, and half are zeros of either sign.
    SignedZeros,
    /// This many low bits are random, except where a sort takes its sample. There all are.
    Decoys(u32),
    /// Whole numbers, from the length down to 1.
    Reversed,
}

pub const HARD_PATTERNS: [Pattern; 4] =
    [Pattern::Equal, Pattern::Sorted, Pattern::MostlyLowest, Pattern::Ties(5)];

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bits(bits) => write!(f, "{bits} bits"),
            Self::MostlyLowest => write!(f, "mostly lowest"),
            Self::Ties(count) => write!(f, "{count} values"),
            Self::Prefixes(count) => write!(f, "{count} prefixes"),
            Self::LongRun(share) => write!(f, "1/{share} in a run"),
            Self::Zipf(end) => write!(f, "zipf below {end}"),
            Self::HalfZero(end) => write!(f, "half zero, half below {end}"),
            Self::Runs(len) => write!(f, "runs of {len}"),
            Self::HotBucket(width) => write!(f, "half in a range of {width}"),
            Self::SignedZeros => write!(f, "half zeros of both signs"),
            Self::Decoys(bits) => write!(f, "{bits} bits with a false sample"),
            plain => f.write_str(&format!("{plain:?}").to_lowercase()),
        }
    }
}

#[repr(C)]
struct Recipe {
    data: *mut c_void,
    len: usize,
    size: usize,
    format: u32,
    pattern: Pattern,
    seed: u64,
}

unsafe extern "C" {
    fn bench_fill(recipe: &Recipe, stream: *mut c_void);
    fn bench_compare(
        a: *const u8,
        b: *const u8,
        bytes: usize,
        different: *mut u32,
        stream: *mut c_void,
    );
}

pub fn make<T: Sample>(
    stream: &Stream,
    pattern: Pattern,
    len: usize,
    seed: u64,
) -> Result<DeviceVec<T>> {
    let mut data = stream.zeros::<T>(len)?;
    let recipe = Recipe {
        data: data.as_mut_ptr().cast(),
        len,
        size: size_of::<T>(),
        format: T::FORMAT,
        pattern,
        seed,
    };
    // SAFETY: the recipe describes `data`, which is of this stream.
    unsafe { bench_fill(&recipe, stream.as_raw()) };
    Ok(data)
}

pub fn ensure_same<'a, T: Pod>(
    a: impl Into<DeviceSlice<'a, T>>,
    b: impl Into<DeviceSlice<'a, T>>,
) -> Result<()> {
    let (a, b) = (a.into(), b.into());
    ensure!(a.len() == b.len() && a.stream() == b.stream(), "the results differ in length");
    let (mut different, bytes) = (a.stream().zeros::<u32>(1)?, a.len() * size_of::<T>());
    // SAFETY: both buffers hold that many bytes, and all three are of this stream.
    unsafe {
        bench_compare(
            a.as_ptr().cast(),
            b.as_ptr().cast(),
            bytes,
            different.as_mut_ptr(),
            a.stream().as_raw(),
        )
    };
    ensure!(different.read(0)? == 0, "the results differ");
    Ok(())
}
