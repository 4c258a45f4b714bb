//! One call, with its data, all drawn from a seed.

use anyhow::Result;
use fastrand::Rng;
use rocprim::{DeviceVec, Method, Pod, Segments, Stream, bf16, f16};
use rocprim_tests::sample::{PATTERNS, Pattern, Sample};

use crate::calls;
use crate::checksum::Outputs;

/// Makes the call, and may be repeated.
pub type Call = Box<dyn Fn() -> rocprim::Result<Outputs>>;

pub struct Case {
    /// Its type, length, algorithm and options.
    pub description: String,
    pub call: Call,
}

const METHODS: [Method; 10] = [
    Method::Auto,
    Method::Radix,
    Method::Merge,
    Method::Network,
    Method::Counting,
    Method::Prefix,
    Method::RowByRow,
    Method::Select,
    Method::Distribution,
    Method::SampleSort,
];

/// The choices that make up a case. They do not depend on the device, so the host draws the same ones.
pub struct Draw {
    pub rng: Rng,
    pub stream: Stream,
    pub len: usize,
    description: String,
}

impl Draw {
    pub fn note(&mut self, choice: impl std::fmt::Debug) {
        self.description += &format!(", {choice:?}");
    }

    pub fn choose<T: Copy + std::fmt::Debug>(&mut self, choices: &[T]) -> T {
        let choice = choices[self.rng.usize(..choices.len())];
        self.note(choice);
        choice
    }

    /// `Auto` as often as all the others together.
    pub fn method(&mut self) -> Method {
        let count = if self.rng.bool() { 1 } else { METHODS.len() };
        self.choose(&METHODS[..count])
    }

    /// From 0 to `most`, with each power of two about as likely as another.
    pub fn up_to(&mut self, most: usize) -> usize {
        let bits = self.rng.u32(..=usize::BITS - most.leading_zeros());
        self.rng.usize(..=most.min(1 << bits))
    }

    pub fn data<T: Sample>(&mut self, pattern: Pattern, len: usize) -> Result<DeviceVec<T>> {
        Ok(self.stream.upload(&pattern.make(&mut self.rng, len))?)
    }

    pub fn awkward<T: Sample>(&mut self) -> Result<DeviceVec<T>> {
        let pattern = self.choose(&PATTERNS);
        self.data(pattern, self.len)
    }

    /// Numbers whose sums do not depend on their order.
    pub fn addends<T: Sample>(&mut self) -> Result<DeviceVec<T>> {
        if T::FLOAT { self.data(Pattern::Ties, self.len) } else { self.awkward() }
    }

    /// Keys in runs of some typical length.
    pub fn runs(&mut self) -> Result<DeviceVec<u32>> {
        let (typical, mut key) = (self.up_to(self.len) + 1, 0u32);
        let keys: Vec<u32> = (0..self.len)
            .map(|_| {
                key += u32::from(self.rng.usize(..typical) == 0);
                key
            })
            .collect();
        Ok(self.stream.upload(&keys)?)
    }

    /// The whole, rows or ragged segments. Rows may shorten the case, so draw these first.
    pub fn segments(&mut self, most_rows: usize) -> Result<Segments> {
        Ok(match self.choose(&["whole", "whole", "rows", "ragged"]) {
            "rows" => {
                let count = self.up_to(self.len.min(most_rows)).max(1);
                self.len -= self.len % count;
                self.note(count);
                Segments::rows(count, self.len / count)?
            }
            "ragged" => {
                let count = self.up_to(self.len);
                let mut offsets: Vec<usize> =
                    (0..count).map(|_| self.rng.usize(..=self.len)).chain([0, self.len]).collect();
                offsets.sort_unstable();
                self.note(count + 1);
                Segments::from_offsets(&self.stream, &offsets)?
            }
            _ => Segments::rows(1, self.len)?,
        })
    }
}

pub fn one<T: Pod>(result: DeviceVec<T>) -> rocprim::Result<Outputs> {
    Ok(vec![Box::new(result)])
}

pub fn both<A: Pod, B: Pod>(results: (DeviceVec<A>, DeviceVec<B>)) -> rocprim::Result<Outputs> {
    Ok(vec![Box::new(results.0), Box::new(results.1)])
}

/// From 0 to 2 to the power `most_bits`. Its number of bits is bell-shaped, about half of that, with a
/// few spread evenly so that both ends are reached.
fn length(rng: &mut Rng, most_bits: u32) -> usize {
    let draws = if rng.u8(..50) == 0 { 1 } else { 5 };
    let share = (0..draws).map(|_| rng.f64()).sum::<f64>() / f64::from(draws);
    let len = (share * f64::from(most_bits + 1)).exp2() as usize - 1;
    // Powers of two, and their neighbours, are where tiles end.
    let len = if rng.u8(..8) == 0 { len.next_power_of_two() + 1 - rng.usize(..3) } else { len };
    len.min(1 << most_bits)
}

impl Case {
    /// # Errors
    /// [`rocprim::Error::TypeNotBuilt`] may come from here, or from the call.
    pub fn new(seed: u64, most_bits: u32, stream: &Stream) -> Result<Self> {
        let mut rng = Rng::with_seed(seed);
        let len = length(&mut rng, most_bits);
        let description = format!("about {len} elements");
        let mut draw = Draw { rng, stream: stream.clone(), len, description };
        let of_each_type = [
            calls::any::<u8>,
            calls::any::<i8>,
            calls::any::<u16>,
            calls::any::<i16>,
            calls::any::<u32>,
            calls::any::<i32>,
            calls::any::<u64>,
            calls::any::<i64>,
            calls::any::<f16>,
            calls::any::<bf16>,
            calls::any::<f32>,
            calls::any::<f64>,
        ];
        let call = of_each_type[draw.rng.usize(..of_each_type.len())](&mut draw)?;
        Ok(Self { description: draw.description, call })
    }
}
