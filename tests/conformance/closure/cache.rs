//! Compiled closures that outlive their process. The folder's own rules have unit tests in the
//! crate.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use rocprim::ClosureCache;
use rocprim_tests::children::run_in_children;
use rocprim_tests::harness::{self, CLOSURE_CACHE, Suite, Test};
use sha2::{Digest, Sha256};

use super::needs_closures;

/// How many of its two closures a child must compile. `any` leaves that open.
const COMPILES: &str = "ROCPRIM_TEST_COMPILES";
const NO_COMPILER: (&str, &str) = ("ROCPRIM_RTC_LIBRARY", "/no/such/library.so");

pub fn register(suite: &mut Suite) {
    suite.add_apart(two_closures_run, &[(CLOSURE_CACHE, "off"), (COMPILES, "2")], 1);
    suite.add(a_folder_that_many_processes_filled_serves_elsewhere_with_no_compiler);
    suite.add(a_damaged_entry_and_one_that_the_runtime_refuses_are_compiled_again);
    suite.add(an_unwritable_folder_costs_only_the_compiles);
    suite.add(the_default_folder_is_in_the_users_cache_and_can_be_turned_off);
    suite.add_apart(the_call_overrides_the_variable, &[(CLOSURE_CACHE, "off")], 1);
}

/// The other tests run this one as their child.
fn two_closures_run() -> Result<()> {
    let t = harness::test()?;
    t.needs_gpu().and(needs_closures(&t))?;
    let mut data = t.stream.upload(&[1u32, 2, 3])?;
    data.update(|x| x * x)?;
    assert_eq!(data.iter().map(|x| x + 1).sum()?, 17);

    let (expected, compiled) = (env::var(COMPILES)?, t.device().closures_compiled());
    assert!(expected == "any" || expected == compiled.to_string(), "it compiled {compiled}");
    let libraries = fs::read_to_string("/proc/self/maps")?;
    let has_compiler = ["libhiprtc", "libnvrtc"].iter().any(|name| libraries.contains(name));
    assert!(compiled > 0 || !has_compiler, "the compiler was loaded for nothing");
    Ok(())
}

fn run_children(copies: usize, compiles: &str, cache: &Path, more: &[(&str, &str)]) -> Result<()> {
    let variables =
        [&[(COMPILES, compiles), (CLOSURE_CACHE, cache.to_str().expect("UTF-8"))], more].concat();
    run_in_children("closure::cache::two_closures_run", &variables, copies)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect()
}

fn a_folder_that_many_processes_filled_serves_elsewhere_with_no_compiler(
    _: &mut Test,
) -> Result<()> {
    let parent = tempfile::tempdir()?;
    let (filled, shipped) = (parent.path().join("new/folder"), parent.path().join("shipped copy"));
    run_children(3, "any", &filled, &[])?;
    assert_eq!(entries(&filled)?.len(), 2);
    run_children(1, "0", &filled, &[])?;
    fs::rename(filled, &shipped)?;
    run_children(1, "0", &shipped, &[NO_COMPILER])
}

fn a_damaged_entry_and_one_that_the_runtime_refuses_are_compiled_again(_: &mut Test) -> Result<()> {
    let folder = tempfile::tempdir()?;
    run_children(1, "2", folder.path(), &[])?;
    let [damaged, refused] = entries(folder.path())?.try_into().expect("two entries");
    let bytes = fs::read(&damaged)?;
    fs::write(damaged, &bytes[..bytes.len() / 2])?;
    // A whole entry of format 1, whose code is no program.
    let (key, code) = (refused.file_stem().expect("a name").as_encoded_bytes(), [0u8; 4096]);
    let checksum = Sha256::new_with_prefix(key).chain_update(code).finalize();
    fs::write(&refused, [b"rocprim closure 1\n", &checksum[..], &code].concat())?;

    run_children(1, "2", folder.path(), &[])?;
    run_children(1, "0", folder.path(), &[])
}

fn an_unwritable_folder_costs_only_the_compiles(_: &mut Test) -> Result<()> {
    run_children(1, "2", "/dev/null/closures".as_ref(), &[])
}

fn the_default_folder_is_in_the_users_cache_and_can_be_turned_off(_: &mut Test) -> Result<()> {
    let home = tempfile::tempdir()?;
    let users_cache = [("XDG_CACHE_HOME", home.path().to_str().expect("UTF-8"))];
    run_children(1, "2", "".as_ref(), &users_cache)?;
    assert_eq!(entries(&home.path().join("rocprim/closures"))?.len(), 2);
    run_children(1, "0", " On ".as_ref(), &users_cache)?;
    run_children(1, "2", " OFF ".as_ref(), &users_cache)
}

fn the_call_overrides_the_variable() -> Result<()> {
    let t = harness::test()?;
    t.needs_gpu().and(needs_closures(&t))?;
    assert_eq!(ClosureCache::get(), ClosureCache::Off);
    let parent = tempfile::tempdir()?;
    env::set_current_dir(&parent)?;
    ClosureCache::Folder("relative".into()).set();
    env::set_current_dir("/")?;
    t.stream.zeros::<u32>(1)?.update(|x| x + 1)?;
    ClosureCache::Off.set();
    t.stream.zeros::<u32>(1)?.update(|x| x * x)?;
    assert_eq!(entries(&parent.path().join("relative"))?.len(), 1);
    Ok(())
}
