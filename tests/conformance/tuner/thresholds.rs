//! Thresholds as run-time data: their file, and a card's tuning of them.
//!
//! A process reads its file once, so each test has a process of its own.

use std::any::type_name;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use rocprim::op::Sum;
use rocprim::{Device, Method, Segments, Stream, TuningReport, f16};
use rocprim_tests::children::run_in_children;
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{self, Suite, TUNING, Test, needs};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::Sample;
use rocprim_tests::{assert_refused, vendor};
use tempfile::TempDir;

use crate::sort::case::{Case, any_form};

/// Whatever the suite was asked to use, these tests must not replace it.
const BUILT_IN: &[(&str, &str)] = &[(TUNING, "off")];

pub fn register(suite: &mut Suite) {
    suite.add(the_host_has_nothing_to_tune);
    suite.add_apart(a_tuning_is_saved_for_its_gpu_and_then_loaded, BUILT_IN, 1);
    suite.add_apart(a_file_changes_the_method_and_no_result::<u32>, BUILT_IN, 1);
    suite.add_apart(a_file_changes_the_method_and_no_result::<f16>, BUILT_IN, 1);
    suite.add_apart(a_file_changes_the_method_and_no_result::<u64>, BUILT_IN, 1);
    suite.add_apart(a_file_of_the_first_release_loads_whole, BUILT_IN, 1);
    suite.add_apart(a_damaged_or_foreign_file_is_left_unused, BUILT_IN, 1);
    suite.add_apart(a_named_file_is_replaced_only_if_it_is_this_gpus_tuning, BUILT_IN, 1);
    suite.add_apart(a_tuning_that_cannot_be_saved_still_applies, BUILT_IN, 1);
    suite.add_apart(a_barred_method_does_not_run_even_by_name, BUILT_IN, 1);
    suite.add_apart(a_method_that_disagrees_is_barred, BUILT_IN, 1);
    suite.add_apart(a_stream_with_fixed_scratch_keeps_its_thresholds, BUILT_IN, 1);
}

/// Which part of a test this process runs, if the test started it.
const STEP: &str = "ROCPRIM_TEST_STEP";

fn step() -> Option<String> {
    env::var(STEP).ok()
}

/// Runs a step of the test `name` in a new process, with these variables.
fn run_step(name: &str, step: &str, variables: &[(&str, &str)]) -> Result<()> {
    let variables = [variables, &[(STEP, step)]].concat();
    let module = module_path!().trim_start_matches("conformance::");
    run_in_children(&format!("{module}::{name}"), &variables, 1).with_context(|| step.to_owned())
}

fn text_of(path: &Path) -> &str {
    path.to_str().expect("a temporary folder's name is UTF-8")
}

fn gpu_test() -> Result<Test> {
    let t = harness::test()?;
    t.needs_gpu().and(t.needs::<u32>())?;
    Ok(t)
}

/// A tuning that times nothing, and so saves the thresholds as they are.
fn save(device: &Device) -> rocprim::Result<TuningReport> {
    device.tuner().max_len(1).run()
}

/// The text of a file for this GPU, as the docs give its format, with each threshold that `setting` names.
fn file_with(device: &Device, setting: impl Fn(&str) -> Option<&'static str>) -> String {
    let build = rocprim::BuildInfo::get().expect("a GPU build");
    let mut text = format!(
        "format = 1\ngpu = \"{} ({})\"\nruntime = \"{} {}, {}\"\nrelease = \"{}\"\n[thresholds]\n",
        device.name(),
        device.architecture(),
        build.backend,
        build.platform_version,
        build.library,
        env!("CARGO_PKG_VERSION"),
    );
    for (name, built_in) in device.tuning().expect("a GPU").thresholds() {
        text += &format!("{name} = \"{}\"\n", setting(name).unwrap_or(&built_in));
    }
    text
}

fn write_file(folder: &TempDir, text: impl AsRef<[u8]>) -> Result<PathBuf> {
    let path = folder.path().join("my tuning.toml");
    fs::write(&path, text)?;
    Ok(path)
}

/// Runs the test `name` again, under a file with this text.
fn run_with_file(name: &str, step: &str, text: impl AsRef<[u8]>) -> Result<()> {
    let folder = TempDir::new()?;
    run_step(name, step, &[(TUNING, text_of(&write_file(&folder, text)?))])
}

/// `Auto` takes the network for these on either vendor.
fn method_for_short_rows(stream: &Stream) -> Result<Option<Method>> {
    Ok(stream.sort().within(&Segments::rows(1000, 8)?).method_for_keys::<u32>(8000)?)
}

fn the_host_has_nothing_to_tune(_: &mut Test) -> Result<()> {
    assert!(Device::host().tuning().is_none());
    assert_refused!(Device::host().tune(), InvalidArgument, "only a GPU");
    Ok(())
}

fn a_tuning_is_saved_for_its_gpu_and_then_loaded() -> Result<()> {
    const NAME: &str = "a_tuning_is_saved_for_its_gpu_and_then_loaded";
    let t = gpu_test()?;
    let tuning = t.device().tuning().context("a GPU has a tuning")?;
    match step().as_deref() {
        None => {
            let cache = TempDir::new()?;
            let variables =
                |setting| [(TUNING, setting), ("XDG_CACHE_HOME", text_of(cache.path()))];
            run_step(NAME, "tune", &variables(""))?;
            assert_eq!(fs::read_dir(cache.path().join("rocprim"))?.count(), 1);
            run_step(NAME, "load", &variables(""))?;
            run_step(NAME, "off", &variables(" OFF "))
        }
        Some("tune") => {
            assert!(tuning.is_built_in() && tuning.problem().is_none());
            let mut steps = Vec::new();
            let tuner = t.device().tuner().max_len(t.scaled(1 << 13, 0, 1 << 18));
            let tuner =
                tuner.time_limit(Duration::MAX).on_progress(|now| steps.push(now.threshold));
            let report = tuner.run()?;
            // Every threshold of the shim's has a probe.
            let mut names: Vec<&str> = tuning.thresholds().map(|(name, _)| name).collect();
            names.sort_unstable();
            steps.sort_unstable();
            assert_eq!(steps, names);
            assert!(report.barred().is_empty(), "{report}");
            assert!(report.untimed().contains(&"top_by_narrowing"), "{report}");
            assert!(!report.untimed().contains(&"network_4_byte_keys"), "{report}");
            let file = report.tuning().file().context("there is a cache folder")?;
            assert!(!report.to_string().contains(text_of(file.parent().unwrap())));
            assert!(!t.device().tuning().unwrap().is_built_in());
            Ok(())
        }
        Some("load") => {
            assert!(!tuning.is_built_in(), "{tuning}");
            let text = fs::read_to_string(tuning.file().unwrap())?;
            assert!(
                tuning
                    .thresholds()
                    .all(|(name, value)| text.contains(&format!("{name} = \"{value}\"")))
            );
            Ok(())
        }
        Some(_) => {
            assert!(tuning.is_built_in() && tuning.file().is_none(), "{tuning}");
            Ok(())
        }
    }
}

fn check_sorts<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in
        [Layout::whole(3), Layout::whole(5000), Layout::rows(3, 700)?, Layout::rows(40, 2)?]
    {
        let (case, form) = (Case::<K>::random(t, &layout, None), any_form(t));
        case.check_keys(t, form)?;
        case.check_pairs::<u32>(t, form)?;
    }
    Ok(())
}

/// Each path is asked for far outside its built-in range, and its guards must still hold.
fn a_file_changes_the_method_and_no_result<K: Sample>() -> Result<()> {
    let key = type_name::<K>().rsplit(':').next().expect("a name");
    let name = &format!("a_file_changes_the_method_and_no_result<{key}>");
    let mut t = gpu_test()?;
    t.needs::<K>()?;
    let Some(step) = step() else {
        let text = file_with(t.device(), |_| Some("never"));
        // As an editor on another system might save it.
        let typed = format!("\u{feff}{}", text.replace('\n', "  \r\n").replace("never", " Never"));
        run_with_file(name, "never", typed.replace("network_4", "Network_4"))?;
        run_with_file(name, "always", file_with(t.device(), |_| Some("always")))?;
        let all_but_merges =
            |name: &str| Some(if name.starts_with("merge") { "never" } else { ".." });
        return run_with_file(name, "no merges", file_with(t.device(), all_but_merges));
    };
    let tuning = t.device().tuning().unwrap();
    assert!(!tuning.is_built_in(), "{tuning}");
    let expected = match step.as_str() {
        "never" if vendor::partition_may_hang(t.device()) => Method::Network,
        "never" => Method::Radix,
        _ => Method::Distribution,
    };
    assert_eq!(method_for_short_rows(&t.stream)?, Some(expected));
    check_sorts::<K>(&mut t)?;
    let data = t.stream.upload(&[5u32, 1, 4, 1, 3])?;
    assert_eq!(t.stream.sort().top(3, &data)?.1.to_vec()?, [1, 3, 4]);
    assert_eq!(t.stream.scan(Sum).inclusive(&data)?.to_vec()?, [5, 6, 10, 11, 14]);
    Ok(())
}

/// Release 0.1.0 saved it on the model of gfx942, under the name below. One path was then barred.
const STORED: &str = include_str!("../../stored/tuning-format-1.toml");
const STORED_GPU: &str = "Model of gfx942, on the CPU (gfx942:sramecc+:xnack-)";
const STORED_RUNTIME: &str = "ROCm 7.2, rocPRIM 4.2.0";
const STORED_NAME: &str =
    "model-of-gfx942-on-the-cpu-gfx942-sramecc-xnack-rocm-7.2-rocprim-4.2.0-0.1.0.toml";

/// The text and the name that it would have had on this GPU. On that model they are the stored ones.
fn stored_for(device: &Device) -> (String, String) {
    let build = rocprim::BuildInfo::get().expect("a GPU build");
    let gpu = format!("{} ({})", device.name(), device.architecture());
    let runtime = format!("{} {}, {}", build.backend, build.platform_version, build.library);
    let lower_case = format!("{gpu} {runtime} 0.1.0.toml").to_lowercase();
    let words = lower_case.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    assert!(gpu != STORED_GPU || name == STORED_NAME, "{name}");
    (STORED.replace(STORED_GPU, &gpu).replace(STORED_RUNTIME, &runtime), name)
}

fn a_file_of_the_first_release_loads_whole() -> Result<()> {
    const NAME: &str = "a_file_of_the_first_release_loads_whole";
    const LEFT_OUT: &str = "row_by_row = \"4194304..\"\n";
    // The path of this threshold is gone.
    const RETIRED: &str = "prefix = \"33554432..\"";
    let t = gpu_test()?;
    let Some(step) = step() else {
        let (text, name) = stored_for(t.device());
        run_with_file(NAME, "older", &text)?;
        let built_in = t
            .device()
            .tuning()
            .unwrap()
            .thresholds()
            .find(|(name, _)| *name == "row_by_row")
            .unwrap()
            .1;
        run_with_file(NAME, &format!("built in: {built_in}"), text.replace(LEFT_OUT, ""))?;
        run_with_file(NAME, "older", text.replace(RETIRED, "prefix = \"barred\""))?;

        let cache = TempDir::new()?;
        let old_file = cache.path().join("rocprim").join(name);
        fs::create_dir(cache.path().join("rocprim"))?;
        fs::write(&old_file, &text)?;
        let variables = [(TUNING, ""), ("XDG_CACHE_HOME", text_of(cache.path()))];
        for step in ["older", "save", "current"] {
            run_step(NAME, step, &variables)?;
        }
        assert_eq!(fs::read_to_string(old_file)?, text, "the old release still uses it");
        return Ok(());
    };
    let tuning = t.device().tuning().unwrap();
    assert!(!tuning.is_built_in() && tuning.file().unwrap().is_file(), "{tuning}");
    assert_eq!(
        tuning.to_string().contains("from an older release, 0.1.0"),
        step != "current",
        "{tuning}"
    );
    // Tuning bars every path of a barred method. The older file knows only the first path.
    let barred = if step == "current" { "counting, counting_by_bytes" } else { "counting" };
    let last_line = format!("barred for wrong results: {barred}");
    assert!(tuning.to_string().ends_with(&last_line), "{tuning}");
    let loaded: Vec<String> =
        tuning.thresholds().map(|(name, value)| format!("{name} = \"{value}\"")).collect();
    let expected = match step.strip_prefix("built in: ") {
        Some(built_in) => STORED.replace(LEFT_OUT, &format!("row_by_row = \"{built_in}\"\n")),
        None => STORED.to_owned(),
    };
    for line in expected
        .lines()
        .skip_while(|line| *line != "[thresholds]")
        .skip(1)
        .filter(|line| *line != RETIRED)
    {
        assert!(loaded.iter().any(|loaded| loaded == line), "{line} is not among {loaded:?}");
    }
    if step == "save" {
        save(t.device())?;
    }
    Ok(())
}

fn a_damaged_or_foreign_file_is_left_unused() -> Result<()> {
    const NAME: &str = "a_damaged_or_foreign_file_is_left_unused";
    let t = gpu_test()?;
    if let Some(reason) = step() {
        let tuning = t.device().tuning().unwrap();
        assert!(tuning.is_built_in() && tuning.problem().is_some(), "{tuning}");
        assert!(tuning.to_string().contains(&reason), "{tuning}");
        assert_eq!(method_for_short_rows(&t.stream)?, Some(Method::Network));
        return Ok(());
    }
    let good = file_with(t.device(), |_| Some("never"));
    let last_line = good.trim_end().rfind('\n').unwrap();
    let cut_line = format!("damaged: line {}", good.lines().count());
    for (text, reason) in [
        (good.replace("format = 1", "format = 2"), "its format is 2"),
        (good.replace("gpu = \"", "gpu = \"Other "), "for the gpu \"Other "),
        (good.replace("runtime = \"", "runtime = \"Old "), "for the runtime \"Old "),
        (good.replace("release = \"", "release = \"9"), "for the release \"9"),
        (good[..last_line].into(), "it has no `single_pass_scan`"),
        (good[..good.len() - 3].into(), cut_line.as_str()),
        (good.replace("counting = \"never\"", "counting = \"9..=3\""), "`counting` is \"9..=3\""),
        (good.clone() + "quick = \"always\"\n", "`quick` is unknown"),
        (good.clone() + &" ".repeat(70_000), "longer than"),
    ] {
        run_with_file(NAME, reason, text)?;
    }
    run_with_file(NAME, "cannot be read", [0xFF, 0xFE, 0])?;
    run_step(NAME, "it is not a file", &[(TUNING, text_of(TempDir::new()?.path()))])
}

fn a_named_file_is_replaced_only_if_it_is_this_gpus_tuning() -> Result<()> {
    const NAME: &str = "a_named_file_is_replaced_only_if_it_is_this_gpus_tuning";
    let t = gpu_test()?;
    match step().as_deref() {
        None => {
            let folder = TempDir::new()?;
            let path = write_file(&folder, "my notes")?;
            run_step(NAME, "refused", &[(TUNING, text_of(&path))])?;
            assert_eq!(fs::read_to_string(&path)?, "my notes");

            let text = file_with(t.device(), |name| (name == "counting").then_some("7..=9"));
            let path = write_file(&folder, text)?;
            run_step(NAME, "saved", &[(TUNING, &format!(" {} ", text_of(&path)))])?;
            let saved = fs::read_to_string(&path)?;
            assert!(saved.starts_with('#') && saved.contains("counting = \"7..=9\""), "{saved}");
            assert_eq!(fs::read_dir(folder.path())?.count(), 1);
        }
        Some("refused") => assert_refused!(save(t.device()), InvalidArgument, TUNING, "delete it"),
        Some(_) => assert!(save(t.device())?.changed().is_empty()),
    }
    Ok(())
}

fn a_tuning_that_cannot_be_saved_still_applies() -> Result<()> {
    let t = gpu_test()?;
    if step().is_none() {
        let folder = TempDir::new()?;
        let not_a_folder = write_file(&folder, "")?;
        let variables = [(TUNING, ""), ("XDG_CACHE_HOME", text_of(&not_a_folder))];
        return run_step("a_tuning_that_cannot_be_saved_still_applies", "tune", &variables);
    }
    save(t.device())?;
    let tuning = t.device().tuning().unwrap();
    assert!(!tuning.is_built_in());
    assert!(tuning.problem().is_some_and(|why| why.contains("cannot be written")), "{tuning}");
    Ok(())
}

fn a_barred_method_does_not_run_even_by_name() -> Result<()> {
    let t = gpu_test()?;
    if step().is_none() {
        let is_barred = |name: &str| ["network_8_byte_keys", "top_by_narrowing"].contains(&name);
        let text = file_with(t.device(), |name| is_barred(name).then_some("barred"));
        return run_with_file("a_barred_method_does_not_run_even_by_name", "barred", text);
    }
    assert!(
        t.device().tuning().unwrap().to_string().contains("barred for wrong results: network_8")
    );
    let rows = Segments::rows(1000, 8)?;
    for method in [Method::Auto, Method::Network, Method::Select] {
        let sort = t.stream.sort().method(method).within(&rows);
        assert_eq!(sort.method_for_keys::<u32>(8000)?, Some(Method::Radix));
        assert_eq!(sort.method_for_spare::<u32, [u8; 3]>(8000)?, Some(Method::Radix));
        assert_eq!(sort.method_for_top::<u32>(2, 8000)?, Some(Method::Radix));
    }
    // Another tuning might not meet the shape that went wrong.
    assert!(save(t.device())?.barred().contains(&"network_4_byte_keys"));
    Ok(())
}

fn a_method_that_disagrees_is_barred() -> Result<()> {
    let t = gpu_test()?;
    needs(t.is_emulator(), "the emulator").and(t.needs_vendor_sorts())?;
    Operation::OwnKernel.fail(0, u64::MAX);
    // A failure of the GPU ends a tuning, which keeps the bars so far.
    let fail_at_the_end = |now: rocprim::Progress| {
        if now.threshold == "single_pass_scan" {
            Operation::Wait.fail(0, 1);
        }
    };
    let tuner = || t.device().tuner().max_len(1 << 13).time_limit(Duration::MAX);
    assert_refused!(tuner().on_progress(fail_at_the_end).run(), Runtime);
    assert_eq!(method_for_short_rows(&t.stream)?, Some(Method::Radix));
    let report = tuner().run()?;
    Operation::OwnKernel.fail(0, 0);
    for name in ["network_4_byte_keys", "distribution_4_byte_keys", "single_pass_scan"] {
        assert!(report.barred().contains(&name), "{report}");
    }
    assert!(
        report.to_string().contains("its bytes differ from the vendor's for a sum scan"),
        "{report}"
    );
    Ok(())
}

/// The network sorts short rows tens of times more quickly than the vendor, even on a CPU.
fn a_stream_with_fixed_scratch_keeps_its_thresholds() -> Result<()> {
    let t = gpu_test()?;
    t.needs_vendor_sorts()?;
    if step().is_none() {
        let text = file_with(t.device(), |_| Some("never"));
        return run_with_file("a_stream_with_fixed_scratch_keeps_its_thresholds", "tune", text);
    }
    let (fixed, fixed_later) = (t.device().stream()?, t.device().stream()?);
    let rows = Segments::rows(1000, 8)?;
    let scratch = |stream: &Stream| stream.sort().within(&rows).scratch_for_keys::<u32>(8000);
    let bytes = scratch(&fixed)?;
    fixed.reserve_scratch(bytes)?;
    fixed_later.reserve_scratch(scratch(&fixed_later)?)?;
    // SAFETY: no graph is launched.
    unsafe { fixed.fix_scratch() }?;

    let tuner = t.device().tuner().max_len(t.scaled(1 << 12, 0, 1 << 18));
    let report = tuner.time_limit(Duration::MAX).run()?;
    assert!(report.changed().contains(&"network_4_byte_keys"), "{report}");
    // SAFETY: no graph is launched.
    unsafe { fixed_later.fix_scratch() }?;
    assert_eq!(method_for_short_rows(&t.stream)?, Some(Method::Network));
    for stream in [fixed, fixed_later] {
        assert_eq!(method_for_short_rows(&stream)?, Some(Method::Radix));
        assert_eq!(scratch(&stream)?, bytes);
    }
    Ok(())
}
