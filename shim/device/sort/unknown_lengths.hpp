// The steps around a sort of segments whose lengths only the device knows.
#pragma once
#include "device/block/long_segments.hpp"
#include "device/core/access.hpp"

namespace rocprim_shim {

// A load for `Map`. The first `*len` words come from `prefix`. The others come from `rest`, or are `padding`
// if `rest` has no data.
struct LoadPrefix {
    const uint32_t* len;
    LoadWord prefix;
    LoadWord rest;
    uint64_t padding;

    __device__ uint64_t operator()(size_t i) const {
        if (i < *len) return prefix(i);
        return rest.data ? rest(i) : padding;
    }
};

// A `ForEach` body over the keys, whose ranks have up to 32 bits. It writes a key's segment above the key's
// rank. The keys after the last segment tie, so a stable sort leaves them where they are.
struct WriteSegmentAndRank {
    Segments segments;
    LoadRank ranks;
    StoreWord words;

    __device__ void operator()(size_t i) const {
        const uint64_t segment =
            partition_point(size_t(0), segments.count, [&](size_t own) { return segments.ends[own] <= i; });
        words(i, segment << 32 | (segment < segments.count ? ranks(i) : 0));
    }
};

// A `ForEach` body over the entries of a list of long segments, which writes their offsets. An unused entry
// gives an empty segment at the end of the last real segment.
struct WriteLongOffsets {
    Segments segments;
    LongSegments list;
    uint32_t* begins;
    uint32_t* ends;

    __device__ void operator()(size_t index) const {
        const bool is_used = list.is_used(index);
        const size_t segment = is_used ? list.segment(index) : segments.count - 1;
        begins[index] = uint32_t(is_used ? segments.begin(segment) : segments.end(segment));
        ends[index] = uint32_t(segments.end(segment));
    }
};

}  // namespace rocprim_shim
