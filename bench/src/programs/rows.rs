//! The softmax and the layer norm of each row.

use anyhow::Result;
use rayon::prelude::*;
use rocprim::{DeviceVec, Segments, Stream, expr};

use super::{Input, Program};

/// What a layer norm adds to the variance.
const EPSILON: f32 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub enum Normalisation {
    Softmax,
    /// With a weight and a bias for each column, which are the first and the last row of the input.
    LayerNorm,
}

pub struct NormalisedRows {
    pub normalisation: Normalisation,
    pub input: Input<f32>,
    pub rows: Segments,
    output: DeviceVec<u32>,
}

impl NormalisedRows {
    pub fn new(
        stream: &Stream,
        len: usize,
        row_len: usize,
        normalisation: Normalisation,
    ) -> Result<Self> {
        let (rows, mut rng) =
            (Segments::rows(len.div_ceil(row_len), row_len)?, fastrand::Rng::with_seed(1));
        let input: Vec<f32> = (0..rows.len() * row_len).map(|_| rng.f32() * 8.0 - 4.0).collect();
        Ok(Self {
            normalisation,
            output: stream.zeros(input.len())?,
            input: Input::upload(stream, input)?,
            rows,
        })
    }
}

impl Program for NormalisedRows {
    fn run(&mut self) -> Result<()> {
        let (rows, output) =
            (self.input.iter().within(&self.rows), self.output.view_as_mut::<f32>()?);
        if let Normalisation::Softmax = self.normalisation {
            let weights = rows
                .with_total(f32::NEG_INFINITY, |x| x, |a, b| a.max(b))
                .map(|(x, top)| (x - top).exp());
            let with_sums = weights.with_total(0.0, |weight| weight, |a, b| a + b);
            return Ok(with_sums.map(|(weight, sum)| weight / sum).collect_into(output)?);
        }
        let row_len = self.rows.longest();
        let (weights, biases) =
            (self.input.slice(..row_len), self.input.slice(self.input.len() - row_len..));
        let share = (row_len as f32).recip();
        let centred = rows.with_total(0.0, |x| x, |a, b| a + b).map(|(x, sum)| x - sum * share);
        let normalised = centred.with_total(0.0, |x| x * x, |a, b| a + b).enumerate().map(expr!(
            |(i, (x, squares))| {
                let column = i as u32 % row_len as u32;
                x * (squares * share + EPSILON).sqrt().recip() * weights[column] + biases[column]
            }
        ));
        Ok(normalised.collect_into(output)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let (input, row_len, normalisation) =
            (&self.input.host, self.rows.longest(), self.normalisation);
        let (weights, biases) = (&input[..row_len], &input[input.len() - row_len..]);
        let outputs = bytemuck::cast_slice_mut::<u32, f32>(result).par_chunks_mut(row_len);
        outputs.zip(input.par_chunks(row_len)).for_each(|(output, row)| match normalisation {
            Normalisation::Softmax => {
                let top = row.iter().copied().fold(f32::NEG_INFINITY, f32::max);
                output.iter_mut().zip(row).for_each(|(weight, x)| *weight = (x - top).exp());
                let sum: f32 = output.iter().sum();
                output.iter_mut().for_each(|weight| *weight /= sum);
            }
            Normalisation::LayerNorm => {
                let mean = row.iter().sum::<f32>() / row_len as f32;
                let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / row_len as f32;
                let scale = (variance + EPSILON).sqrt().recip();
                for (((result, x), weight), bias) in
                    output.iter_mut().zip(row).zip(weights).zip(biases)
                {
                    *result = (x - mean) * scale * weight + bias;
                }
            }
        });
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.output
    }

    fn is_rounded(&self) -> bool {
        true
    }
}
