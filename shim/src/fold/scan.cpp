// Scans.
#include "scan.hpp"

#include <cstring>

#include "defects.hpp"

#include "device/fold/segmented_scan.hpp"
#include "device/fold/single_pass_scan.hpp"
#include "host/thresholds.hpp"
#include "limits.hpp"
#include "src/block/bitmap.hpp"
#include "src/block/fill.hpp"
#include "src/fold/along.hpp"
#include "src/fold/fold.hpp"
#include "src/movement/movement.hpp"
#include "vendor/iterators.hpp"

namespace rocprim_shim {
namespace {

// Reads an element from host memory at `address`, which may be misaligned.
template <class T>
T read_element(const void* address) {
    T element;
    std::memcpy(static_cast<void*>(&element), address, sizeof element);
    return element;
}

// Converts a value of the fold's output type, in host memory, to an accumulator.
template <class A, bool Multiply>
A accumulator_of(const ArithmeticFold<A, Multiply>& fold, const void* value) {
    A accumulator = {};
    with_type(fold.output_type, [&](auto element) {
        using T = decltype(element);
        if constexpr (is_same<AccumulatorOf<T>, A>) accumulator = A(read_element<T>(value));
    });
    return accumulator;
}

FloatProductFold::Accumulator accumulator_of(const FloatProductFold& fold, const void* value) {
    double number = 0;
    with_type(fold.output_type,
              [&](auto element) { number = double(read_element<decltype(element)>(value)); });
    return FloatProductFold::Accumulator::of(number);
}

template <class Code>
Code accumulator_of(const ExtremumFold<Code>& fold, const void* value) {
    Code key = 0;
    with_key_word<Code>(fold.element_size, [&](auto word) { key = read_element<decltype(word)>(value); });
    return fold.order.encode(key);
}

template <class Fold>
auto look_back_for(Call& call, size_t tiles) {
    using Carry = typename Carries<Fold>::Carry;
    return LookBack<Carry>{take_look_back(call, tiles, sizeof(Carry))};
}

// The scan is exclusive if `initial` is not null. `initial` then points to a value of the output type, in
// host memory.
template <class Fold>
void scan_segments(Call& call, const Fold& fold, const Segments& given, const void* initial,
                   bool is_reversed) {
    if (given.covered == 0) return;
    const Segments segments = is_reversed ? mirrored(call, given) : given;
    const bool is_exclusive = initial != nullptr;
    const auto start = is_exclusive ? accumulator_of(fold, initial) : fold.identity();
    if constexpr (Fold::has_float_sum) {
        using Kernel = SegmentedScan<Fold>;
        const size_t tiles = divide_up(segments.extent, Kernel::Tile::tile_len);
        const Kernel kernel = {fold,         segments, is_reversed,
                               is_exclusive, start,    look_back_for<Fold>(call, tiles)};
        launch_for_tickets(tiles, [&](size_t blocks) { launch(call, blocks, kernel); });
    } else {
        scan_in_chunks(call, fold, segments, start, is_exclusive, is_reversed);
    }
}

// Copies the input to the output, for the sake of the elements outside the segments, which the scan does
// not write.
template <class Fold>
void copy_through(Call& call, const FoldJob& job, const Fold& fold, const Segments& segments) {
    const size_t size = format_of(job.input_type).size;
    if (job.input_type != job.output_type)
        map(call, job.len, LoadFoldInput<Fold>{fold}, StoreFoldOutput<Fold>{fold});
    else if (segments.has_unknown_lengths && segments.count != 0 && job.input != job.output)
        copy_from_index(call, job.output, job.input, job.len, size, segments.ends + segments.count - 1);
    else
        call.copy(job.output, job.input, job.len * size);
}

template <class T>
void single_pass_sum(Call& call, const FoldJob& job, const void* initial) {
    using Sum = ArithmeticFold<AccumulatorOf<T>, false>;
    using Kernel = SinglePassScan<ArrayScanData<T>, Sum>;
    const Sum sum = {{}, job.input, job.output, job.input_type, job.output_type};
    const auto start = initial ? accumulator_of(sum, initial) : sum.identity();
    const ArrayScanData<T> data = {static_cast<const T*>(job.input), static_cast<T*>(job.output), job.len};
    const size_t tiles = divide_up(job.len, Kernel::Layout::tile_len);
    const Kernel kernel = {
        data, sum, initial != nullptr, start, look_back_for<Sum>(call, tiles), prefetch_distance(sizeof(T))};
    launch_for_tickets(tiles, [&](size_t blocks) { launch(call, blocks, kernel); });
}

bool suits_single_pass(const Call& call, const FoldJob& job) {
    const bool has_vendor_scan = format_of(job.output_type).kind != Kind::Float && !vendor::hangs().look_back;
    return has_vendor_scan ? is_chosen(call, Threshold::SinglePassScan, job.len)
                           : !is_barred(call, Threshold::SinglePassScan);
}

// Queues the single-pass scan, if the job is the sum of a whole array of floats, or of a long array of 4 or
// 8-byte integers. Otherwise returns false, with nothing queued.
bool scan_in_single_pass(Call& call, const FoldJob& job, const Segments& segments, const void* initial) {
    const bool is_plain_sum = job.op == ROCPRIM_SHIM_OP_SUM && job.input_type == job.output_type;
    if (!is_plain_sum || !segments.is_whole(job.len) || !suits_single_pass(call, job)) return false;
    bool is_queued = false;
    with_type(job.output_type, [&](auto element) {
        using T = decltype(element);
        if constexpr (is_built<T>() && (sizeof(T) >= 4 || !is_integer<T>)) {
            single_pass_sum<Conditional<is_integer<T>, AccumulatorOf<T>, T>>(call, job, initial);
            is_queued = true;
        }
    });
    return is_queued;
}

// Scans words of type `W`. Integers add as unsigned words. A minimum or a maximum is the maximum of the
// codes.
template <class W>
void vendor_scan_words(Call& call, const FoldJob& job, const void* initial) {
    const auto scan = [&](auto input, auto output, W start, auto op) {
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::scan(temp, bytes, input, output, job.len, initial ? &start : nullptr, op,
                                call.stream());
        });
    };
    const auto* const input = static_cast<const W*>(job.input);
    auto* const output = static_cast<W*>(job.output);
    const W start = initial ? read_element<W>(initial) : W{};
    if constexpr (any_integer_built(sizeof(W))) {
        if (!is_extremum(job)) return scan(input, output, start, vendor::Plus<W>{});
    }
    const WinnerOrder<W> order = winner_order<W>(job);
    scan(coded<W>(input, order), coded<W>(output, order), order.encode(start), vendor::Maximum<W>{});
}

// The job must be plain. Returns false, with nothing queued, where the vendor's scan is unsound. That
// includes every sum of floats. The vendor's look-back adds whichever partial sums happen to be ready, so its
// float results are neither repeatable nor monotone.
bool vendor_scan(Call& call, const FoldJob& job, const void* initial) {
    const Format format = format_of(job.input_type);
    if (format.kind == Kind::Float && !is_extremum(job)) return false;
    with_word(format.size, [&](auto word) {
        if constexpr (any_built(sizeof word) && vendor::scan_is_sound(sizeof word))
            vendor_scan_words<decltype(word)>(call, job, initial);
    });
    return vendor::scan_is_sound(format.size);
}

bool vendor_may_scan(const FoldJob& job, bool is_exclusive) {
    if (vendor::hangs().look_back) return false;
    const bool is_exclusive_in_place = is_exclusive && job.input == job.output;
    return !is_exclusive_in_place || vendor::scans_exclusive_in_place(job.len);
}

Segments segments_to_scan(Call& call, const rocprim_shim_scan_args& args) {
    if (!args.keys.data) return checked_segments(args.fold.segments, args.fold.len);
    require_key_for_each_input(args.keys, args.fold);
    return find_runs(call, Numbers::checked(args.keys), args.nans_are_equal);
}

bool suits_thread_for_each_row(const Segments& segments, size_t len) {
    const bool are_short_rows = segments.are_rows() && segments.longest <= tuning::along_least_rows;
    return are_short_rows && segments.count > 1 && !segments.has_gaps(len) &&
           len <= tuning::scan_rows_by_thread_up_to;
}

// Scans each column as a row of the transposed matrices.
void scan_transposed(Call& call, const FoldJob& job, const Axis& axis, const void* initial,
                     bool is_reversed) {
    const size_t input_size = format_of(job.input_type).size;
    const size_t output_size = format_of(job.output_type).size;
    char* const rows = call.take(job.len, input_size);
    FoldJob of_rows = job;
    of_rows.input = rows;
    of_rows.output = output_size == input_size ? rows : call.take(job.len, output_size);
    transpose(call, {job.input, rows, input_size}, axis.outer, axis.len, axis.inner);
    with_fold(of_rows, [&](auto fold) {
        scan_segments(call, fold, Segments::rows(axis.columns(), axis.len, axis.len), initial, is_reversed);
    });
    transpose(call, {of_rows.output, job.output, output_size}, axis.outer, axis.inner, axis.len);
}

void scan(Call& call, const rocprim_shim_scan_args& args) {
    const FoldJob& job = args.fold;
    const void* const initial = args.initial;
    const bool is_reversed = args.is_reversed;
    check_types(job);
    const Segments segments = segments_to_scan(call, args);
    if (job.len == 0) return;
    const bool has_axis = args.axis.inner != 0;
    if (has_axis || suits_thread_for_each_row(segments, job.len)) {
        require(!args.keys.data, "a scan along an axis takes no keys");
        const Axis axis = has_axis ? checked_axis(args.axis, job) : Axis{segments.count, segments.longest, 1};
        if (is_too_narrow_to_scan(axis)) return scan_transposed(call, job, axis, initial, is_reversed);
        return with_fold(job, [&](auto fold) {
            const auto start = initial ? accumulator_of(fold, initial) : fold.identity();
            scan_along(call, fold, axis, start, initial != nullptr, is_reversed);
        });
    }
    if (!is_reversed && scan_in_single_pass(call, job, segments, initial)) return;
    const bool suits_vendor =
        !is_reversed && is_plain(job, segments) && vendor_may_scan(job, initial != nullptr);
    if (suits_vendor && vendor_scan(call, job, initial)) return;
    with_fold(job, [&](auto fold) {
        if (segments.has_gaps(job.len)) copy_through(call, job, fold, segments);
        scan_segments(call, fold, segments, initial, is_reversed);
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_scan, scan)

}  // namespace rocprim_shim
