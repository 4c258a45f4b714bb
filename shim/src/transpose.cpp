// Batched transposition. An element is moved a word at a time, so one kernel serves every size and both
// layouts of complex numbers.
#include "rocprim_shim/transpose.h"

#include "kernels/columns.hpp"
#include "kernels/launch.hpp"

using namespace rocprim_shim;

namespace {

constexpr unsigned side = 32;

template <class W>
struct Words {
    rocprim_shim_transpose_args args;

    // Where the words of a matrix's first element lie.
    __device__ static char* start(const rocprim_shim_matrices& m, size_t matrix, size_t part, size_t offset) {
        return static_cast<char*>(m.data) + matrix * m.matrix_step + ptrdiff_t(part) * m.part_step + offset;
    }
    __device__ static W& at(char* start, const rocprim_shim_matrices& m, size_t row, size_t column) {
        return *reinterpret_cast<W*>(start + row * m.row_step + column * m.element_step);
    }

    template <class F>
    __device__ void for_each_word(size_t matrix, F f) const {
        for (size_t part = 0; part < args.parts; ++part)
            for (size_t offset = 0; offset < args.part_size; offset += sizeof(W))
                f(start(args.input, matrix, part, offset), start(args.output, matrix, part, offset));
    }
};

// Through a square of shared memory, so that both sides are read and written along their rows.
template <class W>
struct Tiled : Words<W> {
    size_t across, down;

    __device__ void operator()() const {
        constexpr unsigned step = block_threads / side;
        __shared__ W tile[side][side + 1];
        const rocprim_shim_transpose_args& args = this->args;
        const unsigned x = threadIdx.x % side, y = threadIdx.x / side;
        for (size_t t = blockIdx.x; t < across * down * args.batch; t += gridDim.x) {
            const size_t band = t / across, row = band % down * side, column = t % across * side;
            this->for_each_word(band / down, [&](char* from, char* to) {
#pragma unroll
                for (unsigned k = 0; k < side; k += step)
                    if (row + y + k < args.rows && column + x < args.columns)
                        tile[y + k][x] = this->at(from, args.input, row + y + k, column + x);
                __syncthreads();
#pragma unroll
                for (unsigned k = 0; k < side; k += step)
                    if (column + y + k < args.columns && row + x < args.rows)
                        this->at(to, args.output, column + y + k, row + x) = tile[x][y + k];
                __syncthreads();
            });
        }
    }
};

// The same for elements that are one word, side by side in their rows, with the index arithmetic that this
// allows. All the loads of a tile are in flight at once.
template <class W, unsigned Side>
struct Dense : kernels::Shape<192 / Side, 8 * Side> {
    static constexpr unsigned step = 8, items = Side / step;
    rocprim_shim_transpose_args args;
    uint32_t across, down;

    static bool run(Call& call, const rocprim_shim_transpose_args& args) {
        const size_t across = divide_up(args.columns, Side), down = divide_up(args.rows, Side);
        const bool fits = across * down * args.batch <= max_blocks / 2;
        if (fits)
            kernels::launch(call, across * down * args.batch,
                            Dense{{}, args, uint32_t(across), uint32_t(down)});
        return fits;
    }

    __device__ static char* corner(const rocprim_shim_matrices& m, uint32_t matrix, uint32_t row,
                                   uint32_t column) {
        return static_cast<char*>(m.data) + matrix * m.matrix_step + row * m.row_step + column * sizeof(W);
    }

    __device__ void operator()() const {
        __shared__ W tile[Side][Side + 1];
        const uint32_t band = blockIdx.x / down, matrix = band / across;
        const uint32_t row = blockIdx.x % down * Side, column = band % across * Side;
        const uint32_t rows = uint32_t(args.rows) - row, columns = uint32_t(args.columns) - column;
        const unsigned x = threadIdx.x % Side, y = threadIdx.x / Side;
        const char* from = corner(args.input, matrix, row + y, column + x);
        W loaded[items] = {};
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (y + k * step < rows && x < columns)
                loaded[k] = *reinterpret_cast<const W*>(from + k * step * args.input.row_step);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) tile[y + k * step][x] = loaded[k];
        __syncthreads();
        char* to = corner(args.output, matrix, column + y, row);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            W* const line = reinterpret_cast<W*>(to + k * step * args.output.row_step);
            // The lanes turn with the row's alignment, so that two groups never share a sector of it.
            const unsigned at = (x - unsigned(reinterpret_cast<uintptr_t>(line) % 128 / sizeof(W))) % Side;
            if (y + k * step < columns && at < rows) line[at] = tile[at][y + k * step];
        }
    }
};

// False, with nothing done, for any other layout.
template <class W>
bool transpose_dense(Call& call, const rocprim_shim_transpose_args& args) {
    if (args.input.element_step != sizeof(W) || args.output.element_step != sizeof(W) ||
        args.part_size * args.parts != sizeof(W))
        return false;
    return lesser(args.rows, args.columns) >= 8 * side ? Dense<W, 2 * side>::run(call, args)
                                                       : Dense<W, side>::run(call, args);
}

// An element a thread, for matrices that would leave most of a tile empty.
template <class W>
struct Direct : Words<W> {
    __device__ void operator()(size_t i) const {
        const rocprim_shim_transpose_args& args = this->args;
        // The short side varies fastest, so that neighbouring threads stay close on both sides.
        const bool wide = args.rows < args.columns;
        const size_t brief = wide ? args.rows : args.columns, lengthy = wide ? args.columns : args.rows;
        const size_t a = i % brief, b = i / brief % lengthy, row = wide ? a : b, column = wide ? b : a;
        this->for_each_word(i / brief / lengthy, [&](char* from, char* to) {
            this->at(to, args.output, column, row) = this->at(from, args.input, row, column);
        });
    }
};

size_t alignment_bits(const rocprim_shim_matrices& m) {
    return reinterpret_cast<uintptr_t>(m.data) | size_t(m.part_step) | m.element_step | m.row_step |
           m.matrix_step;
}

}  // namespace

rocprim_shim_status rocprim_shim_transpose(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           const rocprim_shim_transpose_args* args) {
    return run(queue, scratch, [&](Call& call) {
        const size_t bits = args->part_size | alignment_bits(args->input) | alignment_bits(args->output);
        with_word(kernels::widest_word(bits), [&](auto word) {
            using W = decltype(word);
            if (lesser(args->rows, args->columns) < side / 4 || args->rows * args->columns < side * side / 4)
                return kernels::for_each(call, args->rows * args->columns * args->batch, Direct<W>{{*args}});
            if (transpose_dense<W>(call, *args)) return;
            const size_t across = divide_up(args->columns, side), down = divide_up(args->rows, side);
            call.launch(lesser(across * down * args->batch, max_blocks), Tiled<W>{{*args}, across, down});
        });
    });
}
