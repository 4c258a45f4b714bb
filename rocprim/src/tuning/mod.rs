//! Where [`Method::Auto`](crate::Method::Auto) changes its method on a GPU, and how a card tunes that.

mod file;
mod probes;
mod report;
mod search;
pub(crate) mod table;
mod trial;
mod tuner;
mod workbench;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use file::{Identity, Location, Saved};
pub use report::TuningReport;
use table::Table;
pub use tuner::{Progress, Tuner};

use crate::{Device, Result};

/// The thresholds that a GPU uses, and where they came from. It displays that in a line.
///
/// They change the speed and the scratch of a call, and never its result. `docs/tuning.md` has the
/// details.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(crate) table: Arc<Table>,
    /// `None` with `ROCPRIM_TUNING=off`, or if the user has no cache folder.
    location: Option<Location>,
    /// The location's own file, or that of an older release beside it.
    file: Option<PathBuf>,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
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
        let loaded = file.as_ref().map_or(Ok(None), |path| file::load(path, &identity));
        let (table, source) = match loaded {
            Ok(Some(Saved { table, older_release })) => {
                (table, older_release.map_or(Source::File, Source::OlderFile))
            }
            Ok(None) => (Table::built_in(), Source::BuiltIn),
            Err(why) => (Table::built_in(), Source::Unused(why)),
        };
        Self { table: Arc::new(table), location, file, source }
    }

    /// Whether these are the thresholds that the crate comes with.
    pub fn is_built_in(&self) -> bool {
        matches!(self.source, Source::BuiltIn | Source::Unused(_))
    }

    /// The file that this GPU's thresholds are loaded from and saved to. It need not exist. If it is an
    /// older release's file in the cache folder, a tuning is saved beside it.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Why that file was left unused, or why a tuning was not saved.
    pub fn problem(&self) -> Option<&str> {
        match &self.source {
            Source::Unused(why) | Source::Unsaved(why) => Some(why),
            Source::BuiltIn | Source::File | Source::OlderFile(_) => None,
        }
    }

    /// Each threshold's name and its value, as the file has them.
    pub fn thresholds(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.table.settings().map(|(choice, setting)| (choice.name, setting.to_string()))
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
#[derive(Clone)]
pub(crate) struct SharedTuning(Arc<Mutex<Tuning>>);

impl SharedTuning {
    /// The file is read the first time that a process asks. `None` for the host.
    pub(crate) fn of(device: &Device) -> Option<Self> {
        static BY_INDEX: Mutex<BTreeMap<usize, SharedTuning>> = Mutex::new(BTreeMap::new());
        let mut by_index = BY_INDEX.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || Self(Arc::new(Mutex::new(Tuning::load(device))));
        Some(by_index.entry(device.index()?).or_insert_with(load).clone())
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Tuning> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tuning.
impl Device {
    /// The thresholds at which this GPU changes its method. `None` for the host, which has one method.
    pub fn tuning(&self) -> Option<Tuning> {
        SharedTuning::of(self).map(|shared| shared.lock().clone())
    }

    /// Times each method on this GPU, and from then on takes the quickest, in later runs too. It takes
    /// under two minutes. [`tuner`](Self::tuner) has options, and says more.
    ///
    /// # Errors
    /// As for [`Tuner::run`].
    pub fn tune(&self) -> Result<TuningReport> {
        self.tuner().run()
    }
}
