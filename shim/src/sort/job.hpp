// A sort, and the paths that it can take. All give the same bytes.
#pragma once
#include "device/sort/column.hpp"
#include "device/tuning.hpp"
#include "rocprim_shim/sort.h"
#include "variants.hpp"

namespace rocprim_shim {

struct SortJob {
    Format key;
    rocprim_shim_method method;
    bool descending;
    BitRange bits;
    // Of the columns. The segments may leave gaps in that.
    size_t len;
    Segments segments;
    // Null, or the plan of those segments.
    const rocprim_shim_plan* plan;
    // Both are in place or neither is, and both have a spare or neither has.
    Column keys;
    Column values;
    // Only for floats. Whoever first takes the job clears it, and changes the NaNs to match.
    bool nans_last = false;

    // With no columns yet.
    static SortJob checked(const rocprim_shim_sort_options& options);

    SortVariant variant() const { return {key.kind, key.size, values.size, descending}; }
    bool is_whole() const { return segments.is_whole(len); }
    bool has_gaps() const { return segments.has_gaps(len); }
    bool uses_all_bits() const { return bits.width() == key.bits(); }

    template <class Code>
    KeyOrder<Code> order() const {
        return KeyOrder<Code>::of(key, descending).within(bits);
    }

    // The same job on some of the elements, as one segment.
    SortJob part(size_t begin, size_t end) const {
        SortJob part = *this;
        part.len = end - begin;
        part.segments = Segments::whole(part.len);
        part.plan = nullptr;
        part.keys = keys.from(begin);
        part.values = values.from(begin);
        return part;
    }

    // The same order, on rows with no gaps and with no columns yet.
    SortJob of_rows(size_t count, size_t row_len) const {
        return {key,
                ROCPRIM_SHIM_METHOD_AUTO,
                descending,
                bits,
                count * row_len,
                Segments::rows(count, row_len, row_len),
                nullptr,
                {},
                {}};
    }

    // For a vendor's sort that reads the inputs and writes the outputs.
    UntypedSortBuffers input_to_output() const {
        return {const_cast<char*>(keys.input), keys.output, const_cast<char*>(values.input), values.output,
                false};
    }

    void copy_input_to_output(Call& call) const {
        for (const Column& column : {keys, values}) call.copy(column.output, column.input, len * column.size);
    }

    // Takes from the scratch a spare for each column that the caller gave none for.
    void take_spares(Call& call) {
        for (Column* column : {&keys, &values})
            if (!column->spare) column->spare = call.take(len, column->size);
    }
};

// The passes of the vendor's radix sort over these bits.
inline size_t radix_passes(BitRange bits) { return divide_up(bits.width(), tuning::vendor_pass_bits); }

// Whether it is a job for `sort_by_prefix`.
inline bool may_have_unused_bits(const SortJob& job) {
    return job.key.size == 8 && job.key.kind != Kind::Float && job.is_whole() && job.uses_all_bits();
}

// What a job with nothing to sort gives as its method.
constexpr rocprim_shim_method no_method = ROCPRIM_SHIM_METHOD_AUTO;

// Chooses a path, and returns the method that it took.
rocprim_shim_method sort(Call& call, SortJob job);

// The same for unsigned keys of a size that this build may have no sort of the vendor's for.
void sort_words(Call& call, const SortJob& job);

// Puts a column's input in this order, in its output.
void gather_column(Call& call, const Column& column, const uint32_t* order, size_t len);

// In nans.cpp. The second gives a copy of the keys in the scratch, in which each NaN is the last key.
rocprim_shim_method sort_with_nans_last(Call& call, SortJob job);
const void* copy_with_nans_last(Call& call, const SortJob& job, const void* keys);

// In unknown_lengths.cpp.
rocprim_shim_method sort_with_unknown_lengths(Call& call, const SortJob& job);

// In distribution.cpp: whether this GPU has the shared memory for it.
bool distribution_fits_gpu();

// In radix.cpp. The vendor's takes a job whose base variant is built and that cannot hang, and ours any job.
bool vendor_radix_sort_may_hang(const SortJob& job);
void vendor_radix_sort(Call& call, SortJob job);
void own_radix_sort(Call& call, SortJob job);

// The other paths take values that are absent or words of 4 or 8 bytes, and the network any that have a
// spare. Each returns false, with nothing done, for a job that it cannot take. Each is a file of this folder.
bool sort_by_network(Call& call, SortJob job);
bool sort_by_distribution(Call& call, const SortJob& job);
bool sort_by_counting(Call& call, const SortJob& job);
// With `may_distribute`, keys that use most of their bits take the distribution sort.
bool sort_by_prefix(Call& call, const SortJob& job, bool may_distribute);

}  // namespace rocprim_shim
