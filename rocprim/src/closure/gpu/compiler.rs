//! Compiles a program with the vendor's run-time compiler.

use std::ffi::{CString, c_void};
use std::{env, slice};

use rocprim_sys as sys;

use crate::closure::cache::Key;
use crate::closure::program::Program;
use crate::runtime::gpu::{Build, check, describe};
use crate::{Backend, Result};

/// hipRTC adds the options in these variables to those that it is given.
const EXTRA_OPTIONS: [&str; 2] = ["HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND"];

unsafe extern "C" {
    fn free(memory: *mut c_void);
}

/// Everything that a program's code is made from.
pub(super) struct Compilation {
    build: Build,
    architecture: String,
    source: String,
    is_hurried: bool,
}

impl Compilation {
    pub fn new(device: i32, program: &Program) -> Result<Self> {
        let (description, build) = describe(device)?;
        Ok(Self {
            build,
            architecture: description.architecture,
            source: program.source(),
            is_hurried: program.is_slow_to_optimise(),
        })
    }

    /// The code's key in the cache. The build's stamp stands for the headers and the compiler's
    /// options.
    ///
    /// The key has the version of the platform that the program was built with, and not the
    /// compiler's own version. A process that finds the code must not need a compiler to ask.
    pub fn key(&self) -> Key {
        let [compile_options, link_options] =
            EXTRA_OPTIONS.map(|variable| env::var_os(variable).unwrap_or_default());
        Key::of(&[
            env!("CARGO_PKG_VERSION").as_bytes(),
            self.build.stamp().as_bytes(),
            self.build.info().platform_version.as_bytes(),
            self.architecture.as_bytes(),
            &[self.is_hurried.into()],
            compile_options.as_encoded_bytes(),
            link_options.as_encoded_bytes(),
            self.source.as_bytes(),
        ])
    }

    /// Returns the compiled code.
    pub fn run(&self) -> Result<Vec<u8>> {
        let c_string = |text: &str| CString::new(text).expect("no source or name has a NUL");
        let is_nvidia = self.build.backend() == Backend::Cuda;
        let headers =
            sys::headers::all(if is_nvidia { &sys::headers::NVIDIA } else { &sys::headers::AMD });
        let main_file = (c_string("closure.cpp"), c_string(&self.source));
        let headers = headers.map(|(name, text)| (c_string(&name), c_string(text)));
        let texts: Vec<_> = [main_file].into_iter().chain(headers).collect();
        let files: Vec<_> = texts
            .iter()
            .map(|(name, text)| sys::rocprim_shim_source_file {
                name: name.as_ptr(),
                text: text.as_ptr(),
            })
            .collect();
        let architecture = c_string(&self.architecture);
        let args = sys::rocprim_shim_compile_args {
            build: self.build.index,
            architecture: architecture.as_ptr(),
            files: files.as_ptr(),
            file_count: files.len(),
            is_hurried: self.is_hurried,
        };

        let mut output = sys::rocprim_shim_code::default();
        // SAFETY: `args` points to `files` and to NUL-terminated strings, which all outlive the
        // call. The call writes only `output`.
        check(unsafe { sys::rocprim_shim_compile(&args, &mut output) })?;
        // SAFETY: the call succeeded, so `output` describes initialised bytes from `malloc`, which
        // this function owns.
        unsafe {
            let code = slice::from_raw_parts(output.data.cast::<u8>(), output.size).to_vec();
            free(output.data);
            Ok(code)
        }
    }
}
