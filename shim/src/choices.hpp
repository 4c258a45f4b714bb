// The thresholds at which `Auto` changes its path. They are run-time data, so that a card can be tuned.
//
// A choice only says which path is tried. Each path still refuses what it cannot do, so no range can lift a
// guard.
#pragma once
#include "rocprim_shim/tuning.h"

namespace rocprim_shim {

// choices.cpp says what each one measures.
enum class Choice {
    Merge2ByteKeys,
    Merge4ByteKeys,
    Merge8ByteKeys,
    Counting,
    Distribution4ByteKeys,
    Distribution4BytePairs,
    Distribution8ByteKeys,
    Prefix,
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

// Whether this thread's tuning takes the path for a job of this measure.
bool is_chosen(Choice choice, uint64_t measure);

// Whether a card's tuning found that the path gives wrong results there.
bool is_barred(Choice choice);
bool is_barred(rocprim_shim_method method);

}  // namespace rocprim_shim
