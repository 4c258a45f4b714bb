// Gather, and the search for the first index that is out of range.
#include "device/movement/gather.hpp"

#include <algorithm>

#include "host/arguments.hpp"
#include "rocprim_shim/movement.h"
#include "src/block/fill.hpp"
#include "src/block/find_first.hpp"
#include "src/movement/movement.hpp"

namespace rocprim_shim {
namespace {

template <class W>
void gather_words(Call& call, const CopyElement& elements, LoadWord indices, uint64_t limit, size_t len,
                  const void* fallback, Alarm alarm) {
    const size_t element_words = elements.size / sizeof(W);
    const IndexedWords words = {indices, limit, element_words, len * element_words, alarm};
    const Gather<W> kernel = {static_cast<const W*>(elements.input), static_cast<W*>(elements.output), words,
                              static_cast<const W*>(fallback)};
    if constexpr (is_same<W, GatherSlabs::W>) {
        const bool must_repeat = len > limit;
        if (must_repeat && element_words >= 2 * GatherSlabs::slab_words) {
            const GatherSlabs slabs = {kernel, len};
            return launch(call, blocks_for(slabs.tile_count(), 1), slabs);
        }
    }
    launch(call, blocks_for(words.word_count, map_tile), kernel);
}

// Gathers in the widest word or vector in which the elements can be moved.
void gather_or(Call& call, const CopyElement& elements, LoadWord indices, uint64_t limit, size_t len,
               const void* fallback, Alarm alarm) {
    const auto addresses =
        reinterpret_cast<uintptr_t>(elements.input) | reinterpret_cast<uintptr_t>(elements.output);
    if ((addresses | elements.size) % vector_bytes == 0)
        return gather_words<Vector<uint32_t>>(call, elements, indices, limit, len, fallback, alarm);
    with_word(elements.word_size, [&](auto word) {
        gather_words<decltype(word)>(call, elements, indices, limit, len, fallback, alarm);
    });
}

// Builds the fallback element in the scratch, by repeating the host's value. Returns null if the value is
// all zeros.
const void* fallback_element(Call& call, size_t element_size, const char* value, size_t value_size) {
    if (std::all_of(value, value + value_size, [](char byte) { return byte == 0; })) return nullptr;
    require(element_size % value_size == 0, "an element must be a whole number of the fallback");
    char* const element = call.take(element_size);
    fill(call, element, element_size / value_size, value, value_size);
    return element;
}

void gather_by_any_indices(Call& call, const rocprim_shim_gather_args& args) {
    const void* const fallback = fallback_element(
        call, args.payload.size, static_cast<const char*>(args.fallback), args.fallback_size);
    const uint64_t limit = index_limit(args.indices.type, args.input_len);
    gather_or(call, copy_element(args.payload), load_integers(args.indices).words, limit, args.indices.len,
              fallback, Alarm::at(args.alarm));
}

void find_first_out_of_range(Call& call, const rocprim_shim_first_out_of_range_args& args) {
    // A negative index reads as more than this bound, whatever the length.
    const size_t bound = lesser<size_t>(args.len, PTRDIFF_MAX);
    const Segments limits = args.segments ? checked_segments(args.segments, PTRDIFF_MAX)
                                          : Segments::rows(args.indices.len, bound, /*stride=*/0);
    require(limits.count == args.indices.len, "there must be a segment for each index");
    find_first(call, IsOutOfRange{load_integers(args.indices), limits}, args.verdict);
}

}  // namespace

void gather(Call& call, const CopyElement& elements, LoadWord indices, size_t len) {
    gather_or(call, elements, indices, all_ones<uint64_t>, len, nullptr, {});
}

SHIM_ENTRY_POINT(rocprim_shim_gather, gather_by_any_indices)
SHIM_ENTRY_POINT(rocprim_shim_first_out_of_range, find_first_out_of_range)

}  // namespace rocprim_shim
