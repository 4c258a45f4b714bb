//! When a closure is compiled, and by what. Each test has a process to itself, so nothing is compiled yet.

use std::sync::{Barrier, mpsc};
use std::{env, fs, iter, thread};

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{self, Suite, needs};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add_apart(other_values_lengths_and_buffers_compile_nothing, &[], 1);
    suite.add_apart(threads_that_need_one_program_compile_it_once, &[], 1);
    suite.add_apart(
        a_missing_compiler_is_named,
        &[("ROCPRIM_RTC_LIBRARY", " /no/such/library.so ")],
        1,
    );
    suite.add_apart(a_missing_temporary_folder_is_named, &[("AMD_COMGR_CACHE", "0")], 1);
    suite.add_apart(the_source_can_be_dumped_and_has_none_of_the_users_values, &[], 1);
    suite.add_apart(main_may_return_while_other_threads_compile, &[("AMD_COMGR_CACHE", "0")], 4);
    suite.add_apart(a_closure_on_a_full_card_runs_out_of_memory, &[], 1);
}

fn other_values_lengths_and_buffers_compile_nothing() -> Result<()> {
    let t = harness::test()?;
    t.needs_gpu().and(needs_closures(&t))?;
    let mut data = t.stream.zeros::<u32>(1000)?;
    for step in 0..1000 {
        data.slice_mut(step as usize..).update(|x| x + step)?;
    }
    assert_eq!(data.to_vec()?, (0..1000).map(|n| n * (n + 1) / 2).collect::<Vec<u32>>());
    t.device().stream()?.zeros::<u32>(5)?.update(|other| other + 1)?;
    // One for the views that start at a multiple of 16 bytes, and one for the others.
    assert_eq!(t.device().closures_compiled(), 2);
    for step in 0..1000 {
        data.update(|x| x + step)?;
        t.stream.zeros::<u32>(step as usize)?.update(|x| x + step)?;
    }
    assert_eq!(t.device().closures_compiled(), 2);
    Ok(())
}

fn threads_that_need_one_program_compile_it_once() -> Result<()> {
    let t = harness::test()?;
    t.needs_gpu().and(needs_closures(&t))?;
    let folder = tempfile::tempdir()?;
    // SAFETY: this process has no other thread that reads the environment now.
    unsafe { env::set_var("ROCPRIM_DUMP_CLOSURES", folder.path()) };
    let (stream, together) = (&t.stream, Barrier::new(5));
    thread::scope(|scope| -> Result<()> {
        let sum_of_multiples = |factor: u64| {
            together.wait();
            assert_eq!(stream.indices(10).map(|i| i * factor).sum(), Ok(45 * factor));
        };
        let threads: Vec<_> =
            (0..4).map(|factor| scope.spawn(move || sum_of_multiples(factor))).collect();
        together.wait();
        // The source is dumped as the compile begins.
        while fs::read_dir(folder.path())?.next().is_none() && !threads[0].is_finished() {
            thread::yield_now();
        }
        // This takes the stream's lock, and is far quicker than a compile.
        stream.scratch_bytes();
        assert_eq!(t.device().closures_compiled(), 0, "the stream was locked during the compile");
        Ok(())
    })?;
    assert_eq!(t.device().closures_compiled(), 1);
    Ok(())
}

fn a_missing_compiler_is_named() -> Result<()> {
    let t = harness::test()?;
    t.needs_gpu()?;
    let mut data = t.stream.upload(&[1u32, 2])?;
    let package = if cfg!(feature = "cuda") { "cuda-nvrtc" } else { "libhiprtc" };
    for _ in 0..2 {
        assert_refused!(data.update(|x| x + 1), NoCompiler, package, "/no/such/library.so:");
    }
    assert_eq!(data.to_vec()?, [1, 2]);
    Ok(())
}

fn a_missing_temporary_folder_is_named() -> Result<()> {
    let t = harness::test()?;
    needs(t.device().backend() == rocprim::Backend::Rocm, "hipRTC").and(needs_closures(&t))?;
    let mut data = t.stream.upload(&[1u32, 2])?;
    let folder = tempfile::tempdir()?;
    // SAFETY: this process has no other thread that reads the environment now.
    unsafe { env::set_var("TMPDIR", folder.path().join("missing")) };
    assert_refused!(data.update(|x| x + 1), Runtime, "TMPDIR");
    fs::create_dir(folder.path().join("missing"))?;
    data.update(|x| x + 1)?;
    assert_eq!(data.to_vec()?, [2, 3]);
    Ok(())
}

fn the_source_can_be_dumped_and_has_none_of_the_users_values() -> Result<()> {
    let t = harness::test()?;
    needs_closures(&t)?;
    let parent = tempfile::tempdir()?;
    let folder = parent.path().join("new folder");
    // SAFETY: this process has no other thread that reads the environment now.
    unsafe { env::set_var("ROCPRIM_DUMP_CLOSURES", format!(" {} ", folder.display())) };
    assert_eq!(t.stream.indices(2).map(|i| i * 0x7777).collect()?.to_vec()?, [0, 0x7777]);
    let file = fs::read_dir(&folder)?.next().expect("a file")?.path();
    let source = fs::read_to_string(&file)?;
    assert!(source.contains("op::multiply(v0, v1)"), "{source}");
    assert!(!source.contains("7777") && !source.contains("30583"), "{source}");

    // SAFETY: as above.
    unsafe { env::set_var("ROCPRIM_DUMP_CLOSURES", &file) };
    assert_refused!(t.stream.indices(2).count(), InvalidArgument, "ROCPRIM_DUMP_CLOSURES");
    Ok(())
}

/// The test is of how this process ends, which its parent sees.
fn main_may_return_while_other_threads_compile() -> Result<()> {
    let t = harness::test()?;
    t.needs_gpu().and(needs_closures(&t))?;
    let (report, reports) = mpsc::channel();
    for thread in 0..3 {
        let (stream, report) = (t.device().stream()?, report.clone());
        thread::spawn(move || {
            for steps in (thread..).step_by(3) {
                let sum = stream.indices(3).map(|i| (0..steps).fold(i, |x, _| x + i)).sum();
                _ = report.send(sum == Ok(3 + 3 * steps));
            }
        });
    }
    assert!(reports.recv()?);
    Ok(())
}

/// Its values do not fit a thread's registers, so the runtime needs memory for them as it starts the kernel.
fn a_closure_on_a_full_card_runs_out_of_memory() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_card() && t.is_alone(), "a card, and ROCPRIM_TEST_ALONE")?;
    let many_live_values = |x: Expr<u64>| {
        let squares: Vec<Expr<u64>> =
            iter::successors(Some(x), |&y| Some(y * y + x)).take(600).collect();
        squares.into_iter().rev().fold(x, |all, square| all ^ square)
    };
    let mut data = t.stream.zeros::<u64>(1000)?;
    data.update(|x| x + x)?;
    let mut filling = Vec::new();
    for bytes in [1 << 30, 1 << 25, 1 << 21] {
        filling.extend(iter::from_fn(|| t.stream.zeros::<u8>(bytes).ok()));
    }
    assert_refused!(data.update(many_live_values), OutOfMemory);
    // The memory now lies in the cache, which the call must empty.
    drop(filling);
    data.update(many_live_values)?;
    assert_eq!(data.to_vec()?, [0; 1000]);
    Ok(())
}
