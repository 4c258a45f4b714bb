//! Chooses the GPU targets, and warns the user when the choice is not one that they spelled out.

use std::fs::OpenOptions;
use std::io::Write;

use super::probe::{override_advice, probe};
use super::settings::{self, TargetGroup};
use super::toolchain::Toolchain;
use super::variable;
use crate::Result;

pub struct Targets {
    pub names: Vec<String>,
    /// The facts about the library that the probe printed for each target, concatenated.
    pub library_facts: String,
}

/// Prints a Cargo warning, and also writes the text to the terminal if there is one. Cargo holds a
/// warning back until the compile is over, and never shows a warning from a git or registry
/// dependency.
pub fn tell(text: &str) {
    println!("cargo::warning={text}");
    if let Ok(mut terminal) = OpenOptions::new().write(true).open("/dev/tty") {
        // The leading line break moves off Cargo's progress bar. A failure here must not fail the
        // build.
        let _ = writeln!(terminal, "\nrocprim-sys: {text}");
    }
}

/// The requested targets, and the name of the variable that requested them, if any.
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
    let mut targets = Targets { names: Vec::new(), library_facts: String::new() };
    let mut failures = Vec::new();
    for target in settings::all_targets(&groups) {
        match probe(toolchain, &target) {
            Ok(version) => {
                targets.library_facts += &version;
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
    // Do not advise `HSA_OVERRIDE_GFX_VERSION` here, since it would apply to the supported GPUs
    // too.
    for (target, why) in failures {
        tell(&format!("{target} is left out of this build, since {why}"));
    }

    // Container images set the other variables for their own purposes, often to every target that
    // the image supports.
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
