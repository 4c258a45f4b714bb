// Selection, and runs of equal keys. The vendor selects words by byte flags, and our kernels do the rest.
// Partitions are ours too, since both vendors' write the rejected elements backwards.
#include "select.hpp"

#include "algorithms.hpp"
#include "defects.hpp"
#include "device/select/compact.hpp"
#include "device/select/compare.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "selection.hpp"

namespace rocprim_shim {
namespace {

static_assert(outcome_less == uint32_t(ROCPRIM_SHIM_LESS) && outcome_equal == uint32_t(ROCPRIM_SHIM_EQUAL) &&
              outcome_greater == uint32_t(ROCPRIM_SHIM_GREATER) &&
              outcome_unordered == uint32_t(ROCPRIM_SHIM_UNORDERED));

void check_job(const SelectJob& job) {
    checked_format(job.tested.type);
    require(job.tested.len <= segment_limit, "the input is too long to select from");
    const bool compares = job.passing < ROCPRIM_SHIM_RUN_START;
    const bool finds_runs = job.passing == ROCPRIM_SHIM_RUN_START && !job.partition;
    require(compares || finds_runs, "no such test");
}

// With no outputs.
SelectJob run_heads_of(rocprim_shim_numbers keys) {
    SelectJob job = {};
    job.tested = keys;
    job.passing = ROCPRIM_SHIM_RUN_START;
    check_job(job);
    return job;
}

// Whether the job only copies words of 2 bytes or more, where a flag of one byte is not 0.
bool selects_words_by_flags(const SelectJob& job) {
    constexpr uint32_t not_equal = outcome_less | outcome_greater | outcome_unordered;
    const bool has_flags =
        format_of(job.tested.type).size == 1 && job.passing == not_equal && job.scalar == 0;
    const bool has_other_outputs = job.partition || job.keys || job.indices.data || job.lengths.data;
    const bool has_words = job.payload.size >= 2 && copy_element(job.payload).word_size == job.payload.size;
    return has_flags && has_words && !has_other_outputs;
}

void vendor_select(Call& call, const SelectJob& job) {
    with_word(job.payload.size, [&](auto word) {
        using W = decltype(word);
        if constexpr (sizeof(W) > 1) {
            const auto* input = static_cast<const W*>(job.payload.input);
            const auto* flags = static_cast<const uint8_t*>(job.tested.data);
            auto* output = static_cast<W*>(job.payload.output);
            call.vendor([&](void* temp, size_t& bytes) {
                return vendor::select(temp, bytes, input, flags, output, job.count, job.tested.len,
                                      call.stream());
            });
        }
    });
}

// Its counts are not scanned yet.
template <class Test>
Bitmap fill_bitmap(Call& call, size_t len, Test test) {
    Bitmap bitmap = {nullptr, nullptr, uint32_t(len)};
    const size_t tiles = bitmap.tile_count();
    bitmap.flags = call.take<uint16_t>(tiles * block_threads);
    bitmap.counts = call.take<uint32_t>(tiles);
    launch(call, tiles, FillBitmap<Test>{bitmap, test});
    return bitmap;
}

// A bitmap of what passes the job's test, with its counts scanned. The elements have this format.
Bitmap test_elements(Call& call, const SelectJob& job, Format format) {
    const size_t len = job.tested.len;
    Bitmap bitmap = {};
    with_word(format.size, [&](auto word) {
        using W = decltype(word);
        using Code = CodeOf<W>;
        const auto* data = static_cast<const W*>(job.tested.data);
        const auto order = KeyOrder<Code>::of(format, false);
        const Code greatest_distinct =
            job.nans_are_equal && order.is_float() ? order.infinity : all_ones<Code>;
        if (job.passing == ROCPRIM_SHIM_RUN_START)
            bitmap = fill_bitmap(call, len, IsRunHead<W>{data, order.sign_bit, greatest_distinct});
        else
            bitmap = fill_bitmap(call, len, CompareWithScalar<W>{data, order, job.passing, Code(job.scalar)});
    });
    if (job.segments)
        launch(call, bitmap.tile_count(), SplitRunsAtSegments{bitmap, checked_segments(job.segments, len)});
    sum_counts(call, bitmap.counts, bitmap.tile_count());
    return bitmap;
}

Bitmap test_elements(Call& call, const SelectJob& job) {
    return test_elements(call, job, format_of(job.tested.type));
}

void compact(Call& call, const Bitmap& bitmap, bool takes_rejected, const SelectionOutputs& outputs) {
    const size_t tiles = bitmap.tile_count();
    const size_t blocks_per_tile = lesser(
        outputs.payload.parts_in(1), divide_up(tuning::compact_blocks_per_unit * compute_units(), tiles));
    launch(call, tiles * blocks_per_tile,
           Compact{bitmap, takes_rejected, outputs, uint32_t(blocks_per_tile)});
}

// The runs whose offsets and count these outputs have, among `len` keys.
Segments runs_in(const SelectionOutputs& outputs, size_t len) {
    Segments runs = Segments::made_on_device(len, outputs.offsets, outputs.offsets + 1, len);
    runs.device_count = outputs.count;
    return runs;
}

}  // namespace

void select_elements(Call& call, SelectJob job) {
    const size_t len = job.tested.len;
    check_job(job);
    const Segments segments = checked_segments(job.segments, len);
    const StoreWord runs_per_segment = store_integers(job.runs_per_segment);
    if (len == 0) {
        if (runs_per_segment.data) call.set(runs_per_segment.data, 0, segments.count * runs_per_segment.size);
        if (job.count) call.set(job.count, 0, sizeof *job.count);
        return;
    }
    if (!job.count) job.count = call.take<uint64_t>(1);
    job.payload.input = call.apart_from(job.payload.input, job.payload.output, len * job.payload.size);
    job.tested.data = call.apart_from(job.tested.data, job.keys, len * format_of(job.tested.type).size);
    if (selects_words_by_flags(job) && !vendor::hangs().partition) return vendor_select(call, job);

    const Bitmap bitmap = test_elements(call, job);
    SelectionOutputs outputs = {};
    outputs.payload = copy_element(job.payload);
    outputs.keys = RunKeys::of(job.tested.data, format_of(job.tested.type), job.keys);
    outputs.indices = store_integers(job.indices);
    if (job.lengths.data || runs_per_segment.data) outputs.offsets = call.take<uint32_t>(len + 1);
    outputs.count = job.count;
    compact(call, bitmap, false, outputs);

    if (job.partition) {
        SelectionOutputs rejected = {};
        rejected.payload = outputs.payload;
        compact(call, bitmap, true, rejected);
    }
    if (job.lengths.data) {
        const size_t blocks = blocks_to_fill(len, block_threads, tuning::run_lengths_blocks_per_unit);
        launch(call, blocks, WriteRunLengths{runs_in(outputs, len), segments, store_integers(job.lengths)});
    }
    if (runs_per_segment.data)
        for_each(call, segments.count, CountRunsInSegment{runs_in(outputs, len), segments, runs_per_segment});
}

Bitmap find_nans(Call& call, const void* keys, Format format, size_t len) {
    require(len <= segment_limit, "the input is too long to put its NaNs last");
    SelectJob job = {};
    job.tested.data = keys;
    job.tested.len = len;
    job.passing = outcome_unordered;
    return test_elements(call, job, format);
}

Bitmap find_run_heads(Call& call, rocprim_shim_numbers keys) {
    return test_elements(call, run_heads_of(keys));
}

Segments find_runs(Call& call, rocprim_shim_numbers keys, const RunKeys& run_keys) {
    SelectionOutputs outputs = {};
    outputs.keys = run_keys;
    outputs.count = call.take<uint64_t>(1);
    const SelectJob job = run_heads_of(keys);
    if (keys.len == 0) return Segments::rows(0, 0, 0);
    const Bitmap heads = test_elements(call, job);
    outputs.offsets = call.take<uint32_t>(keys.len + 1);
    compact(call, heads, false, outputs);
    return runs_in(outputs, keys.len);
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_select_args* args) {
    return run(queue, scratch, [&](Call& call) { select_elements(call, {*args, false, nullptr, {}}); });
}

rocprim_shim_status rocprim_shim_runs(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_runs_args* args) {
    return run(queue, scratch, [&](Call& call) {
        const rocprim_shim_runs_args runs = known_fields(*args);
        require(runs.select->passing == ROCPRIM_SHIM_RUN_START, "the test must be for the start of a run");
        select_elements(call, {*runs.select, runs.nans_are_equal != 0, runs.segments, runs.runs_per_segment});
    });
}
