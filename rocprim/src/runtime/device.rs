//! Devices: the GPUs, and the host.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::backend::BackendDevice;
use super::{gpu, host};
use crate::types::Type;
use crate::{Element, Error, Result, Stream};

/// The back end that runs a device's work.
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

/// A GPU back end that this program was built with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildInfo {
    /// The platform.
    pub backend: Backend,
    /// The version of HIP's or CUDA's headers, such as `7.2`. HIP's version need not be that of
    /// ROCm.
    pub platform_version: String,
    /// The vendor's library and its version, such as `rocPRIM 4.2.0`.
    pub library: String,
    /// The GPU architectures that the build holds code for.
    pub targets: Vec<String>,
}

impl BuildInfo {
    /// This program's GPU back end, or `None` if the program has none. If the program has both back
    /// ends, this is AMD's.
    pub fn get() -> Option<Self> {
        Self::all().into_iter().next()
    }

    /// Each of this program's GPU back ends, with AMD's first.
    pub fn all() -> Vec<Self> {
        gpu::builds()
    }
}

/// Formats as, for example, `HIP 7.2, rocPRIM 4.2.0`.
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
    /// The memory that no process has allocated. Memory in this crate's caches does not count as
    /// free. On an [integrated](Device::is_integrated) GPU, the figure is at most the memory that
    /// the host and this process's control group have left.
    pub free: usize,
    /// The GPU's total memory.
    pub total: usize,
}

/// A GPU, or the host. A `Device` is a cheap handle. Its `Display` shows its name and back end.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<dyn BackendDevice>);

impl Device {
    /// The first discrete GPU that the build holds code for, or else GPU 0. Returns the host if no
    /// GPU back end is built in, or no GPU is present.
    ///
    /// # Errors
    /// A GPU that is present but unusable is an error, as for [`Device::gpu`].
    pub fn best() -> Result<Self> {
        match gpu::best_index()? {
            Some(index) => Self::gpu(index),
            None => Ok(Self::host()),
        }
    }

    /// The GPU with this index. In a program with both GPU back ends, the AMD GPUs come first.
    ///
    /// # Errors
    /// [`Error::NoGpuBackend`], [`Error::NoDevice`], [`Error::UnsupportedGpu`] if the build holds
    /// no code for the GPU, or [`Error::Runtime`] if the driver fails.
    pub fn gpu(index: usize) -> Result<Self> {
        gpu::open(index).map(Self)
    }

    /// The GPU that HIP or CUDA knows by this index. Use this function for an index that another
    /// library gave you.
    ///
    /// # Errors
    /// As for [`Device::gpu`], with only that back end's GPUs counted.
    pub fn gpu_of(backend: Backend, vendor_index: usize) -> Result<Self> {
        Self::gpu(gpu::index_of(backend, vendor_index)?)
    }

    /// The CPU. Its streams do each call's work before the call returns, on rayon's current pool.
    pub fn host() -> Self {
        Self(Arc::new(host::Host))
    }

    /// The number of GPUs: 0 with no driver or no GPU back end.
    ///
    /// # Errors
    /// [`Error::Runtime`] if a driver is present but unusable, or if the driver has a GPU that the
    /// runtime cannot open. In a program with both GPU back ends, such a failure is an error only
    /// if the other back end has no GPU.
    pub fn gpu_count() -> Result<usize> {
        gpu::count()
    }

    /// The GPU's address on the PCI bus, such as `0000:c1:00.0`, or `None` for the host. Unlike the
    /// GPU's index, the address is the same in every process on a machine.
    ///
    /// # Errors
    /// [`Error::Runtime`] if the driver fails.
    pub fn pci_address(&self) -> Result<Option<String>> {
        self.0.pci_address()
    }

    /// A new stream.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if `ROCPRIM_MEMORY_CACHE` or `ROCPRIM_SCRATCH_APART` is neither
    /// `on` nor `off`.
    pub fn stream(&self) -> Result<Stream> {
        Stream::new(self, None)
    }

    /// The GPU's index, or `None` for the host.
    pub fn index(&self) -> Option<usize> {
        self.0.description().index
    }

    /// The index by which HIP or CUDA knows the GPU, or `None` for the host. It differs from
    /// [`index`](Self::index) only for an NVIDIA GPU that comes after AMD GPUs.
    pub fn vendor_index(&self) -> Option<usize> {
        self.0.description().vendor_index
    }

    /// The product name.
    pub fn name(&self) -> &str {
        &self.0.description().name
    }

    /// The architecture's name, such as `gfx90a:sramecc+:xnack-`, `sm_90` or `x86_64`.
    pub fn architecture(&self) -> &str {
        &self.0.description().architecture
    }

    /// The back end that runs this device's work.
    pub fn backend(&self) -> Backend {
        self.0.description().backend
    }

    /// How the device's back end was built, or `None` for the host.
    pub fn build_info(&self) -> Option<BuildInfo> {
        BuildInfo::all().into_iter().find(|build| build.backend == self.backend())
    }

    /// The GPU's free and total memory. `None` for the host.
    ///
    /// # Errors
    /// [`Error::Runtime`] if the driver fails.
    pub fn memory(&self) -> Result<Option<MemoryInfo>> {
        self.0.memory()
    }

    /// Whether this is a GPU that shares the host's memory, as Strix Halo and MI300A do.
    pub fn is_integrated(&self) -> bool {
        self.0.description().is_integrated
    }

    /// Describes each known defect of the installed platform on this GPU, with its remedy. If the
    /// platform's version does not show whether a defect is present, the description says so.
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

    /// Whether `T` can be a key or a number on this device. Every type can, unless `ROCPRIM_TYPES`
    /// left it out of the build.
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
            Err(Error::TypeNotBuilt { name: element.name() })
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
