//! The programs of `src/programs/`, beside the kernels of `baselines/programs.cpp` or beside PyTorch.

use std::ffi::c_void;
use std::ptr::null;

use anyhow::{Context, Result};
use rocprim::{DeviceVec, Pod, Stream};
use serde_json::json;

use super::Bench;
use super::baseline::{self, Baseline};
use super::timer::{Clock, first_versus_second, time};
use super::torch::Torch;
use crate::programs::graph::{MatrixProduct, SearchLevel};
use crate::programs::grid::Neighbours;
use crate::programs::loops::{BinarySearch, Mandelbrot};
use crate::programs::rows::{Normalisation, NormalisedRows};
use crate::programs::tree::{Hierarchy, Walk};
use crate::programs::{Program, ROW_LENS, lengths};
use crate::report::Timing;

/// As in `baselines/programs.cpp`.
#[repr(C)]
struct Arguments {
    inputs: [*const c_void; 4],
    output: *mut c_void,
    len: u32,
    number: u32,
    real: f32,
}

type Kernel = unsafe extern "C" fn(&Arguments, *mut c_void);

unsafe extern "C" {
    fn program_cell_key(arguments: &Arguments, stream: *mut c_void);
    fn program_gathered_point(arguments: &Arguments, stream: *mut c_void);
    fn program_cell_start(arguments: &Arguments, stream: *mut c_void);
    fn program_neighbours(arguments: &Arguments, stream: *mut c_void);
    fn program_morton_code(arguments: &Arguments, stream: *mut c_void);
    fn program_children(arguments: &Arguments, stream: *mut c_void);
    fn program_walk(arguments: &Arguments, stream: *mut c_void);
    fn program_mandelbrot(arguments: &Arguments, stream: *mut c_void);
    fn program_binary_search(arguments: &Arguments, stream: *mut c_void);
    fn program_row_product(arguments: &Arguments, stream: *mut c_void);
    fn program_visit_neighbours(arguments: &Arguments, stream: *mut c_void);
}

enum Step {
    Kernel(Kernel, Arguments),
    Sort(Baseline),
}

/// A hand-written program. It points into the buffers of the [`Program`] that it was made from, which must
/// stay in place.
struct Peer {
    steps: Vec<Step>,
    /// The output of each step. The last is the result.
    buffers: Vec<DeviceVec<u32>>,
    stream: Stream,
}

fn address<T: Pod>(buffer: &DeviceVec<T>) -> *const c_void {
    buffer.as_ptr().cast()
}

impl Peer {
    /// Adds a kernel that has `len` threads, and that writes to `output`. Returns the address of the output.
    fn kernel(
        &mut self,
        kernel: Kernel,
        inputs: &[*const c_void],
        (len, mut output): (usize, DeviceVec<u32>),
        (number, real): (usize, f32),
    ) -> *const c_void {
        let inputs = std::array::from_fn(|which| inputs.get(which).copied().unwrap_or(null()));
        let written = output.as_mut_ptr().cast();
        let arguments =
            Arguments { inputs, output: written, len: len as u32, number: number as u32, real };
        self.steps.push(Step::Kernel(kernel, arguments));
        self.buffers.push(output);
        written
    }

    /// The length and the output of a kernel that writes `words` words in each thread.
    fn room(&self, len: usize, words: usize) -> Result<(usize, DeviceVec<u32>)> {
        Ok((len, self.stream.zeros(len * words)?))
    }

    /// Adds the vendor's sort of the last step's output, with its indices. Returns the addresses of both.
    fn sort(&mut self) -> Result<[*const c_void; 2]> {
        let keys = self.buffers.last().context("no keys")?;
        let indices = self.stream.iota::<u32>(keys.len())?;
        let (mut sorted, mut order) = (keys.to_device_vec()?, indices.to_device_vec()?);
        let complete = |call: &mut baseline::Call| {
            (call.second_input, call.second_output) =
                (address(&indices), order.as_mut_ptr().cast());
        };
        // SAFETY: the buffers have one length and one stream, and `self` keeps them with the sort.
        let sort = unsafe {
            Baseline::new(("the sort", baseline::baseline_radix_sort), keys, &mut sorted, complete)
        }?;
        self.steps.push(Step::Sort(sort.context("no sort")?));
        let addresses = [address(&sorted), address(&order)];
        self.buffers.extend([indices, sorted, order]);
        Ok(addresses)
    }

    fn run(&mut self) -> Result<()> {
        for step in &mut self.steps {
            match step {
                // SAFETY: the buffers are those that the kernel takes, and their owners outlive `self`.
                Step::Kernel(kernel, arguments) => unsafe {
                    kernel(arguments, self.stream.as_raw())
                },
                Step::Sort(sort) => sort.run()?,
            }
        }
        Ok(())
    }
}

fn neighbours(program: &Neighbours, peer: &mut Peer) -> Result<()> {
    let (points, len, side) =
        (address(&program.points), program.points.len(), program.side as usize);
    peer.kernel(program_cell_key, &[points], peer.room(len, 1)?, (side, 0.0));
    let [keys, order] = peer.sort()?;
    let sorted =
        peer.kernel(program_gathered_point, &[points, order], peer.room(len, 3)?, (0, 0.0));
    let starts =
        peer.kernel(program_cell_start, &[keys], peer.room(side.pow(3) + 1, 1)?, (len, 0.0));
    peer.kernel(
        program_neighbours,
        &[sorted, starts],
        peer.room(len, 1)?,
        (side, program.squared_radius),
    );
    Ok(())
}

fn hierarchy(program: &Hierarchy, peer: &mut Peer) -> Result<()> {
    let len = program.points.len();
    peer.kernel(program_morton_code, &[address(&program.points)], peer.room(len, 1)?, (0, 0.0));
    let [codes, _] = peer.sort()?;
    peer.kernel(program_children, &[codes], peer.room(len - 1, 2)?, (0, 0.0));
    Ok(())
}

fn walk(program: &Walk, peer: &mut Peer) -> Result<()> {
    let inputs = [address(&program.boxes), address(&program.nodes)];
    peer.kernel(
        program_walk,
        &inputs,
        peer.room(program.result().len(), 1)?,
        (0, program.squared_radius),
    );
    Ok(())
}

fn mandelbrot(program: &Mandelbrot, peer: &mut Peer) -> Result<()> {
    peer.kernel(
        program_mandelbrot,
        &[],
        peer.room(program.result().len(), 1)?,
        (program.width as usize, program.scale),
    );
    Ok(())
}

fn binary_search(program: &BinarySearch, peer: &mut Peer) -> Result<()> {
    let inputs = [address(&program.keys), address(&program.needles)];
    peer.kernel(program_binary_search, &inputs, peer.room(program.keys.len(), 1)?, (0, 0.0));
    Ok(())
}

fn matrix_product(
    MatrixProduct { graph, values, vector, .. }: &MatrixProduct,
    peer: &mut Peer,
) -> Result<()> {
    let inputs =
        [address(&graph.starts), address(&graph.columns), address(values), address(vector)];
    peer.kernel(program_row_product, &inputs, peer.room(graph.vertex_count(), 1)?, (0, 0.0));
    Ok(())
}

fn search_level(
    SearchLevel { graph, frontier, levels, .. }: &SearchLevel,
    peer: &mut Peer,
) -> Result<()> {
    let inputs = [&graph.starts, &graph.columns, frontier, levels].map(|input| address(input));
    peer.kernel(
        program_visit_neighbours,
        &inputs,
        (frontier.len(), levels.to_device_vec()?),
        (0, 0.0),
    );
    Ok(())
}

fn run_whole(program: &mut impl Program) -> Result<()> {
    program.prepare().and_then(|()| program.run())
}

fn versus_kernels<P: Program>(
    stream: &Stream,
    mut program: P,
    describe: fn(&P, &mut Peer) -> Result<()>,
) -> Result<Option<Timing>> {
    let mut peer = Peer { steps: Vec::new(), buffers: Vec::new(), stream: stream.clone() };
    describe(&program, &mut peer)?;
    let [ours_ms, baseline_ms] =
        time(stream, Clock::Device, [&mut || run_whole(&mut program), &mut || peer.run()])?;
    program.check(&peer.buffers.last().context("no result")?.to_vec()?)?;
    Ok(Some(Timing {
        ours_ms,
        baseline: "hand-written kernels".into(),
        baseline_ms,
        scratch: None,
    }))
}

fn versus_torch(
    stream: &Stream,
    mut program: NormalisedRows,
    torch: &mut Torch,
) -> Result<Option<Timing>> {
    let case = json!({"op": format!("{:?}", program.normalisation), "shape": [program.rows.len(), program.rows.longest()]});
    let Some((baseline_ms, expected)) = torch.time(case, &program.input)? else { return Ok(None) };
    let [ours_ms] = time(stream, Clock::Device, [&mut || program.run()])?;
    program.check(bytemuck::cast_slice(&expected))?;
    Ok(Some(Timing { ours_ms, baseline: "PyTorch".into(), baseline_ms, scratch: None }))
}

/// Makes a small program and runs it, twice. The first time compiles all its closures.
fn first_call<P: Program>(
    stream: &Stream,
    make: impl Fn(&Stream, usize) -> Result<P>,
) -> Result<Option<Timing>> {
    first_versus_second(stream, || {
        run_whole(&mut make(stream, 1000)?)?;
        Ok(())
    })
}

fn cases<P: Program>(
    bench: &mut Bench<'_>,
    (group, name): (&str, &str),
    make: fn(&Stream, usize) -> Result<P>,
    describe: fn(&P, &mut Peer) -> Result<()>,
) -> Result<()> {
    bench.case("programs-first-call", name, |stream| first_call(stream, make))?;
    for len in lengths(bench.shrink) {
        bench.case(group, &format!("{name} {len}"), |stream| {
            versus_kernels(stream, make(stream, len)?, describe)
        })?;
    }
    Ok(())
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    cases(bench, ("programs", "neighbours"), Neighbours::new, neighbours)?;
    cases(bench, ("programs", "LBVH build"), Hierarchy::new, hierarchy)?;
    cases(bench, ("programs", "LBVH walk"), Walk::new, walk)?;
    cases(bench, ("programs", "Mandelbrot"), Mandelbrot::new, mandelbrot)?;
    cases(bench, ("programs", "binary search"), BinarySearch::new, binary_search)?;
    cases(bench, ("programs-graph", "sparse product"), MatrixProduct::new, matrix_product)?;
    cases(bench, ("programs-graph", "BFS level"), SearchLevel::new, search_level)?;
    for normalisation in [Normalisation::Softmax, Normalisation::LayerNorm] {
        let make = |stream: &Stream, len, row_len| {
            NormalisedRows::new(stream, len, row_len, normalisation)
        };
        let name = format!("{normalisation:?}");
        bench.case("programs-first-call", &name, |stream| {
            first_call(stream, |stream, len| make(stream, len, 10))
        })?;
        for (len, row_len) in
            lengths(bench.shrink).into_iter().flat_map(|len| ROW_LENS.map(|row_len| (len, row_len)))
        {
            let case = format!("{name} {len}, rows of {row_len}");
            bench.case("programs-rows", &case, |stream| {
                versus_torch(stream, make(stream, len, row_len)?, torch)
            })?;
        }
    }
    Ok(())
}
