//! The folder that keeps compiled closures from one process to the next.

// Only a GPU back end uses the folder. The folder's tests need no GPU.
#[cfg(any(gpu, all(test, unix)))]
mod folder;

use std::path::PathBuf;

#[cfg(gpu)]
pub(super) use folder::{Folder, Key};
use parking_lot::Mutex;

use crate::runtime::settings::{Place, cache_folder};

const VARIABLE: &str = "ROCPRIM_CLOSURE_CACHE";

/// Where compiled closures are kept, so that a later process need not compile them.
/// [The guide](crate::guide::shipping#compiled-closures) has the rules.
///
/// ```
/// use rocprim::ClosureCache;
///
/// ClosureCache::Folder("/usr/share/my-program/closures".into()).set();
/// assert_eq!(ClosureCache::get().folder(), Some("/usr/share/my-program/closures".into()));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClosureCache {
    /// `rocprim/closures` in the user's cache folder. Only the user's own files are loaded from
    /// there.
    #[default]
    Private,
    /// This folder, which may be read-only. Whoever can write to it can choose the code that your
    /// GPU runs.
    Folder(PathBuf),
    /// Each process compiles its own closures.
    Off,
}

/// `None` until the program sets it.
static SETTING: Mutex<Option<ClosureCache>> = Mutex::new(None);

impl ClosureCache {
    /// The setting of this process: the last one that was [`set`](Self::set), or else that of
    /// `ROCPRIM_CLOSURE_CACHE`.
    pub fn get() -> Self {
        let from_variable = || match Place::from_variable(VARIABLE) {
            Place::Default => Self::Private,
            Place::Named(folder) => Self::Folder(folder),
            Place::Off => Self::Off,
        };
        SETTING.lock().clone().unwrap_or_else(from_variable)
    }

    /// Makes this the setting of the whole process, for the closures that it has not yet run.
    pub fn set(self) {
        let setting = match self {
            // The program may change its working directory later.
            Self::Folder(folder) => std::path::absolute(folder).map_or(Self::Off, Self::Folder),
            other => other,
        };
        *SETTING.lock() = Some(setting);
    }

    /// The folder, which need not exist yet. `None` if the cache is off, or if the user has no
    /// cache folder.
    pub fn folder(&self) -> Option<PathBuf> {
        match self {
            Self::Private => Some(cache_folder()?.join("closures")),
            Self::Folder(folder) => Some(folder.clone()),
            Self::Off => None,
        }
    }
}
