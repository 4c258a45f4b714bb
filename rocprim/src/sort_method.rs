//! Asking which method a sort takes.

use std::alloc::Layout;

use crate::backend::jobs::{SortForm, SortMethodQuery, TopMethodQuery};
use crate::memory::layout_of;
use crate::top::Kept;
use crate::{Element, Integer, Method, Pod, Result, Sort};

/// The method that a call on `len` keys takes: [`Auto`](Method::Auto)'s choice, or what runs where a
/// named method does not apply. It is `None` on the host, and if there is nothing to sort.
///
/// Nothing is queued or allocated. The answer is for values that start a buffer of their own, and for
/// a call that is not captured into a graph. The errors are those of the call itself.
///
/// ```
/// # use rocprim::Method;
/// # let stream = rocprim::Device::best()?.stream()?;
/// let counting = stream.sort().method(Method::Counting);
/// if let Some(method) = counting.method_for_keys::<u32>(1000)? {
///     assert_eq!(method, Method::Radix); // since only 16-bit keys are counted
/// }
/// # Ok::<(), rocprim::Error>(())
/// ```
impl Sort<'_> {
    fn method_for<K: Element, V>(&self, len: usize, form: SortForm) -> Result<Option<Method>> {
        layout_of::<K>(len)?;
        self.stream.run_if_gpu(SortMethodQuery {
            plan: self.plan::<K>(len)?,
            form,
            value: Layout::new::<V>(),
        })
    }

    /// For [`keys`](Self::keys), [`keys_into`](Self::keys_into) and [`sorted_keys`](Self::sorted_keys).
    pub fn method_for_keys<K: Element>(&self, len: usize) -> Result<Option<Method>> {
        self.method_for_pairs::<K, ()>(len)
    }

    /// For [`pairs`](Self::pairs), [`pairs_into`](Self::pairs_into) and
    /// [`sorted_pairs`](Self::sorted_pairs).
    pub fn method_for_pairs<K: Element, V: Pod>(&self, len: usize) -> Result<Option<Method>> {
        self.method_for::<K, V>(len, SortForm::InPlace)
    }

    /// For [`pairs_with_spare`](Self::pairs_with_spare); or with `V` as `()`, for
    /// [`keys_with_spare`](Self::keys_with_spare).
    pub fn method_for_spare<K: Element, V: Pod>(&self, len: usize) -> Result<Option<Method>> {
        self.method_for::<K, V>(len, SortForm::WithSpare)
    }

    /// For [`indices_into`](Self::indices_into); or with `I` as `u32`, for [`indices`](Self::indices).
    pub fn method_for_indices<K: Element, I: Integer>(&self, len: usize) -> Result<Option<Method>> {
        self.index_plan::<K, I>(len)?;
        self.method_for::<K, ()>(len, SortForm::Indices(I::TYPE))
    }

    /// For [`top`](Self::top): [`Select`](Method::Select), or the method of the sort that it comes down
    /// to. [`nth`](Self::nth) at `k - 1` takes the same, or else selects where `top` would sort.
    pub fn method_for_top<K: Element>(&self, k: usize, len: usize) -> Result<Option<Method>> {
        layout_of::<K>(len)?;
        let plan = self.top_plan::<K, u64>(len, &Kept::first(k))?.sort;
        self.stream.run_if_gpu(TopMethodQuery { plan, k })
    }
}
