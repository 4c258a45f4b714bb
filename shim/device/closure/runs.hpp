// Runs of consecutive elements, which a thread reads or writes in one access.
#pragma once
#include "device/closure/packed.hpp"
#include "device/core/vectors.hpp"

namespace rocprim_shim {

template <class Element, unsigned Len>
struct Run {
    Element at[Len];
};

// The bytes of a run. Its buffer starts at a multiple of `vector_bytes`, and it at a multiple of its length.
template <class Element, unsigned Len, unsigned Bytes = sizeof(Element) * Len>
using RunBytes = Packed<Bytes, Len == 1 ? alignof(Element) : lesser(Bytes & (0u - Bytes), vector_bytes)>;

template <unsigned Len, class Element>
__device__ Run<Element, Len> read_run(const Element* first) {
    const RunBytes<Element, Len> bytes = *reinterpret_cast<const RunBytes<Element, Len>*>(first);
    return bit_cast<Run<Element, Len>>(bytes);
}

template <class Element, unsigned Len>
__device__ void write_run(Element* first, const Run<Element, Len>& run) {
    *reinterpret_cast<RunBytes<Element, Len>*>(first) = bit_cast<RunBytes<Element, Len>>(run);
}

}  // namespace rocprim_shim
