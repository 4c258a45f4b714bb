//! The thresholds at which `Method::Auto` switches between paths on a GPU, and the file that stores
//! them. The `tuner` module measures them.

pub(crate) mod file;
pub(crate) mod table;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use self::file::{Identity, Location};
use self::table::Table;
use crate::Device;

/// The thresholds that a GPU uses, and where they came from. Its `Display` gives their source in
/// one line.
///
/// Thresholds change the speed of a call and the scratch that it needs, but never its result.
/// [The guide](crate::guide::tuning) has the details.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(crate) table: Arc<Table>,
    /// Where a new tuning is saved. It is `None` with `ROCPRIM_TUNING=off`, or if the user has no
    /// cache folder.
    pub(crate) location: Option<Location>,
    /// The file to load: the file at `location`, or an older release's file in the same folder.
    pub(crate) file: Option<PathBuf>,
    pub(crate) source: Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    BuiltIn,
    /// The built-in table, since the file could not be used for this reason.
    Unused(String),
    File,
    /// A file that this earlier release saved.
    OlderFile(semver::Version),
    /// This process's tuning, which could not be saved for this reason.
    Unsaved(String),
}

impl Tuning {
    fn load(device: &Device) -> Self {
        let identity = Identity::of(device);
        let location = Location::choose(&identity);
        let file = location.as_ref().map(|location| location.file_to_load(&identity));
        let loaded =
            file.as_ref().map_or(Ok(None), |path| file::load(path, &identity, device.backend()));
        let (table, source) = match loaded {
            Ok(Some(saved)) => saved,
            Ok(None) => (Table::built_in(device.backend()), Source::BuiltIn),
            Err(why) => (Table::built_in(device.backend()), Source::Unused(why)),
        };
        Self { table: Arc::new(table), location, file, source }
    }

    /// Whether these are the thresholds that the crate comes with.
    pub fn is_built_in(&self) -> bool {
        matches!(self.source, Source::BuiltIn | Source::Unused(_))
    }

    /// The file that this GPU's thresholds are loaded from and saved to. The file need not exist.
    /// If it is an older release's file in the cache folder, a new tuning is saved to a separate
    /// file beside it.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Why the [file](Self::file()) could not be used, or why a tuning could not be saved.
    pub fn problem(&self) -> Option<&str> {
        match &self.source {
            Source::Unused(why) | Source::Unsaved(why) => Some(why),
            Source::BuiltIn | Source::File | Source::OlderFile(_) => None,
        }
    }

    /// Each threshold's name and value, as they are written in the file.
    pub fn thresholds(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.table.settings().map(|(threshold, setting)| (threshold.name, setting.to_string()))
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file().unwrap_or(Path::new("")).display();
        match &self.source {
            Source::BuiltIn => write!(f, "built in")?,
            Source::Unused(why) => write!(f, "built in; {file} is left unused, since {why}")?,
            Source::File => write!(f, "tuned, in {file}")?,
            Source::OlderFile(release) => {
                write!(f, "tuned, in {file}, which is from an older release, {release}")?;
            }
            Source::Unsaved(why) => write!(f, "tuned for this process only, since {why}")?,
        }
        let barred: Vec<&str> = self.table.barred_names().collect();
        if !barred.is_empty() {
            write!(f, "; barred for wrong results: {}", barred.join(", "))?;
        }
        Ok(())
    }
}

/// A GPU's tuning, which all its handles and streams share.
pub(crate) type SharedTuning = Arc<Mutex<Tuning>>;

/// Tuning.
impl Device {
    /// The thresholds at which this GPU switches between methods. Returns `None` for the host,
    /// which has only one method.
    pub fn tuning(&self) -> Option<Tuning> {
        self.shared_tuning().map(|shared| shared.lock().clone())
    }

    /// The device's tuning, or `None` for the host. The file is read on the process's first call
    /// for that device.
    pub(crate) fn shared_tuning(&self) -> Option<SharedTuning> {
        static BY_INDEX: Mutex<BTreeMap<usize, SharedTuning>> = Mutex::new(BTreeMap::new());
        let load = || Arc::new(Mutex::new(Tuning::load(self)));
        Some(Arc::clone(BY_INDEX.lock().entry(self.index()?).or_insert_with(load)))
    }
}
