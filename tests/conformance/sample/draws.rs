//! The token that each draw picks, against the reference and against the host back end.

use anyhow::Result;
use fastrand::Rng;
use rocprim::{Device, Logit, Segments, Stream, bf16, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::Sample;

use super::calls::{token_alone, tokens};
use super::reference::{KINDS, OFF, Options, logits_of_kind};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [f32, f16, bf16], [each_draw_picks_the_token_of_the_reference]);
    suite.add_for::<f32, _>(many_rows_and_long_ones_pick_alike);
    for_types!(suite, [f32, bf16], [a_warp_searches_each_of_many_rows]);
    for_types!(suite, [f32, bf16], [flat_rows_pick_as_the_host_does]);
    suite.add_for::<f32, _>(even_draws_give_each_token_its_share);
    suite.add_for::<f32, _>(a_warp_searches_its_longest_rows_of_equal_logits);
    for_types!(suite, [f32, bf16], [a_lane_searches_each_of_very_many_tiny_rows]);
    suite.add_for::<f32, _>(a_small_top_k_is_found_throughout_a_long_row);
    suite.add_for::<f32, _>(seeded_draws_give_each_token_its_share);
    suite.add_for::<f32, _>(no_token_of_zero_weight_is_drawn);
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

/// A GPU reads such a row in batches of 131,072 logits.
fn a_small_top_k_is_found_throughout_a_long_row(t: &mut Test) -> Result<()> {
    let (peaks, mut logits) = ([5, 131_071, 131_072, 139_999], vec![0.0f32; 140_000]);
    peaks.iter().for_each(|&peak| logits[peak as usize] = 9.0);
    for (peak, draw) in peaks.into_iter().zip([0.1, 0.4, 0.6, 0.9]) {
        assert_eq!(token_alone(&t.stream, &logits, Options { top_k: 4, ..OFF }, draw)?, peak);
    }
    Ok(())
}

/// The rows are several for each of a GPU's compute units. The ragged rows mix every way to search a row.
fn a_warp_searches_each_of_many_rows<T: Sample + Logit>(t: &mut Test) -> Result<()> {
    let count = t.scaled(24, 24, 1500);
    let lens = [33, 1024, 5, 32, 1537, 300, 0, 521, 4096];
    let ragged: Vec<usize> = lens.into_iter().cycle().take(count).collect();
    let layouts =
        [Layout::rows(count, 257)?, Layout::rows(count, 1024)?, Layout::with_gaps(t, &ragged, 9)?];
    layouts.iter().try_for_each(|layout| check_rows::<T>(t, layout))
}

/// The rows are hundreds for each of a GPU's compute units.
fn a_lane_searches_each_of_very_many_tiny_rows<T: Sample + Logit>(t: &mut Test) -> Result<()> {
    let count = t.scaled(2100, 100, 80_000);
    let ragged: Vec<usize> = (0..count).map(|_| t.rng.usize(..=16)).collect();
    let layout = Layout::with_gaps(t, &ragged, 3)?;
    check_rows::<T>(t, &layout)
}

/// Equal logits give the greatest count and the greatest weight that a warp must add up.
fn a_warp_searches_its_longest_rows_of_equal_logits(t: &mut Test) -> Result<()> {
    let (count, len) = (t.scaled(64, 4, 2500), 4095);
    let (rows, logits) = (Segments::rows(count, len)?, t.stream.zeros::<f32>(count * len)?);
    let chances = t.stream.sample(&rows).probabilities(&logits)?.to_vec()?;
    assert!(chances.iter().all(|&chance| chance == 1.0 / len as f32));
    Ok(())
}

/// Top-p keeps too many tokens to list, so the row gets a shortlist. Sorted logits overflow one block's region of
/// the shortlist. Many rows have only one block each.
fn flat_rows_pick_as_the_host_does<T: Sample + Logit>(t: &mut Test) -> Result<()> {
    let host = Device::host().stream()?;
    let filters = [
        Options { top_p: 0.9, ..OFF },
        Options { top_k: 20_000, top_p: 0.95, ..OFF },
        Options { min_p: 0.01, ..OFF },
        Options { top_k: 50, ..OFF },
    ];
    for (count, len) in t.scaled(
        vec![(1, 33_001), (6, 33_001)],
        vec![(6, 33_001)],
        vec![(1, 128_256), (40, 50_257), (300, 33_001)],
    ) {
        let mut logits = Vec::new();
        for row in 0..count {
            let mut flat: Vec<f64> = (0..len)
                .map(|_| t.rng.f64() + t.rng.f64() + t.rng.f64())
                .map(|sum| 2.0 * sum)
                .collect();
            if row % 5 == 4 {
                flat.sort_by(f64::total_cmp);
            }
            logits.extend(flat.into_iter().map(T::of_float));
        }
        let options: Vec<Options> = filters.into_iter().cycle().take(count).collect();
        let draws: Vec<f32> = (0..count).map(|_| t.rng.f32()).collect();
        let rows = Segments::rows(count, len)?;
        let expected = tokens(&host, &rows, &logits, &options, &draws)?;
        assert_eq!(
            tokens(&t.stream, &rows, &logits, &options, &draws)?,
            expected,
            "{count} x {len}"
        );
    }
    Ok(())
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

/// <https://github.com/pytorch/pytorch/issues/13867>
fn no_token_of_zero_weight_is_drawn(t: &mut Test) -> Result<()> {
    let (len, count) = t.scaled((9000, 8), (128_256, 50), (128_256, 1000));
    let weight = |t: &mut Test| if t.rng.u8(..4) == 0 { (-20.0 * t.rng.f32()).exp2() } else { 0.0 };
    let weights: Vec<f32> = (0..len).map(|_| weight(t)).collect();
    let logits = t
        .stream
        .upload(&weights.iter().map(|weight| weight.ln()).collect::<Vec<_>>().repeat(count))?;
    let mut draws: Vec<f32> = (0..count).map(|_| t.rng.f32()).collect();
    draws[..3].copy_from_slice(&[0.0, 1f32.next_down(), 1.0]);
    let tokens =
        t.stream.sample(&Segments::rows(count, len)?).run(&logits, &t.stream.upload(&draws)?)?;
    assert!(tokens.to_vec()?.iter().all(|&token| weights[token as usize] > 0.0));
    Ok(())
}
