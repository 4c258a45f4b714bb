//! The file that keeps a GPU's thresholds. `docs/tuning.md` gives its format.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::{env, fs};

use semver::Version;

use super::table::{Choice, Setting, Table};
use crate::backend::gpu;
use crate::{BuildInfo, Device};

pub(super) const VARIABLE: &str = "ROCPRIM_TUNING";
const FORMAT: i64 = 1;
/// Fifty times what is written.
const MAX_BYTES: u64 = 64 << 10;

/// What a table was tuned for. Another GPU or runtime has other kernels or other speeds. A later release takes the table
/// of an earlier one.
pub(super) struct Identity {
    pub gpu: String,
    pub runtime: String,
    pub release: String,
}

impl Identity {
    pub fn of(device: &Device) -> Self {
        // Stored files and their names have the platform's name here, beside the version of its HIP.
        let describe = |build: BuildInfo| {
            format!("{} {}, {}", build.backend, build.platform_version, build.library)
        };
        Self {
            gpu: format!("{} ({})", device.name(), device.architecture()),
            runtime: BuildInfo::get().map(describe).unwrap_or_default(),
            release: env!("CARGO_PKG_VERSION").into(),
        }
    }

    fn fields(&self) -> [(&str, &str); 3] {
        [("gpu", &self.gpu), ("runtime", &self.runtime), ("release", &self.release)]
    }

    /// The release and `.toml` follow it.
    fn start_of_file_name(&self) -> String {
        let text = format!("{} {}", self.gpu, self.runtime).to_lowercase();
        let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && letter != '.';
        let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
        format!("{}-", words.join("-"))
    }

    /// The version in `text`, if that is of a release before this one.
    fn older_release(&self, text: &str) -> Option<Version> {
        let own = Version::parse(&self.release).ok()?;
        Version::parse(text.trim()).ok().filter(|other| *other < own)
    }
}

/// What a file holds.
pub(super) struct Saved {
    pub table: Table,
    /// The release that saved it, if that is not this one.
    pub older_release: Option<Version>,
}

#[derive(Clone, Debug)]
pub(super) struct Location {
    /// Where a tuning is saved.
    pub path: PathBuf,
    /// Whether the user named it, so that it may be a file that is not ours to replace.
    pub is_named: bool,
}

impl Location {
    pub fn choose(identity: &Identity) -> Option<Self> {
        let value = env::var_os(VARIABLE).unwrap_or_default();
        let named = value.to_str().map_or(Path::new(&value), |text| Path::new(text.trim()));
        match named.to_string_lossy().to_lowercase().as_str() {
            "off" | "0" | "false" | "no" => None,
            "" | "on" | "1" | "true" | "yes" => {
                let name = format!("{}{}.toml", identity.start_of_file_name(), identity.release);
                let path = dirs::cache_dir()?.join("rocprim").join(name);
                Some(Self { path, is_named: false })
            }
            // The program may change its folder before it tunes.
            _ => Some(Self { path: std::path::absolute(named).ok()?, is_named: true }),
        }
    }

    /// The file to load. Each release has a file of its own in the cache folder, since programs of several releases share
    /// that folder. Until this one has, it takes that of the latest release before it.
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

    /// A reader sees the old file or the new one, and never a part.
    pub fn save(&self, identity: &Identity, table: &Table) -> io::Result<()> {
        // A link to a file stays, and that file is replaced.
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        // Made like this it has the usual permissions, so that other users can share it.
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.write_all(write(identity, table).as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

/// `None` if there is no file, or it is empty. An error says why the file cannot be used.
pub(super) fn load(path: &Path, identity: &Identity) -> Result<Option<Saved>, String> {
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
    if text.is_empty() { Ok(None) } else { parse(&text, identity).map(Some) }
}

fn write(identity: &Identity, table: &Table) -> String {
    let mut text = format!("# Where rocprim changes its method on this GPU.\nformat = {FORMAT}\n");
    for (key, value) in identity.fields() {
        _ = writeln!(text, "{key} = {}", toml::Value::from(value));
    }
    text += "\n[thresholds]\n";
    for (choice, setting) in table.settings() {
        _ = writeln!(text, "{} = \"{setting}\"", choice.name);
    }
    text
}

/// Takes a key in any letter case.
fn take(table: &mut toml::Table, key: &str) -> Result<toml::Value, String> {
    let found = table.keys().find(|other| other.eq_ignore_ascii_case(key)).cloned();
    found.and_then(|found| table.remove(&found)).ok_or(format!("it is damaged: it has no `{key}`"))
}

fn parse(text: &str, identity: &Identity) -> Result<Saved, String> {
    let mut file: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        format!("it is damaged: line {line}: {}", error.message())
    })?;
    let format = take(&mut file, "format")?;
    if format.as_integer() != Some(FORMAT) {
        return Err(format!("its format is {format}, and this release reads {FORMAT}"));
    }
    let mut older_release = None;
    for (key, ours) in identity.fields() {
        let theirs = take(&mut file, key)?;
        let text = theirs.as_str().unwrap_or_default().trim();
        if key == "release" {
            older_release = identity.older_release(text);
        }
        if older_release.is_none() && !text.eq_ignore_ascii_case(ours.trim()) {
            return Err(format!("it is for the {key} {theirs}, and not {ours:?}"));
        }
    }
    let toml::Value::Table(mut thresholds) = take(&mut file, "thresholds")? else {
        return Err("it is damaged: `thresholds` is not a table".into());
    };
    let setting_of = |choice: &Choice| {
        let is_listed = thresholds.keys().any(|name| name.eq_ignore_ascii_case(choice.name));
        if older_release.is_some() && !is_listed {
            return Ok(Setting::Within(choice.built_in));
        }
        parse_setting(&mut thresholds, choice.name)
    };
    let table = gpu::choices().iter().map(setting_of).collect::<Result<Table, String>>()?;
    match thresholds.keys().next() {
        Some(unknown) => Err(format!("it is damaged: `{unknown}` is unknown, or is there twice")),
        None => Ok(Saved { table, older_release }),
    }
}

fn parse_setting(thresholds: &mut toml::Table, name: &str) -> Result<Setting, String> {
    let value = take(thresholds, name)?;
    value.as_str().and_then(|text| text.parse().ok()).ok_or(format!(
        "it is damaged: `{name}` is {value}, and not a range such as \"8..=64\", or \"never\""
    ))
}
