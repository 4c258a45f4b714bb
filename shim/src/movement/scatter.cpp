// Scatter, and the inverse of a permutation.
#include "device/movement/scatter.hpp"

#include "device/movement/tuning.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/movement.h"

namespace rocprim_shim {
namespace {

void scatter(Call& call, const rocprim_shim_scatter_args& args) {
    const size_t len = args.indices.len;
    require(len <= segment_limit, "there are too many indices to scatter");
    const size_t slots = lesser(args.output_len, tuning::scatter_slots_per_index * len);
    const bool is_direct = slots == args.output_len;
    const bool may_be_distinct = is_direct && len <= slots && slots >= tuning::scatter_marks_from;
    // The flags, the slots and the marks lie together, and are cleared at once.
    constexpr size_t flag_words = sizeof(ScatterFlags) / sizeof(uint32_t);
    const size_t word_count = flag_words + slots + (may_be_distinct ? divide_up(slots, 32) : 0);
    uint32_t* const words = call.take<uint32_t>(word_count);
    call.set(words, 0, word_count * sizeof *words);
    const ScatterTable table = {load_integers(args.indices).words,
                                index_limit(args.indices.type, args.output_len),
                                words + flag_words,
                                slots,
                                is_direct,
                                reinterpret_cast<ScatterFlags*>(words),
                                may_be_distinct ? words + flag_words + slots : nullptr};

    const size_t tiles = divide_up(len, map_tile);
    const Alarm alarm = Alarm::at(args.alarm);
    if (may_be_distinct) launch(call, tiles, ClaimSlots{table, len, alarm, /*only_marks=*/true});
    launch(call, tiles, ClaimSlots{table, len, alarm, /*only_marks=*/false});
    const CopyElement copy = copy_element(args.payload);
    map(call, copy.parts_in(slots), LoadSlotHolder{table, len, copy.part_bits}, MoveSlotHolder{table, copy});
}

template <class W>
void invert_into(Call& call, rocprim_shim_numbers permutation, W* inverse) {
    call.set(inverse, 0xFF, permutation.len * sizeof(W));
    const StoreFirstPosition<W> store = {inverse, index_limit(permutation.type, permutation.len)};
    map(call, permutation.len, load_integers(permutation).words, store);
}

void invert(Call& call, const rocprim_shim_invert_args& args) {
    const StoreWord output = store_integers(args.inverse);
    if (output.size == sizeof(AtomicU64))
        return invert_into(call, args.permutation, static_cast<AtomicU64*>(output.data));
    if (output.size == sizeof(uint32_t))
        return invert_into(call, args.permutation, static_cast<uint32_t*>(output.data));
    // No atomic is narrower than 4 bytes.
    uint32_t* const wide = call.take<uint32_t>(args.permutation.len);
    invert_into(call, args.permutation, wide);
    map(call, args.permutation.len, LoadFrom<uint32_t>{wide}, output);
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_scatter, scatter)
SHIM_ENTRY_POINT(rocprim_shim_invert, invert)

}  // namespace rocprim_shim
