// The order of keys, as the usual radix sort transform: the bits of a key become an unsigned code that
// compares as the key does. A signed integer has its sign bit inverted. A positive float also has its sign
// bit inverted, and a negative float has every bit inverted. For a descending order, every bit of the code is
// then inverted.
//
// The key's type is run-time data, so one kernel serves both directions, and every key type that fits the
// kernel's code type.
#pragma once
#include "device/core/elements.hpp"

namespace rocprim_shim {

// The type of a key's code. Keys of up to 4 bytes share the kernels of a 32-bit code.
template <class Key>
using CodeOf = Conditional<(sizeof(Key) > 4), uint64_t, uint32_t>;

// Like `with_word`, but instantiates `function` only for the words whose code type is `Code`.
SHIM_EITHER_SIDE
template <class Code, class Function>
SHIM_FN void with_key_word(size_t size, Function&& function) {
    if constexpr (sizeof(Code) == 8)
        function(uint64_t{});
    else if (size == 4)
        function(uint32_t{});
    else if (size == 2)
        function(uint16_t{});
    else
        function(uint8_t{});
}

// The bits `begin..end` of a key, counted from the lowest. Throughout the shim, `a..b` leaves out b, and
// `a..=b` includes it.
struct BitRange {
    unsigned begin;
    unsigned end;

    SHIM_FN unsigned width() const { return end - begin; }
    SHIM_FN uint64_t mask() const { return low_bits(end) ^ low_bits(begin); }
};

// Converts between keys and their codes. `Code` is a word at least as wide as the key. A key is passed as its
// bits, zero-extended.
template <class Code>
struct KeyOrder {
    // A mask of all the key's bits, which is also the greatest possible code.
    Code all_bits;
    // The bits that are copied to the code: a float's magnitude, or an integer's bit range.
    Code copied_bits;
    // The bits that are then inverted: `negative_flip` for a negative float, and `flip` for any other key.
    Code flip;
    Code negative_flip;
    // These three masks describe a float. They are 0 for an integer.
    Code sign_bit;
    Code magnitude_bits;
    Code infinity;

    SHIM_FN static KeyOrder of(Format format, bool descending) {
        const Code top_bit = Code(format.top_bit());
        KeyOrder order = {};
        order.all_bits = Code(low_bits(format.bits()));
        order.copied_bits = order.all_bits;
        if (format.kind != Kind::Unsigned) order.flip = top_bit;
        if (descending) order.flip ^= order.all_bits;
        order.negative_flip = order.flip;
        if (format.kind != Kind::Float) return order;

        order.sign_bit = top_bit;
        order.magnitude_bits = Code(top_bit - 1);
        order.infinity = Code(order.magnitude_bits & ~low_bits(format.fraction_bits));
        order.copied_bits = order.magnitude_bits;
        order.negative_flip ^= order.all_bits;
        return order;
    }

    // The order of keys that are codes already.
    SHIM_FN static KeyOrder of_codes() { return of(format_of<Code>(), false); }

    // Orders integers by the bits in `range` alone. The other bits are then the same in every code.
    SHIM_FN KeyOrder within(BitRange range) const {
        KeyOrder order = *this;
        order.copied_bits &= Code(range.mask());
        return order;
    }

    // The key's code. Every key has a different code, so -0 comes just before +0.
    SHIM_FN Code encode(Code key) const { return code_of(key, (key & sign_bit) != 0); }

    // The key's rank: the code that a sort compares, and not a position in the sorted order. The rank equals
    // `encode(key)`, except that -0 gets the code of +0.
    SHIM_FN Code rank(Code key) const { return code_of(key, key > sign_bit); }

    // With `nans_last`, every NaN has the greatest rank.
    SHIM_FN Code rank(Code key, bool nans_last) const {
        return nans_last && is_nan(key) ? all_bits : rank(key);
    }

    // Undoes `encode`. With a bit range, only the bits within it come back.
    SHIM_FN Code decode(Code code) const {
        const Code key = code ^ flip;
        return key ^ ((key & sign_bit) ? magnitude_bits : 0);
    }

    // Whether there is no bit range.
    SHIM_FN bool has_all_bits() const { return is_float() || copied_bits == all_bits; }

    // Whether `decode` gives back the key that has this rank. A zero's rank has lost the sign.
    SHIM_FN bool determines_key(Code key_rank) const {
        return has_all_bits() && !(is_float() && key_rank == rank(0));
    }

    // A key that no other comes after, for padding.
    SHIM_FN Code last_key() const { return decode(all_bits); }

    SHIM_FN bool is_float() const { return sign_bit != 0; }
    SHIM_FN bool is_nan(Code key) const { return (key & magnitude_bits) > infinity; }
    // The bits of the NaN that is positive and quiet, and has no payload.
    SHIM_FN Code canonical_nan() const { return infinity | (infinity >> 1); }

private:
    SHIM_FN Code code_of(Code key, bool is_negative) const {
        return (key & copied_bits) ^ (is_negative ? negative_flip : flip);
    }
};

}  // namespace rocprim_shim
