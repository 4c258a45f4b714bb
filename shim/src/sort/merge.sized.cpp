// The vendor's merge sort, for keys of SHIM_SIZE bytes.
#include "cells.hpp"
#include "merge_sort.hpp"
#include "support/iterators.hpp"
#include "support/order.hpp"

namespace rocprim_shim::sorting {
namespace {

// A total order, as it must be: with any other, both vendors' merges go out of bounds.
template <class Code, bool Float>
struct Less {
    // The lower of the two adjacent codes that a float's zeros have.
    static constexpr Code first_zero = Code(~Code(0)) >> 1;
    SHIM_FN bool operator()(Code a, Code b) const { return a + (Float && a == first_zero) < b; }
};

// Order's code, with all but the direction fixed at compile time: each pass loads and stores through it.
template <class Code, bool Float>
struct Codec {
    Code flip;
    SHIM_FN static Code reflect(Code bits) {
        const Code negative = Code(std::make_signed_t<Code>(bits) >> (8 * sizeof(Code) - 1));
        return Float ? bits ^ (negative & Less<Code, Float>::first_zero) : bits;
    }
    SHIM_FN Code encode(Code bits) const { return reflect(bits) ^ flip; }
    SHIM_FN Code decode(Code code) const { return reflect(code ^ flip); }
};

}  // namespace

template <size_t KeySize>
void merge_sort(Call& call, Cell cell, const Buffers& buffers, uint32_t len, Type key_type, bool descending) {
    with_cell<KeySize, has_merge_cell>(cell, [&](auto at) {
        using Code = Word<KeySize>;
        constexpr bool is_float = decltype(at)::cell.kind == Kind::Float;
        const Codec<Code, is_float> codec = {Order<Code>::of(key_type, descending).flip};
        const auto keys = [&](void* data) { return coded<Code>(static_cast<Code*>(data), codec); };
        const auto typed = decltype(at)::typed(buffers);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::merge_sort(temp, bytes, keys(buffers.keys), keys(buffers.other_keys), typed.values,
                                      typed.other_values, len, Less<Code, is_float>{}, call.stream());
        });
    });
}

template void merge_sort<SHIM_SIZE>(Call&, Cell, const Buffers&, uint32_t, Type, bool);

}  // namespace rocprim_shim::sorting
