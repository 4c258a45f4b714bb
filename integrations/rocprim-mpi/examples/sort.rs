//! Sorts random numbers across the ranks, each on a GPU of its machine.
//!
//! ```text
//! cargo build --release --features rocm --example sort
//! mpirun -n 4 target/release/examples/sort 100000000
//! ```

use std::env;
use std::time::Instant;

use anyhow::{Context, Result};
use mpi::traits::{Communicator, CommunicatorCollectives};
use rocprim::{Device, SliceSorter};
use rocprim_mpi::MpiSorter;

fn main() -> Result<()> {
    let len: usize =
        env::args().nth(1).context("give the length of each rank's share")?.trim().parse()?;
    let (universe, _) =
        mpi::initialize_with_threading(mpi::Threading::Funneled).context("MPI did not start")?;
    let world = universe.world();
    let on_this_machine = world.split_shared(world.rank()).rank() as usize;
    let device = match Device::gpu_count()? {
        0 => Device::host(),
        gpus => Device::gpu(on_this_machine % gpus)?,
    };

    let mut rng = fastrand::Rng::with_seed(world.rank() as u64);
    let mut share: Vec<u32> = (0..len).map(|_| rng.u32(..)).collect();
    world.barrier();
    let start = Instant::now();
    MpiSorter::new(&world, SliceSorter::new(std::slice::from_ref(&device))).sort(&mut share)?;
    let (rank, ends) = (world.rank(), share.first().zip(share.last()));
    println!("rank {rank} on {device} has {ends:?} at its ends, after {:?}", start.elapsed());
    Ok(())
}
