//! Sampling, against a reference in `f64` and against the host back end.

use anyhow::Result;
use fastrand::Rng;
use rocprim::{Device, Logit, Segments, Stream, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::Sample;
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [f32, f16, bf16], [each_draw_picks_the_token_of_the_reference]);
    suite.add_for::<f32, _>(many_rows_and_long_ones_pick_alike);
    suite.add_for::<f32, _>(even_draws_give_each_token_its_share);
    suite.add_for::<f32, _>(seeded_draws_give_each_token_its_share);
    suite.add_for::<f32, _>(ties_and_limits_are_exact);
    suite.add_for::<f32, _>(a_threshold_that_is_met_but_for_rounding_is_met);
    suite.add_for::<f32, _>(values_in_a_buffer_are_clamped);
    suite.add_for::<f32, _>(bad_options_are_refused);
}

#[derive(Clone, Copy, Debug)]
struct Options {
    temperature: f32,
    top_k: u32,
    top_p: f32,
    min_p: f32,
}

const OFF: Options = Options { temperature: 1.0, top_k: 0, top_p: 1.0, min_p: 0.0 };

fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Options {
    fn random(rng: &mut Rng) -> Self {
        Self {
            temperature: one_of(rng, &[1.0, 1.0, 0.7, 0.7, 0.05, 30.0, 0.0]),
            top_k: one_of(rng, &[0, 0, 0, 0, 1, 3, 50, 1000, 1216, 3072, 3500, u32::MAX]),
            top_p: one_of(rng, &[1.0, 1.0, 0.9, 0.9, 0.31, 0.999, 0.0]),
            min_p: one_of(rng, &[0.0, 0.0, 0.0, 0.05, 0.7, 1.0]),
        }
    }

    /// The kept tokens in order, with their weights. `slack` moves top-p and min-p to keep more.
    fn kept(self, logits: &[f64], slack: f64) -> Vec<(u32, f64)> {
        let mut order: Vec<usize> =
            (0..logits.len()).filter(|&i| logits[i] > f64::NEG_INFINITY).collect();
        order.sort_by(|&a, &b| logits[b].partial_cmp(&logits[a]).expect("no NaN"));
        let k = if self.temperature == 0.0 { 1 } else { self.top_k as usize };
        order.truncate(if k == 0 { usize::MAX } else { k });
        let weight = |i: usize| match logits[order[0]] {
            greatest if greatest == logits[i] => 1.0,
            greatest => ((logits[i] - greatest) / f64::from(self.temperature)).exp(),
        };
        let needed =
            order.iter().map(|&i| weight(i)).sum::<f64>() * (f64::from(self.top_p) + slack);
        let least = (f64::from(self.min_p) - slack).min(1.0);
        let (mut kept, mut sum) = (Vec::new(), 0.0);
        for &i in &order {
            if !kept.is_empty() && (sum >= needed || weight(i) < least || weight(i) == 0.0) {
                break;
            }
            kept.push((i as u32, weight(i)));
            sum += weight(i);
        }
        kept
    }

    /// Whether the draw picks this token, give or take the rounding of `f32`.
    fn allows(self, logits: &[f64], draw: f32, token: u32) -> bool {
        const SLACK: f64 = 2e-5;
        let (fewest, most) = (self.kept(logits, -SLACK), self.kept(logits, SLACK));
        let Some(at) = most.iter().position(|kept| kept.0 == token) else {
            return most.is_empty() && token == u32::MAX;
        };
        let sum = |kept: &[(u32, f64)]| kept.iter().map(|kept| kept.1).sum::<f64>();
        let draw = f64::from(draw);
        sum(&most[..at]) <= (draw + SLACK) * sum(&most)
            && (draw - SLACK) * sum(&fewest) <= sum(&most[..=at])
    }
}

const KINDS: usize = 10;

fn logits_of_kind<T: Sample>(kind: usize, rng: &mut Rng, len: usize) -> Vec<T> {
    let mut logit = |i: usize| {
        let bell = (0..4).map(|_| rng.f64() - 0.5).sum::<f64>();
        match kind % KINDS {
            0 => 6.0 * bell,
            1 => 0.3 * bell,
            2 => 7.5,
            3 => one_of(rng, &[0.0, -0.0, -1.0, 0.5]),
            4 if rng.u8(..) < 3 => bell,
            4 => f64::NEG_INFINITY,
            5 => one_of(rng, &[f64::NAN, -f64::NAN, f64::NEG_INFINITY, -6e4, bell, bell]),
            6 if rng.u8(..) < 9 => f64::INFINITY,
            6 => bell,
            7 => 20.0 + 1e-4 * bell,
            8 => i as f64 * 1e-3,
            _ => one_of(rng, &[f64::NAN, f64::NEG_INFINITY]),
        }
    };
    (0..len).map(|i| T::of_float(logit(i))).collect()
}

/// Every option is a buffer.
fn tokens<T: Logit>(
    stream: &Stream,
    rows: &Segments,
    logits: &[T],
    options: &[Options],
    draws: &[f32],
) -> Result<Vec<u32>> {
    let column =
        |field: fn(&Options) -> f32| stream.upload(&options.iter().map(field).collect::<Vec<_>>());
    let (temperature, top_p, min_p) =
        (column(|o| o.temperature)?, column(|o| o.top_p)?, column(|o| o.min_p)?);
    let top_k = stream.upload(&options.iter().map(|o| o.top_k).collect::<Vec<_>>())?;
    let sampler =
        stream.sample(rows).temperature(&temperature).top_k(&top_k).top_p(&top_p).min_p(&min_p);
    Ok(sampler.run(&stream.upload(logits)?, &stream.upload(draws)?)?.to_vec()?)
}

/// Every option is a host value.
fn token_alone<T: Logit>(
    stream: &Stream,
    logits: &[T],
    options: Options,
    draw: f32,
) -> Result<u32> {
    let (row, Options { temperature, top_k, top_p, min_p }) =
        (Segments::rows(1, logits.len())?, options);
    let sampler =
        stream.sample(&row).temperature(temperature).top_k(top_k).top_p(top_p).min_p(min_p);
    Ok(sampler.run(&stream.upload(logits)?, &stream.upload(&[draw])?)?.read(0)?)
}

fn check_rows<T: Sample + Logit>(t: &mut Test, layout: &Layout) -> Result<()> {
    let (mut logits, first_kind) = (vec![T::HIGHEST; layout.len], t.rng.usize(..KINDS));
    for (row, range) in layout.ranges.iter().enumerate() {
        logits[range.clone()].copy_from_slice(&logits_of_kind(
            first_kind + row,
            &mut t.rng,
            range.len(),
        ));
    }
    let options: Vec<Options> = layout.ranges.iter().map(|_| Options::random(&mut t.rng)).collect();
    let draw =
        |rng: &mut Rng| [0.0, 1f32.next_down()].get(rng.usize(..8)).copied().unwrap_or(rng.f32());
    let draws: Vec<f32> = layout.ranges.iter().map(|_| draw(&mut t.rng)).collect();
    let picked =
        tokens(&t.stream, layout.segments.as_ref().expect("rows"), &logits, &options, &draws)?;
    let host = Device::host().stream()?;
    for (row, range) in layout.ranges.iter().enumerate() {
        let (logits, options, draw) = (&logits[range.clone()], options[row], draws[row]);
        let case = format!(
            "row {row}, of kind {}: {options:?}, {draw}, {layout:?}",
            (first_kind + row) % KINDS
        );
        assert_eq!(picked[row], token_alone(&host, logits, options, draw)?, "{case}");
        let exact: Vec<f64> = logits.iter().map(|logit| logit.float()).collect();
        assert!(options.allows(&exact, draw, picked[row]), "token {} in {case}", picked[row]);
        if row < 2 {
            assert_eq!(
                picked[row],
                token_alone(&t.stream, logits, options, draw)?,
                "alone, {case}"
            );
        }
    }
    Ok(())
}

fn each_draw_picks_the_token_of_the_reference<T: Sample + Logit>(t: &mut Test) -> Result<()> {
    let (count, longest) = t.scaled((10, 9001), (40, 20_001), (60, 128_256));
    let ragged = [0, 1, 700, 33, 0, 5000, 129, 2, 4000, 64];
    let layouts = [
        Layout::rows(0, 300)?,
        Layout::rows(2, 0)?,
        Layout::rows(30, 1)?,
        Layout::strided(50, 37, 41)?,
        Layout::rows(31, 128)?,
        Layout::rows(count, 129)?,
        Layout::strided(count, 3500, 3503)?,
        Layout::rows(count, longest)?,
        Layout::with_gaps(t, &ragged, 9)?,
        Layout::with_gaps(t, &[3, 0, 128, 90], 9)?,
        Layout::on_device(t, &ragged, 12_000, 12_001)?,
    ];
    layouts.iter().try_for_each(|layout| check_rows::<T>(t, layout))
}

fn many_rows_and_long_ones_pick_alike(t: &mut Test) -> Result<()> {
    let shapes = t.scaled(
        &[(1, 140_000), (40, 4000)][..],
        &[(3, 140_000)],
        &[(10, 1 << 20), (600, 20_000), (1, 9 << 20)],
    );
    shapes.iter().try_for_each(|&(count, len)| check_rows::<f32>(t, &Layout::rows(count, len)?))
}

/// How often each token of a row is picked, and how often it should be.
fn frequencies(
    len: usize,
    kept: &[(u32, f64)],
    picked: &[u32],
) -> impl Iterator<Item = (f64, f64)> {
    let (mut counts, total) = (vec![(0.0, 0.0); len], kept.iter().map(|kept| kept.1).sum::<f64>());
    picked.iter().for_each(|&token| counts[token as usize].0 += 1.0);
    kept.iter().for_each(|&(token, weight)| {
        counts[token as usize].1 = weight / total * picked.len() as f64
    });
    counts.into_iter()
}

fn even_draws_give_each_token_its_share(t: &mut Test) -> Result<()> {
    let filters = [
        OFF,
        Options { temperature: 0.8, top_k: 50, top_p: 0.9, min_p: 0.05 },
        Options { top_p: 0.9, ..OFF },
    ];
    for (len, count) in
        t.scaled([(20, 400), (200, 30)], [(20, 4000), (5000, 1000)], [(20, 40_000), (5000, 20_000)])
    {
        for (kind, options) in
            [0, 1].into_iter().flat_map(|kind| filters.map(|options| (kind, options)))
        {
            let logits = logits_of_kind::<f32>(kind, &mut t.rng, len);
            let draws: Vec<f32> = (0..count).map(|i| (i as f32 + 0.5) / count as f32).collect();
            let rows = Segments::rows(count, len)?;
            let picked =
                tokens(&t.stream, &rows, &logits.repeat(count), &vec![options; count], &draws)?;
            let kept =
                options.kept(&logits.iter().map(|&logit| logit.into()).collect::<Vec<_>>(), 0.0);
            for (got, expected) in frequencies(len, &kept, &picked) {
                assert!(
                    (got - expected).abs() <= 1.01 && (got == 0.0 || expected > 0.0),
                    "{got} for {expected}"
                );
            }
        }
    }
    Ok(())
}

fn seeded_draws_give_each_token_its_share(t: &mut Test) -> Result<()> {
    const ROW: [f32; 6] = [0.0, 1.0, -1.0, 0.5, 2.0, 0.5];
    let (host, rows) = (Device::host().stream()?, Segments::rows(3000, ROW.len())?);
    let draw = |stream: &Stream| {
        let (logits, numbers) =
            (stream.upload(&ROW.repeat(rows.len()))?, stream.iota::<u64>(rows.len())?);
        let (sampler, sevens) = (stream.sample(&rows), stream.filled(rows.len(), 7u64)?);
        let seeded = [
            sampler.seed(7),
            sampler.seed(7).counter(1),
            sampler.seed(&numbers),
            sampler.seed(&sevens).counter(&numbers),
            sampler.seed(&sevens).counter(5),
        ];
        seeded
            .iter()
            .map(|sampler| sampler.run(&logits)?.to_vec())
            .collect::<rocprim::Result<Vec<_>>>()
    };
    let picked = draw(&t.stream)?;
    assert_eq!(picked, draw(&host)?);
    let kept = OFF.kept(&ROW.map(f64::from), 0.0);
    for picked in &picked[..4] {
        let chi_squared: f64 = frequencies(ROW.len(), &kept, picked)
            .map(|(got, mean)| (got - mean).powi(2) / mean)
            .sum();
        assert!(chi_squared < 25.0, "{chi_squared}");
    }
    assert_ne!(picked[0], picked[1]);
    assert_eq!(picked[4], vec![picked[3][5]; rows.len()], "a row's own seed and counter decide");
    Ok(())
}

fn ties_and_limits_are_exact(t: &mut Test) -> Result<()> {
    let last = 1f32.next_down();
    for len in [8, 4096, 16_384] {
        let (equal, half) = (vec![-3.0f32; len], len as u32 / 2);
        let pick = |options, draw| token_alone(&t.stream, &equal, options, draw);
        assert_eq!([pick(OFF, 0.5)?, pick(OFF, 0.5f32.next_down())?], [half, half - 1]);
        assert_eq!(pick(Options { top_p: 0.5, ..OFF }, last)?, half - 1);
        assert_eq!(pick(Options { top_p: 0.500_001, ..OFF }, last)?, half);
        assert_eq!(pick(Options { top_k: 6, top_p: 0.5, ..OFF }, last)?, 2);
        assert_eq!(pick(Options { min_p: 1.0, ..OFF }, last)?, len as u32 - 1);
        assert_eq!(pick(Options { temperature: 0.0, ..OFF }, last)?, 0);
    }
    Ok(())
}

fn values_in_a_buffer_are_clamped(t: &mut Test) -> Result<()> {
    let all = |value| Options { temperature: value, top_k: 0, top_p: value, min_p: value };
    let cases = [
        (OFF, -1.0, 1),
        (OFF, f32::NAN, 1),
        (OFF, 1.0, 0),
        (OFF, f32::INFINITY, 0),
        (all(f32::NAN), 0.99, 0),
        (Options { temperature: -2.0, ..OFF }, 0.99, 1),
        (Options { temperature: f32::INFINITY, ..OFF }, 0.7, 0),
        (Options { top_p: -1.0, ..OFF }, 0.99, 1),
        (Options { top_p: 9.0, min_p: -1.0, ..OFF }, 0.99, 0),
        (Options { min_p: 9.0, ..OFF }, 0.99, 2),
    ];
    for len in [4, 200] {
        let mut row = vec![0.0, 2.0, 2.0];
        row.resize(len, f32::NEG_INFINITY);
        let (rows, logits) = (Segments::rows(cases.len(), len)?, row.repeat(cases.len()));
        let picked = tokens(
            &t.stream,
            &rows,
            &logits,
            &cases.map(|case| case.0),
            &cases.map(|case| case.1),
        )?;
        assert_eq!(picked, cases.map(|case| case.2));
    }
    Ok(())
}

fn bad_options_are_refused(t: &mut Test) -> Result<()> {
    let (stream, rows) = (&t.stream, Segments::rows(2, 3)?);
    let (logits, draws, mut picked) =
        (stream.zeros::<f32>(6)?, stream.zeros(2)?, stream.filled(2, 9)?);
    let (sampler, foreign) = (stream.sample(&rows), t.device().stream()?.zeros::<u32>(2)?);
    let mut run = |sampler: rocprim::Sample<'_>| sampler.run_into(&logits, &draws, &mut picked);
    for bad in [-0.1, f32::NAN, f32::INFINITY] {
        assert_refused!(run(sampler.temperature(bad)), InvalidArgument, "temperature");
        assert_refused!(run(sampler.top_p(bad)), InvalidArgument, "top_p");
        assert_refused!(run(sampler.min_p(bad)), InvalidArgument, "min_p");
    }
    assert_refused!(run(sampler.top_p(90.0)), InvalidArgument, "top_p is 90", "0.0..=1.0");
    assert_refused!(run(sampler.top_p(&logits)), LengthMismatch, "top_p has 6");
    assert_refused!(run(sampler.top_k(&foreign)), WrongStream, "top_k");
    assert_refused!(sampler.run(&logits, &logits), LengthMismatch, "draws");
    assert_refused!(sampler.run(&draws, &draws), InvalidSegments);
    assert_eq!(picked.to_vec()?, [9, 9]);
    Ok(())
}

/// In whole percents, each of which some tokens meet exactly.
fn a_threshold_that_is_met_but_for_rounding_is_met(t: &mut Test) -> Result<()> {
    let last_token = |percents: &[u8], options| {
        let logits: Vec<f32> =
            percents.iter().map(|&percent| (f32::from(percent) / 100.0).ln()).collect();
        token_alone(&t.stream, &logits, options, 1f32.next_down())
    };
    assert_eq!(last_token(&[30, 10, 10, 50], Options { top_p: 0.8, ..OFF })?, 0);
    for second in 5..=32 {
        let percents = [60, second, 40 - second - (40 - second) / 2, (40 - second) / 2];
        if percents[2] < second {
            let top_p = f32::from(60 + second) / 100.0;
            assert_eq!(last_token(&percents, Options { top_p, ..OFF })?, 1, "{percents:?}");
            assert_eq!(
                last_token(&percents, Options { top_p: top_p + 1e-5, ..OFF })?,
                2,
                "{percents:?}"
            );
        }
        let min_p = f32::from(second) / 60.0;
        assert_eq!(last_token(&[60, second, 1], Options { min_p, ..OFF })?, 1, "{second}");
        assert_eq!(
            last_token(&[60, second, 1], Options { min_p: min_p + 1e-5, ..OFF })?,
            0,
            "{second}"
        );
    }
    Ok(())
}
