//! Histograms with even bins and with given edges.

use anyhow::Result;
use rocprim::{Bins, bf16};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{Pattern, Sample};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [even_bins_are_exact, given_edges_hold_their_lower_end]);
    suite.add(reported_edge_cases_land_in_the_right_bin);
    suite.add_for::<f32, _>(bad_bins_are_refused);
    for_types!(suite, [u8, i32, f32], [the_last_bin_can_hold_its_edge]);
    suite.add_for::<u32, _>(the_last_bin_holds_its_upper_edge);
}

/// The number times 2^50, which is whole for every float from 8 up that the test draws.
fn scaled<T: Sample>(x: T) -> i128 {
    if T::FLOAT { (x.float() * 2f64.powi(50)) as i128 } else { x.int() }
}

fn even_bins_are_exact<T: Sample>(t: &mut Test) -> Result<()> {
    for count in [1, 3, 7, 100, 255, 8192, 8193] {
        let mut draw = || match T::FLOAT {
            true => {
                T::of_float((8.5 + t.rng.f64() * 900.0) * if t.rng.bool() { 1.0 } else { -1.0 })
            }
            false => T::of_bits(t.rng.u64(..)),
        };
        let mut samples: Vec<T> = (0..3000).map(|_| draw()).collect();
        samples.sort_by(T::order);
        let (low, high) = if count == 255 && !T::FLOAT {
            (T::LOWEST, T::HIGHEST)
        } else {
            (samples[300], samples[2700])
        };
        // Each edge, as nearly as the type has it, and its neighbours.
        for j in (0..=count as i128).step_by(count / 50 + 1).chain([count as i128]) {
            let edge = scaled(low) + (scaled(high) - scaled(low)) * j / count as i128;
            let near =
                if T::FLOAT { T::of_float(edge as f64 / 2f64.powi(50)) } else { T::of_int(edge) };
            let around = [u64::MAX, 0, 1].map(|step| T::of_bits(near.bits().wrapping_add(step)));
            samples.extend(around.into_iter().filter(|x| !T::FLOAT || x.float().abs() >= 8.0));
        }
        samples.extend([T::LOWEST, T::HIGHEST].into_iter().chain(T::NAN));
        for closed in [false, true] {
            let (width, mut expected) =
                (scaled(high) - scaled(low) + i128::from(closed && !T::FLOAT), vec![0; count]);
            for &x in samples.iter().filter(|&&x| low <= x && (x < high || (closed && x == high))) {
                expected[(((scaled(x) - scaled(low)) * count as i128 / width) as usize)
                    .min(count - 1)] += 1;
            }
            let bins = if closed {
                Bins::even(&t.stream, low..=high, count)?
            } else {
                Bins::even(&t.stream, low..high, count)?
            };
            let (input, mut counts) =
                (Guarded::new(t, &samples)?, Guarded::output(t, bins.count())?);
            t.stream.histogram_into(input.view(), &bins, counts.view_mut())?;
            assert!(
                counts.read()? == expected,
                "{count} bins from {low:?} to {high:?}, closed {closed}"
            );
        }
    }
    Ok(())
}

fn given_edges_hold_their_lower_end<T: Sample>(t: &mut Test) -> Result<()> {
    for (len, edge_count) in [(0, 2), (500, 2), (500, 30), (t.scaled(20_000, 50_000, 3_000_000), 9)]
    {
        let samples = Pattern::Special.make::<T>(&mut t.rng, len);
        let mut edges: Vec<T> = Pattern::Special
            .make::<T>(&mut t.rng, 200)
            .into_iter()
            .filter(|x| !x.is_nan())
            .take(edge_count)
            .collect();
        edges.sort_by(T::order);
        let inside =
            |edge: &[T]| samples.iter().filter(|&&x| edge[0] <= x && x < edge[1]).count() as u64;
        let counts = t
            .stream
            .histogram(&t.stream.upload(&samples)?, &Bins::from_edges(&t.stream, &edges)?)?;
        assert_eq!(counts.to_vec()?, edges.windows(2).map(inside).collect::<Vec<_>>(), "{edges:?}");
    }
    Ok(())
}

/// <https://github.com/NVIDIA/cccl/issues/10975> and <https://github.com/NVIDIA/cccl/issues/10976>
fn reported_edge_cases_land_in_the_right_bin(t: &mut Test) -> Result<()> {
    fn bin_of<T: Sample>(
        t: &Test,
        sample: T,
        range: std::ops::Range<T>,
        count: usize,
    ) -> Result<usize> {
        t.needs::<T>()?;
        let counts = t
            .stream
            .histogram(&t.stream.upload(&[sample])?, &Bins::even(&t.stream, range, count)?)?
            .to_vec()?;
        assert_eq!(counts.iter().sum::<u64>(), 1);
        Ok(counts.iter().take_while(|&&count| count == 0).count())
    }
    assert_eq!(
        [bin_of(t, -30_000i16, -32_768..32_767, 2)?, bin_of(t, 30_000i16, -32_768..32_767, 2)?],
        [0, 1]
    );
    assert_eq!([bin_of(t, 9, 0..10, 3)?, bin_of(t, 1, 0..2, 4)?], [2, 2]);
    assert_eq!(bin_of(t, bf16::from_f32(2.0), bf16::ZERO..bf16::from_f32(4.0), 514)?, 257);
    assert_eq!(bin_of(t, 0.999_999_94f32, -1.0..1.0, 4096)?, 4095);
    // The width overflows, and the samples are as close to an edge as can be.
    assert_eq!(
        [-5e-324, -0.0, 5e-324].map(|x| bin_of(t, x, f64::MIN..f64::MAX, 2).ok()),
        [0, 1, 1].map(Some)
    );
    assert_eq!([0.5, 0.5 - 6e-17].map(|x| bin_of(t, x, -5e-324..1.0f64, 2).ok()), [1, 0].map(Some));
    assert_eq!(bin_of(t, 0.5, 5e-324..1.0f64, 2)?, 0);
    Ok(())
}

fn bad_bins_are_refused(t: &mut Test) -> Result<()> {
    let (stream, samples) = (&t.stream, t.stream.zeros::<f32>(3)?);
    for (low, high) in [(1.0, 1.0), (2.0, 1.0), (0.0, f32::INFINITY), (f32::NAN, 1.0)] {
        assert_refused!(
            Bins::even(stream, low..=high, 2),
            InvalidArgument,
            "finite range that rises"
        );
    }
    assert_refused!(Bins::even(stream, 0.0f32.., 2), InvalidArgument, "both ends");
    assert_refused!(Bins::even(stream, 0..9, 0), InvalidArgument, "at least one bin");
    assert_refused!(Bins::even(stream, 0..9, usize::MAX), TooLarge, "bins");
    assert_refused!(Bins::from_edges(stream, &[1]), InvalidArgument, "two edges");
    assert_refused!(Bins::from_edges(stream, &[1, 3, 2]), NotSorted, "edges", "element 2");
    assert_refused!(Bins::from_edges(stream, &[0.0, f32::NAN]), InvalidArgument, "edge 1");
    let mut counts = stream.filled(3, 7u64)?;
    assert_refused!(
        stream.histogram_into(&samples, &Bins::even(stream, 0.0..1.0, 2)?, &mut counts),
        LengthMismatch
    );
    assert_refused!(
        stream.histogram_into(
            &samples,
            &Bins::even(&t.device().stream()?, 0.0..1.0, 3)?,
            &mut counts
        ),
        WrongStream,
        "bins"
    );
    assert_eq!(counts.to_vec()?, [7; 3]);
    Ok(())
}

fn the_last_bin_can_hold_its_edge<T: Sample>(t: &mut Test) -> Result<()> {
    let numbers =
        |values: &[i128]| values.iter().map(|&value| T::of_int(value)).collect::<Vec<T>>();
    let (stream, samples) = (&t.stream, t.stream.upload(&numbers(&[0, 1, 4, 4, 5, 3]))?);
    let counts = |bins: Bins<T>| {
        stream.histogram(&samples, &bins.including_last().including_last())?.to_vec()
    };
    let from_edges = |edges: &[i128]| counts(Bins::from_edges(stream, &numbers(edges))?);
    assert_eq!(from_edges(&[0, 1, 4])?, [1, 4]);
    assert_eq!(from_edges(&[1, 4, 4, 4])?, [2, 0, 2]);
    assert_eq!(from_edges(&[0, 0])?, [1]);
    assert_eq!(counts(Bins::even(stream, T::of_int(0)..T::of_int(4), 2)?)?, [2, 3]);
    assert_eq!(counts(Bins::even(stream, T::of_int(3)..T::of_int(4), 3)?)?, [1, 0, 2]);
    assert_eq!(counts(Bins::even(stream, T::of_int(0)..=T::of_int(4), 1)?)?, [5]);
    Ok(())
}

/// <https://github.com/cupy/cupy/pull/3473>
fn the_last_bin_holds_its_upper_edge(t: &mut Test) -> Result<()> {
    let bins = Bins::from_edges(&t.stream, &[0u32, 1, 4])?.including_last();
    assert_eq!(t.stream.histogram(&t.stream.upload(&[0u32, 1, 4, 4])?, &bins)?.to_vec()?, [1, 3]);
    Ok(())
}
