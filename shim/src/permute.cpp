// Gather, scatter and reverse.
#include "rocprim_shim/permute.h"

#include "kernels/columns.hpp"
#include "kernels/find.hpp"
#include "support/segments.hpp"

using namespace rocprim_shim;

namespace {

using kernels::LoadInteger, kernels::Mover;

struct OutOfRange {
    LoadInteger indices;
    size_t len;
    __device__ bool operator()(size_t i) const { return indices(i) >= len; }
};

// A scatter first finds, for each index, the last element that has it. A slot of the table holds that
// element's position plus one. Where the output is not much longer than the input, each index has a slot of
// its own.
struct Claim {
    LoadInteger indices;
    uint32_t* table;
    size_t slots;
    bool direct;

    __device__ void operator()(size_t i, uint64_t index) const {
        const uint32_t mine = uint32_t(i + 1);
        size_t slot = direct ? index : ((index ^ index >> 29) * 0x9E3779B97F4A7C15 >> 32) * slots >> 32;
        for (; !direct; slot = slot + 1 == slots ? 0 : slot + 1) {
            const uint32_t holder = atomicCAS(&table[slot], 0u, mine);
            if (holder == 0 || indices(holder - 1) == index) break;
        }
        atomicMax(&table[slot], mine);
    }
};

struct Deliver {
    LoadInteger indices;
    Mover move;
    __device__ void operator()(size_t, uint64_t holder) const {
        if (holder) move(indices(holder - 1), holder - 1);
    }
};

// Each thread exchanges a word of an element with that of its mirror image, so it works in place.
template <class W>
struct Reverse {
    const W* input;
    W* output;
    size_t len, words;

    __device__ void operator()(size_t i) const {
        const size_t mirror = words == 1 ? len - 1 - i : (len - 1 - i / words) * words + i % words;
        const W front = input[i], back = input[mirror];
        output[i] = back, output[mirror] = front;
    }
};

}  // namespace

rocprim_shim_status rocprim_shim_first_out_of_range(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                    rocprim_shim_numbers indices, size_t len, size_t* first) {
    return run(queue, scratch, [&](Call& call) {
        const OutOfRange test{LoadInteger::of(indices), lesser<size_t>(len, PTRDIFF_MAX)};
        kernels::find_first(call, indices.len, test, first);
    });
}

rocprim_shim_status rocprim_shim_gather(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        rocprim_shim_numbers indices, rocprim_shim_payload payload) {
    return run(queue, scratch, [&](Call& call) {
        kernels::map(call, indices.len, LoadInteger::of(indices), Mover::of(payload));
    });
}

rocprim_shim_status rocprim_shim_scatter(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_numbers indices, rocprim_shim_payload payload,
                                         size_t output_len) {
    return run(queue, scratch, [&](Call& call) {
        require(indices.len <= segment_limit, "there are too many indices to scatter");
        const LoadInteger load = LoadInteger::of(indices);
        const size_t slots = lesser(output_len, 2 * indices.len);
        uint32_t* table = call.take<uint32_t>(slots);
        call.set(table, 0, slots * sizeof *table);
        kernels::map(call, indices.len, load, Claim{load, table, slots, slots == output_len});
        kernels::map(call, slots, kernels::LoadLow{table, 4}, Deliver{load, Mover::of(payload)});
    });
}

rocprim_shim_status rocprim_shim_reverse(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_payload payload, size_t len) {
    return run(queue, scratch, [&](Call& call) {
        with_word(Mover::of(payload).word, [&](auto word) {
            using W = decltype(word);
            const size_t words = payload.size / sizeof(W);
            kernels::for_each(call, divide_up(len, 2) * words,
                              Reverse<W>{static_cast<const W*>(payload.input),
                                         static_cast<W*>(payload.output), len, words});
        });
    });
}
