//! A table of settings. For each of the shim's thresholds, the table gives the range in which that
//! threshold's path is taken.

use std::fmt;
use std::str::FromStr;

use crate::Backend;
use crate::runtime::gpu;

/// The inclusive range from `first` to `last`. An empty range is always written as
/// [`NEVER`](Self::NEVER).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub first: u64,
    pub last: u64,
}

impl Range {
    pub const NEVER: Self = Self { first: 1, last: 0 };
    pub const ALWAYS: Self = Self { first: 0, last: u64::MAX };

    pub fn holds(self, measure: u64) -> bool {
        (self.first..=self.last).contains(&measure)
    }
}

/// One of the shim's thresholds. It selects a code path when some *measure* of the job, such as its
/// length, is within a range.
#[derive(Debug)]
pub(crate) struct Threshold {
    pub name: &'static str,
    /// The shim's tag for the path's method, or `None` if the path is not a sort or a top-k.
    pub method: Option<rocprim_sys::rocprim_shim_method>,
    pub built_in: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Within(Range),
    /// The path gave wrong results on this GPU.
    Barred,
}

impl Setting {
    pub const NEVER: Self = Self::Within(Range::NEVER);
    pub const ALWAYS: Self = Self::Within(Range::ALWAYS);

    pub fn range(self) -> Range {
        match self {
            Self::Within(range) => range,
            Self::Barred => Range::NEVER,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Barred => write!(f, "barred"),
            Self::NEVER => write!(f, "never"),
            Self::ALWAYS => write!(f, "always"),
            Self::Within(Range { first: 0, last }) => write!(f, "..={last}"),
            Self::Within(Range { first, last: u64::MAX }) => write!(f, "{first}.."),
            Self::Within(Range { first, last }) => write!(f, "{first}..={last}"),
        }
    }
}

impl FromStr for Setting {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let bound = |text: &str| text.trim().replace('_', "").parse::<u64>().map_err(drop);
        let text = text.trim().to_lowercase();
        match text.as_str() {
            "barred" => return Ok(Self::Barred),
            "never" => return Ok(Self::NEVER),
            "always" => return Ok(Self::ALWAYS),
            _ => {}
        }
        let (start, end) = text.split_once("..").ok_or(())?;
        let first = if start.is_empty() { 0 } else { bound(start)? };
        let last = match end.trim().strip_prefix('=') {
            Some(included) => bound(included)?,
            None if end.is_empty() => u64::MAX,
            None => bound(end)?.checked_sub(1).ok_or(())?,
        };
        if first <= last { Ok(Self::Within(Range { first, last })) } else { Err(()) }
    }
}

/// A setting for each of a back end's thresholds, in the shim's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table {
    pub backend: Backend,
    pub(super) settings: Vec<Setting>,
}

impl Table {
    fn from_fn(backend: Backend, setting_of: impl Fn(&Threshold) -> Setting) -> Self {
        Self { backend, settings: gpu::thresholds(backend).iter().map(setting_of).collect() }
    }

    pub fn built_in(backend: Backend) -> Self {
        Self::from_fn(backend, |threshold| Setting::Within(threshold.built_in))
    }

    /// A table that takes none of the shim's own paths, so that every call goes to the vendor's
    /// library.
    pub fn vendor(backend: Backend) -> Self {
        Self::from_fn(backend, |_| Setting::NEVER)
    }

    /// The table that gives the reference results, against which a path is checked. Every path is
    /// barred, and not merely set to `never`. Where the vendor's call can hang, the shim would
    /// otherwise substitute one of its own methods, which would then be checked against itself.
    pub fn reference(backend: Backend) -> Self {
        Self::from_fn(backend, |_| Setting::Barred)
    }

    fn index_of(&self, name: &str) -> usize {
        self.settings()
            .position(|(threshold, _)| threshold.name == name)
            .expect("the shim has that threshold")
    }

    pub fn settings(&self) -> impl Iterator<Item = (&'static Threshold, Setting)> {
        gpu::thresholds(self.backend).iter().zip(self.settings.iter().copied())
    }

    pub fn barred_names(&self) -> impl Iterator<Item = &'static str> {
        let barred = self.settings().filter(|(_, setting)| *setting == Setting::Barred);
        barred.map(|(threshold, _)| threshold.name)
    }

    pub fn get(&self, name: &str) -> Setting {
        self.settings[self.index_of(name)]
    }

    /// Changes a threshold's setting, unless the threshold is barred.
    pub fn set(&mut self, name: &str, setting: Setting) {
        if self.get(name) != Setting::Barred {
            let index = self.index_of(name);
            self.settings[index] = setting;
        }
    }

    pub fn add_bars_of(&mut self, other: &Self) {
        other.barred_names().for_each(|name| self.bar(name));
    }

    /// Bars a threshold, and every other threshold whose path uses the same method.
    pub fn bar(&mut self, name: &str) {
        let method = gpu::thresholds(self.backend)[self.index_of(name)].method;
        for (threshold, setting) in gpu::thresholds(self.backend).iter().zip(&mut self.settings) {
            if threshold.name == name || (method.is_some() && threshold.method == method) {
                *setting = Setting::Barred;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_read_as_it_is_written() {
        for text in ["never", "always", "barred", "..=255", "8192..", "4865..=12288", "7..=7"] {
            assert_eq!(text.parse::<Setting>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_setting_may_be_typed_loosely() {
        for (typed, clean) in [
            (" Never ", "never"),
            ("1_000 ..= 2_000", "1000..=2000"),
            ("10..20", "10..=19"),
            (" 5 .. ", "5.."),
            ("..", "always"),
        ] {
            assert_eq!(typed.parse::<Setting>(), clean.parse(), "{typed}");
        }
    }

    #[test]
    fn anything_else_is_no_setting() {
        for text in ["", "5", "9..=3", "..0", "-1..", "1..=", "1...5", "18446744073709551616.."] {
            assert_eq!(text.parse::<Setting>(), Err(()), "{text}");
        }
    }
}
