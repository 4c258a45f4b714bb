//! The build's variables, as people type them.

#[allow(dead_code)]
#[path = "../build/shim/settings.rs"]
mod settings;

use settings::Platform::{self, Cuda, Rocm};
use settings::{
    TYPE_NAMES, all_targets, listed_targets, parse_platform, parse_targets, parse_types,
};

fn targets(platform: Platform, text: &str) -> Result<String, String> {
    parse_targets(platform, text, Vec::new).map(|groups| all_targets(&groups).join(" "))
}

#[test]
fn amd_targets_take_any_separator_and_case() {
    for text in [
        "gfx90a;gfx1100",
        "gfx1100,gfx90a",
        " GFX90A  gfx1100\r\n",
        "\"gfx90a; gfx1100;\"",
        "gfx90a\tgfx1100,gfx90a",
    ] {
        assert_eq!(targets(Rocm, text).as_deref(), Ok("gfx90a gfx1100"), "{text:?}");
    }
    assert_eq!(targets(Rocm, "gfx90a:XNACK-:sramecc+").as_deref(), Ok("gfx90a:sramecc+:xnack-"));
}

#[test]
fn a_generic_target_stands_for_each_gpu_of_its_family() {
    for text in ["gfx12-generic", "GFX12_Generic", "gfx1201; gfx12-generic"] {
        assert_eq!(targets(Rocm, text).as_deref(), Ok("gfx1200 gfx1201"), "{text:?}");
    }
    assert_eq!(
        targets(Rocm, "gfx9-4-generic:xnack-").as_deref(),
        Ok("gfx942:xnack- gfx950:xnack-")
    );
    assert_eq!(parse_targets(Rocm, "gfx11-generic gfx90a", Vec::new).unwrap().len(), 2);
}

#[test]
fn nvidia_targets_take_every_usual_spelling() {
    for text in
        ["90", "9.0", "SM_90", "sm90", "compute_90", "90-real;90-virtual", "9.0+PTX", "90a", "9.0a"]
    {
        assert_eq!(targets(Cuda, text).as_deref(), Ok("sm_90"), "{text:?}");
    }
    assert_eq!(targets(Cuda, "12.0 75;8.6").as_deref(), Ok("sm_75 sm_86 sm_120"));
}

#[test]
fn a_word_that_is_no_target_is_named() {
    for (platform, word) in [
        (Rocm, "mi300"),
        (Rocm, "90"),
        (Rocm, "gfx90a:xnack"),
        (Rocm, "gfx90a$(id)"),
        (Rocm, "gfx7-generic"),
        (Rocm, "gfx11-generic:fast"),
        (Cuda, "gfx11-generic"),
        (Cuda, "gfx90a"),
        (Cuda, "9"),
        (Cuda, "8.66"),
    ] {
        let error = targets(platform, word).unwrap_err();
        assert!(error.contains(word) && error.contains("such as"), "{error}");
    }
    assert!(targets(Cuda, "8,6").is_err());
    assert!(targets(Rocm, " ; ").unwrap_err().contains("no target"));
}

#[test]
fn native_means_the_gpus_present() {
    let present = || listed_targets(Rocm, "gfx000\ngfx1100\ngfx1100\n");
    let groups = parse_targets(Rocm, "Native,gfx90a", present).unwrap();
    assert_eq!(all_targets(&groups), ["gfx90a", "gfx1100"]);
    assert!(targets(Cuda, "native").unwrap_err().contains("none was found"));
}

#[test]
fn types_and_platforms_take_any_separator_and_case() {
    assert_eq!(parse_types(" F32; u8 ,f32"), Ok(1 << 10 | 1));
    assert_eq!(parse_types("All"), Ok(0xFFF));
    assert!(parse_types("f32,float").unwrap_err().contains("\"float\""));
    assert!(parse_types(",").is_err());
    assert_eq!((parse_platform(" AMD "), parse_platform("Nvidia")), (Ok(Rocm), Ok(Cuda)));
    assert!(parse_platform("intel").unwrap_err().contains("amd or nvidia"));
}

/// The suite then runs each Rust type through its tag to the shim's list.
#[test]
fn the_type_names_are_the_headers_tags() {
    let header = include_str!("../shim/include/rocprim_shim/common.h");
    let tags = header
        .split("enum rocprim_shim_types {")
        .nth(1)
        .and_then(|rest| rest.split('}').next())
        .unwrap();
    let expected = TYPE_NAMES
        .iter()
        .zip(0..)
        .map(|(name, tag)| format!("ROCPRIM_SHIM_{} = {tag}", name.to_uppercase()));
    assert_eq!(tags.split(',').map(str::trim).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}
