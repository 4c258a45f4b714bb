// The sort's interface for the other families of algorithms.
#pragma once
#include "device/core/segments.hpp"
#include "device/sort/column.hpp"
#include "host/call.hpp"
#include "rocprim_shim/sort.h"

namespace rocprim_shim {

// Everything that describes one sort: the order, the segments and the buffers.
struct SortJob {
    Format key;
    rocprim_shim_method method = ROCPRIM_SHIM_METHOD_AUTO;
    bool descending;
    BitRange bits;
    // The number of elements in each column. The segments need not cover them all.
    size_t len;
    Segments segments;
    // Null, or the segment plan of `segments`.
    const rocprim_shim_plan* plan;
    // Both columns are in place or neither is, unless the values' input is null. Both have a spare (a double
    // buffer) or neither has.
    Column keys;
    // Only `sort_with_indices` leaves the values' input null, which stands for the keys' indices.
    Column values;
    // Set only for floats. The first function that handles it replaces each NaN by the key that sorts last,
    // and clears this flag.
    bool nans_last = false;
    // Whether nothing reads the sorted keys. A path may then leave anything in the keys' output.
    bool discards_keys = false;

    // Checks the C ABI's options, and makes a job from them. The caller must still set the columns.
    static SortJob checked(const rocprim_shim_sort_options& options);

    // An ascending sort by the low `bits` of unsigned words of `size` bytes. The build need not include that
    // type. The caller must still set the columns.
    static SortJob of_words(size_t size, unsigned bits, const Segments& segments) {
        SortJob job = {};
        job.key = {Kind::Unsigned, 0, size};
        job.bits = {0, bits};
        job.len = segments.extent;
        job.segments = segments;
        return job;
    }

    bool is_whole() const { return segments.is_whole(len); }
    bool has_gaps() const { return segments.has_gaps(len); }
    bool uses_all_bits() const { return bits.width() == key.bits(); }

    template <class Code>
    KeyOrder<Code> order() const {
        return KeyOrder<Code>::of(key, descending).within(bits);
    }

    // The same job on the elements `begin..end`, as one segment.
    SortJob part(size_t begin, size_t end) const {
        SortJob part = *this;
        part.len = end - begin;
        part.segments = Segments::whole(part.len);
        part.plan = nullptr;
        part.keys = keys.from(begin);
        part.values = values.from(begin);
        return part;
    }

    // A job with the same order, on rows with no gaps. The caller must still set the columns.
    SortJob of_rows(size_t count, size_t row_len) const {
        const Segments rows = Segments::rows(count, row_len, row_len);
        return {key, ROCPRIM_SHIM_METHOD_AUTO, descending, bits, rows.extent, rows, nullptr, {}, {}};
    }

    void copy_input_to_output(Call& call) const {
        for (const Column& column : {keys, values}) call.copy(column.output, column.input, len * column.size);
    }

    // Allocates a spare from the scratch for each column that has none.
    void take_spares(Call& call) {
        for (Column* column : {&keys, &values})
            if (!column->spare) column->spare = call.take(len, column->size);
    }
};

// The method that is reported for a job with nothing to sort.
constexpr rocprim_shim_method no_method = ROCPRIM_SHIM_METHOD_AUTO;

// Chooses a path, queues the sort, and returns the method that it used.
rocprim_shim_method sort(Call& call, SortJob job);

// Sorts the job's keys, and writes to `indices` where each sorted key came from. The indices replace the
// job's values. Each index counts from the start of its segment in `numbering`. It returns the sort's method.
rocprim_shim_method sort_with_indices(Call& call, SortJob job, const Segments& numbering, StoreWord indices);

// Copies the elements to the scratch, and returns a column that sorts the copy in place.
Column copy_to_scratch(Call& call, const void* elements, size_t len, size_t size);

// Sets element i of the column's output to element `order[i]` of its input. The column may be in place.
void gather_column(Call& call, const Column& column, const uint32_t* order, size_t len);

// Copies the keys to the scratch, with each NaN replaced by the key that sorts last.
const void* copy_with_nans_last(Call& call, const SortJob& job, const void* keys);

inline void report_method(const rocprim_shim_sort_options& options, rocprim_shim_method method) {
    if (options.chosen_method) *options.chosen_method = method;
}

// Checks the options, and gives what loads the rank of each key in their order.
LoadRank ranks_of(const void* keys, const rocprim_shim_sort_options& options);

}  // namespace rocprim_shim
