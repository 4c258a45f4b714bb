// Keys of a run-time type, as the numbers that a sort orders them by.
#pragma once
#include "support/order.hpp"

namespace rocprim_shim::kernels {

// Keys of up to 4 bytes share the kernels of a 32-bit code.
template <class W>
using CodeOf = Word<(sizeof(W) > 4 ? 8 : 4)>;

// Calls `f` with a value of the code type for keys of `size` bytes.
template <class F>
void with_key_code(size_t size, F f) {
    if constexpr (any_built(8))
        if (size == 8) return f(uint64_t{});
    f(uint32_t{});
}

// Calls `f` with a value of the unsigned type of `size` bytes, whose code is `Code`.
SHIM_EITHER_SIDE
template <class Code, class F>
SHIM_FN void with_key_word(size_t size, F&& f) {
    if constexpr (sizeof(Code) == 8)
        f(uint64_t{});
    else
        size == 4 ? f(uint32_t{}) : size == 2 ? f(uint16_t{}) : f(uint8_t{});
}

template <class Code>
struct Ranks {
    Order<Code> order;
    Code mask;

    static Ranks of(Type type, bool descending, unsigned begin_bit = 0, unsigned end_bit = 64) {
        require(begin_bit <= end_bit && end_bit <= 64, "the bit range is outside the key");
        const auto below = [](unsigned bit) { return bit == 64 ? ~uint64_t(0) : (uint64_t(1) << bit) - 1; };
        const auto order = Order<Code>::of(type, descending);
        return {order, Code((below(end_bit) ^ below(begin_bit)) & order.all)};
    }
    // For keys that are ranks already.
    SHIM_FN static Ranks unchanged() { return {{Code(~Code(0)), 0, 0, 0, 0}, Code(~Code(0))}; }

    // Order's own code, as the host and the vendors make it.
    SHIM_FN Code exact(Code bits) const { return order.rank(bits) & mask; }
    // In the same order, in fewer instructions: negating a float's magnitude ties its zeros too.
    SHIM_FN Code operator()(Code bits) const {
        return ((bits & order.sign ? order.sign - bits : bits) ^ order.flip) & mask;
    }
    // A key that no other comes after.
    SHIM_FN Code last_key() const { return order.decode(order.all); }
};

}  // namespace rocprim_shim::kernels
