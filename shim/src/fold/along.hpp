// Folds along an axis other than the last.
#pragma once
#include <cmath>

#include "device/fold/along.hpp"
#include "src/fold/fold.hpp"

namespace rocprim_shim {

inline Axis checked_axis(rocprim_shim_axis given, const FoldJob& job) {
    size_t columns = 0;
    size_t len = 0;
    const bool overflows = __builtin_mul_overflow(given.outer, given.inner, &columns) ||
                           __builtin_mul_overflow(columns, given.len, &len);
    require(!job.segments && !overflows && len == job.len, "the axis must match the input, with no segments");
    return {given.outer, given.len, given.inner};
}

// The parts into which each column is cut. There must be a column.
inline size_t parts_of(const Axis& axis) {
    const size_t to_fill = tuning::along_threads_per_unit * compute_units() / axis.columns();
    return greater<size_t>(lesser(to_fill, axis.len / tuning::along_least_rows), 1);
}

template <class Fold>
void reduce_along(Call& call, const Fold& fold, const Axis& axis) {
    if (axis.columns() == 0) return;
    ReduceAlong<Fold> kernel = {fold, axis, axis.len, 0, nullptr, nullptr};
    do {
        kernel.parts = parts_of(kernel.axis);
        const size_t threads = axis.columns() * kernel.parts;
        kernel.totals = kernel.parts == 1 ? nullptr : call.take<typename Fold::Accumulator>(threads);
        for_each(call, threads, kernel);
        kernel.earlier_totals = kernel.totals;
        kernel.axis.len = kernel.parts;
    } while (kernel.parts > 1);
}

// In a scan, a thread reads its part twice, and one thread scans the totals of a column's parts. This many
// parts make the sum of those steps least.
inline size_t most_parts_to_scan(const Axis& axis) { return size_t(std::sqrt(2 * double(axis.len))); }

// Whether the columns are so few and so long that `scan_along` would leave most of the GPU idle.
inline bool is_too_narrow_to_scan(const Axis& axis) {
    return axis.len >= tuning::along_transposed_from &&
           axis.columns() * most_parts_to_scan(axis) * tuning::along_transposed_below <
               tuning::along_threads_per_unit * compute_units();
}

// The array must not be empty.
template <class Fold>
void scan_along(Call& call, const Fold& fold, const Axis& axis, typename Fold::Accumulator start,
                bool is_exclusive, bool is_reversed) {
    using Kernel = ScanAlong<Fold>;
    const size_t part_len = divide_up(axis.len, lesser(parts_of(axis), most_parts_to_scan(axis)));
    const size_t parts = divide_up(axis.len, part_len);
    const size_t threads = axis.columns() * parts;
    auto* const carries = parts == 1 ? nullptr : call.take<typename Kernel::Carry>(threads);
    const auto run_pass = [&](typename Kernel::Pass pass, size_t count) {
        for_each(call, count,
                 Kernel{fold, axis, parts, part_len, is_exclusive, is_reversed, start, carries, pass});
    };
    if (carries) {
        run_pass(Kernel::Pass::Totals, threads);
        run_pass(Kernel::Pass::Carries, axis.columns());
    }
    run_pass(Kernel::Pass::Results, threads);
}

}  // namespace rocprim_shim
