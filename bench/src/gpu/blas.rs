//! The vendor's `geam`, as a transposition. The library is loaded at run time, since it is optional.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use libloading::Library;
use rocprim::{Backend, Complex, DeviceVec, Stream};

type Handle = *mut c_void;
type Scalar = *const Complex<f32>;
type In = *const c_void;
#[rustfmt::skip]
type Geam = unsafe extern "C" fn(
    Handle, c_int, c_int, c_int, c_int, Scalar, In, c_int, Scalar, In, c_int, *mut c_void, c_int,
) -> c_int;

pub struct Blas {
    pub name: &'static str,
    /// Unloading it while the runtime holds its kernels is not safe.
    library: &'static Library,
    handle: Handle,
    /// The code for a matrix as it is. The next is for its transpose.
    plain: c_int,
}

impl Blas {
    /// `None` if the library is not installed.
    pub fn open(stream: &Stream) -> Result<Option<Self>> {
        let (name, file, suffix, plain) = match stream.device().backend() {
            Backend::Cuda => ("cublas", "libcublas.so.13", "_v2", 0),
            _ => ("hipblas", "libhipblas.so", "", 111),
        };
        // SAFETY: it is the vendor's library, and these are its functions' types.
        unsafe {
            let Ok(library) = Library::new(file) else { return Ok(None) };
            let library = Box::leak(Box::new(library));
            let create = library.get::<unsafe extern "C" fn(&mut Handle) -> c_int>(
                format!("{name}Create{suffix}").as_bytes(),
            )?;
            let set_stream = library.get::<unsafe extern "C" fn(Handle, *mut c_void) -> c_int>(
                format!("{name}SetStream{suffix}").as_bytes(),
            )?;
            let mut handle = null_mut();
            ensure!(
                create(&mut handle) == 0 && set_stream(handle, stream.as_raw()) == 0,
                "{name} did not start"
            );
            Ok(Some(Self { name, library, handle, plain }))
        }
    }

    /// A call that transposes a row-major matrix of `f32`, or of `Complex<f32>`.
    pub fn transposer<'a, T: rocprim::Pod>(
        &'a self,
        [rows, columns]: [usize; 2],
        input: &'a DeviceVec<T>,
        output: &'a mut DeviceVec<T>,
    ) -> Result<impl FnMut() -> Result<()>> {
        ensure!(
            input.len() == rows * columns
                && output.len() == input.len()
                && matches!(size_of::<T>(), 4 | 8)
        );
        let symbol = format!("{}{}geam", self.name, if size_of::<T>() == 4 { 'S' } else { 'C' });
        // SAFETY: that is its type; a complex scalar starts with a real one.
        let geam = *unsafe { self.library.get::<Geam>(symbol.as_bytes()) }?;
        let (m, n, [one, zero]) =
            (rows.try_into()?, columns.try_into()?, [Complex::ONE, Complex::ZERO]);
        Ok(move || {
            let (from, to) = (input.as_ptr().cast(), output.as_mut_ptr().cast());
            // SAFETY: both matrices have the sizes given.
            let status = unsafe {
                geam(
                    self.handle,
                    self.plain + 1,
                    self.plain,
                    m,
                    n,
                    &one,
                    from,
                    n,
                    &zero,
                    to,
                    m,
                    to,
                    m,
                )
            };
            ensure!(status == 0, "geam failed with error {status}");
            Ok(())
        })
    }
}
