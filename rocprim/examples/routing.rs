//! Routes each token of a mixture of experts to its best few, and gathers the rows that each expert works on.

use anyhow::{Result, ensure};
use rocprim::op::Sum;
use rocprim::{Device, DeviceVec, Segments, Stream, bf16};

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) tokens: usize,
    pub(crate) experts: usize,
    /// The experts for each token. Each of those pairs is a slot.
    pub(crate) k: usize,
    /// Of a token's row.
    pub(crate) width: usize,
}

pub(crate) struct Router {
    shape: Shape,
    ones: DeviceVec<u32>,
    /// For each slot, its score and its expert.
    best: (DeviceVec<f32>, DeviceVec<u32>),
    loads: DeviceVec<u32>,
    /// The slots in the order of their experts, and then their tokens.
    order: DeviceVec<u32>,
    /// The part of that order that each expert has.
    groups: Segments,
    /// Where each slot is in that order, to bring the experts' results back.
    places: DeviceVec<u32>,
    gathered: DeviceVec<bf16>,
}

impl Router {
    pub(crate) fn new(stream: &Stream, shape: Shape) -> rocprim::Result<Self> {
        let slots = shape.tokens * shape.k;
        Ok(Self {
            shape,
            ones: stream.filled(slots, 1)?,
            best: (stream.zeros(slots)?, stream.zeros(slots)?),
            loads: stream.zeros(shape.experts)?,
            order: stream.zeros(slots)?,
            groups: Segments::with_capacity(stream, shape.experts, slots)?,
            places: stream.zeros(slots)?,
            gathered: stream.zeros(slots * shape.width)?,
        })
    }

    /// It neither waits nor allocates, so it can be captured into a graph.
    pub(crate) fn step(
        &mut self,
        scores: &DeviceVec<f32>,
        rows: &DeviceVec<bf16>,
    ) -> rocprim::Result<()> {
        let (stream, Shape { tokens, experts, k, width }) = (scores.stream(), self.shape);
        let (best_scores, chosen) = &mut self.best;
        let by_token = Segments::rows(tokens, experts)?;
        stream.sort().descending().within(&by_token).top_into(
            k,
            scores,
            best_scores,
            &mut *chosen,
        )?;

        let expert_bits = experts.next_power_of_two().ilog2();
        stream.sort().bits(..expert_bits).indices_into(&*chosen, &mut self.order)?;
        stream.inverse_permutation_into(&self.order, &mut self.places)?;
        stream.reduce(Sum).run_by_index_into(&*chosen, &self.ones, &mut self.loads)?;
        self.groups.set_lengths(&self.loads)?;

        self.order.update(|slot| slot / k as u32)?;
        stream.gather_rows_or_into(rows, width, &self.order, bf16::ZERO, &mut self.gathered)
    }

    /// Checks the last step against plain Rust.
    pub(crate) fn check(&self, scores: &[f32], rows: &[bf16]) -> Result<()> {
        let Shape { experts, k, width, .. } = self.shape;
        let (places, gathered) = (self.places.to_vec()?, self.gathered.to_vec()?);
        let begins = self.groups.begins::<u32>(self.places.stream())?.to_vec()?;
        let mut next_place = begins.clone();
        for (token, scores) in scores.chunks(experts).enumerate() {
            let mut ranking: Vec<usize> = (0..experts).collect();
            ranking.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
            for (&expert, &place) in ranking.iter().zip(&places[token * k..][..k]) {
                ensure!(place == next_place[expert], "token {token} is in the wrong place");
                let row = &gathered[place as usize * width..][..width];
                ensure!(row == &rows[token * width..][..width], "the row of token {token} differs");
                next_place[expert] += 1;
            }
        }
        ensure!(
            next_place[..experts - 1] == begins[1..] && !self.groups.overflowed()?,
            "the groups differ"
        );
        Ok(())
    }
}

fn main() -> Result<()> {
    let shape = Shape { tokens: 8192, experts: 64, k: 2, width: 256 };
    let (stream, mut rng) = (Device::best()?.stream()?, fastrand::Rng::with_seed(1));
    let scores: Vec<f32> = (0..shape.tokens * shape.experts).map(|_| rng.f32()).collect();
    let rows: Vec<bf16> =
        (0..shape.tokens * shape.width).map(|_| bf16::from_f32(rng.f32())).collect();

    let mut router = Router::new(&stream, shape)?;
    router.step(&stream.upload(&scores)?, &stream.upload(&rows)?)?;
    router.check(&scores, &rows)?;
    let loads = router.groups.lengths::<u32>(&stream)?.to_vec()?;
    println!("the experts' loads on {} are {loads:?}; all match the host", stream.device());
    Ok(())
}
