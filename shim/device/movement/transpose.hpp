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

// A `ForEach` body over the lines of the batch, which copies each line directly, with no tile. A line is a
// row or a column, whichever is shorter.
template <class W>
struct TransposeLine {
    Transposition job;

    static constexpr unsigned loads = tuning::transpose_line_loads;

    __device__ void operator()(size_t i) const {
        const bool are_columns = job.rows < job.columns;
        const size_t line_len = lesser(job.rows, job.columns);
        const size_t lines = greater(job.rows, job.columns);
        const size_t matrix = i < lines ? 0 : i / lines;
        const size_t row = are_columns ? 0 : i - matrix * lines;
        const size_t column = are_columns ? i - matrix * lines : 0;
        const size_t input_step = are_columns ? job.input.row_step : job.input.element_step;
        const size_t output_step = are_columns ? job.output.element_step : job.output.row_step;
        job.for_each_word<W>(matrix, [&](char* input, char* output) {
            const char* const from = &job.input.word<char>(input, row, column);
            char* const to = &job.output.word<char>(output, column, row);
#pragma unroll 1
            for (size_t first = 0; first < line_len; first += loads) {
                W loaded[loads];
#pragma unroll
                for (unsigned k = 0; k < loads; ++k)
                    loaded[k] =
                        *reinterpret_cast<const W*>(from + lesser(first + k, line_len - 1) * input_step);
#pragma unroll
                for (unsigned k = 0; k < loads; ++k)
                    if (first + k < line_len)
                        *reinterpret_cast<W*>(to + (first + k) * output_step) = loaded[k];
            }
        });
    }
};

}  // namespace rocprim_shim
