// Radix sorts. The vendor's sort runs through whichever variant can take the job (variants.hpp). Our own
// slower sort takes the remaining jobs.
#include <utility>

#include "defects.hpp"
#include "device/sort/radix_pass.hpp"
#include "device/sort/recode.hpp"
#include "device/sort/tuning.hpp"
#include "host/launch.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {
namespace {

// Sets up the double buffers, for passes that go back and forth between the outputs and the spares. The
// outputs must already hold the data.
UntypedSortBuffers prepare_ping_pong(Call& call, SortJob& job) {
    job.take_spares(call);
    // No pass writes the gaps between segments, and the whole spare may be copied back to the output. So the
    // spare needs the gaps' contents too.
    if (job.has_gaps()) {
        for (const Column& column : {job.keys, job.values})
            call.copy(column.spare, column.output, job.len * column.size);
    }
    return {job.keys.output, job.keys.spare, job.values.output, job.values.spare, true};
}

void copy_back(Call& call, const SortJob& job, const Column& column) {
    call.copy(column.output, column.spare, job.len * column.size);
}

// Queues the vendor's sort, and returns whether the result is in `other_keys` and `other_values`.
bool queue_vendor_sort(Call& call, const SortJob& job, BitRange bits, UntypedSortBuffers buffers) {
    with_word(job.key.size, [&](auto word) {
        if (job.is_whole())
            radix_sort<sizeof word>(call, variant_of(job), buffers, job.len, bits);
        else
            segmented_sort<sizeof word>(call, variant_of(job), buffers, job.segments, bits);
    });
    return buffers.in_other;
}

// Sorts keys that the vendor takes as they are, with no recoding.
void sort_directly(Call& call, SortJob job) {
    if (!job.keys.is_in_place() && !job.keys.spare) {
        if (job.has_gaps()) job.copy_input_to_output(call);
        queue_vendor_sort(call, job, job.bits, input_to_output(job));
        return;
    }
    job.copy_input_to_output(call);
    const UntypedSortBuffers buffers = prepare_ping_pong(call, job);
    const bool is_in_spare = queue_vendor_sort(call, job, job.bits, buffers);
    if (!is_in_spare) return;
    copy_back(call, job, job.keys);
    copy_back(call, job, job.values);
}

enum class Recoding { Apply, Undo };

// Writes the recoded keys to the output.
void recode_keys(Call& call, const SortJob& job, const void* from, unsigned rotation, Recoding recoding) {
    with_word(job.key.size, [&](auto word) {
        using W = decltype(word);
        const LoadRecoded<W> load = {static_cast<const W*>(from), W(flip_for_variant(job)), rotation,
                                     recoding == Recoding::Undo};
        map(call, job.len, load, StoreTo<W>{reinterpret_cast<W*>(job.keys.output)});
    });
}

// Recodes the keys for the variant, sorts them, and restores them. The recoding also moves the bit range
// `rotation` bits lower.
void sort_recoded(Call& call, SortJob job, unsigned rotation) {
    recode_keys(call, job, job.keys.input, rotation, Recoding::Apply);
    call.copy(job.values.output, job.values.input, job.len * job.values.size);
    const BitRange rotated_bits = {job.bits.begin - rotation, job.bits.end - rotation};
    const UntypedSortBuffers buffers = prepare_ping_pong(call, job);
    const bool is_in_spare = queue_vendor_sort(call, job, rotated_bits, buffers);
    recode_keys(call, job, is_in_spare ? job.keys.spare : job.keys.output, rotation, Recoding::Undo);
    if (is_in_spare) copy_back(call, job, job.values);
}

// Cuts a whole array into chunks of equal length. The last chunk may end past the array.
Segments chunks_of(size_t len) {
    const size_t tiles_per_chunk = divide_up(divide_up(len, RadixPass::tile), tuning::radix_pass_max_chunks);
    const size_t chunk_len = tiles_per_chunk * RadixPass::tile;
    return Segments::rows(divide_up(len, chunk_len), chunk_len, chunk_len);
}

}  // namespace

bool vendor_radix_sort_may_hang(const SortJob& job) {
    if (job.is_whole()) return vendor::hangs().look_back;
    // Only a vendor's segmented sort that groups its segments by length runs the partition kernel. Those are
    // also the only versions that wait for the stream, so `segmented_sort_may_wait` identifies them.
    return vendor::segmented_sort_may_wait && vendor::hangs().partition;
}

void vendor_radix_sort(Call& call, SortJob job) {
    // The vendor's segmented sort may wait for the stream, which graph capture forbids. So under capture our
    // network sort runs instead. A dry run counts the scratch of both sorts, so that a size asked for outside
    // a capture is also enough inside one.
    if (!job.is_whole() && vendor::segmented_sort_may_wait) {
        const Call::Scope scope(call);
        if (call.is_dry_run()) {
            sort_by_network(call, job);
        } else if (is_capturing(call.stream())) {
            const bool is_queued = sort_by_network(call, job);
            require(is_queued, "under graph capture, segments need their plan");
            return;
        }
    }
    if (!vendor::sorts_bit_range(job.bits.begin, job.bits.end, job.key.bits()))
        sort_recoded(call, job, job.bits.begin);
    else if ((flip_for_variant(job) & job.bits.mask()) == 0)
        sort_directly(call, job);
    else
        sort_recoded(call, job, 0);
}

rocprim_shim_method own_radix_sort(Call& call, SortJob job) {
    RadixPass pass = {};
    pass.ranges = job.is_whole() ? chunks_of(job.len) : job.segments;
    pass.len = job.len;
    pass.chunk_counts = call.take<size_t>(job.is_whole() ? pass.ranges.count * radix_digits : 0);
    pass.order = job.order<uint64_t>();
    const auto launch_phase = [&](RadixPass::Phase phase) {
        pass.phase = phase;
        launch(call, lesser(pass.ranges.count, max_blocks), pass);
    };

    job.copy_input_to_output(call);
    UntypedSortBuffers buffers = prepare_ping_pong(call, job);
    for (unsigned shift = job.bits.begin; shift < job.bits.end; shift += radix_digit_bits) {
        pass.shift = shift;
        pass.mask = unsigned(low_bits(lesser(job.bits.end - shift, radix_digit_bits)));
        pass.load_key = {buffers.keys, job.key.size};
        pass.store_key = {buffers.other_keys, job.key.size};
        pass.copy_value = CopyElement::of(buffers.values, buffers.other_values, job.values.size);
        if (job.is_whole()) {
            launch_phase(RadixPass::Phase::CountChunks);
            launch_phase(RadixPass::Phase::ScatterChunks);
        } else {
            launch_phase(RadixPass::Phase::SortSegments);
        }
        std::swap(buffers.keys, buffers.other_keys);
        std::swap(buffers.values, buffers.other_values);
    }
    if (buffers.keys == job.keys.spare) {
        copy_back(call, job, job.keys);
        copy_back(call, job, job.values);
    }
    return ROCPRIM_SHIM_METHOD_RADIX;
}

}  // namespace rocprim_shim
