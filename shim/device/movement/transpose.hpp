// Computes: the transpose of each matrix of a batch. An element is moved a word of type `W` at a time, so one
//   kernel serves every size, and both layouts of complex numbers.
// Method: a block moves a square tile through shared memory, so that both matrices are read and written along
//   their rows. Matrices that would leave most of a tile empty are copied directly.
// Shared memory: the tile, with a column of padding so that reading a column causes no bank conflict.
// Barriers: one after the tile is written; and one after the tile is read, in the kernel that reuses it.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/vectors.hpp"
#include "device/movement/tuning.hpp"

namespace rocprim_shim {

// A batch of row-major matrices. All steps are in bytes.
struct Matrices {
    char* data;
    // The step from an element's first part to its second, if it has two parts, as a complex number does.
    ptrdiff_t part_step;
    size_t element_step;
    size_t row_step;
    size_t matrix_step;

    __device__ char* origin(size_t matrix, size_t part, size_t offset_in_part) const {
        return data + matrix * matrix_step + ptrdiff_t(part) * part_step + offset_in_part;
    }

    // `origin` is the address of a word of a matrix's first element. Returns the corresponding word of the
    // element at this row and column.
    template <class W>
    __device__ W& word(char* origin, size_t row, size_t column) const {
        return *reinterpret_cast<W*>(origin + row * row_step + column * element_step);
    }
};

struct Transposition {
    // The shape of an input matrix.
    size_t rows;
    size_t columns;
    size_t batch;
    // An element has 1 or 2 parts of this many bytes.
    size_t part_size;
    size_t parts;
    Matrices input;
    Matrices output;

    // Calls `function(input_origin, output_origin)` for each word of an element.
    template <class W, class Function>
    __device__ void for_each_word(size_t matrix, Function function) const {
        for (size_t part = 0; part < parts; ++part)
            for (size_t offset = 0; offset < part_size; offset += sizeof(W))
                function(input.origin(matrix, part, offset), output.origin(matrix, part, offset));
    }
};

// The general kernel, which takes any layout.
template <class W>
struct TransposeTiles {
    static constexpr LaunchShape shape = {};
    Transposition job;
    // The number of tiles along a row of an input matrix, and along a column.
    size_t tiles_across;
    size_t tiles_down;

    static constexpr unsigned side = tuning::transpose_side;
    static constexpr unsigned rows_at_once = block_threads / side;
    static_assert(block_threads % side == 0 && side % rows_at_once == 0);

    __device__ void operator()() const {
        __shared__ W tile[side][side + 1];
        const unsigned x = threadIdx.x % side;
        const unsigned y = threadIdx.x / side;
        for (size_t index = blockIdx.x; index < tiles_across * tiles_down * job.batch; index += gridDim.x) {
            // A band is a row of tiles, counted through the whole batch.
            const size_t band = index / tiles_across;
            const size_t row = (band % tiles_down) * side;
            const size_t column = (index % tiles_across) * side;
            job.for_each_word<W>(band / tiles_down, [&](char* from, char* to) {
#pragma unroll
                for (unsigned k = 0; k < side; k += rows_at_once)
                    if (row + y + k < job.rows && column + x < job.columns)
                        tile[y + k][x] = job.input.word<W>(from, row + y + k, column + x);
                __syncthreads();
#pragma unroll
                for (unsigned k = 0; k < side; k += rows_at_once)
                    if (column + y + k < job.columns && row + x < job.rows)
                        job.output.word<W>(to, column + y + k, row + x) = tile[x][y + k];
                __syncthreads();
            });
        }
    }
};

// The kernel for elements that are one word each and are contiguous in their rows, which allows simpler index
// arithmetic. A block takes one tile, and has all its loads in flight at once.
template <class W, unsigned Side>
struct TransposeDenseTiles {
    static constexpr unsigned rows_at_once = tuning::transpose_dense_rows;
    static constexpr unsigned threads = rows_at_once * Side;
    static constexpr LaunchShape shape = {threads, tuning::transpose_resident_threads / threads};
    Transposition job;
    uint32_t tiles_across;
    uint32_t tiles_down;

    static constexpr unsigned items = Side / rows_at_once;
    static_assert(Side % rows_at_once == 0 && (Side & (Side - 1)) == 0);

    __device__ static char* address(const Matrices& matrices, uint32_t matrix, uint32_t row,
                                    uint32_t column) {
        return matrices.data + matrix * matrices.matrix_step + row * matrices.row_step + column * sizeof(W);
    }

    __device__ void operator()() const {
        __shared__ W tile[Side][Side + 1];
        // A band is a column of tiles, counted through the whole batch.
        const uint32_t band = blockIdx.x / tiles_down;
        const uint32_t matrix = band / tiles_across;
        const uint32_t row = (blockIdx.x % tiles_down) * Side;
        const uint32_t column = (band % tiles_across) * Side;
        const uint32_t rows_left = uint32_t(job.rows) - row;
        const uint32_t columns_left = uint32_t(job.columns) - column;
        const unsigned x = threadIdx.x % Side;
        const unsigned y = threadIdx.x / Side;

        const char* from = address(job.input, matrix, row + y, column + x);
        W loaded[items] = {};
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (y + k * rows_at_once < rows_left && x < columns_left)
                loaded[k] = *reinterpret_cast<const W*>(from + k * rows_at_once * job.input.row_step);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) tile[y + k * rows_at_once][x] = loaded[k];
        __syncthreads();

        char* to = address(job.output, matrix, column + y, row);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            W* const output_row = reinterpret_cast<W*>(to + k * rows_at_once * job.output.row_step);
            // The threads are rotated by the row's misalignment, so that two warps never write to the same
            // memory sector.
            const unsigned misalignment =
                unsigned((reinterpret_cast<uintptr_t>(output_row) % cache_line_bytes) / sizeof(W));
            const unsigned rotated_x = (x - misalignment) % Side;
            if (y + k * rows_at_once < columns_left && rotated_x < rows_left)
                output_row[rotated_x] = tile[rotated_x][y + k * rows_at_once];
        }
    }
};

// A `ForEach` body over the elements of the batch, which copies each element directly, with no tile.
template <class W>
struct TransposeElement {
    Transposition job;

    __device__ void operator()(size_t i) const {
        // The short side varies fastest, so that neighbouring threads stay close in both matrices.
        const bool is_wide = job.rows < job.columns;
        const size_t short_side = is_wide ? job.rows : job.columns;
        const size_t long_side = is_wide ? job.columns : job.rows;
        const size_t along_short = i % short_side;
        const size_t along_long = (i / short_side) % long_side;
        const size_t matrix = (i / short_side) / long_side;
        const size_t row = is_wide ? along_short : along_long;
        const size_t column = is_wide ? along_long : along_short;
        job.for_each_word<W>(matrix, [&](char* from, char* to) {
            job.output.word<W>(to, column, row) = job.input.word<W>(from, row, column);
        });
    }
};

}  // namespace rocprim_shim
