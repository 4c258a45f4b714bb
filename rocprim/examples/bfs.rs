//! A breadth-first search of a graph with skewed degrees. The full size is `bfs 10000000`.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::op::Min;
use rocprim::{Device, DeviceVec, expr};

#[derive(Parser)]
struct Arguments {
    /// The number of vertices.
    #[arg(default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=1 << 26))]
    vertices: u32,
}

const UNREACHED: u32 = u32::MAX;

/// Each vertex's distance from vertex 0. The edges of vertex `v` lead to `targets[starts[v]..starts[v + 1]]`.
fn search(starts: &DeviceVec<u32>, targets: &DeviceVec<u32>) -> Result<DeviceVec<u32>> {
    let stream = starts.stream();
    let mut distances = stream.filled(starts.len() - 1, UNREACHED)?;
    distances.slice_mut(..1).fill(0)?;
    for level in 0.. {
        let frontier =
            distances.iter().enumerate().filter(expr!(|(_, distance)| distance == level));
        let (begins, ends) =
            frontier.map(expr!(|(vertex, _)| (starts[vertex], starts[vertex + 1]))).collect()?;
        if begins.is_empty() {
            break;
        }
        // Each edge is an item of its own, so a vertex of any degree is shared among many threads.
        let edges = stream.expand(&begins, &ends)?;
        edges.map(expr!(|(_, edge)| (targets[edge], level + 1))).scatter(Min, &mut distances)?;
    }
    Ok(distances)
}

fn search_on_host(starts: &[u32], targets: &[u32]) -> Vec<u32> {
    let mut distances = vec![UNREACHED; starts.len() - 1];
    distances[0] = 0;
    let mut queue = VecDeque::from([0]);
    while let Some(vertex) = queue.pop_front() {
        for &target in &targets[starts[vertex] as usize..starts[vertex + 1] as usize] {
            if distances[target as usize] == UNREACHED {
                distances[target as usize] = distances[vertex] + 1;
                queue.push_back(target as usize);
            }
        }
    }
    distances
}

fn main() -> Result<()> {
    let (count, mut rng) = (Arguments::parse().vertices, fastrand::Rng::with_seed(1));
    let (mut starts, mut targets) = (vec![0], Vec::new());
    for _ in 0..count {
        // Most vertices have two or three edges, and a few have thousands.
        let degree = (2.0 * (1.0 - rng.f64()).powf(-0.75)) as u32;
        targets.extend((0..degree.min(count)).map(|_| rng.u32(..count)));
        starts.push(u32::try_from(targets.len())?);
    }

    let stream = Device::best()?.stream()?;
    let graph = (stream.upload(&starts)?, stream.upload(&targets)?);
    // The first run also compiles the closures.
    search(&graph.0, &graph.1)?;
    let start = stream.record()?;
    let distances = search(&graph.0, &graph.1)?;
    let took = stream.record()?.duration_since(&start)?;

    ensure!(distances.to_vec()? == search_on_host(&starts, &targets), "the distances differ");
    let reached = distances.iter().filter(expr!(|distance| distance != UNREACHED)).count()?;
    println!(
        "{reached} of {count} vertices reached in {took:?} on {}; all match the host",
        stream.device()
    );
    Ok(())
}
