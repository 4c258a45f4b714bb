//! Checking many calls of one case without copying each result to the host.

use anyhow::{Result, bail, ensure};
use rocprim::{Arithmetic, DeviceSliceMut, DeviceVec, Pod, Stream};

/// A call's result, of any element type.
pub trait Output {
    fn bytes(&mut self) -> rocprim::Result<DeviceSliceMut<'_, u8>>;
}

impl<T: Pod> Output for DeviceVec<T> {
    fn bytes(&mut self) -> rocprim::Result<DeviceSliceMut<'_, u8>> {
        let (address, len) = (self.as_mut_ptr().cast(), self.len() * size_of::<T>());
        // SAFETY: these are the buffer's own bytes, on its own stream, and the view borrows it.
        unsafe { DeviceSliceMut::from_raw(self.stream(), address, len) }
    }
}

pub type Outputs = Vec<Box<dyn Output>>;

/// For each byte of a case's results, its sum over the calls so far, modulo 256.
pub struct Checksum {
    stream: Stream,
    /// One call's results, from the host back end.
    expected: Vec<Vec<u8>>,
    sums: Vec<DeviceVec<u8>>,
    calls: u8,
}

impl Checksum {
    pub fn new(stream: &Stream, mut expected: Outputs) -> rocprim::Result<Self> {
        let expected = expected.iter_mut().map(|output| output.bytes()?.to_vec());
        let expected: Vec<Vec<u8>> = expected.collect::<rocprim::Result<_>>()?;
        let sums = expected.iter().map(|bytes| stream.zeros(bytes.len()));
        let sums = sums.collect::<rocprim::Result<_>>()?;
        Ok(Self { stream: stream.clone(), expected, sums, calls: 0 })
    }

    /// It does not wait.
    pub fn add(&mut self, outputs: Outputs) -> Result<()> {
        for (mut output, sum) in outputs.into_iter().zip(&mut self.sums) {
            let mut bytes = output.bytes()?;
            ensure!(bytes.len() == sum.len(), "it gave {} bytes, not {}", bytes.len(), sum.len());
            self.stream.apply(Arithmetic::Add).run_in_place(sum, &bytes)?;
            // So that a later call cannot pass by finding this result in a reused block.
            bytes.fill(0xA5)?;
        }
        self.calls = self.calls.wrapping_add(1);
        Ok(())
    }

    pub fn verify(&self) -> Result<()> {
        for (sum, expected) in self.sums.iter().zip(&self.expected) {
            let is_wrong = |(&sum, &byte): (&u8, &u8)| sum != byte.wrapping_mul(self.calls);
            if let Some(at) = sum.to_vec()?.iter().zip(expected).position(is_wrong) {
                bail!("byte {at} of {} differs from the host's", expected.len());
            }
        }
        Ok(())
    }
}
