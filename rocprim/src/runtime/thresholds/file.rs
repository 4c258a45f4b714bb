//! The file that stores a GPU's thresholds. [The guide](crate::guide::tuning) gives the format.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use semver::Version;
use serde::{Deserialize, Serialize};

use super::Source;
use super::table::{Setting, Table, Threshold};
use crate::runtime::gpu;
use crate::runtime::settings::{Place, cache_folder};
use crate::{Backend, BuildInfo, Device};

pub(crate) const VARIABLE: &str = "ROCPRIM_TUNING";
const FORMAT: i64 = 1;
/// The thresholds of earlier releases whose paths are gone, so that their settings choose nothing.
const RETIRED: [&str; 1] = ["prefix"];
/// The largest file that is read. It is about fifty times the size of a file that `save` writes.
const MAX_BYTES: u64 = 64 << 10;

/// The GPU, runtime and crate release for which a table was tuned. A table does not apply to
/// another GPU or runtime, whose kernels or speeds differ. A later release accepts the table of an
/// earlier release.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Identity {
    pub gpu: String,
    pub runtime: String,
    pub release: String,
}

impl Identity {
    pub fn of(device: &Device) -> Self {
        // Saved files, and their names, pair the platform's name with HIP's version, as in "ROCm
        // 7.2". So this cannot use the `Display` of `BuildInfo`, which says "HIP".
        let describe = |build: BuildInfo| {
            format!("{} {}, {}", build.backend, build.platform_version, build.library)
        };
        Self {
            gpu: format!("{} ({})", device.name(), device.architecture()),
            runtime: device.build_info().map(describe).unwrap_or_default(),
            release: env!("CARGO_PKG_VERSION").into(),
        }
    }

    /// The start of the file's name in the cache folder. The release and `.toml` complete the name.
    fn start_of_file_name(&self) -> String {
        let text = format!("{} {}", self.gpu, self.runtime).to_lowercase();
        let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && letter != '.';
        let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
        format!("{}-", words.join("-"))
    }

    /// Parses `text` as a version. Returns `None` unless that version is older than this release.
    fn older_release(&self, text: &str) -> Option<Version> {
        let own = Version::parse(&self.release).ok()?;
        Version::parse(text.trim()).ok().filter(|other| *other < own)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Location {
    /// Where a tuning is saved.
    pub path: PathBuf,
    /// Whether the user named the path in `ROCPRIM_TUNING`. If so, the path may hold an unrelated
    /// file, which must not be replaced.
    pub is_named: bool,
}

impl Location {
    pub fn choose(identity: &Identity) -> Option<Self> {
        match Place::from_variable(VARIABLE) {
            Place::Off => None,
            Place::Default => {
                let name = format!("{}{}.toml", identity.start_of_file_name(), identity.release);
                let path = cache_folder()?.join(name);
                Some(Self { path, is_named: false })
            }
            Place::Named(path) => Some(Self { path, is_named: true }),
        }
    }

    /// The file to load. Each release has its own file in the cache folder, since programs built
    /// with different releases share that folder. Until this release has saved a file, it loads the
    /// file of the latest earlier release.
    pub fn file_to_load(&self, identity: &Identity) -> PathBuf {
        if self.is_named || self.path.exists() {
            return self.path.clone();
        }
        let start = identity.start_of_file_name();
        let with_release = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let release =
                identity.older_release(name.strip_prefix(&start)?.strip_suffix(".toml")?)?;
            Some((release, entry.path()))
        };
        let entries = self.path.parent().and_then(|folder| fs::read_dir(folder).ok());
        let latest = entries.into_iter().flatten().flatten().filter_map(with_release).max();
        latest.map_or_else(|| self.path.clone(), |(_, path)| path)
    }

    /// Replaces the file atomically, so that a reader sees either the whole old file or the whole
    /// new file.
    pub fn save(&self, identity: &Identity, table: &Table) -> io::Result<()> {
        // If the path is a symbolic link, keep the link and replace its target.
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        // `create_new` gives the file the usual permissions, so that other users can share it. A
        // default temporary file is private.
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.write_all(write(identity, table).map_err(io::Error::other)?.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

/// Loads a file. Returns `None` if the file is missing or empty. An error says why the file cannot
/// be used.
pub(crate) fn load(
    path: &Path,
    identity: &Identity,
    backend: Backend,
) -> Result<Option<(Table, Source)>, String> {
    let unreadable = |error: io::Error| format!("it cannot be read: {error}");
    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(unreadable)?,
    };
    if !metadata.is_file() {
        return Err("it is not a file".into());
    }
    if metadata.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    let text = fs::read_to_string(path).map_err(unreadable)?;
    if text.is_empty() { Ok(None) } else { parse(&text, identity, backend).map(Some) }
}

/// A file's fields.
#[derive(Deserialize, Serialize)]
struct Contents {
    format: i64,
    #[serde(flatten)]
    identity: Identity,
    thresholds: BTreeMap<String, String>,
}

fn write(identity: &Identity, table: &Table) -> Result<String, toml::ser::Error> {
    let settings =
        table.settings().map(|(threshold, setting)| (threshold.name.into(), setting.to_string()));
    let contents =
        Contents { format: FORMAT, identity: identity.clone(), thresholds: settings.collect() };
    Ok(format!("# Where rocprim changes its method on this GPU.\n{}", toml::to_string(&contents)?))
}

fn damaged(why: impl Display) -> String {
    format!("it is damaged: {why}")
}

/// Converts every key to lower case, since a user may type a key in any case.
fn with_lower_case_keys(table: toml::Table) -> Result<toml::Table, String> {
    let mut lowered = toml::Table::new();
    for (key, value) in table {
        let value = match value {
            toml::Value::Table(inner) => with_lower_case_keys(inner)?.into(),
            other => other,
        };
        if lowered.insert(key.to_lowercase(), value).is_some() {
            return Err(damaged(format_args!("`{key}` is there twice")));
        }
    }
    Ok(lowered)
}

fn parse_contents(text: &str) -> Result<Contents, String> {
    let table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        damaged(format_args!("line {line}: {}", error.message()))
    })?;
    let table = with_lower_case_keys(table)?;
    // Check the format first, since another format may have other fields.
    if let Some(format) = table.get("format").filter(|format| format.as_integer() != Some(FORMAT)) {
        return Err(format!("its format is {format}, and this release reads {FORMAT}"));
    }
    table
        .try_into()
        .map_err(|error: toml::de::Error| damaged(error.to_string().trim().replace('\n', " ")))
}

fn parse(text: &str, ours: &Identity, backend: Backend) -> Result<(Table, Source), String> {
    let Contents { identity: theirs, thresholds: mut settings, .. } = parse_contents(text)?;
    let check_same = |field: &str, theirs: &str, ours: &str| {
        if theirs.trim().eq_ignore_ascii_case(ours.trim()) {
            return Ok(());
        }
        Err(format!("it is for the {field} {theirs:?}, and not {ours:?}"))
    };
    check_same("gpu", &theirs.gpu, &ours.gpu)?;
    check_same("runtime", &theirs.runtime, &ours.runtime)?;
    let older_release = ours.older_release(&theirs.release);
    if older_release.is_none() {
        check_same("release", &theirs.release, &ours.release)?;
    }

    if older_release.is_some() {
        settings.retain(|name, _| !RETIRED.contains(&name.as_str()));
    }

    let take_setting = |&Threshold { name, built_in, .. }: &Threshold| match settings.remove(name) {
        Some(text) => text.parse().map_err(|()| {
            damaged(format_args!(
                "`{name}` is {text:?}, and not a range such as \"8..=64\", or \"never\""
            ))
        }),
        None if older_release.is_some() => Ok(Setting::Within(built_in)),
        None => Err(damaged(format_args!("it has no `{name}`"))),
    };
    let table = Table {
        backend,
        settings: gpu::thresholds(backend).iter().map(take_setting).collect::<Result<_, _>>()?,
    };
    match settings.keys().next() {
        Some(unknown) => Err(damaged(format_args!("`{unknown}` is unknown"))),
        None => Ok((table, older_release.map_or(Source::File, Source::OlderFile))),
    }
}
