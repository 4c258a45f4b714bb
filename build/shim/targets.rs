//! Chooses the GPU targets, and tells the user of a choice that they did not spell out.

use std::fs::OpenOptions;
use std::io::Write;

use super::probe::{override_advice, probe};
use super::settings::{self, TargetGroup};
use super::toolchain::Toolchain;
use super::variable;
use crate::Result;

pub struct Targets {
    pub names: Vec<String>,
    /// What the probe of each gave.
    pub library_versions: String,
}

/// Cargo holds a warning back until the compile is over, and never shows one from a git or registry
/// dependency. So this writes to the terminal too, if there is one.
fn tell(text: &str) {
    println!("cargo::warning={text}");
    if let Ok(mut terminal) = OpenOptions::new().write(true).open("/dev/tty") {
        // The line break leaves Cargo's progress bar. A failure here must not fail the build.
        let _ = writeln!(terminal, "\nrocprim-sys: {text}");
    }
}

/// The targets that are asked for, and the variable that asks, if one does.
fn wanted(toolchain: &Toolchain) -> Result<(Vec<TargetGroup>, Option<&'static str>)> {
    let platform = toolchain.platform;
    for name in platform.target_variables() {
        if let Some(text) = variable(name)? {
            let groups = settings::parse_targets(platform, &text, || toolchain.gpus_present());
            return Ok((groups.map_err(|why| format!("{name}: {why}"))?, Some(name)));
        }
    }
    let present = toolchain.gpus_present();
    if !present.is_empty() {
        return Ok((vec![present], None));
    }
    let (target, name) = (platform.default_target(), platform.target_variables()[0]);
    tell(&format!("no GPU was found, so this build is for {target}: set {name} to choose"));
    Ok((vec![vec![target.to_owned()]], None))
}

pub fn choose(toolchain: &Toolchain) -> Result<Targets> {
    let (groups, source) = wanted(toolchain)?;
    let mut targets = Targets { names: Vec::new(), library_versions: String::new() };
    let mut failures = Vec::new();
    for target in settings::all_targets(&groups) {
        match probe(toolchain, &target) {
            Ok(version) => {
                targets.library_versions += &version;
                targets.names.push(target);
            }
            Err(why) => failures.push((target, why.to_string())),
        }
    }

    let has_failed = |group: &&TargetGroup| !group.iter().any(|name| targets.names.contains(name));
    if let Some(group) = groups.iter().find(has_failed) {
        let in_group = failures.into_iter().filter(|(target, _)| group.contains(target));
        let advise = |(target, why): (String, String)| match override_advice(toolchain, &target) {
            Some(advice) => format!("{why}; or {advice}"),
            None => why,
        };
        let mut reasons: Vec<String> = in_group.map(advise).collect();
        reasons.dedup();
        return Err(reasons.join("\n").into());
    }
    // No override is advised here: it would apply to the supported GPUs too.
    for (target, why) in failures {
        tell(&format!("{target} is left out of this build, since {why}"));
    }

    // Images set the other variables for their own ends, often to every target that they support.
    let ours = toolchain.platform.target_variables()[0];
    let is_spelled_out = source == Some(ours) && groups.iter().all(|group| group.len() == 1);
    if targets.names.len() > 1 && !is_spelled_out {
        tell(&format!(
            "building for {} targets ({}), from {}, at several CPU minutes each: set {ours} to those that you need",
            targets.names.len(),
            targets.names.join(" "),
            source.unwrap_or("the GPUs present"),
        ));
    }
    Ok(targets)
}
