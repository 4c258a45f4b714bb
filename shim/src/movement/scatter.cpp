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
    const ScatterTable table = {load_integers(args.indices).words,
                                index_limit(args.indices.type, args.output_len),
                                call.take<uint32_t>(slots + 1), slots, slots == args.output_len};
    const CopyElement copy = copy_element(args.payload);
    call.set(table.holders, 0, (slots + 1) * sizeof(uint32_t));
    launch(call, divide_up(len, map_tile), ClaimSlots{table, len, Alarm::at(args.alarm)});
    map(call, copy.parts_in(slots), LoadSlotHolder{table.holders, slots, copy.part_bits},
        MoveSlotHolder{table, copy});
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
