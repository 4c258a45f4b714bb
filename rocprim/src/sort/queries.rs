//! Asking which method a sort uses, and how much scratch it needs.

use super::job::{DryRun, SortForm, SortQuery};
use crate::runtime::memory::layout_of;
use crate::{Element, Integer, Method, Pod, Result, Sort};

/// The alignment of the start of an allocation. A view may be less aligned.
const FULL_ALIGN: usize = 256;

/// These queries return the method that a call on `len` keys would use. That is
/// [`Auto`](Method::Auto)'s choice, the named method, or its fallback if the named method does not
/// apply. The answer is `None` on the host back end, and if there is nothing to sort.
///
/// A query queues nothing and allocates nothing. It assumes that the values are at the start of
/// their allocation, and that the call is not captured into a graph. It gives the same errors as
/// the call itself.
///
/// ```
/// # use rocprim::Method;
/// # let stream = rocprim::Device::best()?.stream()?;
/// let counting = stream.sort().method(Method::Counting);
/// if let Some(method) = counting.method_for_keys::<u32>(1000)? {
///     assert_eq!(method, Method::Radix); // since only 8-bit and 16-bit keys are counted
/// }
/// # Ok::<(), rocprim::Error>(())
/// ```
impl Sort<'_> {
    fn method_for<K: Element, V>(&self, len: usize, form: SortForm) -> Result<Option<Method>> {
        layout_of::<K>(len)?;
        let options = &self.options::<K>(len)?;
        let query =
            SortQuery { options, form, value_size: size_of::<V>(), value_align: FULL_ALIGN };
        Ok(self.stream.run_if_gpu::<DryRun>(query)?.method)
    }

    /// The method of [`keys`](Self::keys), [`keys_into`](Self::keys_into) and
    /// [`sorted_keys`](Self::sorted_keys).
    pub fn method_for_keys<K: Element>(&self, len: usize) -> Result<Option<Method>> {
        self.method_for_pairs::<K, ()>(len)
    }

    /// The method of [`pairs`](Self::pairs), [`pairs_into`](Self::pairs_into) and
    /// [`sorted_pairs`](Self::sorted_pairs).
    pub fn method_for_pairs<K: Element, V: Pod>(&self, len: usize) -> Result<Option<Method>> {
        self.method_for::<K, V>(len, SortForm::InPlace)
    }

    /// The method of [`pairs_with_spare`](Self::pairs_with_spare). For
    /// [`keys_with_spare`](Self::keys_with_spare), pass `()` as `V`.
    pub fn method_for_spare<K: Element, V: Pod>(&self, len: usize) -> Result<Option<Method>> {
        self.method_for::<K, V>(len, SortForm::WithSpare)
    }

    /// The method of [`indices_into`](Self::indices_into). For [`indices`](Self::indices), pass
    /// `u32` as `I`.
    pub fn method_for_indices<K: Element, I: Integer>(&self, len: usize) -> Result<Option<Method>> {
        self.index_options::<K, I>(len)?;
        self.method_for::<K, ()>(len, SortForm::Indices(I::TYPE))
    }
}

/// These queries return the bytes of scratch that a call on `len` keys needs, to pass to
/// [`Stream::reserve_scratch`](crate::Stream::reserve_scratch). The answer is 0 on the host back
/// end. A longer input may need less scratch than a shorter one. A query gives the same errors as
/// the sort itself.
impl Sort<'_> {
    fn scratch<K: Element, V>(&self, len: usize, forms: &[SortForm]) -> Result<usize> {
        layout_of::<K>(len)?;
        let options = &self.options::<K>(len)?;
        let mut most = 0;
        for &form in forms {
            // The shim may take another path for values that are more aligned than their type
            // requires, so measure both extremes.
            for value_align in [align_of::<V>(), FULL_ALIGN] {
                let query = SortQuery { options, form, value_size: size_of::<V>(), value_align };
                most = most.max(self.stream.run_if_gpu::<DryRun>(query)?.scratch_bytes);
            }
        }
        Ok(most)
    }

    /// The scratch for [`keys`](Self::keys) and [`keys_into`](Self::keys_into).
    pub fn scratch_for_keys<K: Element>(&self, len: usize) -> Result<usize> {
        self.scratch_for_pairs::<K, ()>(len)
    }

    /// The scratch for [`pairs`](Self::pairs) and [`pairs_into`](Self::pairs_into).
    pub fn scratch_for_pairs<K: Element, V: Pod>(&self, len: usize) -> Result<usize> {
        self.scratch::<K, V>(len, &[SortForm::InPlace, SortForm::Copying])
    }

    /// The scratch for [`pairs_with_spare`](Self::pairs_with_spare). For
    /// [`keys_with_spare`](Self::keys_with_spare), pass `()` as `V`.
    pub fn scratch_for_spare<K: Element, V: Pod>(&self, len: usize) -> Result<usize> {
        self.scratch::<K, V>(len, &[SortForm::WithSpare])
    }

    /// The scratch for [`indices_into`](Self::indices_into).
    pub fn scratch_for_indices<K: Element, I: Integer>(&self, len: usize) -> Result<usize> {
        self.index_options::<K, I>(len)?;
        self.scratch::<K, ()>(len, &[SortForm::Indices(I::TYPE)])
    }
}
