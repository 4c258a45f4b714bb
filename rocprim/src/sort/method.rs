//! The sorting algorithms that a caller can ask for.

#[cfg(doc)]
use crate::{Segments, Sort};

/// A sorting algorithm. Every method gives the same bytes. The host back end ignores the method.
///
/// [`Auto`](Self::Auto) chooses among the other methods. Name a method to benchmark it, or to rule
/// out a wait. [`Radix`](Self::Radix) runs instead of a method that does not apply to the call, or
/// that a [tuning](crate::Tuner) has barred on this GPU.
///
/// Every method except `Radix` and `Merge` is a hint: the calls that it applies to may change
/// between releases. [`Sort::method_for_keys`] and the other `method_for_` queries tell which
/// method a call uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The method that was fastest on an H100. Nothing has been timed on AMD, so there `Auto` uses
    /// rocPRIM's radix sort unless another method clearly does less work.
    /// [`Device::tune`](crate::Device::tune) fits the choice to your GPU.
    #[default]
    Auto,
    /// The vendor's radix sort, or its segmented radix sort for a sort within segments. If the
    /// vendor's sort would need a copy of the data that the call does not allow, this crate's
    /// slower radix sort runs instead: see [`Sort::pairs_with_spare`].
    Radix,
    /// The vendor's merge sort. It does not apply within segments, with a bit range, with a spare
    /// buffer, past [`Segments::LIMIT`] elements, or before ROCm 6.3, whose merge sort can fault.
    Merge,
    /// Sorts tiles of keys with sorting networks, and then merges the tiles of longer segments. It
    /// suits short inputs, and segments of mixed lengths.
    Network,
    /// A counting sort of a whole buffer of 8-bit or 16-bit keys. It counts whole 16-bit keys if
    /// there are no values and no bit range. Otherwise it makes a pass for each byte of the keys.
    Counting,
    /// Another name for [`Distribution`](Self::Distribution), which spends no pass on the leading
    /// bits that all the keys share.
    Prefix,
    /// Sorts each row in turn, as `Auto` sorts a whole buffer. It suits a few long rows.
    RowByRow,
    /// Selects the results of [`Sort::top`] or [`Sort::nth`] without sorting all the keys. If k is
    /// too large for a block's shared memory, the method applies only to long segments that have at
    /// least four keys for each result. In other calls it means [`Auto`](Self::Auto).
    Select,
    /// A distribution sort, which splits 32-bit or 64-bit keys by value into buckets that each fit
    /// a block's shared memory. It suits long buffers and long segments, and never waits. It does
    /// not apply past [`Segments::LIMIT`] elements.
    Distribution,
    /// A sample sort, which takes one launch for up to a few thousand keys, and three to seven for
    /// more. It suits a whole buffer of up to a few million keys. It does not apply within
    /// segments, with a bit range or a spare buffer, or past a limit of 1 to 6 million keys that
    /// depends on the GPU.
    SampleSort,
}
