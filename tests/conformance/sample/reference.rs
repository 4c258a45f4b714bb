//! A reference sampler in `f64`, and the logits to try it on.

use fastrand::Rng;
use rocprim_tests::sample::Sample;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub temperature: f32,
    pub top_k: u32,
    pub top_p: f32,
    pub min_p: f32,
}

pub const OFF: Options = Options { temperature: 1.0, top_k: 0, top_p: 1.0, min_p: 0.0 };

fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Options {
    pub fn random(rng: &mut Rng) -> Self {
        Self {
            temperature: one_of(rng, &[1.0, 1.0, 0.7, 0.7, 0.05, 30.0, 0.0]),
            top_k: one_of(rng, &[0, 0, 0, 0, 1, 3, 50, 1000, 1216, 3072, 3500, u32::MAX]),
            top_p: one_of(rng, &[1.0, 1.0, 0.9, 0.9, 0.31, 0.999, 0.0]),
            min_p: one_of(rng, &[0.0, 0.0, 0.0, 0.05, 0.7, 1.0]),
        }
    }

    /// The kept tokens in order, with their weights. `slack` moves top-p and min-p to keep more.
    pub fn kept(self, logits: &[f64], slack: f64) -> Vec<(u32, f64)> {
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
    pub fn allows(self, logits: &[f64], draw: f32, token: u32) -> bool {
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

pub const KINDS: usize = 10;

pub fn logits_of_kind<T: Sample>(kind: usize, rng: &mut Rng, len: usize) -> Vec<T> {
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
