//! Each algorithm, with random options. All give the same bytes on every back end.

use anyhow::Result;
use rocprim::op::{Max, Min, Product, Sum};
use rocprim::{Arithmetic, Bins, Compare, DeviceVec, Method, Segments};
use rocprim_tests::sample::{Pattern, Sample, noise};

use crate::case::{Call, Draw, both, one};
use crate::closures::{self, Traceable};

pub fn any<T: Traceable>(draw: &mut Draw) -> Result<Call> {
    draw.note(format_args!("{}", std::any::type_name::<T>()));
    // Sorts have the most paths, so they get the most cases.
    let families = [
        sort::<T>,
        sort::<T>,
        sort::<T>,
        sort::<T>,
        fold::<T>,
        fold::<T>,
        by_key::<T>,
        select::<T>,
        sorted_input::<T>,
        count::<T>,
        movement::<T>,
        elementwise::<T>,
        by_index::<T>,
        live::<T>,
        sample,
        closures::any::<T>,
        closures::any::<T>,
    ];
    families[draw.rng.usize(..families.len())](draw)
}

fn sort<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let method = draw.method();
    // That method takes several launches for each row.
    let segments = draw.segments(if method == Method::RowByRow { 16 } else { usize::MAX })?;
    let (keys, stream, len) = (draw.awkward::<T>()?, draw.stream.clone(), draw.len);
    let direction = draw.choose(&["ascending", "descending"]);
    let has_bits = !T::FLOAT && draw.rng.u8(..5) == 0;
    let mut ends = [(); 2].map(|()| draw.rng.u32(..=T::BITS));
    ends.sort_unstable();
    let bits = has_bits.then_some(ends[0]..ends[1]);
    let k = draw.up_to(segments.shortest());
    let nans_last = draw.rng.u8(..4) == 0;
    draw.note(format_args!("bits {bits:?}, k {k}, NaNs last {nans_last}"));
    let form = draw.choose(&[
        "keys",
        "in place",
        "spare",
        "pairs",
        "wide pairs",
        "indices",
        "top",
        "nth",
        "is sorted",
    ]);
    let wide = stream
        .upload(&noise::<[u8; 6]>(&mut draw.rng, if form == "wide pairs" { len } else { 0 }))?;
    Ok(Box::new(move || {
        let sort = stream.sort().method(method).within(&segments);
        let sort = if direction == "descending" { sort.descending() } else { sort };
        let sort = if nans_last { sort.nans_last() } else { sort };
        let sort = bits.clone().map_or(sort, |bits| sort.bits(bits));
        match form {
            "in place" => {
                let mut copy = keys.to_device_vec()?;
                sort.keys(&mut copy).and_then(|()| one(copy))
            }
            "spare" => {
                let mut copy = keys.to_device_vec()?;
                sort.keys_with_spare(&mut copy, &mut stream.zeros(len)?).and_then(|()| one(copy))
            }
            "pairs" => both(sort.sorted_pairs(&keys, &stream.iota::<u64>(len)?)?),
            "wide pairs" => both(sort.sorted_pairs(&keys, &wide)?),
            "indices" => one(sort.indices(&keys)?),
            "top" => both(sort.top(k, &keys)?),
            "nth" if k > 0 => both(sort.nth(k - 1, &keys)?),
            "is sorted" => one(stream.filled(1, u8::from(sort.is_sorted(&keys)?))?),
            _ => one(sort.sorted_keys(&keys)?),
        }
    }))
}

fn fold<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let (segments, stream) = (draw.segments(usize::MAX)?, draw.stream.clone());
    let form = draw.choose(&[
        "sum",
        "running sum",
        "exclusive sum",
        "reversed sum",
        "product",
        "min",
        "running max",
        "argmin",
        "argmax",
    ]);
    let data = if form.ends_with("sum") { draw.addends::<T>() } else { draw.awkward() }?;
    Ok(Box::new(move || {
        let sums = stream.scan(Sum).within(&segments);
        match form {
            "sum" => one(stream.reduce(Sum).within(&segments).run(&data)?),
            "running sum" => one(sums.inclusive(&data)?),
            "exclusive sum" => one(sums.exclusive(&data, T::of_int(1))?),
            "reversed sum" => one(sums.reverse().inclusive(&data)?),
            // A product of floats rounds.
            "product" if !T::FLOAT => {
                one(stream.scan(Product).within(&segments).inclusive(&data)?)
            }
            "running max" => one(stream.scan(Max).within(&segments).inclusive(&data)?),
            "argmin" => both(stream.reduce(Min).within(&segments).arg(&data)?),
            "argmax" => both(stream.reduce(Max).within(&segments).arg(&data)?),
            _ => one(stream.reduce(Min).within(&segments).run(&data)?),
        }
    }))
}

fn by_key<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let form = draw.choose(&["sum by key", "scan by key", "unique by key", "sort by columns"]);
    let (keys, data, stream) = (draw.runs()?, draw.addends::<T>()?, draw.stream.clone());
    Ok(Box::new(move || match form {
        "sum by key" => both(stream.reduce(Sum).run_by_key(&keys, &data)?),
        "scan by key" => one(stream.scan(Sum).by_key(&keys).inclusive(&data)?),
        "unique by key" => both(stream.unique_by_key(&keys, &data)?),
        _ => one(stream.sort_by_columns().descending(&keys).ascending(&data).indices()?),
    }))
}

fn select<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let form = draw.choose(&["select", "flags", "partition", "positions", "unique", "run lengths"]);
    let compare = draw.choose(&[Compare::Less, Compare::Equal, Compare::GreaterOrEqual]);
    let (data, flags, stream) = (draw.awkward::<T>()?, draw.awkward::<u8>()?, draw.stream.clone());
    Ok(Box::new(move || {
        let test = stream.select_where(&data, compare, T::of_int(1));
        match form {
            "select" => one(test.run(&data)?),
            "flags" => one(stream.select(&flags).run(&data)?),
            "partition" => one(test.partition(&data)?.0),
            "positions" => one(test.indices()?),
            "unique" => one(stream.unique(&data)?),
            _ => both(stream.run_lengths(&data)?),
        }
    }))
}

fn sorted_input<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let form = draw.choose(&["merge", "lower bound", "upper bound"]);
    let (stream, other_len) = (draw.stream.clone(), draw.up_to(draw.len));
    let first = stream.sort().sorted_keys(&draw.awkward::<T>()?)?;
    let second = draw.data::<T>(Pattern::Sorted, other_len)?;
    Ok(Box::new(move || match form {
        "merge" => one(stream.merge().keys(&first, &second)?),
        "lower bound" => one(stream.search().lower_bound(&first, &second)?),
        _ => one(stream.search().upper_bound(&second, &first)?),
    }))
}

fn indices_below(draw: &mut Draw, end: usize) -> Result<DeviceVec<u32>> {
    let indices: Vec<u32> = (0..draw.len).map(|_| draw.rng.u32(..end as u32)).collect();
    Ok(draw.stream.upload(&indices)?)
}

fn count<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let (stream, count) = (draw.stream.clone(), draw.up_to(draw.len) + 1);
    draw.note(format_args!("{count} bins"));
    if draw.choose(&["histogram", "bincount"]) == "bincount" {
        let samples = indices_below(draw, count)?;
        return Ok(Box::new(move || one(stream.bincount(&samples, count)?)));
    }
    let bins = Bins::even(&stream, T::of_int(0)..T::of_int(100), count)?;
    let samples = draw.awkward::<T>()?;
    Ok(Box::new(move || one(stream.histogram(&samples, &bins)?)))
}

fn movement<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let form = draw.choose(&["gather", "scatter", "reverse", "transpose"]);
    let rows = draw.up_to(draw.len).max(1);
    draw.len -= draw.len % rows;
    let (stream, len) = (draw.stream.clone(), draw.len);
    let (data, indices) = (draw.awkward::<T>()?, indices_below(draw, len)?);
    Ok(Box::new(move || match form {
        "gather" => one(stream.gather(&data, &indices)?),
        "scatter" => {
            let mut output = stream.zeros(len)?;
            stream.scatter(&data, &indices, &mut output).and_then(|()| one(output))
        }
        "reverse" => one(stream.reverse(&data)?),
        _ => one(stream.transpose(rows, len / rows).run(&data)?),
    }))
}

fn elementwise<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let form = draw.choose(&["cast", "multiply", "differences", "exp"]);
    let (stream, data) = (draw.stream.clone(), draw.awkward::<T>()?);
    let small = draw.data::<f32>(Pattern::Ties, draw.len)?;
    Ok(Box::new(move || match form {
        "cast" => both((data.cast::<f32>()?, data.cast::<i16>()?)),
        "multiply" => one(stream.apply(Arithmetic::Multiply).run(&data, &data)?),
        "differences" => one(stream.adjacent_difference(&data)?),
        // Its last bits differ between back ends.
        _ => one(stream.exp(&small)?.cast::<u8>()?),
    }))
}

fn by_index<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let (form, bins) =
        (draw.choose(&["sum", "max of rows", "gather or", "unique"]), draw.up_to(draw.len) + 1);
    let (stream, data, indices) =
        (draw.stream.clone(), draw.addends::<T>()?, indices_below(draw, bins)?);
    Ok(Box::new(move || match form {
        "sum" => one(stream.reduce(Sum).run_by_index(&indices, &data, bins - bins / 8)?),
        "max of rows" => {
            let (rows, mut peaks) = (data.len() / 3, stream.zeros(3 * bins)?);
            stream.reduce(Max).scatter_rows(
                data.slice(..3 * rows),
                3,
                indices.slice(..rows),
                &mut peaks,
            )?;
            one(peaks)
        }
        "gather or" => one(stream.gather_or(data.slice(..bins / 2), &indices, T::HIGHEST)?),
        _ => stream.sort().unique(&data).and_then(|found| both((found.keys, found.inverse))),
    }))
}

/// Within segments whose lengths are on the device.
fn live<T: Sample>(draw: &mut Draw) -> Result<Call> {
    let form = draw.choose(&["sort", "top", "reversed scan", "runs"]);
    let (count, longest) = (draw.up_to(64) + 1, draw.up_to(draw.len));
    let lengths: Vec<usize> = (0..count).map(|_| draw.up_to(longest)).collect();
    let (stream, data, k) = (draw.stream.clone(), draw.awkward::<T>()?, draw.up_to(300));
    let lengths = stream.upload(&lengths)?;
    Ok(Box::new(move || {
        let mut segments = Segments::with_capacity(&stream, count, data.len())?;
        segments.set_lengths(&lengths)?;
        match form {
            "sort" => one(stream.sort().within(&segments).indices(&data)?),
            "top" => both(stream.sort().within(&segments).top_padded(k, &data)?),
            "reversed scan" => {
                one(stream.scan(Max).reverse().within(&segments).inclusive(&data)?)
            }
            _ => both(stream.runs().nans_equal().within(&segments).lengths(&data)?),
        }
    }))
}

fn sample(draw: &mut Draw) -> Result<Call> {
    let rows = draw.segments(usize::MAX)?;
    let (temperature, top_p) = (draw.choose(&[0.0, 1.0, 1e30]), draw.choose(&[1.0, 0.9]));
    let (stream, logits, k) =
        (draw.stream.clone(), draw.awkward::<f32>()?, draw.up_to(draw.len) as u32);
    Ok(Box::new(move || {
        one(stream
            .sample(&rows)
            .temperature(temperature)
            .top_k(k)
            .top_p(top_p)
            .seed(1)
            .run(&logits)?)
    }))
}
