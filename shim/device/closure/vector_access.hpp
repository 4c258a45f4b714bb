// Vectors: consecutive elements that a thread reads or writes in one access.
#pragma once
#include "device/closure/packed.hpp"
#include "device/core/vectors.hpp"

namespace rocprim_shim {

template <class Element, unsigned Len>
struct ElementVector {
    Element at[Len];
};

// The bytes of a vector, with the alignment that can be assumed for it. The vector's buffer starts at a
// multiple of `vector_bytes`, and the index of its first element is a multiple of `Len`.
template <class Element, unsigned Len, unsigned Bytes = sizeof(Element) * Len>
using VectorBytes = Packed<Bytes, Len == 1 ? alignof(Element) : lesser(Bytes & (0u - Bytes), vector_bytes)>;

template <unsigned Len, class Element>
__device__ ElementVector<Element, Len> read_vector(const Element* first) {
    const VectorBytes<Element, Len> bytes = *reinterpret_cast<const VectorBytes<Element, Len>*>(first);
    return bit_cast<ElementVector<Element, Len>>(bytes);
}

template <class Element, unsigned Len>
__device__ void write_vector(Element* first, const ElementVector<Element, Len>& vector) {
    *reinterpret_cast<VectorBytes<Element, Len>*>(first) = bit_cast<VectorBytes<Element, Len>>(vector);
}

}  // namespace rocprim_shim
