// Gather, scatter, repeat and reverse.
#include "rocprim_shim/permute.h"

#include <algorithm>
#include <type_traits>

#include "algorithms.hpp"
#include "device/core/vectors.hpp"
#include "device/move/gather.hpp"
#include "device/move/repeat.hpp"
#include "device/move/reverse.hpp"
#include "device/move/scatter.hpp"
#include "find_first.hpp"
#include "host/arguments.hpp"

using namespace rocprim_shim;

namespace {

// Calls `function` with a value of the widest word or vector that the elements are made of, and their words.
template <class Function>
void with_indexed_words(const CopyElement& elements, LoadWord indices, uint64_t limit, size_t len,
                        Function function) {
    const auto call_with = [&](auto word) {
        const size_t element_words = elements.size / sizeof word;
        function(word, IndexedWords{indices, limit, element_words, len * element_words});
    };
    const auto addresses =
        reinterpret_cast<uintptr_t>(elements.input) | reinterpret_cast<uintptr_t>(elements.output);
    if ((addresses | elements.size) % vector_bytes == 0)
        call_with(Vector<uint32_t>{});
    else
        with_word(elements.word_size, call_with);
}

void gather_or(Call& call, const CopyElement& elements, LoadWord indices, uint64_t limit, size_t len,
               const void* fallback) {
    with_indexed_words(elements, indices, limit, len, [&](auto word, IndexedWords words) {
        using W = decltype(word);
        const Gather<W> kernel = {static_cast<const W*>(elements.input), static_cast<W*>(elements.output),
                                  words, static_cast<const W*>(fallback)};
        if constexpr (std::is_same_v<W, GatherSlabs::W>) {
            const bool must_repeat = len > limit;
            if (must_repeat && words.element_words >= 2 * GatherSlabs::slab_words) {
                const GatherSlabs slabs = {kernel, len};
                return launch(call, blocks_for(slabs.tile_count(), 1), slabs);
            }
        }
        launch(call, blocks_for(words.word_count, map_tile), kernel);
    });
}

// An element in the scratch, made of copies of the host's value; or null, if that is zeros.
const void* fallback_element(Call& call, size_t element_size, const char* value, size_t value_size) {
    if (std::all_of(value, value + value_size, [](char byte) { return byte == 0; })) return nullptr;
    require(element_size % value_size == 0, "an element must be a whole number of the fallback");
    char* const element = call.take(element_size);
    fill(call, element, element_size / value_size, value, value_size);
    return element;
}

template <class W>
void invert(Call& call, rocprim_shim_numbers permutation, W* inverse) {
    call.set(inverse, 0xFF, permutation.len * sizeof(W));
    const StoreFirstPosition<W> store = {inverse, index_limit(permutation.type, permutation.len)};
    map(call, permutation.len, load_integers(permutation).words, store);
}

}  // namespace

void rocprim_shim::gather(Call& call, const CopyElement& elements, LoadWord indices, size_t len) {
    gather_or(call, elements, indices, all_ones<uint64_t>, len, nullptr);
}

rocprim_shim_status rocprim_shim_first_out_of_range(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                    rocprim_shim_numbers indices, size_t len, size_t* first) {
    return run(queue, scratch, [&](Call& call) {
        // A negative index reads as more than this, whatever the length.
        const size_t bound = lesser<size_t>(len, PTRDIFF_MAX);
        find_first(call, indices.len, IsOutOfRange{load_integers(indices), bound}, first);
    });
}

rocprim_shim_status rocprim_shim_gather(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        rocprim_shim_numbers indices, rocprim_shim_payload payload) {
    return run(queue, scratch, [&](Call& call) {
        gather(call, copy_element(payload), load_integers(indices).words, indices.len);
    });
}

rocprim_shim_status rocprim_shim_gather_or(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           rocprim_shim_numbers indices, rocprim_shim_payload payload,
                                           size_t input_len, const void* fallback, size_t fallback_size) {
    return run(queue, scratch, [&](Call& call) {
        const void* const element =
            fallback_element(call, payload.size, static_cast<const char*>(fallback), fallback_size);
        gather_or(call, copy_element(payload), load_integers(indices).words,
                  index_limit(indices.type, input_len), indices.len, element);
    });
}

rocprim_shim_status rocprim_shim_invert(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        rocprim_shim_numbers permutation, rocprim_shim_results inverse) {
    return run(queue, scratch, [&](Call& call) {
        const StoreWord output = store_integers(inverse);
        if (output.size == sizeof(AtomicU64))
            return invert(call, permutation, static_cast<AtomicU64*>(output.data));
        if (output.size == sizeof(uint32_t))
            return invert(call, permutation, static_cast<uint32_t*>(output.data));
        // No atomic is narrower than 4 bytes.
        uint32_t* const wide = call.take<uint32_t>(permutation.len);
        invert(call, permutation, wide);
        map(call, permutation.len, LoadFrom<uint32_t>{wide}, output);
    });
}

rocprim_shim_status rocprim_shim_repeat(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_segments* segments, rocprim_shim_payload payload) {
    return run(queue, scratch, [&](Call& call) {
        const Repeat repeat = {checked_segments(segments, PTRDIFF_MAX), copy_element(payload)};
        if (payload.size != 0) for_each(call, repeat.copy.parts_in(repeat.segments.extent), repeat);
    });
}

rocprim_shim_status rocprim_shim_scatter(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_numbers indices, rocprim_shim_payload payload,
                                         size_t output_len) {
    return run(queue, scratch, [&](Call& call) {
        require(indices.len <= segment_limit, "there are too many indices to scatter");
        const size_t slots = lesser(output_len, tuning::scatter_slots_per_index * indices.len);
        const ScatterTable table = {load_integers(indices).words, index_limit(indices.type, output_len),
                                    call.take<uint32_t>(slots), slots, slots == output_len};
        const CopyElement copy = copy_element(payload);
        call.set(table.holders, 0, slots * sizeof(uint32_t));
        launch(call, divide_up(indices.len, map_tile), ClaimSlots{table, indices.len});
        map(call, copy.parts_in(slots), LoadSlotHolder{table.holders, copy.part_bits},
            MoveSlotHolder{table, copy});
    });
}

rocprim_shim_status rocprim_shim_reverse(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_payload payload, size_t len) {
    return run(queue, scratch, [&](Call& call) {
        with_word(copy_element(payload).word_size, [&](auto word) {
            using W = decltype(word);
            const size_t element_words = payload.size / sizeof(W);
            const Reverse<W> reverse = {static_cast<const W*>(payload.input), static_cast<W*>(payload.output),
                                        len, element_words};
            for_each(call, divide_up(len, 2) * element_words, reverse);
        });
    });
}
