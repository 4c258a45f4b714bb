// The paths that a sort can take. Every path gives the same bytes.
#pragma once

#include "device/sort/ordered_input.hpp"
#include "device/sort/tuning.hpp"
#include "src/sort/sort.hpp"
#include "src/sort/variants.hpp"

namespace rocprim_shim {

inline SortVariant variant_of(const SortJob& job) {
    return {job.key.kind == Kind::Float ? Kind::Float : Kind::Unsigned, job.key.size, job.values.size};
}

// The bits to invert in each key, so that the variant gives the job's order.
inline uint64_t flip_for_variant(const SortJob& job) {
    const auto order = job.order<uint64_t>();
    if (!order.is_float()) return order.flip;
    // Negating floats reverses their order, and keeps the zeros equal.
    return job.descending ? order.sign_bit : 0;
}

// Only `SortJob::of_words` can give keys of a size for which this build has no vendor's sort.
inline bool has_sorts_for(Format key) { return key.kind == Kind::Float || any_integer_built(key.size); }

// The buffers for a vendor's sort that reads the inputs and writes the outputs, with no double buffer.
inline UntypedSortBuffers input_to_output(const SortJob& job) {
    return {const_cast<char*>(job.keys.input), job.keys.output, const_cast<char*>(job.values.input),
            job.values.output, /*ping_pong=*/false};
}

// The passes of the vendor's radix sort over these bits.
inline size_t radix_passes(BitRange bits) { return divide_up(bits.width(), tuning::vendor_pass_bits); }

// The scratch for the check of whether the job's keys are in order already, if the job is worth that check.
inline OrderVerdicts take_order_verdicts(Call& call, const SortJob& job) {
    const bool is_checked = job.is_whole() && job.len >= tuning::ordered_check_from;
    return {is_checked ? call.take<uint8_t>(OrderVerdicts::slices) : nullptr};
}

inline OrderedColumns ordered_columns(const SortJob& job) {
    return {job.discards_keys ? Column{} : job.keys, job.values, uint32_t(job.len)};
}

// In nans.cpp.
rocprim_shim_method sort_with_nans_last(Call& call, SortJob job);

// In unknown_lengths.cpp.
rocprim_shim_method sort_with_unknown_lengths(Call& call, const SortJob& job);

// In network.cpp. Sorts the segments that fit a tile, with a plan that is made on the device. The values must
// be absent, or be words of 4 or 8 bytes.
void sort_short_segments(Call& call, const SortJob& job);

// In distribution.cpp: whether the current device has enough shared memory for the distribution sort, and
// whether that sort would take the job and split its keys.
bool distribution_fits_gpu();
bool distribution_splits(const SortJob& job);

// Whether `sort_by_sampling`, or `sort_by_byte_passes`, takes the job on the current device.
bool sample_sort_applies(const SortJob& job);
bool byte_passes_apply(const SortJob& job);

// In radix.cpp. `vendor_radix_sort` needs a job whose variant is built, and for which
// `vendor_radix_sort_may_hang` is false. `own_radix_sort` takes any job.
bool vendor_radix_sort_may_hang(const SortJob& job);
void vendor_radix_sort(Call& call, SortJob job);
rocprim_shim_method own_radix_sort(Call& call, SortJob job);

// The remaining paths take values that are absent, or are words of 4 or 8 bytes. `sort_by_network` also takes
// any other values that have a spare. Each path returns false, with nothing queued, for a job that it cannot
// take. Each path has its own file in this folder.
bool sort_by_network(Call& call, SortJob job);
bool sort_by_distribution(Call& call, const SortJob& job);
bool sort_by_sampling(Call& call, const SortJob& job);
bool sort_by_counting(Call& call, const SortJob& job);
bool sort_by_byte_passes(Call& call, SortJob job);

}  // namespace rocprim_shim
