//! Temperature, top-k, top-p and min-p at their limits and past them.

use anyhow::Result;
use rocprim::Segments;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

use super::calls::{token_alone, tokens};
use super::reference::{OFF, Options};

pub fn register(suite: &mut Suite) {
    suite.add_for::<f32, _>(ties_and_limits_are_exact);
    suite.add_for::<f32, _>(a_threshold_that_is_met_but_for_rounding_is_met);
    suite.add_for::<f32, _>(values_in_a_buffer_are_clamped);
    suite.add_for::<f32, _>(bad_options_are_refused);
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
