//! GPUs, and the host standing in for one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::backend::{self, Processor};
use crate::element::Type;
use crate::{Element, Error, Result, Stream};

/// What runs a device's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Rust code on the CPU.
    Host,
    /// rocPRIM, on an AMD GPU.
    Rocm,
    /// CUB, on an NVIDIA GPU.
    Cuda,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Host => "host",
            Self::Rocm => "ROCm",
            Self::Cuda => "CUDA",
        })
    }
}

/// The GPU back end that this program was built with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildInfo {
    /// The platform.
    pub backend: Backend,
    /// The version of HIP's or CUDA's headers, such as `7.2`. HIP's version need not be that of ROCm.
    pub platform_version: String,
    /// The vendor's library and its version, such as `rocPRIM 4.2.0`.
    pub library: String,
    /// The GPU architectures that the build holds code for.
    pub targets: Vec<String>,
}

impl BuildInfo {
    /// `None` in a build with no GPU back end.
    pub fn get() -> Option<Self> {
        backend::gpu::build_info()
    }
}

/// Such as `HIP 7.2, rocPRIM 4.2.0`.
impl fmt::Display for BuildInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runtime = if self.backend == Backend::Rocm { "HIP" } else { "CUDA" };
        write!(f, "{runtime} {}, {}", self.platform_version, self.library)
    }
}

/// The size of a GPU's memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryInfo {
    /// What no process has allocated. Memory in this crate's caches is not free. On an
    /// [integrated](Device::is_integrated) GPU it is at most what the host, and this process's control group, have left.
    pub free: usize,
    /// All of it.
    pub total: usize,
}

/// A GPU, or the host. A cheap handle, which displays its name and back end.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<dyn Processor>);

impl Device {
    /// The first discrete GPU that the build holds code for, or else GPU 0. It is the host if no GPU
    /// back end is built in or no GPU is present.
    ///
    /// # Errors
    /// A GPU that is present but unusable is an error, as for [`Device::gpu`].
    pub fn best() -> Result<Self> {
        match backend::gpu::best_index()? {
            Some(index) => Self::gpu(index),
            None => Ok(Self::host()),
        }
    }

    /// The GPU with this index.
    ///
    /// # Errors
    /// [`Error::NoGpuBackend`], [`Error::NoDevice`], [`Error::UnsupportedGpu`] if the build holds no
    /// code for it, or [`Error::Runtime`] if its driver fails.
    pub fn gpu(index: usize) -> Result<Self> {
        backend::gpu::open(index).map(Self)
    }

    /// The CPU. Its streams do each call's work before the call returns, on rayon's current pool.
    pub fn host() -> Self {
        Self(Arc::new(backend::host::Host))
    }

    /// The number of GPUs: 0 with no driver or no GPU back end.
    ///
    /// # Errors
    /// [`Error::Runtime`] if there is a driver that cannot be used, or it has a GPU that the runtime
    /// cannot open.
    pub fn gpu_count() -> Result<usize> {
        backend::gpu::count()
    }

    /// The GPU's address on the PCI bus, such as `0000:c1:00.0`, or `None` for the host. Unlike its index, that is the same in
    /// every process of a machine.
    ///
    /// # Errors
    /// [`Error::Runtime`] if the driver fails.
    pub fn pci_address(&self) -> Result<Option<String>> {
        self.0.pci_address()
    }

    /// A new stream.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if `ROCPRIM_MEMORY_CACHE` or `ROCPRIM_SCRATCH_APART` is neither `on` nor `off`.
    pub fn stream(&self) -> Result<Stream> {
        Ok(Stream::new(self.clone(), self.0.new_queue(self, None)?))
    }

    /// The GPU's index, or `None` for the host.
    pub fn index(&self) -> Option<usize> {
        self.0.index()
    }

    /// The product name.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Such as `gfx90a:sramecc+:xnack-`, `sm_90` or `x86_64`.
    pub fn architecture(&self) -> &str {
        self.0.architecture()
    }

    /// What runs this device's work.
    pub fn backend(&self) -> Backend {
        self.0.backend()
    }

    /// The GPU's free and total memory. `None` for the host.
    ///
    /// # Errors
    /// [`Error::Runtime`] if the driver fails.
    pub fn memory(&self) -> Result<Option<MemoryInfo>> {
        self.0.memory()
    }

    /// Whether this is a GPU whose memory is the host's, as on Strix Halo and MI300A.
    pub fn is_integrated(&self) -> bool {
        self.0.is_integrated()
    }

    /// A description of each known defect of the installed platform on this GPU, with its remedy. Where the platform's version
    /// does not show whether it has the defect, the description says so.
    ///
    /// # Errors
    /// [`Error::Runtime`] if the driver fails.
    pub fn defects(&self) -> Result<Vec<String>> {
        self.0.defects()
    }

    /// The sum of [`Stream::cached_bytes`] over this process's streams on the device.
    pub fn cached_bytes(&self) -> usize {
        self.0.cached_bytes()
    }

    /// How many programs this process has compiled for the device from [closures](crate::iter). A number that
    /// keeps rising shows a closure whose steps differ from call to call. The host compiles none.
    pub fn closures_compiled(&self) -> usize {
        self.0.closures_compiled()
    }

    /// Whether `T` can be a key or a number here. It can unless `ROCPRIM_TYPES` left it out.
    pub fn supports<T: Element>(&self) -> bool {
        self.0.supports(T::TYPE)
    }

    pub(crate) fn check_supports<T: Element>(&self) -> Result<()> {
        self.check_supports_type(T::TYPE)
    }

    pub(crate) fn check_supports_type(&self, element: Type) -> Result<()> {
        if self.0.supports(element) {
            Ok(())
        } else {
            Err(Error::TypeNotBuilt { name: element.name })
        }
    }

    pub(crate) fn check_same(&self, other: &Self) -> Result<()> {
        if self != other {
            return Err(Error::WrongDevice { first: self.to_string(), second: other.to_string() });
        }
        Ok(())
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl Eq for Device {}

impl Hash for Device {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index().hash(state);
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {} back end", self.name(), self.architecture(), self.backend())?;
        match self.index() {
            Some(index) => write!(f, ", GPU {index})"),
            None => write!(f, ")"),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&format_args!("{self}")).finish()
    }
}
