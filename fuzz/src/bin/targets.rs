//! Whatever is typed, a list of GPU targets comes out as plain words that mean the same when read again.
#![no_main]

#[allow(dead_code)]
#[path = "../../../build/shim/settings.rs"]
mod settings;

use settings::{Platform, all_targets, parse_targets};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for platform in [Platform::Rocm, Platform::Cuda] {
        let parse = |text: &str| {
            let groups = parse_targets(platform, text, || vec![platform.default_target().into()]);
            groups.ok().map(|groups| all_targets(&groups))
        };
        let targets = parse(text);
        assert_eq!(parse(&format!(" {};\r\n", text.to_ascii_uppercase())), targets);
        let Some(targets) = targets else { continue };
        // Some compilers pass their arguments through a shell.
        let plain = |c: char| c.is_ascii_alphanumeric() || "_:+-".contains(c);
        assert!(
            targets
                .iter()
                .all(|target| target.starts_with(['g', 's']) && target.chars().all(plain))
        );
        assert_eq!(parse(&targets.join(",")), Some(targets));
    }
});
