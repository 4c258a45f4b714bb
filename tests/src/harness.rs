//! Runs tests on the back end that is built, and reports one that cannot run as ignored.

use std::process::ExitCode;
use std::{env, fmt};

use anyhow::Result;
use fastrand::Rng;
use libtest_mimic::{Arguments, Completion, Trial};
use rocprim::{Backend, Device, Element, Stream};

use crate::children::{CHILD, run_in_children};
use crate::{emulator, model, vendor};

const SEED: &str = "ROCPRIM_TEST_SEED";
pub const TUNING: &str = "ROCPRIM_TUNING";
pub const CLOSURE_CACHE: &str = "ROCPRIM_CLOSURE_CACHE";

/// Keeps the user's saved thresholds and compiled closures out of a run, unless their variables are
/// set.
///
/// # Safety
/// The process has no other thread.
pub unsafe fn ignore_users_files_unless_asked() {
    for variable in
        [TUNING, CLOSURE_CACHE].into_iter().filter(|variable| env::var_os(variable).is_none())
    {
        // SAFETY: the caller promises it.
        unsafe { env::set_var(variable, "off") };
    }
}

/// The error that ends a test which cannot run here.
#[derive(Debug)]
pub struct Skip(pub String);

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Skip {}

/// Skips the test unless `condition` holds.
pub fn needs(condition: bool, what: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Skip(format!("needs {what}")).into()) }
}

/// With a GPU feature on this is a GPU or an error, so the suite cannot pass on the host by accident.
pub fn device() -> rocprim::Result<Device> {
    if cfg!(any(feature = "rocm", feature = "cuda")) { Device::gpu(0) } else { Ok(Device::host()) }
}

/// Whether a CPU stands in for the GPU: the emulator, or the model.
fn is_simulated() -> bool {
    emulator::is_present() || model::is_present()
}

/// What a test starts with.
pub struct Test {
    pub stream: Stream,
    /// Seeded by the test's name.
    pub rng: Rng,
}

impl Test {
    pub fn device(&self) -> &Device {
        self.stream.device()
    }

    pub fn is_gpu(&self) -> bool {
        self.device().backend() != Backend::Host
    }

    pub fn is_card(&self) -> bool {
        self.is_gpu() && !is_simulated()
    }

    pub fn is_simulated(&self) -> bool {
        self.is_gpu() && is_simulated()
    }

    pub fn is_emulator(&self) -> bool {
        self.is_gpu() && emulator::is_present()
    }

    /// Whether nothing else uses the device's memory, in a test that runs in a process of its own.
    pub fn is_alone(&self) -> bool {
        self.is_simulated() || (self.is_card() && env::var_os("ROCPRIM_TEST_ALONE").is_some())
    }

    /// Chooses by how fast the device is.
    pub fn scaled<T>(&self, simulated: T, host: T, card: T) -> T {
        match (self.is_gpu(), self.is_card()) {
            (true, false) => simulated,
            (false, _) => host,
            (true, true) => card,
        }
    }

    /// Skips the test if `ROCPRIM_TYPES` left `T` out.
    pub fn needs<T: Element>(&self) -> Result<()> {
        needs(self.device().supports::<T>(), std::any::type_name::<T>())
    }

    /// Skips a test that takes minutes on a simulated GPU, unless `ROCPRIM_TEST_LONG` is set.
    pub fn needs_time(&self) -> Result<()> {
        let has_time = !self.is_simulated() || env::var_os("ROCPRIM_TEST_LONG").is_some();
        needs(has_time, "a card, the host, or ROCPRIM_TEST_LONG")
    }

    pub fn needs_gpu(&self) -> Result<()> {
        needs(self.is_gpu(), "a GPU back end")
    }

    /// Skips the test where other methods stand in for the vendor's radix sorts.
    pub fn needs_vendor_sorts(&self) -> Result<()> {
        self.needs_gpu()?;
        needs(!vendor::partition_may_hang(self.device()), "a GPU on which rocPRIM cannot hang")
    }

    /// Skips the test if buffers are freed as they are dropped, which also waits.
    pub fn needs_cache(&self) -> Result<()> {
        self.needs_gpu()?;
        drop(self.stream.zeros::<u8>(1)?);
        needs(self.stream.cached_bytes() > 0, "the memory cache")?;
        Ok(self.stream.trim()?)
    }
}

/// `ROCPRIM_TEST_SEED`, or else 0. Each test's data comes from this and its name.
pub fn seed() -> u64 {
    let text = env::var(SEED).unwrap_or_default();
    match text.trim() {
        "" => 0,
        text => {
            text.parse().unwrap_or_else(|_| panic!("{SEED} is {text:?}: set it to a whole number"))
        }
    }
}

fn start(name: &str) -> Result<Test> {
    let own =
        name.bytes().fold(0u64, |seed, byte| seed.wrapping_mul(131).wrapping_add(byte.into()));
    Ok(Test { stream: device()?.stream()?, rng: Rng::with_seed(own ^ seed()) })
}

type Body = dyn Fn(&mut Test) -> Result<()> + Send;

#[derive(Default)]
pub struct Suite(Vec<Trial>);

impl Suite {
    fn push(&mut self, name: &str, body: impl FnOnce(&str) -> Result<()> + Send + 'static) {
        let name = name
            .trim_start_matches("conformance::")
            .replace("half::bfloat::", "")
            .replace("half::binary16::", "");
        self.0.push(Trial::ignorable_test(name.clone(), move || match body(&name) {
            Ok(()) => Ok(Completion::Completed),
            Err(error) => match error.downcast_ref::<Skip>() {
                Some(why) => Ok(Completion::ignored_with(why)),
                None => Err(format!("{error:?}").into()),
            },
        }));
    }

    fn add_named(&mut self, name: &str, test: Box<Body>) {
        // A simulated GPU runs one kernel at a time in a process, and ends that on a fault.
        let apart = is_simulated() && env::var_os(CHILD).is_none();
        self.push(name, move |name| {
            if apart { run_in_children(name, &[], 1) } else { test(&mut start(name)?) }
        });
    }

    /// Adds a test, named after its function.
    pub fn add<F: Fn(&mut Test) -> Result<()> + Send + 'static>(&mut self, test: F) {
        self.add_named(std::any::type_name::<F>(), Box::new(test));
    }

    /// Adds a test that is skipped if `T` is not built in.
    pub fn add_for<T: Element, F: Fn(&mut Test) -> Result<()> + Send + 'static>(
        &mut self,
        test: F,
    ) {
        let test = move |t: &mut Test| t.needs::<T>().and_then(|()| test(t));
        self.add_named(std::any::type_name::<F>(), Box::new(test));
    }

    /// Adds a test that runs in `copies` processes of its own, with these variables set.
    pub fn add_apart<F: Fn() -> Result<()> + Send + 'static>(
        &mut self,
        test: F,
        variables: &'static [(&str, &str)],
        copies: usize,
    ) {
        self.push(std::any::type_name::<F>(), move |name| match env::var_os(CHILD) {
            Some(_) => test(),
            None => run_in_children(name, variables, copies),
        });
    }

    pub fn run(self) -> ExitCode {
        let (seed, is_parent) = (seed(), env::var_os(CHILD).is_none());
        if is_parent {
            eprintln!(
                "device: {}",
                device().map_or_else(|error| error.to_string(), |device| device.to_string())
            );
        }
        let conclusion = libtest_mimic::run(&Arguments::from_args(), self.0);
        if is_parent && conclusion.has_failed() {
            eprintln!("To repeat this run, set {SEED}={seed}.");
        }
        conclusion.exit_code()
    }
}

/// A test's start, for those added with [`Suite::add_apart`].
pub fn test() -> Result<Test> {
    start("")
}

/// Adds generic tests for each listed type, or for all twelve.
#[macro_export]
macro_rules! for_types {
    ($suite:expr, [$($t:ty),*], $tests:tt) => {
        $($crate::for_types!(@one $suite, $t, $tests);)*
    };
    ($suite:expr, $tests:tt) => {
        $crate::for_types!($suite, [u8, i8, u16, i16, u32, i32, u64, i64, rocprim::f16, rocprim::bf16, f32, f64], $tests);
    };
    (@one $suite:expr, $t:ty, [$($test:ident),* $(,)?]) => {
        $($suite.add_for::<$t, _>($test::<$t>);)*
    };
}

/// Asserts that a call fails with this variant of `Error`, and a message that holds each text.
#[macro_export]
macro_rules! assert_refused {
    ($call:expr, $variant:ident $(, $text:expr)*) => {{
        let error = rocprim::Error::from($call.map(drop).expect_err(stringify!($call)));
        assert!(matches!(error, rocprim::Error::$variant { .. }), "{error:?}");
        $(assert!(error.to_string().contains($text), "{:?} is not in: {error}", $text);)*
    }};
}
