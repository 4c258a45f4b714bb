//! Parses the build's environment variables, in the many forms that people type.

/// A GPU platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Rocm,
    Cuda,
}

impl Platform {
    /// The Cargo feature that builds for this platform.
    pub fn feature(self) -> &'static str {
        match self {
            Self::Rocm => "rocm",
            Self::Cuda => "cuda",
        }
    }

    /// The variables that name the GPU targets. The first that is set wins.
    pub fn target_variables(self) -> &'static [&'static str] {
        match self {
            Self::Rocm => &["GPU_TARGETS", "AMDGPU_TARGETS", "PYTORCH_ROCM_ARCH"],
            Self::Cuda => &["CUDAARCHS", "CUDA_COMPUTE_CAP"],
        }
    }

    /// The variables that name the install. The first that is set wins.
    pub fn root_variables(self) -> &'static [&'static str] {
        match self {
            Self::Rocm => &["ROCM_PATH", "HIP_PATH"],
            Self::Cuda => &["CUDA_HOME", "CUDA_PATH"],
        }
    }

    /// The target to use when no GPU is found. Every supported ROCm can build for gfx90a, and PTX
    /// for sm_75 runs on every GPU that CUDA 13 supports.
    pub fn default_target(self) -> &'static str {
        match self {
            Self::Rocm => "gfx90a",
            Self::Cuda => "sm_75",
        }
    }
}

/// The element types, in the order of the shim's type tags.
pub const TYPE_NAMES: [&str; 12] =
    ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"];
pub const ALL_TYPES: u32 = (1 << TYPE_NAMES.len()) - 1;

/// The targets that one word of a target list stands for: a single target, a family, or the GPUs
/// present. The build leaves out the targets that the toolchain does not support, and fails if no
/// target of a group remains.
pub type TargetGroup = Vec<String>;

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| c.is_whitespace() || ",;\"'[]".contains(c))
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

pub fn parse_platform(text: &str) -> Result<Platform, String> {
    match words(text).join(" ").as_str() {
        "amd" | "hcc" | "rocm" => Ok(Platform::Rocm),
        "nvidia" | "nvcc" | "cuda" => Ok(Platform::Cuda),
        _ => Err(format!("HIP_PLATFORM is {text:?}: set it to amd or nvidia")),
    }
}

/// Parses a list of type names into a mask, with one bit for each type.
pub fn parse_types(text: &str) -> Result<u32, String> {
    let choices = TYPE_NAMES.join(", ");
    let mut mask = 0;
    for word in words(text) {
        mask |= match TYPE_NAMES.iter().position(|name| *name == word) {
            Some(tag) => 1 << tag,
            None if word == "all" => ALL_TYPES,
            None => return Err(format!("{word:?} is not a type: choose from {choices}")),
        };
    }
    if mask == 0 {
        return Err(format!("no type is named: choose from {choices}"));
    }
    Ok(mask)
}

/// Parses an AMD target, such as `gfx90a` or `gfx90a:xnack-`.
fn amd_target(word: &str) -> Option<String> {
    let mut parts = word.split(':');
    let number = parts.next()?.strip_prefix("gfx")?;
    let mut features: Vec<&str> = parts.collect();
    features.sort_unstable();
    let known =
        |feature: &&str| matches!(feature.strip_suffix(['+', '-']), Some("xnack" | "sramecc"));
    let valid = matches!(number.len(), 3 | 4)
        && number.starts_with(|c| ('1'..='9').contains(&c))
        && number.bytes().all(|c| c.is_ascii_hexdigit())
        && features.iter().all(known);
    valid.then(|| features.iter().fold(format!("gfx{number}"), |name, f| name + ":" + f))
}

/// The GPUs of each of LLVM's generic targets.
const FAMILIES: [(&str, &str); 6] = [
    ("gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"),
    ("gfx9-4-generic", "gfx942 gfx950"),
    ("gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"),
    ("gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"),
    ("gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"),
    ("gfx12-generic", "gfx1200 gfx1201"),
];

/// Expands a generic target into the specific targets of its family. Each keeps the generic
/// target's features.
///
/// Code built for the generic target itself would be wrong. rocPRIM's host code picks a kernel by
/// the GPU's name, but its device code is tuned by the target's name. In ROCm 7.2, the kernel is
/// empty if the two names differ.
fn amd_family(word: &str) -> Option<TargetGroup> {
    let (name, features) = word.split_at(word.find(':').unwrap_or(word.len()));
    let (_, members) = FAMILIES.iter().find(|(family, _)| *family == name.replace('_', "-"))?;
    members.split(' ').map(|member| amd_target(&format!("{member}{features}"))).collect()
}

/// Parses an NVIDIA target. `90`, `9.0`, `sm_90`, `90-real`, `9.0+ptx` and `90a` all mean `sm_90`
/// here.
fn nvidia_target(mut word: &str) -> Option<String> {
    for prefix in ["sm_", "sm", "compute_"] {
        word = word.strip_prefix(prefix).unwrap_or(word);
    }
    for suffix in ["+ptx", "-real", "-virtual", "a", "f"] {
        word = word.strip_suffix(suffix).unwrap_or(word);
    }
    let digits = match word.split_once('.') {
        Some((major, minor)) if minor.len() == 1 => format!("{major}{minor}"),
        _ => word.to_owned(),
    };
    let number: u32 = digits.parse().ok()?;
    (10..1000).contains(&number).then(|| format!("sm_{number}"))
}

fn target(platform: Platform, word: &str) -> Option<String> {
    match platform {
        Platform::Rocm => amd_target(word),
        Platform::Cuda => nvidia_target(word),
    }
}

/// Sorts the targets, oldest first, and removes duplicates.
fn in_order(mut targets: Vec<String>) -> Vec<String> {
    targets.sort_by_key(|target| (target.split(':').next().map(str::len), target.clone()));
    targets.dedup();
    targets
}

/// The targets of all the groups, oldest first and without duplicates.
pub fn all_targets(groups: &[TargetGroup]) -> Vec<String> {
    in_order(groups.concat())
}

/// The targets in the output of a program that lists GPUs.
pub fn listed_targets(platform: Platform, output: &str) -> Vec<String> {
    in_order(words(output).iter().filter_map(|word| target(platform, word)).collect())
}

/// The targets in a user's list, in which `native` stands for the GPUs that `present` finds.
pub fn parse_targets(
    platform: Platform,
    text: &str,
    present: impl Fn() -> Vec<String>,
) -> Result<Vec<TargetGroup>, String> {
    let example = match platform {
        Platform::Rocm => "gfx90a or gfx1100",
        Platform::Cuda => "86 or 90",
    };
    let mut groups = Vec::new();
    for word in words(text) {
        if word == "native" {
            let found = present();
            if found.is_empty() {
                return Err(format!(
                    "`native` needs a GPU and none was found: name a target such as {example}"
                ));
            }
            groups.push(found);
        } else if let (Platform::Rocm, Some(family)) = (platform, amd_family(&word)) {
            groups.push(family);
        } else {
            let unknown = || format!("{word:?} is not a GPU target: name one such as {example}");
            groups.push(vec![target(platform, &word).ok_or_else(unknown)?]);
        }
    }
    if groups.is_empty() {
        return Err(format!("no target is named: name one such as {example}"));
    }
    Ok(groups)
}
