// The counting sort of 16-bit keys with no values.
#include "device/sort/counting.hpp"

#include "device/sort/tuning.hpp"
#include "host/launch.hpp"
#include "src/block/counts.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {

bool sort_by_counting(Call& call, const SortJob& job) {
    if (job.key.size != 2 || job.values.size != 0 || !job.is_whole() || !job.uses_all_bits()) return false;
    // The counts have 32 bits.
    if (job.len > UINT32_MAX) return false;

    const auto input = VectorView<uint16_t>::of(job.keys.input, job.len);
    const auto output = VectorView<uint16_t>::of(job.keys.output, job.len);
    // Enough rounds for any alignment of the keys, so that the scratch's size does not depend on
    // the alignment.
    const size_t rounds = divide_up(job.len + KeyVector::width, KeyCounts::round_len);
    KeyCounts totals = {job.order<uint32_t>(), call.take<uint32_t>(KeyCounts::codes + rounds), nullptr};
    const bool is_float = totals.order.is_float();
    if (is_float)
        totals.zero_signs =
            job.keys.spare ? reinterpret_cast<uint8_t*>(job.keys.spare) : call.take<uint8_t>(job.len);

    call.set(totals.counts, 0, KeyCounts::codes * sizeof(uint32_t));
    // A round takes an even block and an odd one.
    const size_t block_pairs = divide_up(tuning::counting_resident_blocks * compute_units(), 2);
    launch(call, 2 * lesser<size_t>(rounds, block_pairs), CountKeys{totals, input, uint32_t(rounds)});
    sum_counts(call, totals.counts, KeyCounts::codes + rounds);
    if (is_float) launch(call, rounds, RecordZeroSigns{totals, input});
    launch(call, divide_up(output.vector_count(), WriteSortedKeys::tile_vectors),
           WriteSortedKeys{totals, output});
    return true;
}

}  // namespace rocprim_shim
