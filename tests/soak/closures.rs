//! Chains and sorts by closures. Threads meet each program cold, and then share it.

use anyhow::Result;
use rocprim::expr::{Expr, Record, Value};
use rocprim::iter::Columns;
use rocprim::{Bins, DeviceVec};
use rocprim_tests::sample::Sample;

use crate::case::{Call, Draw, both, one};

pub trait Traceable:
    Sample + Record + Value<Traced = Expr<Self>> + Columns<Buffers = DeviceVec<Self>>
{
}
impl<T: Sample + Record + Value<Traced = Expr<T>> + Columns<Buffers = DeviceVec<T>>> Traceable
    for T
{
}

/// x ↦ m x + c, one after another. It does not commute, and is exact.
fn compose([m, c]: [Expr<u32>; 2], [n, d]: [Expr<u32>; 2]) -> [Expr<u32>; 2] {
    [m * n, c * n + d]
}

pub fn any<T: Traceable>(draw: &mut Draw) -> Result<Call> {
    let (segments, stream) = (draw.segments(usize::MAX)?, draw.stream.clone());
    let form = draw.choose(&[
        "map",
        "filter",
        "running sum",
        "filtered sum",
        "recurrence",
        "last of recurrence",
        "histogram",
        "sort by key",
        "sort by comparison",
    ]);
    let data = if form.ends_with("sum") { draw.addends::<T>() } else { draw.awkward() }?;
    let (start, words) = (T::of_int(draw.rng.i128(0..4)), draw.awkward::<u32>()?);
    let bins = Bins::even(&stream, 0..100u32, draw.up_to(300) + 1)?;
    Ok(Box::new(move || {
        let items = data.iter().within(&segments);
        let steps = || words.iter().map(|word| [word | 1, word >> 3]).within(&segments);
        let sort = stream.sort().within(&segments);
        match form {
            "map" => one(items.map(|x| (x * x - start).abs().max(-x)).collect()?),
            "filter" => both(items.enumerate().filter(|(_, x)| x.gt(start)).collect()?),
            "running sum" => one(items.exclusive_scan(start, |a, b| a + b).collect()?),
            "filtered sum" => one(items.filter(|x| x.ne(start)).reduce(start, |a, b| a + b)?),
            "recurrence" => one(steps().scan([3, 5], compose).collect()?),
            "last of recurrence" => one(steps().reduce([3, 5], compose)?),
            "histogram" => one(words.iter().map(|word| word % 120).histogram(&bins)?),
            "sort by key" => one(sort.indices_by_key(&data, |x| x.abs())?),
            _ => one(sort.indices_by(&words, |a, b| (a >> 20).lt(b >> 20))?),
        }
    }))
}
