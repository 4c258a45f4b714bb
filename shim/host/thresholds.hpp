// The thresholds at which the method `Auto` changes from one path to another. They are run-time data, so that
// they can be tuned for a card.
//
// A threshold is a range of some measure of the job, such as its length. It only says which path is tried.
// Each path still refuses a job that it cannot do, so no tuned range can bypass a correctness check.
#pragma once
#include "call.hpp"
#include "rocprim_shim/thresholds.h"

namespace rocprim_shim {

// thresholds.cpp says what each threshold measures.
enum class Threshold {
    SampleSort2ByteKeys,
    SampleSort4ByteKeys,
    SampleSort8ByteKeys,
    Merge2ByteKeys,
    Merge4ByteKeys,
    Merge8ByteKeys,
    Counting,
    CountingByBytes,
    Distribution4ByteKeys,
    Distribution4BytePairs,
    Distribution8ByteKeys,
    FewSegments,
    NetworkFewSegments,
    RowByRow,
    Network1ByteKeys,
    Network2ByteKeys,
    Network4ByteKeys,
    Network8ByteKeys,
    DistributionSegments,
    DistributionSegmentKeys,
    DistributionShortSegmentPairs,
    DistributionLongSegmentPairs,
    TopByInsertion,
    TopBySelection,
    TopBySampling,
    TopByRadixSelect,
    TopByNarrowing,
    SinglePassScan,
};

// Whether to try the threshold's path: `measure` is within the range that this call uses, and the path
// is not barred.
bool is_chosen(const Call& call, Threshold threshold, uint64_t measure);

// Whether the path or the method is barred, which means that tuning found it to give wrong results on this
// card. Barring one threshold bars its whole method, unless that method is `Auto`.
bool is_barred(const Call& call, Threshold threshold);
bool is_barred(const Call& call, rocprim_shim_method method);

}  // namespace rocprim_shim
