// Batched transposition: chooses a kernel for the layout.
#include "rocprim_shim/movement.h"

#include "device/core/access.hpp"
#include "device/movement/transpose.hpp"
#include "device/movement/tuning.hpp"
#include "host/launch.hpp"
#include "src/movement/movement.hpp"

namespace rocprim_shim {
namespace {

Matrices matrices_of(const rocprim_shim_matrices& given) {
    return {static_cast<char*>(given.data), given.part_step, given.element_step, given.row_step,
            given.matrix_step};
}

// Returns a word whose lowest set bit is an alignment that every element has.
size_t alignment_bits(const Matrices& matrices) {
    return reinterpret_cast<uintptr_t>(matrices.data) | size_t(matrices.part_step) | matrices.element_step |
           matrices.row_step | matrices.matrix_step;
}

// Returns false, with nothing queued, if the tiles are too many for one launch.
template <class W, unsigned Side>
bool launch_dense(Call& call, const Transposition& job) {
    using Kernel = TransposeDenseTiles<W, Side>;
    const size_t across = divide_up(job.columns, Side);
    const size_t down = divide_up(job.rows, Side);
    const size_t tiles = across * down * job.batch;
    if (tiles > max_grid_threads / Kernel::threads) return false;
    launch(call, tiles, Kernel{job, uint32_t(across), uint32_t(down)});
    return true;
}

// Returns false, with nothing queued, unless the elements are single words that are contiguous in their rows,
// and the tiles fit one launch.
template <class W>
bool transpose_dense(Call& call, const Transposition& job) {
    const bool is_one_word = job.part_size * job.parts == sizeof(W);
    const bool is_dense = job.input.element_step == sizeof(W) && job.output.element_step == sizeof(W);
    if (!is_one_word || !is_dense) return false;
    if constexpr (sizeof(W) <= tuning::transpose_large_element) {
        if (lesser(job.rows, job.columns) >= tuning::transpose_large_from)
            return launch_dense<W, tuning::transpose_large_side>(call, job);
    }
    return launch_dense<W, tuning::transpose_side>(call, job);
}

template <class W>
void transpose_words(Call& call, const Transposition& job) {
    const size_t elements = job.rows * job.columns;
    const bool fills_tiles = lesser(job.rows, job.columns) >= tuning::transpose_tiled_min_side &&
                             elements >= tuning::transpose_tiled_min_elements;
    if (elements == 0) return;
    if (!fills_tiles)
        return for_each(call, greater(job.rows, job.columns) * job.batch, TransposeLine<W>{job});
    if (transpose_dense<W>(call, job)) return;
    const size_t across = divide_up(job.columns, tuning::transpose_side);
    const size_t down = divide_up(job.rows, tuning::transpose_side);
    launch(call, lesser(across * down * job.batch, max_blocks), TransposeTiles<W>{job, across, down});
}

void transpose_by_layout(Call& call, const Transposition& job) {
    const size_t word_size =
        widest_word(job.part_size | alignment_bits(job.input) | alignment_bits(job.output));
    with_word(word_size, [&](auto word) { transpose_words<decltype(word)>(call, job); });
}

void transpose_matrices(Call& call, const rocprim_shim_transpose_args& args) {
    transpose_by_layout(call, {args.rows, args.columns, args.batch, args.part_size, args.parts,
                               matrices_of(args.input), matrices_of(args.output)});
}

}  // namespace

void transpose(Call& call, rocprim_shim_payload elements, size_t batch, size_t rows, size_t columns) {
    const size_t size = elements.size;
    const auto dense = [&](const void* data, size_t row_len) {
        return Matrices{static_cast<char*>(const_cast<void*>(data)), 0, size, row_len * size,
                        rows * columns * size};
    };
    transpose_by_layout(
        call, {rows, columns, batch, size, 1, dense(elements.input, columns), dense(elements.output, rows)});
}

SHIM_ENTRY_POINT(rocprim_shim_transpose, transpose_matrices)

}  // namespace rocprim_shim
