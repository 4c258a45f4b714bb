//! Each token's chance, against the reference and against the host back end.

use anyhow::Result;
use rocprim::{Device, Logit, Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{Sample, assert_same};
use rocprim_tests::{assert_refused, for_types};

use super::calls::with_sampler;
use super::reference::{Options, logits_of_kind};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [f32, bf16], [each_token_has_the_chance_of_the_reference]);
    suite.add_for::<f32, _>(an_output_of_another_length_is_refused);
}

/// Near a filter's threshold, the reference may keep a few tokens more or fewer.
fn check_row(options: Options, logits: &[f64], chances: &[f32]) {
    const SLACK: f64 = 2e-5;
    let (fewest, most) = (options.kept(logits, -SLACK), options.kept(logits, SLACK));
    let kept_count =
        most.iter().rposition(|kept| chances[kept.0 as usize] > 0.0).map_or(0, |last| last + 1);
    let kept = &most[..kept_count.max(fewest.len())];
    let (total, mut expected) =
        (kept.iter().map(|kept| kept.1).sum::<f64>(), vec![0.0; logits.len()]);
    kept.iter().for_each(|&(token, weight)| expected[token as usize] = weight / total);
    for (token, (&chance, expected)) in chances.iter().zip(expected).enumerate() {
        let tolerance = if expected == 0.0 { 0.0 } else { 1e-4 * expected + 1e-11 };
        assert!(
            (f64::from(chance) - expected).abs() <= tolerance,
            "token {token} has {chance}, not {expected}: {options:?}"
        );
    }
}

fn each_token_has_the_chance_of_the_reference<T: Sample + Logit>(t: &mut Test) -> Result<()> {
    let host = Device::host().stream()?;
    let (count, longest) = t.scaled((3, 33_001), (20, 33_001), (40, 128_256));
    // Warps take most of these rows, and blocks take the others.
    let mut mostly_short: Vec<usize> =
        (0..t.scaled(400, 400, 4000)).map(|_| t.rng.usize(..9)).collect();
    mostly_short[3..7].copy_from_slice(&[128, 129, 0, 2000]);
    let layouts = [
        Layout::rows(0, 300)?,
        Layout::strided(2, 0, 4)?,
        Layout::strided(50, 37, 41)?,
        Layout::rows(10, 3500)?,
        Layout::rows(count, longest)?,
        Layout::with_gaps(t, &[0, 1, 700, 33, 0, 5000, 129], 9)?,
        Layout::on_device(t, &mostly_short, 20_000, 20_003)?,
    ];
    for layout in &layouts {
        let mut logits = vec![T::HIGHEST; layout.len];
        for (row, range) in layout.ranges.iter().enumerate() {
            logits[range.clone()].copy_from_slice(&logits_of_kind(row, &mut t.rng, range.len()));
        }
        let options: Vec<Options> =
            layout.ranges.iter().map(|_| Options::random(&mut t.rng)).collect();
        let chances = with_sampler(
            &t.stream,
            layout.segments.as_ref().expect("rows"),
            &options,
            |sampler| {
                let mut chances = t.stream.filled(layout.len, f32::NAN)?;
                sampler.probabilities_into(&t.stream.upload(&logits)?, &mut chances)?;
                chances.to_vec()
            },
        )?;
        let mut of_host = vec![0.0; layout.len];
        for (range, &options) in layout.ranges.iter().zip(&options) {
            let logits = &logits[range.clone()];
            let alone =
                with_sampler(&host, &Segments::rows(1, range.len())?, &[options], |sampler| {
                    sampler.probabilities(&host.upload(logits)?)?.to_vec()
                })?;
            check_row(options, &Vec::from_iter(logits.iter().map(|logit| logit.float())), &alone);
            of_host[range.clone()].copy_from_slice(&alone);
        }
        assert_same(&chances, &of_host, layout);
    }
    Ok(())
}

fn an_output_of_another_length_is_refused(t: &mut Test) -> Result<()> {
    let (logits, rows) = (t.stream.zeros::<f32>(6)?, Segments::rows(2, 3)?);
    let mut two = t.stream.zeros(2)?;
    assert_refused!(
        t.stream.sample(&rows).probabilities_into(&logits, &mut two),
        LengthMismatch,
        "probabilities"
    );
    Ok(())
}
