//! Gets the CubeCL tensor that underlies a burn tensor.

use burn_cubecl::Cube;
use burn_cubecl::tensor::CubeTensor;
use burn_tensor::kind::{Autodiff, Ordered};
use burn_tensor::{Float, Int, Tensor};

use crate::{Error, Result};

/// The kinds of tensor that can be sorted: `Float` and `Int`.
pub trait Kind: Ordered + Autodiff + sealed::Resolve {}

pub(crate) mod sealed {
    use super::*;

    pub trait Resolve: burn_tensor::kind::Basic + Sized {
        /// Returns the CubeCL tensor, which shares this tensor's memory. Any work on the tensor
        /// that burn had deferred for fusion is queued first.
        fn resolve(tensor: Tensor<1, Self>) -> Result<CubeTensor>;
    }
}

macro_rules! kind {
    ($kind:ty, $resolve:ident) => {
        impl Kind for $kind {}

        impl sealed::Resolve for $kind {
            fn resolve(tensor: Tensor<1, Self>) -> Result<CubeTensor> {
                let primitive = tensor
                    .try_into_primitive::<Cube>()
                    .map_err(|error| Error::WrongDevice(format!("{error:?}")))?;
                #[cfg(feature = "fusion")]
                let primitive =
                    primitive.client.clone().$resolve::<burn_cubecl::CubeBackend>(primitive);
                Ok(primitive)
            }
        }
    };
}

kind!(Float, resolve_tensor_float);
kind!(Int, resolve_tensor_int);
