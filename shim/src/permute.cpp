// Gather, scatter and reverse.
#include "rocprim_shim/permute.h"

#include "algorithms.hpp"
#include "device/move/gather.hpp"
#include "device/move/reverse.hpp"
#include "device/move/scatter.hpp"
#include "find_first.hpp"
#include "host/arguments.hpp"

using namespace rocprim_shim;

void rocprim_shim::gather(Call& call, const CopyElement& elements, LoadWord indices, size_t len) {
    with_word(elements.word_size, [&](auto word) {
        using W = decltype(word);
        const size_t element_words = elements.size / sizeof(W);
        const size_t output_words = len * element_words;
        const Gather<W> kernel = {static_cast<const W*>(elements.input), static_cast<W*>(elements.output),
                                  indices, element_words, output_words};
        launch(call, blocks_for(output_words, map_tile), kernel);
    });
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

rocprim_shim_status rocprim_shim_scatter(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_numbers indices, rocprim_shim_payload payload,
                                         size_t output_len) {
    return run(queue, scratch, [&](Call& call) {
        require(indices.len <= segment_limit, "there are too many indices to scatter");
        const size_t slots = lesser(output_len, tuning::scatter_slots_per_index * indices.len);
        const ScatterTable table = {load_integers(indices).words, call.take<uint32_t>(slots), slots,
                                    slots == output_len};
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
