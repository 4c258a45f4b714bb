// The counting sort by bytes, for keys of 8 or 16 bits: a pass for the low byte of the ranks, and then one
// for the high byte.
#include "device/sort/byte_pass.hpp"
#include "devices.hpp"
#include "host/launch.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {

namespace {

// The tiles are shortened until they give every resident block as many. Otherwise a few last tiles would run
// while the rest of the GPU is idle.
uint32_t byte_pass_tile_len(size_t len) {
    const size_t resident_blocks = tuning::byte_pass_resident_blocks * compute_units();
    const size_t turns = divide_up(len, resident_blocks * BytePass::max_tile_len);
    const size_t warps = divide_up(len, turns * resident_blocks * BytePass::Items::warp_len);
    return uint32_t(greater<size_t>(warps, tuning::byte_pass_least_warps) * BytePass::Items::warp_len);
}

}  // namespace

bool byte_passes_apply(const SortJob& job) {
    return job.key.size <= 2 && job.is_whole() && job.len <= segment_limit &&
           ScatterByByte::shape.large_shared_bytes < vendor::max_shared_bytes();
}

bool sort_by_byte_passes(Call& call, SortJob job) {
    if (!byte_passes_apply(job)) return false;
    BytePass pass = {job.order<uint32_t>(),       job.bits.begin, {}, uint32_t(job.len),
                     byte_pass_tile_len(job.len), nullptr};
    pass.table = call.take<uint32_t>(size_t(digit_count) * (pass.tiles() + 1));
    const auto queue_pass = [&](const Column& keys, const Column& values) {
        pass.keys = keys;
        launch(call, pass.tiles(), CountBytes{pass});
        launch(call, digit_count, SumByteCounts{pass});
        launch(call, pass.tiles(), ScatterByByte{pass, values});
        pass.shift += digit_bits;
    };

    // A pass cannot work in place.
    const bool has_two_passes = job.bits.width() > digit_bits;
    if (has_two_passes || job.keys.is_in_place()) {
        job.take_spares(call);
        const auto to_spare = [](const Column& column) {
            return Column::of(column.input, column.spare, nullptr, column.size);
        };
        queue_pass(to_spare(job.keys), to_spare(job.values));
        for (Column* column : {&job.keys, &job.values})
            *column = Column::of(column->spare, column->output, nullptr, column->size);
        if (!has_two_passes) {
            job.copy_input_to_output(call);
            return true;
        }
    }
    if (job.discards_keys) job.keys.output = nullptr;
    queue_pass(job.keys, job.values);
    return true;
}

}  // namespace rocprim_shim
