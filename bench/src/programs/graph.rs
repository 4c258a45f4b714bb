//! A sparse matrix times a vector, and a level of a breadth-first search, on a graph with skewed degrees.

use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use rocprim::op::Min;
use rocprim::{DeviceVec, Segments, Stream, expr};

use super::{Input, Program, fill_by_index};

/// The degrees follow a Pareto distribution, with a mean of about 17.
const LEAST_DEGREE: f64 = 4.0;
const DEGREE_EXPONENT: f64 = 1.3;
const UNVISITED: u32 = u32::MAX;

/// A graph in compressed sparse rows.
pub struct Graph {
    pub starts: Input<u32>,
    pub columns: Input<u32>,
}

impl Graph {
    fn new(stream: &Stream, edge_count: usize) -> Result<Self> {
        let (mut rng, mut starts) = (fastrand::Rng::with_seed(1), vec![0]);
        while let Some(&end) = starts.last().filter(|&&end| (end as usize) < edge_count) {
            let degree = LEAST_DEGREE * (1.0 - rng.f64()).powf(-1.0 / DEGREE_EXPONENT);
            starts.push((f64::from(end) + degree).min(edge_count as f64) as u32);
        }
        let columns = (0..edge_count).map(|_| rng.u32(..starts.len() as u32 - 1)).collect();
        Ok(Self {
            starts: Input::upload(stream, starts)?,
            columns: Input::upload(stream, columns)?,
        })
    }

    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }
}

fn edges_of(starts: &[u32], vertex: u32) -> std::ops::Range<usize> {
    starts[vertex as usize] as usize..starts[vertex as usize + 1] as usize
}

pub struct MatrixProduct {
    pub graph: Graph,
    pub values: Input<f32>,
    pub vector: Input<f32>,
    rows: Segments,
    product: DeviceVec<u32>,
}

impl MatrixProduct {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        let (graph, mut rng) = (Graph::new(stream, len)?, fastrand::Rng::with_seed(2));
        let mut random = |len| Input::upload(stream, (0..len).map(|_| rng.f32()).collect());
        let (values, vector) = (random(len)?, random(graph.vertex_count())?);
        let (rows, product) =
            (Segments::from_device_offsets(&*graph.starts)?, stream.zeros(graph.vertex_count())?);
        Ok(Self { graph, values, vector, rows, product })
    }
}

impl Program for MatrixProduct {
    fn run(&mut self) -> Result<()> {
        let (entries, vector) =
            (self.values.iter().zip(&*self.graph.columns).within(&self.rows), &*self.vector);
        let terms = entries.map(expr!(|(value, column)| value * vector[column]));
        Ok(terms.sum_into(self.product.view_as_mut::<f32>()?)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let (starts, columns) = (&self.graph.starts.host, &self.graph.columns.host);
        let (values, vector) = (&self.values.host, &self.vector.host);
        let term = |j: usize| values[j] * vector[columns[j] as usize];
        fill_by_index(result, |row| edges_of(starts, row).map(term).sum::<f32>().to_bits());
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.product
    }

    fn is_rounded(&self) -> bool {
        true
    }
}

/// Every other vertex is in the frontier, at level 0. The step marks the vertices at level 1 in a buffer of
/// its own, so that it can be repeated.
pub struct SearchLevel {
    pub graph: Graph,
    pub frontier: Input<u32>,
    pub levels: Input<u32>,
    next_levels: DeviceVec<u32>,
}

impl SearchLevel {
    /// The frontier has about `len` edges.
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        let graph = Graph::new(stream, 2 * len)?;
        let vertices = 0..graph.vertex_count() as u32;
        let frontier = Input::upload(stream, vertices.clone().step_by(2).collect())?;
        let levels =
            Input::upload(stream, vertices.map(|vertex| vertex % 2 * UNVISITED).collect())?;
        Ok(Self { graph, frontier, next_levels: levels.to_device_vec()?, levels })
    }
}

impl Program for SearchLevel {
    fn run(&mut self) -> Result<()> {
        let (starts, columns, levels) = (&*self.graph.starts, &*self.graph.columns, &*self.levels);
        let (begins, ends) = self
            .frontier
            .iter()
            .map(expr!(|vertex| (starts[vertex], starts[vertex + 1])))
            .collect()?;
        let reached =
            starts.stream().expand(&begins, &ends)?.map(expr!(|(_, edge)| (columns[edge], 1u32)));
        Ok(reached
            .filter(expr!(|(vertex, _)| levels[vertex] == UNVISITED))
            .scatter(Min, &mut self.next_levels)?)
    }

    fn run_plain(&self, result: &mut [u32]) {
        let (starts, columns, levels) =
            (&self.graph.starts.host, &self.graph.columns.host, &self.levels.host);
        let next_levels: Vec<AtomicU32> = levels.iter().map(|&level| level.into()).collect();
        self.frontier.host.par_iter().for_each(|&vertex| {
            let reached = columns[edges_of(starts, vertex)].iter().map(|&column| column as usize);
            for vertex in reached.filter(|&vertex| levels[vertex] == UNVISITED) {
                next_levels[vertex].store(1, Ordering::Relaxed);
            }
        });
        result.iter_mut().zip(next_levels).for_each(|(result, level)| *result = level.into_inner());
    }

    fn result(&self) -> &DeviceVec<u32> {
        &self.next_levels
    }
}
