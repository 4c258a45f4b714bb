//! The shim's translation units, and the files on which each unit depends.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sha1_smol::Sha1;

use super::settings::Platform;
use crate::Result;

/// A file with this suffix is compiled once for each element size, with `SHIM_SIZE` set to the
/// size.
const SIZED: &str = ".sized.cpp";

#[derive(Clone)]
pub struct Unit {
    /// The files that are compiled together, of which there is at least one.
    pub sources: Vec<PathBuf>,
    pub defines: Vec<String>,
    /// The text of each source, and of each header of the shim that the sources include.
    pub texts: BTreeMap<PathBuf, String>,
}

impl Unit {
    /// Reads `sources` and their headers. The unit has no defines yet.
    pub fn read(platform: Platform, sources: Vec<PathBuf>) -> Result<Self> {
        let mut texts = BTreeMap::new();
        for source in &sources {
            read_with_includes(platform, source, &mut texts)?;
        }
        Ok(Self { sources, defines: Vec::new(), texts })
    }

    /// The folder of the sources, which names the unit.
    pub fn folder(&self) -> &Path {
        self.sources[0].parent().expect("a source is in a folder")
    }
}

pub fn include_folders(platform: Platform) -> [&'static str; 3] {
    let vendor = match platform {
        Platform::Rocm => "shim/vendor/amd",
        Platform::Cuda => "shim/vendor/nvidia",
    };
    [vendor, "shim", "shim/include"]
}

fn find_files(folder: &Path, endings: &[&str], found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_files(&path, endings, found)?;
        } else if endings.iter().any(|ending| path.extension() == Some(ending.as_ref())) {
            found.push(path);
        }
    }
    Ok(())
}

/// A hash of all the shim's source, which is the same on every machine.
pub fn source_hash() -> Result<String> {
    let mut files = Vec::new();
    find_files(Path::new("shim"), &["c", "cpp", "h", "hpp", "S"], &mut files)?;
    files.sort();
    let mut hasher = Sha1::new();
    for file in files {
        hasher.update(file.as_os_str().as_encoded_bytes());
        hasher.update(&fs::read(file)?);
    }
    // The hash starts with a letter, so that the preprocessor reads it as one identifier.
    Ok(format!("sha1_{}", hasher.digest()))
}

fn read_with_includes(
    platform: Platform,
    file: &Path,
    texts: &mut BTreeMap<PathBuf, String>,
) -> Result<()> {
    if texts.contains_key(file) {
        return Ok(());
    }
    let text = fs::read_to_string(file)?;
    texts.insert(file.to_owned(), text.clone());
    for name in text.lines().filter_map(|line| line.strip_prefix("#include \"")?.split('"').next())
    {
        let folders = file.parent().into_iter().chain(include_folders(platform).map(Path::new));
        let header = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
        let missing = || format!("{} includes {name}, which is missing", file.display());
        read_with_includes(platform, &header.ok_or_else(missing)?, texts)?;
    }
    Ok(())
}

/// The architecture, as named in `shim/device/core/architecture.hpp`, that suits all of these AMD
/// targets. NVIDIA has only one architecture there.
fn architecture(targets: &[String]) -> &'static str {
    let all_start_with = |prefix| targets.iter().all(|target| target.starts_with(prefix));
    if all_start_with("gfx950") {
        "Cdna4"
    } else if all_start_with("gfx9") {
        "Cdna"
    } else {
        "Rdna"
    }
}

/// Every translation unit. The files of one folder are one unit, since a small file takes less time
/// to compile than the vendor's headers that it includes. The folder's sized files are further
/// units. Those are the slowest, and come first so that a parallel build does not end by waiting
/// for one of them.
pub fn units(platform: Platform, targets: &[String], types: u32) -> Result<Vec<Unit>> {
    let mut files = Vec::new();
    for folder in ["shim/host", "shim/src"] {
        find_files(Path::new(folder), &["cpp"], &mut files)?;
    }
    files.sort();
    let mut bundles = BTreeMap::<_, Vec<PathBuf>>::new();
    for file in files {
        let is_plain = !file.to_string_lossy().ends_with(SIZED);
        bundles.entry((is_plain, file.parent().map(Path::to_owned))).or_default().push(file);
    }

    let common = [
        ("SHIM_TYPES", types.to_string()),
        ("SHIM_TARGETS", targets.join("/")),
        ("SHIM_ARCHITECTURE", architecture(targets).into()),
        ("SHIM_SOURCE_HASH", source_hash()?),
    ];
    let mut units = Vec::new();
    for ((is_plain, _), sources) in bundles {
        let sizes: &[u32] = if is_plain { &[0] } else { &[8, 4, 2, 1] };
        let mut unit = Unit::read(platform, sources)?;
        for (name, value) in &common {
            if unit.texts.values().any(|text| text.contains(name)) {
                unit.defines.push(format!("-D{name}={value}"));
            }
        }
        for size in sizes {
            let mut sized = unit.clone();
            sized.defines.push(format!("-DSHIM_SIZE={size}"));
            units.push(sized);
        }
    }
    Ok(units)
}
