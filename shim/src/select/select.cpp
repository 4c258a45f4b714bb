// Selection and partition by a test. Both use our own kernels. CUB's and rocPRIM's partitions write the
// rejected elements backwards, and the kernel that rocPRIM uses for selection and partition can hang on
// some GPUs.
#include "rocprim_shim/select.h"

#include "device/block/compare.hpp"
#include "device/select/flagged_words.hpp"
#include "src/block/bitmap.hpp"
#include "src/block/scans.hpp"

namespace rocprim_shim {
namespace {

static_assert(outcome_less == uint32_t(ROCPRIM_SHIM_LESS) && outcome_equal == uint32_t(ROCPRIM_SHIM_EQUAL) &&
              outcome_greater == uint32_t(ROCPRIM_SHIM_GREATER) &&
              outcome_unordered == uint32_t(ROCPRIM_SHIM_UNORDERED));

// Whether the call is the plain case that has a single-pass kernel. Each element is one aligned word of 2
// bytes or more, an element passes if its one-byte flag is not 0, and there is no other output but the count.
bool selects_words_by_flags(const rocprim_shim_select_args& args) {
    constexpr uint32_t not_equal = outcome_less | outcome_greater | outcome_unordered;
    const bool has_flags =
        format_of(args.tested.type).size == 1 && args.passing == not_equal && args.scalar == 0;
    const bool has_words =
        args.payload.size >= 2 && copy_element(args.payload).word_size == args.payload.size;
    return has_flags && has_words && !args.partitions && !args.indices.data;
}

void select_in_single_pass(Call& call, const rocprim_shim_select_args& args) {
    with_word(args.payload.size, [&](auto word) {
        using W = decltype(word);
        if constexpr (sizeof(W) > 1) {
            using Kernel = CompactFlaggedWords<W>;
            const size_t tiles = divide_up(args.tested.len, Kernel::tile_len);
            const CompactJob job =
                prepare_compaction(call, args.tested.len, tiles, sizeof(W) + 1, args.count);
            const FlaggedWords<W> words = {static_cast<const uint8_t*>(args.tested.data),
                                           static_cast<const W*>(args.payload.input),
                                           static_cast<W*>(args.payload.output)};
            launch(call, tiles, Kernel{job, words});
        }
    });
}

void select(Call& call, rocprim_shim_select_args args) {
    const Numbers tested = Numbers::checked(args.tested);
    require(tested.len <= segment_limit, "the input is too long to select from");
    require(args.passing < 2 * outcome_unordered, "there is no such test");
    if (!args.count) args.count = call.take<uint64_t>(1);
    if (tested.len == 0) return call.set(args.count, 0, sizeof *args.count);
    args.payload.input =
        call.apart_from(args.payload.input, args.payload.output, tested.len * args.payload.size);
    if (selects_words_by_flags(args)) return select_in_single_pass(call, args);

    const Bitmap passed = mark_matches(call, tested, args.passing, args.scalar);
    SelectionOutputs outputs = {};
    outputs.payload = copy_element(args.payload);
    outputs.indices = store_integers(args.indices);
    outputs.count = args.count;
    compact(call, passed, outputs);
    if (!args.partitions) return;
    SelectionOutputs rejected = {};
    rejected.payload = outputs.payload;
    compact(call, passed, rejected, /*takes_rejected=*/true);
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_select, select)

}  // namespace rocprim_shim
