//! Other crates' streams and buffers, each behind the feature of its name.

#[cfg(feature = "cudarc")]
pub(crate) mod cudarc;
#[cfg(feature = "dlpack")]
mod dlpack;
#[cfg(feature = "hip-sys")]
mod hip_sys;

use crate::{Backend, Device, Error, Result};

impl Device {
    /// Checks that this device can take the handles of `backend`'s runtime.
    #[allow(dead_code, reason = "DLPack names its devices itself")]
    fn check_backend(&self, backend: Backend) -> Result<()> {
        if self.backend() != backend {
            return Err(Error::WrongDevice {
                first: self.to_string(),
                second: format!("a {backend} device"),
            });
        }
        Ok(())
    }
}
