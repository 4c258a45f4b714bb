// Computes: a reduction or a scan of each column of some row-major matrices. That is a fold along an axis
//   that is not the last.
// Method: a `ForEach` over the parts of the columns, in which neighbouring threads take neighbouring columns.
//   A column has several parts only if the columns are too few to fill the GPU.
//
//   In a reduction, part p has the rows p, p + parts, and so on, so even narrow matrices are read in order.
//   The parts' totals form shorter matrices, which the same kernel reduces next.
//
//   In a scan, a part has consecutive rows, and the method is reduce-then-scan. Both passes fold a part in
//   the same order, so the carry into the next part is exactly this part's last total. A running sum of
//   floats is therefore monotone.
// Shared memory and barriers: none.
#pragma once
#include "device/block/chunks.hpp"
#include "device/fold/folds.hpp"

namespace rocprim_shim {

// `outer` matrices, each of `len` rows and `inner` columns.
struct Axis {
    size_t outer;
    size_t len;
    size_t inner;

    SHIM_FN size_t columns() const { return outer * inner; }
};

// A fold that loads the totals of an earlier launch.
template <class Fold>
struct FoldOfTotals : Fold {
    const typename Fold::Accumulator* totals;

    template <class Function>
    __device__ void with_load(Function function) const {
        function(LoadFrom<typename Fold::Accumulator>{totals});
    }
};

template <class Fold>
struct ReduceAlong {
    using Accumulator = typename Fold::Accumulator;
    Fold fold;
    // The matrices that this launch reads, and the rows of the call's input.
    Axis axis;
    size_t input_rows;
    size_t parts;
    // Null in the first launch, which reads the input.
    const Accumulator* earlier_totals;
    // Null in the last launch, which has one part and writes the results.
    Accumulator* totals;

    __device__ void operator()(size_t i) const {
        const size_t width = parts * axis.inner;
        const size_t matrix_len = axis.len * axis.inner;
        const size_t begin = i / width * matrix_len;
        const size_t first = begin + i % width;
        const size_t end = begin + matrix_len;
        const Accumulator total =
            earlier_totals ? fold_strided(FoldOfTotals<Fold>{fold, earlier_totals}, first, end, width)
                           : fold_strided(fold, first, end, width);
        if (totals)
            totals[i] = total;
        else
            fold.write_result(i, origin_of(fold, total), total);
    }

    template <class Other>
    __device__ size_t origin_of(const Other&, const Accumulator&) const {
        return 0;
    }

    // The number to subtract from a winner's index in the input, to leave the winner's row.
    template <class Code>
    __device__ size_t origin_of(const ArgFold<Code>&, const Accumulator& winner) const {
        return winner.index() - winner.index() / axis.inner % greater<size_t>(input_rows, 1);
    }
};

template <class Fold>
struct ScanAlong {
    using Accumulator = typename Fold::Accumulator;
    using Carry = typename Carries<Fold>::Carry;
    enum class Pass { Totals, Carries, Results };
    static constexpr unsigned loads = Fold::loads;
    Fold fold;
    Axis axis;
    size_t parts;
    size_t part_len;
    bool is_exclusive;
    bool is_reversed;
    Accumulator start;
    // Each part's total, and then its carry, in matrices of `parts` rows. Null if there is one part.
    Carry* carries;
    Pass pass;

    // `i` is a column in the pass of the carries, and a part of a column in the other passes.
    __device__ void operator()(size_t i) const {
        if (pass == Pass::Carries)
            scan_totals(i);
        else
            scan_part(i);
    }

    __device__ void scan_totals(size_t column) const {
        const Carries<Fold> join = {fold};
        Carry* const own = carries + column / axis.inner * parts * axis.inner + column % axis.inner;
        Carry carry = join.of(start);
#pragma unroll 1
        for (size_t first = 0; first < parts; first += loads) {
            Carry totals[loads];
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) totals[k] = own[lesser(first + k, parts - 1) * axis.inner];
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) {
                if (first + k < parts) own[(first + k) * axis.inner] = carry;
                carry = join(carry, totals[k]);
            }
        }
    }

    __device__ void scan_part(size_t i) const {
        const Carries<Fold> join = {fold};
        const size_t matrix = i / axis.inner / parts;
        const size_t begin = i / axis.inner % parts * part_len;
        const size_t end = lesser(begin + part_len, axis.len);
        const size_t top = matrix * axis.len * axis.inner + i % axis.inner;
        const auto index_of = [&](size_t row) {
            return top + (is_reversed ? axis.len - 1 - row : row) * axis.inner;
        };
        // A conditional expression would put a carry that is a struct in private memory.
        Carry carry = join.of(start);
        if (pass == Pass::Results && carries) carry = carries[i];
        Carry total = join.of(fold.identity());
#pragma unroll 1
        for (size_t first = begin; first < end; first += loads) {
            Accumulator items[loads];
            fold.with_load([&](auto load) {
#pragma unroll
                for (unsigned k = 0; k < loads; ++k) items[k] = load(index_of(lesser(first + k, end - 1)));
            });
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) {
                const Carry before = total;
                if (first + k < end) total = join(total, join.of(items[k]));
                items[k] = join.rounded(join(carry, choose(is_exclusive, before, total)));
            }
            if (pass == Pass::Totals) continue;
            fold.with_store([&](auto store) {
#pragma unroll
                for (unsigned k = 0; k < loads; ++k)
                    if (first + k < end) store(index_of(first + k), items[k]);
            });
        }
        if (pass == Pass::Totals) carries[i] = total;
    }
};

}  // namespace rocprim_shim
