//! The shim's builds. The shim holds one build of its algorithms for each vendor.

use std::ffi::CStr;

use rocprim_sys as sys;

use super::status::string;
use crate::{Backend, BuildInfo};

#[derive(Clone, Copy)]
pub(crate) struct Build {
    /// The number by which the shim's functions name the build.
    pub index: usize,
    facts: &'static sys::rocprim_shim_build_info,
}

// SAFETY: the facts and their strings are static, and never change.
unsafe impl Send for Build {}
// SAFETY: as for `Send`.
unsafe impl Sync for Build {}

impl Build {
    pub fn at(index: usize) -> Option<Self> {
        // SAFETY: the shim returns null, or a pointer to an immutable static.
        unsafe { sys::rocprim_shim_build(index).as_ref() }.map(|facts| Self { index, facts })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map_while(Self::at)
    }

    pub fn of(backend: Backend) -> Option<Self> {
        Self::all().find(|build| build.backend() == backend)
    }

    pub fn backend(self) -> Backend {
        // SAFETY: the field points to a static, NUL-terminated string.
        let platform = unsafe { CStr::from_ptr(self.facts.platform) };
        if platform == c"CUDA" { Backend::Cuda } else { Backend::Rocm }
    }

    pub fn has_type(self, tag: sys::rocprim_shim_type) -> bool {
        self.facts.types >> tag & 1 == 1
    }

    /// Names the source and the settings that the compiled code of a closure must agree with.
    pub fn stamp(self) -> String {
        // SAFETY: the field points to a static, NUL-terminated string.
        unsafe { string(self.facts.stamp) }
    }

    pub fn info(self) -> BuildInfo {
        let facts = self.facts;
        // SAFETY: the fields point to static, NUL-terminated strings.
        let [library, targets] = [facts.library, facts.targets].map(|text| unsafe { string(text) });
        let dotted = |parts: &[u32]| parts.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
        BuildInfo {
            backend: self.backend(),
            platform_version: dotted(&facts.platform_version),
            library: format!("{library} {}", dotted(&facts.library_version)),
            targets: targets.split(' ').map(str::to_owned).collect(),
        }
    }
}

pub(crate) fn builds() -> Vec<BuildInfo> {
    Build::all().map(Build::info).collect()
}
