// Adapts a closure to the fold interface of block/fold.hpp.
#pragma once
#include "device/block/chunks.hpp"
#include "device/block/tuning.hpp"
#include "device/closure/closure.hpp"
#include "device/closure/tuning.hpp"

namespace rocprim_shim {

SHIM_FN constexpr unsigned fold_loads_of(ClosureShape shape) {
    shape.cost *= tuning::closure_reduce_copies;
    return shape.items_per_thread(tuning::fold_loads, shape.item_bytes);
}

template <class Closure>
struct ClosureFold {
    using Accumulator = typename Closure::Item;
    static constexpr bool commutes = Closure::commutes;
    static constexpr bool has_float_sum = Closure::has_float_sum;
    static constexpr unsigned loads = fold_loads_of(Closure::shape);
    Closure closure;

    __device__ Accumulator identity() const { return closure.identity(); }
    __device__ Accumulator operator()(const Accumulator& a, const Accumulator& b) const {
        return closure.combine(a, b);
    }

    template <class Function>
    __device__ void with_load(Function function) const {
        function([&](size_t i) { return closure.load(i); });
    }

    template <class Function>
    __device__ void with_store(Function function) const {
        function([&](size_t i, const Accumulator& value) { closure.store(i, value, 0); });
    }

    __device__ void write_result(size_t segment, size_t segment_begin, const Accumulator& value) const {
        closure.store(segment, closure.combine(closure.start(), value), segment_begin);
    }
};

// The fields of a `Chunks` that the host can fill in without the closure's type, and whether a
// scan is exclusive.
struct ChunksJob {
    Segments segments;
    size_t chunk_len;
    size_t count;
    void* tails;
    bool is_exclusive;

    template <class Closure>
    __device__ Chunks<ClosureFold<Closure>> chunks_of(const Closure& closure) const {
        return {{closure},           segments, chunk_len, count, static_cast<typename Closure::Item*>(tails),
                Closure::is_reversed};
    }
};

}  // namespace rocprim_shim
